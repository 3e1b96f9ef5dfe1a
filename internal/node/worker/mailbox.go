package worker

import (
	"slices"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// batchSize is how many messages a mailbox delivers before the loop gets a turn,
// unless more were waiting to begin with.
const batchSize = 1000

// A mailbox is an end of a channel on one realm's loop.
type mailbox struct {
	m       *module
	end     *end      // nil once closed or moved away
	handle  *uv.Async // only keeps the loop alive, and times the close
	serial  int
	context *jsbind.Context
	started bool

	// deliver emits message or messageerror, and closed, if set, follows the last.
	deliver func(event string, data jsbind.Value, ports []jsbind.Value)
	closed  func()
}

// open starts out stopped and unreferenced. target is what the messages go to.
func (b *mailbox) open(m *module, e *end, target *jsbind.Object) {
	b.m, b.end, b.context = m, e, m.r.Context()
	m.dispatcher.register(m.r.Loop, b)
	b.handle = m.r.Loop.NewAsync(func() {})
	b.handle.Unref()
	b.handle.SetOwner(jsbind.Held{Object: target})
	m.mailboxes[b] = struct{}{}
	e.watch(b)
}

func (b *mailbox) isOpen() bool { return !b.handle.Closing() }

func (b *mailbox) start() {
	b.started = true
	if b.isOpen() {
		b.end.watch(b)
	}
}

// setListening follows the first message listener's coming and the last one's going.
func (b *mailbox) setListening(listening bool) {
	b.started = false
	if listening {
		b.start()
	}
	setRef(b.handle, listening)
}

func setRef(handle uv.Handle, ref bool) {
	if ref {
		handle.Ref()
	} else {
		handle.Unref()
	}
}

func (b *mailbox) receive() {
	waiting, _ := b.end.status()
	for range max(waiting, batchSize) {
		if !b.started || !b.deliverNext() {
			break
		}
	}
	if !b.isOpen() {
		return
	}
	if waiting, hungUp := b.end.status(); waiting == 0 && hungUp {
		b.close()
	} else if waiting > 0 && b.started {
		b.m.dispatcher.notify(b)
	}
}

// deliverNext reports whether there was a message.
func (b *mailbox) deliverNext() bool {
	r := b.m.r
	if b.end == nil || r.Halted() != nil {
		return false
	}
	message, ok := b.end.take()
	if ok {
		r.Enter(b.context, func() {
			var data jsbind.Value
			var ports []jsbind.Value
			if failure := r.Try(func() { data, ports = b.m.unseal(message) }); failure != nil {
				b.deliver("messageerror", failure, nil)
			} else {
				b.deliver("message", data, ports)
			}
		})
	}
	return ok
}

// close takes effect in the close phase, so a batch in progress is delivered whole.
func (b *mailbox) close() {
	b.handle.Close(func() {
		if b.end != nil {
			b.release().close()
		}
		if b.closed != nil {
			b.m.r.Enter(b.context, b.closed)
		}
	})
}

// release gives up the end.
func (b *mailbox) release() *end {
	e := b.end
	b.end, e.port = nil, nil
	e.watch(nil)
	delete(b.m.mailboxes, b)
	return e
}

// post is postMessage. A closed mailbox still checks and detaches what it is given.
func (b *mailbox) post(value jsbind.Value, transfer []jsbind.Value) {
	r := b.m.r
	for _, item := range transfer {
		if p := jsbind.StateOf[port](item); p != nil && &p.mailbox == b {
			panic(events.NewDOMException(r, "Transfer list contains source port", "DataCloneError"))
		}
	}
	message := b.m.seal(value, transfer)
	switch {
	case !b.isOpen():
		message.discard()
	case slices.ContainsFunc(message.ports, func(e *end) bool { return e.channel == b.end.channel }):
		r.Warn("The target port was posted to itself, and the communication channel was lost", "Warning", "")
		message.discard()
	default:
		b.end.post(message)
	}
}

func (m *module) seal(value jsbind.Value, transfer []jsbind.Value) (message envelope) {
	for _, item := range transfer {
		if p := jsbind.StateOf[port](item); p != nil {
			message.ports = append(message.ports, p.end)
		}
	}
	message.message = clone.Seal(m.r, value, transfer)
	return message
}

func (m *module) unseal(message envelope) (data jsbind.Value, ports []jsbind.Value) {
	for _, e := range message.ports {
		ports = append(ports, m.portFor(e))
	}
	if message.copied {
		return message.message.OpenCopy(m.r), ports
	}
	return message.message.Open(m.r), ports
}

// transferList reads the second argument of postMessage: a list, or options with one.
func transferList(r *jsbind.Realm, argument jsbind.Value) []jsbind.Value {
	if jsbind.IsNullish(argument) {
		return nil
	}
	if _, ok := argument.(*jsbind.Object); !ok {
		panic(r.TypeError("ERR_INVALID_ARG_TYPE", "Optional transferList argument must be an iterable"))
	}
	if items, ok := clone.Sequence(r, argument); ok {
		return items
	}
	option := jsbind.Get(argument, "transfer")
	items, ok := clone.Sequence(r, option)
	if !ok && !jsbind.IsUndefined(option) {
		panic(r.TypeError("ERR_INVALID_ARG_TYPE", "Optional options.transfer argument must be an iterable"))
	}
	return items
}
