package childprocess

import (
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
)

// An outgoing is a message on its way.
type outgoing struct {
	data     []byte
	callback jsbind.Func
	// handle is nil unless the message carries one.
	handle *sentHandle
	// quiet drops a failure that has no callback to go to.
	quiet bool
}

// send takes (message, [handle], [options], [callback]).
func (ch *channel) send(c call) value {
	r, message := ch.r, c.Argument(0)
	var out outgoing
	extras := [2]value{jsbind.Undefined, jsbind.Undefined}
	for i, argument := range jsbind.Rest(c, 1) {
		out.callback, _ = jsbind.AsFunc(argument)
		if out.callback.Valid() || i == len(extras) {
			break
		}
		extras[i] = argument
	}
	handle, options := extras[0], extras[1]
	if !jsbind.IsUndefined(options) {
		r.CheckObject(options, "options")
	}
	out.quiet = jsbind.Get(options, "swallowErrors").ToBoolean()

	if !ch.connected {
		r.NextTick(func() { ch.report(out, r.Error("ERR_IPC_CHANNEL_CLOSED", "Channel closed")) })
		return r.Bool(false)
	}
	switch jsbind.TypeOf(message) {
	case "undefined":
		panic(r.MissingArgs("message"))
	case "function", "symbol", "bigint":
		panic(r.InvalidArgType("message", message, "string", "object", "number", "boolean"))
	}

	if handle.ToBoolean() {
		out.data, out.handle = ch.wrapHandle(message, handle, options)
	} else {
		out.data = ch.codec.encode(message)
	}
	if ch.awaitingAck {
		ch.backlog = append(ch.backlog, out)
		return r.Bool(len(ch.backlog) == 1)
	}
	ch.write(out)
	return r.Bool(ch.pipe.WriteQueueSize() < channelHighWaterMark)
}

func (ch *channel) write(out outgoing) {
	r, context := ch.r, ch.r.Context()
	if out.handle == nil {
		// A failure here recurs in Write, which reports it.
		sent, _ := ch.pipe.TryWrite(out.data)
		out.data = out.data[sent:]
		if len(out.data) == 0 {
			if out.callback.Valid() {
				r.NextTickCall(out.callback, jsbind.Null)
			}
			return
		}
	}

	ch.writing++
	written := func(err error) {
		r.Enter(context, func() {
			ch.writing--
			ch.closeIfFlushed()
			if err != nil {
				ch.report(out, net.CallError(r, "write", err))
			} else if out.callback.Valid() {
				out.callback.Call(jsbind.Undefined, jsbind.Null)
			}
		})
	}
	if out.handle == nil {
		ch.pipe.Write(written, out.data)
		return
	}
	ch.pipe.WriteDescriptor(written, out.data, out.handle.fd)
	ch.awaitingAck = true
	ch.holdForAck = r.Loop.Hold()
}

func (ch *channel) report(out outgoing, failure value) {
	if out.callback.Valid() {
		out.callback.Call(jsbind.Undefined, failure)
	} else if !out.quiet {
		ch.target.Emit("error", failure)
	}
}

func (ch *channel) acknowledged() {
	if ch.awaitingAck {
		ch.awaitingAck = false
		ch.holdForAck()
	}
	for len(ch.backlog) > 0 && !ch.awaitingAck {
		out := ch.backlog[0]
		ch.backlog = ch.backlog[1:]
		ch.write(out)
	}
	ch.closeIfFlushed()
}
