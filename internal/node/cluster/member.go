package cluster

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/dgram"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A member is the module's state in a worker process.
type member struct {
	cluster
	self      *worker
	lastLease int
	claims    map[int]*claim
}

// A claim is a server or datagram socket that has asked the primary for a place.
type claim struct {
	place place
	owner *jsbind.Object
	// bound takes the primary's answer. It is nil once that has come.
	bound func(answer message, fd int)
	// request is nil for a datagram socket.
	request *net.BindRequest
}

// JoinPrimary makes this process a cluster's worker, if it was forked as one. It
// must run before the entry script, once process has its channel.
func JoinPrimary(r *jsbind.Realm) {
	id, err := strconv.Atoi(r.Host.Env.Get(idVariable))
	if err != nil || !r.Host.OwnsProcess() {
		return
	}
	r.Host.Env.Unset(idVariable) // Our own children are not workers.
	jsbind.Shared(r, func(m *member, r *jsbind.Realm) { m.setup(r, id) })
}

func (m *member) setup(r *jsbind.Realm, id int) {
	m.cluster.setup(r, false)
	own := process.Object(r)
	m.claims, m.self = map[int]*claim{}, m.newWorker(id, "online", own)
	m.self.disconnect, m.self.kill = m.leave, m.quit
	jsbind.Define(m.Object, "worker", m.self.Object)

	events.Once(r, own, "disconnect", func([]jsbind.Value) {
		m.self.Emit("disconnect")
		if !m.self.leaving() {
			r.Invoke(own, "exit", r.Int(0)) // The primary has died.
		}
	})
	receive(r, own, m.handle)
	net.SetBinder(r, m.bindServer)
	net.SetDescriptorBinder(r, func(request *net.BindRequest, fd int) { m.share(request, place{Inherited: true, FD: fd}) })
	dgram.SetBinder(r, m.bindDatagrams)
	m.send(message{Action: actOnline})
}

func (m *member) send(out message) { m.self.send(out, noDescriptor) }

func (m *member) handle(in message, fd int) {
	c := m.claims[in.Lease]
	switch {
	case in.Action == actBound && c != nil && c.bound != nil:
		if in.Shared && fd == noDescriptor {
			in.Errno = syscall.EMFILE
			m.send(message{Action: actRelease, Lease: in.Lease})
		}
		bound := c.bound
		c.bound = nil
		if in.Errno != 0 {
			delete(m.claims, in.Lease)
		}
		bound(in, fd)
	case in.Action == actConnection:
		m.take(in.Lease, c, fd)
	case in.Action == actDisconnect:
		m.closeAll(m.hangUp)
	case in.Action == actFarewell:
		m.hangUp()
	}
}

// ask claims a place. Bound gets the answer, and the way to give the place up.
func (m *member) ask(c *claim, backlog int, bound func(answer message, fd int, release func())) {
	taken := map[place]bool{}
	for _, other := range m.claims {
		taken[other.place] = true
	}
	for taken[c.place] {
		c.place.Ordinal++
	}
	m.lastLease++
	number := m.lastLease
	m.claims[number] = c
	c.bound = func(answer message, fd int) {
		var listening *events.Listener
		if answer.Errno == 0 {
			listening = events.Once(m.Realm, c.owner, "listening", func([]jsbind.Value) {
				m.self.setState("listening")
				m.send(message{Action: actListening, Place: c.place, Address: answer.Address})
			})
		}
		bound(answer, fd, func() {
			listening.Remove()
			delete(m.claims, number)
			m.send(message{Action: actRelease, Lease: number})
		})
	}
	m.send(message{Action: actBind, Lease: number, Place: c.place, Backlog: backlog, TicketKeys: m.ticketKeys(c.owner)})
}

// ticketKeys returns those of a TLS server, and otherwise nil.
func (m *member) ticketKeys(server *jsbind.Object) []byte {
	if !jsbind.IsFunction(server.Get("getTicketKeys")) {
		return nil
	}
	keys, _ := m.Realm.Bytes(m.Realm.Invoke(server, "getTicketKeys"))
	return keys
}

func (m *member) bindServer(request *net.BindRequest) {
	r, at := m.Realm, place{Endpoint: request.Endpoint}
	if request.Exclusive || at.ReusePort {
		request.BindAlone()
		return
	}
	if at.Path != "" && !strings.HasPrefix(at.Path, "\x00") {
		at.Path = r.Host.Abs(at.Path)
	}
	m.share(request, at)
}

