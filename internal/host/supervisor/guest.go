package supervisor

import (
	"maps"
	"syscall"
	"time"

	"github.com/gonode/gonode/internal/node/dgram"
	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/internal/node/http2"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// drainCheckInterval is how often a draining loop looks for the end of its work.
const drainCheckInterval = 10 * time.Millisecond

// A guest is the part of a member that runs on the script's goroutine. It waits for
// the supervisor when it binds, so that listen and close take effect at once, as
// they do without one.
type guest struct {
	*jsbind.Realm
	member *member
	// servers holds those that are listening or still have connections.
	servers map[*net.Server]struct{}
}

func newGuest(m *member, r *jsbind.Realm) *guest {
	g := &guest{Realm: r, member: m, servers: map[*net.Server]struct{}{}}
	net.SetBinder(r, func(request *net.BindRequest) { g.bindServer(request, place{Endpoint: request.Endpoint}) })
	net.SetDescriptorBinder(r, func(request *net.BindRequest, fd int) { g.bindServer(request, place{inherited: true, descriptor: fd}) })
	dgram.SetBinder(r, g.bindDatagrams)
	return g
}

func (g *guest) lease(at place, backlog int, deliver func(fd int)) (l *lease, endpoint net.Endpoint, err error) {
	s, endpoint := g.member.supervisor, at.Endpoint
	if at.Path != "" {
		at.Path = net.SocketPath(g.Realm, at.Path)
	}
	if !s.call(func() { l, err = s.sockets.lease(g.member, at, &endpoint, backlog, deliver) }) {
		err = syscall.ECANCELED
	}
	return l, endpoint, err
}

func (g *guest) releaser(l *lease) func() {
	return func() { g.member.supervisor.call(l.release) }
}

func (g *guest) bindServer(request *net.BindRequest, at place) {
	if request.Exclusive && at.isEphemeral() {
		request.BindAlone()
		return
	}
	var open func() connection
	l, endpoint, err := g.lease(at, request.Backlog, func(fd int) {
		conn := open()
		if err := conn.Open(fd); err != nil {
			closeDescriptor(fd)
			return
		}
		request.Deliver(conn)
	})
	if err != nil {
		request.Endpoint = endpoint
		request.Refuse(err)
		return
	}
	open = func() connection { return g.Loop.NewPipe() }
	if l.socket.address.IsValid() {
		open = func() connection { return g.Loop.NewTCP() }
	}
	maps.DeleteFunc(g.servers, func(s *net.Server, _ struct{}) bool { return !s.Listening() && s.Connections() == 0 })
	g.servers[request.Server] = struct{}{}
	request.Grant(net.Lease{Address: l.socket.address, Released: g.releaser(l)})
}

type connection interface {
	net.Transport
	Open(fd int) error
}

func (g *guest) bindDatagrams(request dgram.BindRequest) {
	at := place{datagrams: true}
	at.Address, at.Port, at.BindOptions = request.Address.Addr(), request.Address.Port(), request.Options
	if at.Port == 0 {
		at.private = g.member // This is a client, and the answers are for it alone.
	}
	l, _, err := g.lease(at, 0, nil)
	if err != nil {
		request.Refuse(err)
		return
	}
	request.Grant(l.descriptor, g.releaser(l))
}

func (g *guest) anyServer(test func(*net.Server) bool) bool {
	for server := range g.servers {
		if test(server) {
			return true
		}
	}
	return false
}

// drain lets HTTP requests finish before the script hears of the signal, since its
// listeners often exit, or close what those requests need. Half the time is kept
// for them, as only they can end an event stream.
func (g *guest) drain(signal syscall.Signal, timeout time.Duration) {
	latest := g.Loop.Now() + timeout/2
	g.when(func() bool {
		for server := range g.servers {
			http.Drain(server)
			http2.Drain(server)
		}
		return g.Loop.Now() >= latest || !g.anyServer(http.Serving) && !g.anyServer(http2.Serving)
	}, func() {
		// The servers still seem to listen, so that the script can close them.
		for server := range g.servers {
			g.Invoke(server.Object, "unref")
		}
		if !process.TellToStop(g.Realm, signal) {
			g.when(g.finishedServing, func() { g.Invoke(process.Object(g.Realm), "exit") })
		}
	})
}

// finishedServing also waits for what the last requests left on the pool, such as a write.
func (g *guest) finishedServing() bool {
	return len(g.servers) == 0 ||
		g.Loop.PendingWork() == 0 && !g.anyServer(func(s *net.Server) bool { return s.Connections() > 0 })
}

// when calls then as soon as a condition holds, which may be at once.
func (g *guest) when(holds func() bool, then func()) {
	if holds() {
		then()
		return
	}
	var timer *uv.Timer
	timer = g.Loop.NewTimer(func() {
		timer.Close(nil)
		g.Enter(nil, func() { g.when(holds, then) })
	})
	timer.Start(drainCheckInterval, 0)
}
