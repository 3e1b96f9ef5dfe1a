package tls

import (
	"crypto/tls"
	"crypto/x509"
	"slices"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/crypto/certificate"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
)

// sessionClass is how socket.js reaches a session.
func (m *module) sessionClass() *jsbind.Object {
	r := m.realm
	class := jsbind.NewClass[session](r, jsbind.ClassSpec{
		Name: "TLSWrap", Style: jsbind.Mixin,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			s := &session{realm: r, module: m, socket: net.SocketOf(c.Argument(0)), context: r.Context()}
			if s.socket == nil {
				panic(r.InvalidArgType("socket", c.Argument(0), "net.Socket"))
			}
			s.settings = c.Argument(1).ToObject(r.VM)
			s.isServer = s.setting("isServer").ToBoolean()
			s.socket.Layer = s.layer
			jsbind.Attach(this, s)
		},
	})
	class.Method("wrap", 1, func(s *session, c jsbind.Call) jsbind.Value {
		if s.socket.Connecting() || s.transport != nil {
			panic(r.Error("ERR_TLS_INVALID_STATE", "The TLS socket already has a connection"))
		}
		s.socket.Adopt(net.Borrow(r, c.Argument(0).ToObject(r.VM)))
		return nil
	})
	class.Method("start", 0, func(s *session, _ jsbind.Call) jsbind.Value {
		if s.transport != nil {
			s.transport.start()
		}
		return nil
	})
	class.Getter("fd", func(s *session) jsbind.Value { return jsbind.Get(s.socket.Object.Get("_handle"), "fd") })
	m.addSessionFacts(class)
	return class.Constructor
}

// addSessionFacts adds what is known after the handshake. Before, each is undefined.
func (m *module) addSessionFacts(class *jsbind.Class[session]) {
	r := m.realm
	fact := func(name string, get func(s *session, c jsbind.Call) jsbind.Value) {
		class.Method(name, 0, func(s *session, c jsbind.Call) jsbind.Value {
			if s.state == nil {
				return nil
			}
			return get(s, c)
		})
	}
	bytesOrNothing := func(data []byte) jsbind.Value {
		if len(data) == 0 {
			return nil
		}
		return buffer.New(r, slices.Clone(data))
	}
	fact("protocol", func(s *session, _ jsbind.Call) jsbind.Value { return r.String(versionName(s.state.Version)) })
	fact("alpn", func(s *session, _ jsbind.Call) jsbind.Value { return r.String(s.state.NegotiatedProtocol) })
	fact("servername", func(s *session, _ jsbind.Call) jsbind.Value { return r.String(s.requestedAs) })
	fact("resumed", func(s *session, _ jsbind.Call) jsbind.Value { return r.Bool(s.state.DidResume) })
	fact("session", func(s *session, _ jsbind.Call) jsbind.Value { return bytesOrNothing(s.resumable) })
	fact("ticket", func(s *session, _ jsbind.Call) jsbind.Value {
		ticket, _ := splitSession(s.resumable)
		return bytesOrNothing(ticket)
	})
	fact("verifyError", func(s *session, _ jsbind.Call) jsbind.Value {
		if s.chainError == nil {
			return nil
		}
		return r.ErrorValue(s.chainError)
	})
	fact("cipher", func(s *session, _ jsbind.Call) jsbind.Value {
		id := s.state.CipherSuite
		return r.Strings([]string{suiteName(id), tls.CipherSuiteName(id), versionName(suiteVersion(id))})
	})
	fact("group", func(s *session, _ jsbind.Call) jsbind.Value {
		if i := slices.IndexFunc(groups, func(g group) bool { return g.id == s.state.CurveID }); i >= 0 && groups[i].bits > 0 {
			return r.NewArray(r.String(groups[i].names[0]), r.Int(groups[i].bits))
		}
		return nil
	})
	fact("peerCertificate", func(s *session, c jsbind.Call) jsbind.Value {
		return chainObject(r, s.chain, c.Argument(0).ToBoolean())
	})
	fact("keyingMaterial", func(s *session, c jsbind.Call) jsbind.Value {
		context, _ := r.Bytes(c.Argument(2))
		material, err := s.state.ExportKeyingMaterial(c.Argument(1).String(), context, r.CheckInt(c.Argument(0), "length", 1, 255*32))
		r.Check(err)
		return buffer.New(r, material)
	})
	class.Method("ownCertificate", 0, func(s *session, _ jsbind.Call) jsbind.Value {
		if own := m.contexts.Self(s.setting("context")).certificates; len(own) > 0 {
			return certificate.LegacyObject(r, own[0].Leaf)
		}
		return nil
	})
}

// chainObject describes a chain's first certificate, linked to the rest if asked.
func chainObject(r *jsbind.Realm, chain []*x509.Certificate, linked bool) *jsbind.Object {
	if len(chain) == 0 {
		return r.NewObject()
	}
	object := certificate.LegacyObject(r, chain[0])
	if linked && certificate.SelfSigned(chain[0]) {
		jsbind.Set(object, "issuerCertificate", object)
	} else if linked && len(chain) > 1 {
		jsbind.Set(object, "issuerCertificate", chainObject(r, chain[1:], true))
	}
	return object
}