func (m *member) share(request *net.BindRequest, at place) {
	r, c := m.Realm, &claim{place: at, owner: request.Server.Object, request: request}
	m.ask(c, request.Backlog, func(answer message, fd int, release func()) {
		if answer.Errno != 0 {
			request.Report(bindError(r, answer, request.Endpoint))
			return
		}
		if answer.TicketKeys != nil && m.ticketKeys(c.owner) != nil {
			r.Invoke(c.owner, "setTicketKeys", buffer.New(r, answer.TicketKeys))
		}
		lease := net.Lease{Address: answer.Address, Released: release}
		if fd != noDescriptor {
			var err error
			lease.Handle, err = net.OpenDescriptor(r, fd)
			if err != nil {
				release()
				request.Refuse(err)
				return
			}
		}
		request.Grant(lease)
	})
}

// bindError is worded as Node words one that happened in the primary.
func bindError(r *jsbind.Realm, answer message, endpoint net.Endpoint) jsbind.Value {
	address := "null"
	if endpoint.Path != "" {
		address = endpoint.Path
	} else if endpoint.Address.IsValid() {
		address = endpoint.Address.String()
	}
	return net.AddressError(r, "bind", answer.Errno, address, int(endpoint.Port))
}

func (m *member) bindDatagrams(request dgram.BindRequest) {
	at := place{Datagrams: "udp4"}
	at.Address, at.Port, at.BindOptions = request.Address.Addr(), request.Address.Port(), request.Options
	if at.Address.Is6() {
		at.Datagrams = "udp6"
	}
	m.ask(&claim{place: at, owner: request.Socket}, 0, func(answer message, fd int, release func()) {
		if answer.Errno != 0 {
			request.Refuse(answer.Errno)
		} else {
			request.Grant(fd, release)
		}
	})
}

// shortagePause is how many milliseconds a worker with no descriptor left takes to refuse.
const shortagePause = 50

// take answers the offer of a connection.
func (m *member) take(number int, c *claim, fd int) {
	refuse := func() { m.send(message{Action: actTaken, Lease: number, Refused: true}) }
	if fd == noDescriptor {
		// The primary may have no other worker to offer it to, and would come straight back.
		timers.New(m.Realm, refuse).Start(shortagePause)
		return
	}
	if c == nil || c.request == nil || !c.request.Listening() || isFull(c.owner) {
		_ = uv.File(fd).Close() // The primary still has it.
		refuse()
		return
	}
	connection, err := net.OpenDescriptor(m.Realm, fd)
	m.send(message{Action: actTaken, Lease: number})
	if err == nil {
		c.request.Deliver(connection)
	} else {
		_ = uv.File(fd).Close() // No other worker would fare better.
	}
}

// isFull reports whether a server would rather that another took its next connection.
func isFull(server *jsbind.Object) bool {
	limit := jsbind.Get(server, "maxConnections")
	return !jsbind.IsNullish(limit) && !jsbind.Get(server, "dropMaxConnection").ToBoolean() &&
		jsbind.Get(server, "_connections").ToFloat() >= limit.ToFloat()
}

// closeAll closes the shared servers, and calls done when their connections have ended.
func (m *member) closeAll(done func()) {
	r, open := m.Realm, 1
	closed := func() {
		open--
		if open == 0 {
			done()
		}
	}
	m.self.setLeaving(true)
	for _, number := range slices.Sorted(maps.Keys(m.claims)) {
		if c := m.claims[number]; c != nil && c.bound == nil {
			open++
			r.Invoke(c.owner, "close", r.NewFunc(func(jsbind.Call) jsbind.Value {
				closed()
				return nil
			}).Object)
		}
	}
	closed()
}

func (m *member) hangUp() {
	if m.self.connected() {
		m.Realm.Invoke(m.self.process(), "disconnect")
	}
}

// leave is worker.disconnect.
func (m *member) leave() {
	if state := jsbind.Get(m.self.Object, "state").String(); state != "disconnecting" && state != "destroying" {
		m.self.setState("disconnecting")
		m.closeAll(func() { m.send(message{Action: actLeave}) })
	}
}

// quit is worker.kill.
func (m *member) quit(jsbind.Value) {
	r, own := m.Realm, m.self.process()
	exit := func([]jsbind.Value) { r.Invoke(own, "exit", r.Int(0)) }
	m.self.setLeaving(true)
	if !m.self.connected() {
		exit(nil)
		return
	}
	m.self.setState("destroying")
	events.Once(r, own, "disconnect", exit)
	m.send(message{Action: actLeave})
}
