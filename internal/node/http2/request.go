package http2

import (
	"strings"

	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// A serverRequest is the state of an Http2ServerRequest.
type serverRequest struct {
	*stream.Stream
	source *httpStream

	trailers, rawTrailers    *jsbind.Object // made on first use
	didRead, aborted, closed bool
}

func (m *module) initRequest(object *jsbind.Object, st *httpStream, options jsbind.Value) {
	req := &serverRequest{source: st}
	req.Stream = stream.NewReadable(m.realm, object, options, req)
	req.AddOwnFields()
	req.AutoDestroy = false
	st.compat.request = req
}

// OnRead implements [stream.Source].
func (req *serverRequest) OnRead(int) {
	r, st := req.Realm, req.source
	if req.didRead {
		r.NextTickTask((*resumption)(st))
		return
	}
	req.didRead = true
	shared := &st.session.module.compat
	if st.Readable.EndEmitted() {
		req.Readable.PushEnd()
		return
	}
	shared.onEnd.Add(r, st.Object)
	shared.onData.Add(r, st.Object)
}

type resumption httpStream

func (t *resumption) RunTask() { t.Readable.Resume() }

func (req *serverRequest) receive(chunk jsbind.Value) {
	if !req.Readable.Ended() && !req.Readable.Push(chunk) {
		req.source.Readable.Pause()
	}
}

func (req *serverRequest) receiveTrailers(received *receivedHeaders) {
	r, m := req.Realm, req.source.session.module
	trailers, raw := req.trailerViews()
	r.Invoke(r.Intrinsic("Object"), "assign", trailers, received.object(m))
	r.Invoke(raw, "push", valuesOf(received.array(m))...)
}

func (req *serverRequest) trailerViews() (merged, flat *jsbind.Object) {
	if req.trailers == nil {
		req.trailers, req.rawTrailers = req.Realm.NewObject(), req.Realm.NewArray()
	}
	return req.trailers, req.rawTrailers
}

func (req *serverRequest) streamClosed() {
	req.closed = true
	req.Readable.PushEnd()
	if !req.didRead && !req.Readable.Flowing() {
		req.Readable.Resume()
	}
	req.Emit("close")
}

// header reads a pseudo-header, without making the object unless a script may have changed it.
func (req *serverRequest) header(name string) jsbind.Value {
	headers := &req.source.opening
	if headers.merged != nil {
		return jsbind.Get(headers.merged, name)
	}
	if value := headers.value(name); value != "" {
		return http.FromWire(req.Realm, value)
	}
	return jsbind.Undefined
}

func (req *serverRequest) headers() jsbind.Value {
	return req.source.opening.object(req.source.session.module)
}

func (m *module) defineRequest() {
	r := m.realm
	class := jsbind.NewClass[serverRequest](r, jsbind.ClassSpec{
		Name: "Http2ServerRequest", Length: 4, Style: jsbind.Strict, Parent: stream.Class(r, "Readable"),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			st := m.streamArgument(c)
			if headers, ok := c.Argument(1).(*jsbind.Object); ok {
				st.opening.merged = headers
			}
			m.initRequest(this, st, c.Argument(2))
		},
	})
	m.request = class
	jsbind.Define(m.internals, "Http2ServerRequest", class.Constructor)
	stream.Implement[*serverRequest](r, class.Prototype)
	m.addRequestHeaders()

	flag(r, class, "aborted", func(req *serverRequest) bool { return req.aborted })
	flag(r, class, "complete", func(req *serverRequest) bool {
		return req.aborted || req.closed || req.Readable.EndEmitted() || req.source.Destroyed()
	})
	class.Getter("stream", func(req *serverRequest) jsbind.Value { return req.source.Object })
	class.Getter("httpVersion", func(*serverRequest) jsbind.Value { return r.String("2.0") })
	class.Getter("httpVersionMajor", func(*serverRequest) jsbind.Value { return r.Int(2) })
	class.Getter("httpVersionMinor", func(*serverRequest) jsbind.Value { return r.Int(0) })
	for _, name := range []string{"socket", "connection"} {
		class.Getter(name, func(req *serverRequest) jsbind.Value { return req.source.socketView() })
	}
	class.Method("setTimeout", 2, func(req *serverRequest, c jsbind.Call) jsbind.Value {
		r.Invoke(req.source.Object, "setTimeout", c.Arguments...)
		return c.This
	})
}

func (m *module) addRequestHeaders() {
	r, class := m.realm, m.request
	class.Getter("headers", (*serverRequest).headers)
	class.Getter("rawHeaders", func(req *serverRequest) jsbind.Value { return req.source.opening.array(m) })
	class.Getter("trailers", func(req *serverRequest) jsbind.Value {
		merged, _ := req.trailerViews()
		return merged
	})
	class.Getter("rawTrailers", func(req *serverRequest) jsbind.Value {
		_, flat := req.trailerViews()
		return flat
	})
	class.Getter("authority", func(req *serverRequest) jsbind.Value { return req.source.authority() })
	class.Getter("scheme", func(req *serverRequest) jsbind.Value { return req.header(":scheme") })
	class.Accessor("url", func(req *serverRequest) jsbind.Value { return req.header(":path") },
		func(req *serverRequest, url jsbind.Value) { jsbind.Set(req.headers().(*jsbind.Object), ":path", url) })
	class.Accessor("method", func(req *serverRequest) jsbind.Value { return req.header(":method") },
		func(req *serverRequest, method jsbind.Value) {
			if strings.TrimSpace(r.CheckString(method, "method")) == "" {
				panic(r.InvalidArgValue("method", method, "is invalid"))
			}
			jsbind.Set(req.headers().(*jsbind.Object), ":method", method)
		})
}
