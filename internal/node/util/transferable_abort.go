package util

import (
	"sync"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
)

// A transferableSignal is the mark on an AbortSignal that may be in a transfer list. It
// stays usable, and the receiver gets one that follows it.
type transferableSignal struct {
	realm  *jsbind.Realm
	signal *jsbind.Object
}

// An abortLink carries an abort from one thread to another, before or after the signal arrives.
type abortLink struct {
	lock    sync.Mutex
	reason  *clone.Message
	forward func(reason *clone.Message)
}

func (m *module) addTransferableAbort() {
	r := m.Realm
	m.add("transferableAbortController", 0, func(jsbind.Call) value { return newTransferableController(r) })
	m.add("transferableAbortSignal", 1, func(c jsbind.Call) value {
		signal, ok := c.Argument(0).(*jsbind.Object)
		if !ok || !r.VM.InstanceOf(signal, events.Web("AbortSignal")(r).ToObject(r.VM)) {
			panic(r.InvalidArgType("signal", c.Argument(0), "AbortSignal"))
		}
		jsbind.Attach(signal, &transferableSignal{r, signal})
		return signal
	})
}

func newTransferableController(r *jsbind.Realm) *jsbind.Object {
	controller := r.Construct(events.Web("AbortController")(r))
	signal := controller.Get("signal").ToObject(r.VM)
	jsbind.Attach(signal, &transferableSignal{r, signal})
	return controller
}

// Transfer implements clone.Transferable.
func (t *transferableSignal) Transfer() clone.Builder {
	link := new(abortLink)
	if events.Aborted(t.signal) {
		link.send(t.sealReason())
	} else {
		events.OnAbort(t.realm, t.signal, func() { link.send(t.sealReason()) })
	}
	return link.receive
}

// sealReason leaves out a reason that cannot be cloned, since the abort matters more.
func (t *transferableSignal) sealReason() (reason *clone.Message) {
	if t.realm.Try(func() { reason = clone.Seal(t.realm, t.signal.Get("reason"), nil) }) != nil {
		return clone.Seal(t.realm, jsbind.Undefined, nil)
	}
	return reason
}

func (l *abortLink) send(reason *clone.Message) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.reason = reason
	if l.forward != nil {
		l.forward(reason)
	}
}

func (l *abortLink) receive(r *jsbind.Realm) *jsbind.Object {
	controller := newTransferableController(r)
	abort := func(reason *clone.Message) { r.Invoke(controller, "abort", reason.Open(r)) }

	l.lock.Lock()
	early := l.reason
	l.forward = func(reason *clone.Message) { r.Loop.Post(func() { r.Enter(nil, func() { abort(reason) }) }) }
	l.lock.Unlock()
	if early != nil {
		abort(early)
	}
	return controller.Get("signal").ToObject(r.VM)
}
