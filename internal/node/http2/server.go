package http2

import (
	"maps"
	"slices"
	"time"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
)

// server is the HTTP/2 part of either kind of server. The classes are in servers.js.
type server struct {
	*events.Emitter
	module   *module
	sessions map[*session]struct{}

	// compatible is set once a script listens for requests.
	compatible                  bool
	requestClass, responseClass *jsbind.Object

	draining   bool
	drainBegan time.Duration
}

func (m *module) addServerInternals() {
	r := m.realm
	r.Method(m.internals, "initServer", 3, func(c jsbind.Call) jsbind.Value {
		object := c.Argument(0).ToObject(r.VM)
		s := &server{
			Emitter: events.Of(r, object), module: m, sessions: map[*session]struct{}{},
			requestClass:  r.CheckFunc(c.Argument(1), "options.Http2ServerRequest").Object,
			responseClass: r.CheckFunc(c.Argument(2), "options.Http2ServerResponse").Object,
		}
		jsbind.Attach(object, s)
		events.On(r, object, "newListener", func(args []jsbind.Value) {
			s.compatible = s.compatible || events.Arg(args, 0).String() == "request"
		})
		return nil
	})
	r.Method(m.internals, "closeSessions", 1, func(c jsbind.Call) jsbind.Value {
		if s := jsbind.StateOf[server](c.Argument(0)); s != nil {
			for _, open := range slices.Collect(maps.Keys(s.sessions)) {
				r.Invoke(open.Object, "close")
			}
		}
		return nil
	})
	r.Method(m.internals, "allowHTTP1", 2, func(c jsbind.Call) jsbind.Value {
		return http.ConfigureFallback(r, c.Argument(0).ToObject(r.VM), c.Argument(1)).Object
	})
}

func (s *server) adopt(accepted *session) {
	accepted.server = s
	s.sessions[accepted] = struct{}{}
	if s.draining {
		s.Realm.NextTick(accepted.drain)
	}
}

const (
	// drainPatience is how many milliseconds a draining session waits for its ping's echo.
	drainPatience = 2000
	// handshakeGrace is how long a draining server waits for connections to become sessions.
	handshakeGrace = 500 * time.Millisecond
)

// Drain makes a server close each of its sessions, present and future, once the streams
// that the client has sent are done. It does nothing to other kinds of server.
func Drain(listening *net.Server) {
	s := jsbind.StateOf[server](listening.Object)
	if s == nil || s.draining {
		return
	}
	s.draining, s.drainBegan = true, s.Realm.Loop.Now()
	for open := range s.sessions {
		open.drain()
	}
}

// Serving reports whether a draining server has sessions, or may be about to.
func Serving(listening *net.Server) bool {
	s := jsbind.StateOf[server](listening.Object)
	return s != nil && (len(s.sessions) > 0 || listening.Connections() > 0 && s.Realm.Loop.Now()-s.drainBegan < handshakeGrace)
}

// drain closes in two steps (RFC 9113, section 6.8). The first GOAWAY refuses nothing.
// When the ping behind it comes back, every stream that the client opened has arrived.
func (s *session) drain() {
	if s.closed || s.destroyed {
		return
	}
	r := s.Realm
	patience := timers.New(r, s.close)
	patience.SetRef(false)
	patience.Start(drainPatience)
	s.conn.GoAway(h2.NoError, h2.MaxStreamID, nil)
	s.sendPing(newPing(r, r.NewFunc(func(jsbind.Call) jsbind.Value {
		patience.Stop()
		s.close()
		return jsbind.Undefined
	})))
}
