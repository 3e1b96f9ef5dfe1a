package childprocess

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

const (
	// A message whose cmd has this prefix is for the runtime, not the script.
	internalPrefix = "NODE_"
	// channelHighWaterMark is the backlog at which send returns false.
	channelHighWaterMark = 128 << 10
)

// A channel is one end of the link between a parent and a child. Its target, a
// ChildProcess or the process object, gets the methods and events.
type channel struct {
	r       *jsbind.Realm
	target  *events.Emitter
	context *jsbind.Context
	pipe    *uv.Pipe
	codec   codec
	// onClose, if set, runs after the disconnect event.
	onClose func()

	// partial is the start of a message that has not all arrived.
	partial []byte
	// pendingMessages holds the messages that came before there was a listener.
	pendingMessages [][]value

	// After a handle is sent, other messages wait in backlog until it is acknowledged.
	awaitingAck bool
	holdForAck  func()
	backlog     []outgoing
	writing     int
	connected   bool

	// handedOver holds, by ticket, what to do when a sent connection closes.
	handedOver map[int]func()
	lastTicket int

	// Until the script calls ref or unref, the channel keeps the loop alive while it
	// has references. In a child, each message or disconnect listener is one.
	references          int
	inChild, refIsFixed bool
	// nextWatcher is the Watcher that the target had before.
	nextWatcher events.Watcher
}

func openChannel(target *events.Emitter, pipe *uv.Pipe, codec codec) *channel {
	r := target.Realm
	ch := &channel{r: r, target: target, context: r.Context(), pipe: pipe, codec: codec, connected: true}
	ch.handedOver = map[int]func(){}
	ch.nextWatcher, target.Watcher = target.Watcher, ch

	control := r.NewObject()
	jsbind.Define(control, "fd", r.Int(pipe.Fd()))
	for name, change := range map[string]func(){"ref": pipe.Ref, "unref": pipe.Unref} {
		r.Method(control, name, 0, func(call) value {
			ch.refIsFixed = true
			change()
			return jsbind.Undefined
		})
	}
	// These are not documented, but execa depends on them.
	for name, change := range map[string]int{"refCounted": 1, "unrefCounted": -1} {
		r.Method(control, name, 0, func(call) value {
			ch.references += change
			ch.updateRef()
			return jsbind.Undefined
		})
	}
	jsbind.Set(target.Object, "channel", control)
	r.HiddenAccessor(target.Object, "_channel", func(this value) value {
		r.Deprecate("DEP0129", "_channel is deprecated. Use ChildProcess.channel instead.")
		return jsbind.Get(this, "channel")
	}, nil)
	jsbind.Set(target.Object, "connected", r.Bool(true))
	r.Method(target.Object, "send", 4, ch.send)
	r.Method(target.Object, "disconnect", 0, ch.disconnect)

	pipe.ReceiveDescriptors()
	_ = pipe.ReadStart(func(data []byte, err error) { // It has only just been opened.
		r.Enter(ch.context, func() { ch.receive(data, err) })
	})
	return ch
}

// ListenerAdded implements events.Watcher.
func (ch *channel) ListenerAdded(name string, prepended bool) {
	if ch.nextWatcher != nil {
		ch.nextWatcher.ListenerAdded(name, prepended)
	}
	if ch.inChild {
		ch.updateRef()
	}
	if name == "message" && len(ch.pendingMessages) > 0 {
		pendingMessages := ch.pendingMessages
		ch.pendingMessages = nil
		for _, args := range pendingMessages {
			ch.announce("message", args...)
		}
	}
}

// ListenerRemoved implements events.Watcher.
func (ch *channel) ListenerRemoved(name string) {
	if ch.nextWatcher != nil {
		ch.nextWatcher.ListenerRemoved(name)
	}
	if ch.inChild {
		ch.updateRef()
	}
}

func (ch *channel) updateRef() {
	references := ch.references
	if ch.inChild {
		references += ch.target.Count("message") + ch.target.Count("disconnect")
	}
	switch {
	case ch.refIsFixed:
	case references > 0:
		ch.pipe.Ref()
	default:
		ch.pipe.Unref()
	}
}

func (ch *channel) receive(data []byte, err error) {
	if err != nil {
		ch.hangUp()
		return
	}

	scanned := len(ch.partial)
	if scanned > 0 {
		ch.partial = append(ch.partial, data...)
		data = ch.partial
	}
	for {
		frame, rest := ch.codec.split(data, scanned)
		if frame == nil {
			break
		}
		data, scanned = rest, 0
		if thrown := ch.r.Try(func() { ch.dispatch(ch.codec.decode(frame)) }); thrown != nil {
			ch.announce("error", thrown)
		}
	}
	if scanned == 0 {
		ch.partial = append([]byte(nil), data...)
	}
}

func commandOf(message value) string {
	if command := jsbind.Get(message, "cmd"); goja.IsString(command) {
		return command.String()
	}
	return ""
}

func ticketOf(message value) int { return int(jsbind.Get(message, "ticket").ToInteger()) }

func (ch *channel) dispatch(message value) {
	switch commandOf(message) {
	case handleCommand:
		ch.receiveHandle(message)
	case ackCommand:
		ch.acknowledged()
	case nackCommand:
		ch.r.Warn("Handle did not reach the receiving process correctly", "SentHandleNotReceivedWarning", "")
		ch.connectionClosed(ticketOf(message))
		ch.acknowledged()
	case closedCommand:
		ch.connectionClosed(ticketOf(message))
	default:
		ch.deliver(message, jsbind.Undefined)
	}
}

func (ch *channel) deliver(message, handle value) {
	if command := commandOf(message); strings.HasPrefix(command, internalPrefix) && command != internalPrefix {
		ch.announce("internalMessage", message, handle)
	} else {
		ch.announce("message", message, handle)
	}
}

// announce gives each event a tick of its own, so that a listener that throws
// loses none of the others.
func (ch *channel) announce(event string, args ...value) {
	ch.r.NextTick(func() {
		if event == "message" && ch.target.Count(event) == 0 {
			ch.pendingMessages = append(ch.pendingMessages, args)
		} else {
			ch.target.Emit(event, args...)
		}
	})
}

func (ch *channel) markDisconnected() {
	ch.connected = false
	jsbind.Set(ch.target.Object, "connected", ch.r.Bool(false))
}

func (ch *channel) disconnect(call) value {
	if !ch.connected {
		ch.target.Emit("error", ch.r.Error("ERR_IPC_DISCONNECTED", "IPC channel is already disconnected"))
		return jsbind.Undefined
	}
	ch.markDisconnected()
	ch.closeIfFlushed()
	return jsbind.Undefined
}

// hangUp handles the other end's going away.
func (ch *channel) hangUp() {
	if ch.connected {
		ch.r.Invoke(ch.target.Object, "disconnect")
	}
	ch.markDisconnected()
	// Each waiting message now fails in its turn.
	for ch.awaitingAck {
		ch.acknowledged()
	}
	ch.closeIfFlushed()
}

// closeIfFlushed closes a disconnected channel once nothing would be lost.
func (ch *channel) closeIfFlushed() {
	if ch.connected || ch.awaitingAck || ch.writing > 0 || ch.pipe.Closing() {
		return
	}
	ch.pipe.Close(nil)
	for ticket := range ch.handedOver {
		ch.connectionClosed(ticket) // No word of it can come now.
	}
	jsbind.Set(ch.target.Object, "channel", jsbind.Null)
	ch.announce("disconnect")
	if ch.onClose != nil {
		ch.r.NextTick(ch.onClose)
	}
}
