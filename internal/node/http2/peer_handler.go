package http2

import (
	"bytes"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/jsbind"
)

// A peerHandler is a session as an [h2.Handler]. Each thing that it hears of is a
// callback of its own, after which ticks and microtasks run.
type peerHandler session

func (h *peerHandler) enter(callback func()) { (*session)(h).enter(h.context, callback) }

// liveStream returns nil for a stream that has been destroyed.
func liveStream(wire *h2.Stream) *httpStream {
	if st, ok := wire.Owner.(*httpStream); ok && !st.Destroyed() {
		return st
	}
	return nil
}

// The next three run for every request. They call Enter themselves, which allocates
// one closure where session.enter would allocate two.

func (h *peerHandler) Headers(wire *h2.Stream, kind h2.BlockKind, fields []h2.Field, flags uint8) {
	if kind == h2.Request || kind == h2.Promise {
		h.Realm.Enter(h.context, func() { h.Realm.Isolate(func() { (*session)(h).accept(wire, fields, flags) }) })
	} else if st := liveStream(wire); st != nil {
		h.Realm.Enter(st.context, func() { st.hear(func() { st.receiveHeaders(kind, &receivedHeaders{fields: fields}, flags) }) })
	}
}

func (h *peerHandler) Data(wire *h2.Stream, data []byte, last bool) {
	if st := liveStream(wire); st != nil {
		h.Realm.Enter(st.context, func() { st.hear(func() { st.receiveData(data, last) }) })
	}
}

func (h *peerHandler) Progress(wire *h2.Stream, progress h2.Progress) {
	if st := liveStream(wire); st != nil {
		h.Realm.Enter(st.context, func() { st.hear(func() { st.progressed(progress) }) })
	}
}

// hear handles news of the stream. What that throws is isolated, as in session.enter.
func (st *httpStream) hear(handle func()) {
	st.idle.touch()
	st.Realm.Isolate(handle)
}

func (h *peerHandler) Ending(wire *h2.Stream) (ending, withTrailers bool) {
	st, ok := wire.Owner.(*httpStream)
	if !ok {
		return false, false
	}
	return st.isLastWrite(), st.hasTrailers()
}

func (h *peerHandler) RemoteSettings() {
	h.remoteView = nil
	h.enter(func() {
		if h.Count("remoteSettings") > 0 || h.EmitOverridden() {
			h.Emit("remoteSettings", (*session)(h).remoteSettings())
		}
	})
}

func (h *peerHandler) SettingsAcknowledged() {
	callback := h.settingsCallbacks[0]
	h.settingsCallbacks, h.localView = h.settingsCallbacks[1:], nil
	h.enter(func() {
		settings := (*session)(h).localSettings()
		if callback.Valid() {
			callback.Call(jsbind.Undefined, jsbind.Null, settings)
		}
		h.Emit("localSettings", settings)
	})
}

func (h *peerHandler) Ping(payload [8]byte, ack bool) {
	h.enter(func() {
		if ack {
			(*session)(h).pingAnswered(payload)
		} else {
			h.Emit("ping", buffer.New(h.Realm, payload[:]))
		}
	})
}

func (h *peerHandler) GoAway(code h2.Code, lastStream uint32, debug []byte) {
	s, r := (*session)(h), h.Realm
	s.sawGoAway, s.goAwayCode, s.goAwayLastStream = true, code, lastStream
	h.enter(func() {
		data := jsbind.Undefined
		if len(debug) > 0 {
			data = buffer.New(r, bytes.Clone(debug))
		}
		s.Emit("goaway", r.Int(int(code)), r.Int(int(lastStream)), data)
		if code == h2.NoError {
			r.Invoke(s.Object, "close")
		} else {
			r.Invoke(s.Object, "destroy", sessionError(r, code), r.Int(int(h2.NoError)))
		}
	})
}

func (h *peerHandler) AltSvc(stream uint32, origin, value string) {
	r := h.Realm
	h.enter(func() { h.Emit("altsvc", http.FromWire(r, value), http.FromWire(r, origin), r.Int(int(stream))) })
}

func (h *peerHandler) Origins(origins []string) {
	r := h.Realm
	h.enter(func() { r.Invoke(h.module.internals, "learnOrigins", h.Object, r.Strings(origins)) })
}
