package http2

import (
	"math"
	"strconv"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// defineSession makes Http2Session, which sessions.js completes and extends. Its
// constructor takes (isServer, socket, options, server).
func (m *module) defineSession() {
	r := m.realm
	m.session = jsbind.NewClass[session](r, jsbind.ClassSpec{
		Name: "Http2Session", Style: jsbind.Strict, Parent: events.Constructor(r),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			socket := net.AsSocket(r, r.CheckObject(c.Argument(1), "socket"))
			s := m.initSession(this, c.Argument(0).ToBoolean(), socket, c.Argument(2))
			if accepter := jsbind.StateOf[server](c.Argument(3)); accepter != nil {
				accepter.adopt(s)
			}
		},
	})
	jsbind.Define(m.internals, "Http2Session", m.session.Constructor)
	m.addSessionProperties()
	m.addSessionLifeCycle()
	m.addSessionControls()
	m.addSessionInternals()
}

func (m *module) addSessionProperties() {
	r, class := m.realm, m.session
	flag(r, class, "connecting", func(s *session) bool { return !s.connected })
	flag(r, class, "closed", func(s *session) bool { return s.closed })
	flag(r, class, "destroyed", func(s *session) bool { return s.destroyed })
	flag(r, class, "pendingSettingsAck", func(s *session) bool { return len(s.settingsCallbacks) > 0 })
	class.Getter("goawayCode", func(s *session) jsbind.Value { return r.Int(int(s.goAwayCode)) })
	class.Getter("goawayLastStreamID", func(s *session) jsbind.Value { return r.Int(int(s.goAwayLastStream)) })
	class.Getter("localSettings", (*session).localSettings)
	class.Getter("remoteSettings", (*session).remoteSettings)
	class.Getter("state", (*session).state)
}

func (m *module) addSessionLifeCycle() {
	r, class := m.realm, m.session
	class.Method("close", 1, func(s *session, c jsbind.Call) jsbind.Value {
		if callback, ok := jsbind.AsFunc(c.Argument(0)); ok && !s.closed && !s.destroyed {
			events.OnceFunc(r, s.Object, "close", callback)
		}
		s.close()
		return nil
	})
	class.Method("destroy", 0, func(s *session, c jsbind.Call) jsbind.Value {
		err, code := stream.AsError(c.Argument(0)), h2.Code(c.Argument(1).ToInteger())
		if err != nil && jsbind.TypeOf(err) == "number" {
			code = h2.Code(err.ToInteger())
			err = sessionError(r, code)
		} else if err != nil && jsbind.IsUndefined(c.Argument(1)) {
			code = h2.InternalError
		}
		s.destroy(err, code)
		return nil
	})
	class.Method("setTimeout", 2, func(s *session, c jsbind.Call) jsbind.Value {
		if !s.destroyed {
			s.idle.configure(&s.Emitter, c)
		}
		return c.This
	})
	class.Method("_onTimeout", 0, func(s *session, _ jsbind.Call) jsbind.Value {
		s.Emit("timeout")
		return nil
	})
	for _, name := range []string{"ref", "unref"} {
		class.Method(name, 0, func(s *session, _ jsbind.Call) jsbind.Value {
			r.Invoke(s.link.socket.Object, name)
			return nil
		})
	}
}

func (m *module) addSessionControls() {
	r := m.realm
	control := func(name string, length int, body func(*session, jsbind.Call)) {
		m.session.Method(name, length, func(s *session, c jsbind.Call) jsbind.Value {
			s.checkAlive()
			body(s, c)
			s.scheduleFlush()
			return nil
		})
	}
	m.session.Method("ping", 2, (*session).pingMethod)
	control("goaway", 0, (*session).goAwayMethod)
	control("setLocalWindowSize", 1, func(s *session, c jsbind.Call) {
		s.conn.SetWindow(r.CheckInt(c.Argument(0), "windowSize", 0, math.MaxInt32))
	})
	control("setNextStreamID", 1, func(s *session, c jsbind.Call) {
		id := r.CheckNumber(c.Argument(0), "id")
		if id <= 0 || id > math.MaxUint32 {
			panic(r.OutOfRange("id", "> 0 and <= 4294967295", c.Argument(0)))
		}
		if next := uint32(id); next > s.conn.NextStreamID && next%2 == s.conn.NextStreamID%2 {
			s.conn.NextStreamID = next
		}
	})
}

func (s *session) goAwayMethod(c jsbind.Call) {
	r := s.Realm
	optional := func(i int, name string) uint32 {
		if jsbind.IsUndefined(c.Argument(i)) {
			return 0
		}
		return uint32(int64(r.CheckNumber(c.Argument(i), name)))
	}
	var debug []byte
	if !jsbind.IsUndefined(c.Argument(2)) {
		debug = r.CheckBytes(c.Argument(2), "opaqueData")
	}
	code, last := optional(0, "code"), optional(1, "lastStreamID")
	if int32(last) <= 0 {
		last = s.conn.LastPeerStream
	}
	s.conn.GoAway(h2.Code(code), last, debug)
}

