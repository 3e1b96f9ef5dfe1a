package childprocess

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A message that comes with a handle travels inside one of Node's own, which the
// receiver acknowledges.
const (
	handleCommand = "NODE_HANDLE"
	ackCommand    = "NODE_HANDLE_ACK"
	nackCommand   = "NODE_HANDLE_NACK"
	// closedCommand is our own. It returns the ticket of a server's connection that
	// has closed in the process that it was sent to.
	closedCommand = "NODE_GONODE_CONNECTION_CLOSED"
)

// ClusterCommand is the cmd of node:cluster's messages. Their handles arrive as bare
// descriptors, or as -1 if the process had no room for one.
const ClusterCommand = "NODE_CLUSTER"

// A sentHandle is a copy of a socket's descriptor, so that the script may close the
// socket as soon as send returns.
type sentHandle struct{ fd int }

func (ch *channel) isInstance(v value, module, class string) bool {
	r := ch.r
	return r.IsBuiltin(module) && r.VM.InstanceOf(v, jsbind.Get(r.Require(module), class).ToObject(r.VM))
}

// wrapHandle encodes a message with its handle. One that is already closed is left out.
func (ch *channel) wrapHandle(message, handle, options value) ([]byte, *sentHandle) {
	r, fd := ch.r, socketDescriptor(handle)
	envelope := r.NewObject()
	var kind string
	switch {
	case ch.isInstance(handle, "net", "Socket"):
		kind = "net.Socket"
	case ch.isInstance(handle, "net", "Server"):
		kind = "net.Server"
	case ch.isInstance(handle, "dgram", "Socket"):
		kind = "dgram.Socket"
		jsbind.Define(envelope, "dgramType", jsbind.Get(handle, "type"))
	case fd >= 0:
		kind = "net.Native"
	default:
		panic(r.TypeError("ERR_INVALID_HANDLE_TYPE", "This handle type cannot be sent"))
	}
	if fd < 0 {
		return ch.codec.encode(message), nil
	}

	jsbind.Define(envelope, "cmd", r.String(handleCommand))
	jsbind.Define(envelope, "type", r.String(kind))
	jsbind.Define(envelope, "msg", message)
	ch.lastTicket++
	jsbind.Define(envelope, "ticket", r.Int(ch.lastTicket))
	data := ch.codec.encode(envelope)
	duplicate, err := uv.Dup(fd)
	if err != nil {
		panic(net.CallError(r, "write", err))
	}

	if socket := net.SocketOf(handle); socket != nil && !jsbind.Get(options, "keepOpen").ToBoolean() {
		if closed := socket.HandOver(); closed != nil {
			ch.handedOver[ch.lastTicket] = closed
		}
	}
	return data, &sentHandle{duplicate}
}

// connectionClosed lets a server stop counting a connection that was sent away.
func (ch *channel) connectionClosed(ticket int) {
	if closed := ch.handedOver[ticket]; closed != nil {
		delete(ch.handedOver, ticket)
		closed()
	}
}

func (ch *channel) receiveHandle(envelope value) {
	r := ch.r
	reply := func(command string) {
		message := r.NewObject()
		jsbind.Define(message, "cmd", r.String(command))
		jsbind.Define(message, "ticket", jsbind.Get(envelope, "ticket"))
		ch.write(outgoing{data: ch.codec.encode(message), quiet: true})
	}
	fd, ok := ch.pipe.TakeDescriptor()
	if message := jsbind.Get(envelope, "msg"); commandOf(message) == ClusterCommand {
		reply(ackCommand)
		ch.deliver(message, r.Int(fd))
		return
	}
	if !ok {
		reply(nackCommand) // The kernel drops one that it has no room for.
		return
	}
	reply(ackCommand)

	options := r.NewObject()
	jsbind.Define(options, "fd", r.Int(fd))
	var handle *jsbind.Object
	switch jsbind.Get(envelope, "type").String() {
	case "net.Server":
		handle = r.Construct(jsbind.Get(r.Require("net"), "Server"))
		r.Invoke(handle, "listen", options)
	case "dgram.Socket":
		handle = r.Construct(jsbind.Get(r.Require("dgram"), "Socket"), jsbind.Get(envelope, "dgramType"))
		r.Invoke(handle, "bind", options)
	default:
		jsbind.Define(options, "readable", r.Bool(true))
		jsbind.Define(options, "writable", r.Bool(true))
		handle = r.Construct(jsbind.Get(r.Require("net"), "Socket"), options)
		if !jsbind.IsUndefined(jsbind.Get(envelope, "ticket")) {
			events.Once(r, handle, "close", func([]value) { reply(closedCommand) })
		}
	}
	ch.deliver(jsbind.Get(envelope, "msg"), handle)
}

// socketDescriptor returns the descriptor of a socket, a server or the handle of
// either, or else -1.
func socketDescriptor(v value) int {
	for _, holder := range []value{jsbind.Get(v, "_handle"), jsbind.Get(v, "handle"), v} {
		if fd := jsbind.Get(holder, "fd"); goja.IsNumber(fd) {
			return int(fd.ToInteger())
		}
	}
	return -1
}
