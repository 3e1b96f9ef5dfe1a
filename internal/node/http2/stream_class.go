package http2

import (
	"math"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

func (m *module) defineStreams() {
	r := m.realm
	define := func(name string, parent *jsbind.Object) *jsbind.Class[httpStream] {
		return jsbind.NewClass[httpStream](r, jsbind.ClassSpec{Name: name, Style: jsbind.Modern, Parent: parent})
	}
	base := define("Http2Stream", stream.Class(r, "Duplex"))
	stream.Implement[*httpStream](r, base.Prototype)
	m.addStreamProperties(base)
	m.addStreamMethods(base)

	m.clientStream = define("ClientHttp2Stream", base.Constructor)
	m.serverStream = define("ServerHttp2Stream", base.Constructor)
	flag(r, m.serverStream, "pushAllowed", (*httpStream).pushAllowed)
	m.serverStream.Method("pushStream", 3, (*httpStream).pushStreamMethod)
	m.serverStream.Method("respond", 2, (*httpStream).respondMethod)
	m.serverStream.Method("additionalHeaders", 1, (*httpStream).additionalHeadersMethod)
	jsbind.Define(m.internals, "Http2Stream", base.Constructor)
	jsbind.Define(m.internals, "ServerHttp2Stream", m.serverStream.Constructor)
}

func (m *module) addStreamProperties(class *jsbind.Class[httpStream]) {
	r := m.realm
	flag(r, class, "pending", (*httpStream).isPending)
	flag(r, class, "closed", func(st *httpStream) bool { return st.closed })
	flag(r, class, "aborted", func(st *httpStream) bool { return st.aborted })
	flag(r, class, "headRequest", func(st *httpStream) bool { return st.headRequest })
	flag(r, class, "headersSent", func(st *httpStream) bool { return st.headersSent || !st.session.isServer })
	flag(r, class, "endAfterHeaders", func(st *httpStream) bool { return st.endAfterHeaders })
	class.Getter("rstCode", func(st *httpStream) jsbind.Value { return r.Int(int(st.code)) })
	class.Getter("bufferSize", func(st *httpStream) jsbind.Value { return r.Int(st.Writable.Length()) })
	class.Getter("state", (*httpStream).state)
	class.Getter("sentHeaders", (*httpStream).sentHeaders)
	class.Getter("sentTrailers", func(st *httpStream) jsbind.Value { return jsbind.OrUndefined(st.extras().trailers) })
	class.Getter("sentInfoHeaders", func(st *httpStream) jsbind.Value {
		if sent := st.extras().sentInfo; sent != nil {
			return r.NewArray(sent...)
		}
		return jsbind.Undefined
	})
	class.Getter("id", func(st *httpStream) jsbind.Value {
		if st.isPending() {
			return jsbind.Undefined
		}
		return r.Int(int(st.wire.ID))
	})
	class.Getter("session", func(st *httpStream) jsbind.Value {
		if st.Closed() {
			return jsbind.Undefined
		}
		return st.session.Object
	})
}

func (m *module) addStreamMethods(class *jsbind.Class[httpStream]) {
	r := m.realm
	class.Method("sendTrailers", 1, (*httpStream).sendTrailersMethod)
	class.Method("close", 0, func(st *httpStream, c jsbind.Call) jsbind.Value {
		code := h2.NoError
		if !jsbind.IsUndefined(c.Argument(0)) {
			code = h2.Code(r.CheckInt(c.Argument(0), "code", 0, math.MaxUint32))
		}
		if !jsbind.IsUndefined(c.Argument(1)) {
			callback := r.CheckFunc(c.Argument(1), "callback")
			if !st.closed {
				events.OnceFunc(r, st.Object, "close", callback)
			}
		}
		st.close(code)
		return nil
	})
	class.Method("priority", 1, func(st *httpStream, _ jsbind.Call) jsbind.Value {
		r.Deprecate("DEP0194", "http2Stream.priority is longer supported after priority signalling was deprecated in RFC 9113")
		if st.Destroyed() {
			panic(invalidStream(r))
		}
		return nil
	})
	class.Method("setTimeout", 2, func(st *httpStream, c jsbind.Call) jsbind.Value {
		if !st.closed {
			st.idle.configure(st.Emitter, c)
		}
		return c.This
	})
	class.Method("_onTimeout", 0, func(st *httpStream, _ jsbind.Call) jsbind.Value {
		st.compat.timedOut()
		st.Emit("timeout")
		return nil
	})
}

// announceTo emits the stream, unless nothing would see the headers that it takes.
func (st *httpStream) announceTo(e *events.Emitter) (heard bool) {
	if e.Count("stream") == 0 && !e.EmitOverridden() {
		return false
	}
	m := st.session.module
	e.Emit("stream", st.Object, st.opening.object(m), st.Realm.Int(int(st.openingFlags)), st.opening.array(m))
	return true
}

func (st *httpStream) sentHeaders() jsbind.Value {
	if st.sent.items == nil {
		return jsbind.Undefined
	}
	extra := st.extras()
	if extra.sentHeaders == nil {
		extra.sentHeaders = st.session.module.headersObject(st.sent)
	}
	return extra.sentHeaders
}

func (st *httpStream) state() jsbind.Value {
	if st.isPending() || st.Destroyed() {
		return st.Realm.NewObject()
	}
	const open, halfClosedLocal, halfClosedRemote, closed, defaultWeight = 2, 5, 6, 7, 16
	state, localClose, remoteClose := float64(open), 0.0, 0.0
	switch local, remote := st.wire.Ended(); {
	case local && remote:
		state, localClose, remoteClose = closed, 1, 1
	case local:
		state, localClose = halfClosedLocal, 1
	case remote:
		state, remoteClose = halfClosedRemote, 1
	}
	return record(st.Realm,
		number{"state", state},
		number{"weight", defaultWeight},
		number{"sumDependencyWeight", 0},
		number{"localClose", localClose},
		number{"remoteClose", remoteClose},
		number{"localWindowSize", float64(st.wire.Window())})
}
