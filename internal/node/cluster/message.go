package cluster

import (
	"encoding/json"
	"net/netip"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/childprocess"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
)

// An action is the kind of a message.
type action string

const (
	// From a worker.
	actOnline    action = "online"
	actBind      action = "bind"      // asks for a Place
	actListening action = "listening" // a server has emitted listening
	actRelease   action = "close"     // a server has stopped
	actTaken     action = "taken"     // answers actConnection
	actLeave     action = "leave"     // the worker's disconnect will be voluntary

	// From the primary.
	actBound      action = "bound" // answers actBind, with a descriptor unless it deals
	actConnection action = "newconn"
	actDisconnect action = "disconnect"
	actFarewell   action = "farewell" // answers actLeave
)

// A place is something to listen on. Workers that ask for equal places share one
// socket.
type place struct {
	net.Endpoint
	// Datagrams is "udp4" or "udp6", or empty for a stream.
	Datagrams string `json:",omitzero"`
	// Inherited says that the place is the primary's descriptor FD, and no Endpoint.
	Inherited bool `json:",omitzero"`
	FD        int  `json:",omitzero"`
	// Ordinal tells apart a worker's requests that are otherwise equal, so that each
	// worker's second listen(0) gets the same second port.
	Ordinal int `json:",omitzero"`
}

// A message passes between the primary and a worker.
type message struct {
	Action action
	// Lease is the worker's number for the request that the message concerns.
	Lease      int            `json:",omitzero"`
	Place      place          `json:",omitzero"`
	Backlog    int            `json:",omitzero"`
	TicketKeys []byte         `json:",omitempty"`
	Address    netip.AddrPort `json:",omitzero"`
	Errno      syscall.Errno  `json:",omitzero"`
	// Shared says that the answer was sent with the socket's descriptor.
	Shared  bool `json:",omitzero"`
	Refused bool `json:",omitzero"`
}

const noDescriptor = -1

// send sends a message, with a copy of a descriptor, on the channel of process or of
// a ChildProcess. One that comes too late is dropped: the disconnect tidies up.
func send(r *jsbind.Realm, process *jsbind.Object, m message, fd int) {
	if !jsbind.Truthy(process.Get("connected")) {
		return
	}
	body, err := json.Marshal(m)
	r.Check(err)
	envelope, handle := r.NewObject(), jsbind.Undefined
	jsbind.Define(envelope, "cmd", r.String(childprocess.ClusterCommand))
	jsbind.Define(envelope, "act", r.String(string(m.Action)))
	jsbind.Define(envelope, "body", r.String(string(body)))
	if fd != noDescriptor {
		holder := r.NewObject()
		jsbind.Define(holder, "fd", r.Int(fd))
		handle = holder
	}
	options := r.NewObject()
	jsbind.Define(options, "swallowErrors", r.Bool(true))
	r.Invoke(process, "send", envelope, handle, options)
}

// receive calls handle with each message, and its descriptor, which handle then owns.
func receive(r *jsbind.Realm, process *jsbind.Object, handle func(m message, fd int)) {
	events.On(r, process, "internalMessage", func(args []jsbind.Value) {
		var m message
		envelope := events.Arg(args, 0)
		if jsbind.Get(envelope, "cmd").String() != childprocess.ClusterCommand ||
			json.Unmarshal([]byte(jsbind.Get(envelope, "body").String()), &m) != nil {
			return
		}
		fd := noDescriptor
		if received := events.Arg(args, 1); goja.IsNumber(received) {
			fd = int(received.ToInteger())
		}
		handle(m, fd)
	})
}
