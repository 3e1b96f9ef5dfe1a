package http2

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
)

// An idleTimer is the timeout of a session or a stream. The zero value is off.
type idleTimer struct {
	timer *timers.Timer
	after int64
}

// configure is the setTimeout method of the emitter.
func (t *idleTimer) configure(e *events.Emitter, c jsbind.Call) {
	r := e.Realm
	milliseconds := net.CheckTimeout(r, c.Argument(0), "msecs")
	if !jsbind.IsUndefined(c.Argument(1)) {
		method := "once"
		if milliseconds == 0 {
			method = "removeListener"
		}
		r.Invoke(e.Object, method, r.String("timeout"), r.CheckFunc(c.Argument(1), "callback").Object)
	}
	jsbind.Set(e.Object, "timeout", c.Argument(0))
	t.stop()
	if milliseconds > 0 {
		t.after = max(int64(milliseconds), 1)
		t.timer = timers.New(r, func() { r.Invoke(e.Object, "_onTimeout") })
		t.timer.SetRef(false)
		t.touch()
	}
}

func (t *idleTimer) touch() {
	if t.timer != nil {
		t.timer.Start(t.after)
	}
}

func (t *idleTimer) stop() {
	t.timer.Stop()
	t.timer = nil
}
