package http2

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// A ping waits for its echo.
type ping struct {
	payload  [8]byte
	sentAt   time.Duration
	context  *jsbind.Context
	callback jsbind.Func
}

func (p ping) cancel(r *jsbind.Realm) {
	r.WithContext(p.context, func() {
		r.NextTickCall(p.callback, r.Error("ERR_HTTP2_PING_CANCEL", "HTTP2 ping cancelled"))
	})
}

func newPing(r *jsbind.Realm, callback jsbind.Func) ping {
	p := ping{sentAt: r.Uptime(), context: r.Context(), callback: callback}
	binary.BigEndian.PutUint64(p.payload[:], rand.Uint64())
	return p
}

func (s *session) pingMethod(c jsbind.Call) jsbind.Value {
	s.checkAlive()
	r, payload, callback := s.Realm, c.Argument(0), c.Argument(1)
	if jsbind.IsFunction(payload) {
		payload, callback = jsbind.Undefined, payload
	}
	var given []byte
	if jsbind.Truthy(payload) {
		given = r.CheckBytes(payload, "payload")
		if len(given) != len(ping{}.payload) {
			panic(r.RangeError("ERR_HTTP2_PING_LENGTH", "HTTP2 ping payload must be 8 bytes"))
		}
	}
	p := newPing(r, r.CheckFunc(callback, "callback"))
	copy(p.payload[:], given)
	if !s.connected || s.closed || len(s.pings) >= s.maxPings {
		p.cancel(r)
		return r.Bool(false)
	}
	s.sendPing(p)
	return r.Bool(true)
}

func (s *session) sendPing(p ping) {
	s.pings = append(s.pings, p)
	s.conn.Ping(p.payload)
	s.scheduleFlush()
}

func (s *session) pingAnswered(payload [8]byte) {
	r := s.Realm
	if len(s.pings) == 0 {
		s.destroy(peerError(r, &h2.Error{Reason: "unsolicited PING acknowledgement"}), h2.ProtocolError)
		return
	}
	i := max(slices.IndexFunc(s.pings, func(p ping) bool { return p.payload == payload }), 0)
	p := s.pings[i]
	s.pings = slices.Delete(s.pings, i, i+1)
	s.stats.pingTime = r.Uptime() - p.sentAt
	r.SetContext(p.context)
	p.callback.Call(jsbind.Undefined, jsbind.Null, r.Number(milliseconds(s.stats.pingTime)), buffer.New(r, payload[:]))
}