// addSessionInternals adds the functions that the scripts call with a session first.
func (m *module) addSessionInternals() {
	r := m.realm
	add := func(name string, body func(s *session, args []jsbind.Value) jsbind.Value) {
		r.Method(m.internals, name, 0, func(c jsbind.Call) jsbind.Value {
			s := m.session.Self(c.Argument(0))
			defer s.scheduleFlush()
			return body(s, jsbind.Rest(c, 1))
		})
	}
	add("socketOf", func(s *session, _ []jsbind.Value) jsbind.Value { return s.link.socket.Object })
	add("start", func(s *session, _ []jsbind.Value) jsbind.Value {
		s.start()
		return nil
	})
	add("setOrigin", func(s *session, args []jsbind.Value) jsbind.Value {
		s.scheme, s.authority = args[0], args[1]
		return nil
	})
	add("sendSettings", func(s *session, args []jsbind.Value) jsbind.Value {
		callback, _ := jsbind.AsFunc(args[1])
		s.sendSettings(valuesOf(args[0]), callback)
		return nil
	})
	add("sendAltSvc", func(s *session, args []jsbind.Value) jsbind.Value {
		s.conn.AltSvc(uint32(args[0].ToInteger()), args[1].String(), latin1(args[2].String()))
		return nil
	})
	add("sendOrigins", func(s *session, args []jsbind.Value) jsbind.Value {
		var origins []string
		for _, origin := range args {
			origins = append(origins, origin.String())
		}
		s.conn.Origins(origins)
		return nil
	})
	r.Method(m.internals, "request", 2, func(c jsbind.Call) jsbind.Value { return m.session.Self(c.This).request(c) })
}

// sendSettings takes pairs of a number and a value.
func (s *session) sendSettings(pairs []jsbind.Value, callback jsbind.Func) {
	if len(s.settingsCallbacks) >= s.maxSettings {
		err := s.Realm.Error("ERR_HTTP2_MAX_PENDING_SETTINGS_ACK", "Maximum number of pending settings acknowledgements")
		s.destroy(err, h2.InternalError)
		return
	}
	settings := make([]h2.Setting, len(pairs))
	for i, pair := range pairs {
		items := valuesOf(pair)
		settings[i] = h2.Setting{ID: h2.SettingID(items[0].ToInteger()), Val: uint32(items[1].ToInteger())}
	}
	s.settingsCallbacks, s.localView = append(s.settingsCallbacks, callback), nil
	s.conn.SendSettings(settings)
}

func (s *session) localSettings() jsbind.Value { return s.settingsView(&s.localView, &s.conn.Local) }

func (s *session) remoteSettings() jsbind.Value { return s.settingsView(&s.remoteView, &s.conn.Remote) }

func (s *session) settingsView(view *jsbind.Value, settings *h2.Settings) jsbind.Value {
	r := s.Realm
	if *view != nil {
		return *view
	}
	object := r.NewObject()
	if !s.connected || s.destroyed {
		return object
	}
	add := func(name string, value uint32) { jsbind.Define(object, name, r.Int(int(value))) }
	add("headerTableSize", settings.HeaderTableSize)
	jsbind.Define(object, "enablePush", r.Bool(settings.EnablePush))
	add("initialWindowSize", settings.InitialWindowSize)
	add("maxFrameSize", settings.MaxFrameSize)
	add("maxConcurrentStreams", settings.MaxConcurrentStreams)
	add("maxHeaderListSize", settings.MaxHeaderListSize)
	add("maxHeaderSize", settings.MaxHeaderListSize)
	jsbind.Define(object, "enableConnectProtocol", r.Bool(settings.EnableConnectProtocol))
	if settings.Custom != nil {
		custom := r.NewObject()
		for id, value := range settings.Custom {
			jsbind.Define(custom, strconv.Itoa(int(id)), r.Int(int(value)))
		}
		jsbind.Define(object, "customSettings", custom)
	}
	*view = object
	return object
}

func (s *session) state() jsbind.Value {
	if !s.connected || s.destroyed {
		return s.Realm.NewObject()
	}
	size, used, send := s.conn.Windows()
	return record(s.Realm,
		number{"effectiveLocalWindowSize", float64(size)},
		number{"effectiveRecvDataLength", float64(max(used, 0))},
		number{"nextStreamID", float64(s.conn.NextStreamID)},
		number{"localWindowSize", float64(size - used)},
		number{"lastProcStreamID", float64(s.conn.LastPeerStream)},
		number{"remoteWindowSize", float64(send)},
		number{"outboundQueueSize", float64(s.conn.Backlog())},
		// hpack does not tell how full its tables are.
		number{"deflateDynamicTableSize", 0},
		number{"inflateDynamicTableSize", 0})
}
