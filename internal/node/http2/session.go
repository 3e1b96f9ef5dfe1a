package http2

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
)

// A session is the state of an Http2Session. This file has its life cycle.
type session struct {
	events.Emitter
	module   *module
	conn     *h2.Conn
	context  *jsbind.Context
	isServer bool
	server   *server // nil unless one accepted the connection
	// A client's defaults for its requests.
	scheme, authority jsbind.Value

	link    link
	streams map[*httpStream]struct{} // those not yet destroyed
	pending []*httpStream            // requests made while connecting
	idle    idleTimer
	stats   sessionStats

	pings                 []ping
	settingsCallbacks     []jsbind.Func // one, perhaps none, for each frame not yet acknowledged
	maxPings, maxSettings int
	localView, remoteView jsbind.Value

	connected, closed, destroyed bool
	sawGoAway                    bool
	goAwayCode, destroyCode      h2.Code
	goAwayLastStream             uint32
}

func (m *module) initSession(object *jsbind.Object, isServer bool, socket *net.Socket, options jsbind.Value) *session {
	r := m.realm
	s := &session{module: m, context: r.Context(), isServer: isServer, streams: map[*httpStream]struct{}{}}
	s.Init(r, object)
	jsbind.Attach(object, &s.Emitter, s)
	s.AddOwnFields()
	s.conn = h2.New(s.readOptions(options), (*peerHandler)(s))
	s.stats.began = r.Loop.Now()
	s.attach(socket)
	return s
}

func (s *session) readOptions(options jsbind.Value) h2.Config {
	read := func(name string, fallback int) int {
		if value := jsbind.Get(options, name); jsbind.TypeOf(value) == "number" {
			return int(min(max(value.ToInteger(), 0), 1<<32-1))
		}
		return fallback
	}
	const megabyte, minRequestFields = 1_000_000, 4
	c := h2.DefaultConfig()
	c.Server, c.Now = s.isServer, s.Realm.Loop.Now
	c.MaxMemory = max(read("maxSessionMemory", c.MaxMemory/megabyte), 1) * megabyte
	c.MaxRejectedStreams = read("maxSessionRejectedStreams", c.MaxRejectedStreams)
	c.MaxInvalidFrames = read("maxSessionInvalidFrames", c.MaxInvalidFrames)
	c.MaxFields = max(read("maxHeaderListPairs", c.MaxFields), 1)
	if s.isServer {
		c.MaxFields = max(c.MaxFields, minRequestFields)
	}
	c.MaxSettings = max(read("maxSettings", c.MaxSettings), 1)
	c.MaxReservedStreams = read("maxReservedRemoteStreams", c.MaxReservedStreams)
	c.ResetBurst = max(read("streamResetBurst", c.ResetBurst), 1)
	c.ResetRate = max(read("streamResetRate", c.ResetRate), 1)
	c.MaxSentBlock = read("maxSendHeaderBlockLength", c.MaxSentBlock)
	c.MaxEncoderTableSize = uint32(read("maxDeflateDynamicTableSize", int(c.MaxEncoderTableSize)))
	c.PeerMaxConcurrentStreams = uint32(read("peerMaxConcurrentStreams", int(c.PeerMaxConcurrentStreams)))
	c.Padding = h2.Padding(read("paddingStrategy", int(h2.PadNone)))
	c.AllowEdgeSpace = jsbind.IsFalse(jsbind.Get(options, "strictFieldWhitespaceValidation"))
	if custom := jsbind.Get(options, "remoteCustomSettings"); !jsbind.IsUndefined(custom) {
		for _, id := range valuesOf(custom) {
			c.CustomSettings = append(c.CustomSettings, uint16(id.ToInteger()))
		}
	}
	s.maxPings, s.maxSettings = read("maxOutstandingPings", 10), max(read("maxOutstandingSettings", 10), 1)
	return c
}

// start begins to speak, on a socket that has connected.
func (s *session) start() {
	if s.destroyed {
		return
	}
	s.connected = true
	s.link.socket.SetNoDelay(true)
	s.scheduleFlush()
	s.Realm.NextTick(func() {
		pending := s.pending
		s.pending = nil
		for _, st := range pending {
			s.Realm.WithContext(st.context, st.open)
		}
		s.Realm.NextTick(s.listen)
		s.Emit("connect", s.Object, s.link.socket.Object)
	})
}

// enter runs a callback of the session's. What it throws must not lose the frames
// that follow, even if the socket is a script's stream and so a script is running.
func (s *session) enter(context *jsbind.Context, callback func()) {
	r := s.Realm
	r.Enter(context, func() { r.Isolate(callback) })
}

func (s *session) checkAlive() {
	if s.destroyed {
		panic(invalidSession(s.Realm))
	}
}

// close refuses new streams, and ends the session once the others are done.
func (s *session) close() {
	if s.closed || s.destroyed {
		return
	}
	s.closed = true
	s.conn.GoAway(h2.NoError, s.conn.LastPeerStream, nil)
	s.scheduleFlush()
	s.destroyIfDone()
}

func (s *session) destroyIfDone() {
	if s.closed && len(s.streams) == 0 {
		s.destroy(nil, h2.NoError)
	}
}

func (s *session) removeStream(st *httpStream) {
	delete(s.streams, st)
	if s.closed && !s.destroyed && len(s.streams) == 0 {
		// The rest of the packet that closed the stream may hold the peer's own GOAWAY.
		timers.SetImmediate(s.Realm, s.destroyIfDone)
	}
}

// oldestFirst lists the streams.
func (s *session) oldestFirst() []*httpStream {
	return slices.SortedFunc(maps.Keys(s.streams), func(a, b *httpStream) int { return cmp.Compare(a.serial, b.serial) })
}

// destroy ends the session and its streams, and gives the peer the code. The error may be nil.
func (s *session) destroy(err jsbind.Value, code h2.Code) {
	if s.destroyed {
		return
	}
	s.destroyed, s.destroyCode = true, code
	s.idle.stop()
	s.conn.Stop()
	s.sayGoodbye(code)
	for _, st := range s.oldestFirst() {
		if st.isPending() {
			st.Destroy(cancelled(s.Realm, err))
		} else {
			st.Destroy(err)
		}
	}
	for _, p := range s.pings {
		p.cancel(s.Realm)
	}
	s.pings = nil
	if s.server != nil {
		delete(s.server.sessions, s)
	}
	s.recordTiming()
	s.hangUp(func() {
		if err != nil {
			s.Emit("error", err)
		}
		s.Emit("close")
	})
}

func (s *session) socketFailed(err jsbind.Value) {
	// A peer may close without reading the rest, as one that has said goodbye often does.
	if code := jsbind.Get(err, "code").String(); code == "EPIPE" || code == "ECONNRESET" && s.sawGoAway {
		s.socketClosed()
	} else {
		s.destroy(err, h2.InternalError)
	}
}

func (s *session) socketClosed() {
	if s.destroyed {
		return
	}
	if !s.connected {
		s.destroy(s.Realm.Error("ERR_SOCKET_CLOSED", "Socket is closed"), h2.NoError)
		return
	}
	s.closed = true
	for _, st := range s.oldestFirst() {
		if st.finishedCleanly && st.hasReader() {
			delete(s.streams, st) // It has all its data, which a slow reader must not lose.
		} else {
			st.markClosed(h2.Cancel)
		}
	}
	s.destroy(nil, h2.NoError)
}
