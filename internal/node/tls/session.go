package tls

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"slices"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// A session is the TLS state of one TLSSocket. Its settings and its handlers are
// properties of an object that socket.js makes.
type session struct {
	realm     *jsbind.Realm
	module    *module
	socket    *net.Socket
	settings  *jsbind.Object
	context   *jsbind.Context
	transport *transport // nil until the socket is connected

	isServer    bool
	offered     []byte // the session that a client asked to resume
	credentials *secureContext
	trust       *trustStore

	// The handshake writes these, and the loop reads them between its steps.
	resumable   []byte // the latest session, serialised
	secrets     []secret
	chain       []*x509.Certificate
	chainError  *jsbind.CodedError
	requestedAs string // the name that the client asked for
	abortedBy   jsbind.Value

	state *tls.ConnectionState // nil until the handshake is over
}

// A secret is news for the script: a "session" or a "keylog" line.
type secret struct {
	kind string
	data []byte
}

func (s *session) enter(f func()) { s.realm.Enter(s.context, f) }

func (s *session) setting(name string) jsbind.Value { return jsbind.Get(s.settings, name) }

// layer is the socket's net.Socket.Layer.
func (s *session) layer(plain net.Transport) net.Transport {
	s.transport, s.state = &transport{Transport: plain, session: s}, nil
	return s.transport
}

func (s *session) newConn(wire *engine) *tls.Conn {
	s.useCredentials(s.setting("context"))
	if s.isServer {
		return tls.Server(wire, s.serverConfig(wire))
	}
	config := s.baseConfig()
	if config.CipherSuites == nil {
		// Like Node's, a client can reach a server that has only older suites. They come last.
		for _, suite := range suites() {
			config.CipherSuites = append(config.CipherSuites, suite.ID)
		}
	}
	// The chain is checked after the handshake, by Node's rules and with its errors.
	config.InsecureSkipVerify = true
	if name := s.setting("servername"); name.ToBoolean() {
		config.ServerName = name.String()
	}
	given, _ := s.realm.Bytes(s.setting("session"))
	s.offered = slices.Clone(given)
	s.resumable = s.offered
	config.ClientSessionCache = (*sessionCache)(s)
	own := s.credentials.certificates
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		if len(own) == 0 {
			return new(tls.Certificate), nil
		}
		return &own[0], nil
	}
	return tls.Client(wire, config)
}

func (s *session) useCredentials(context jsbind.Value) {
	s.credentials = s.module.contexts.Self(context)
	s.trust = s.credentials.trustIn(s.module)
}

func (s *session) baseConfig() *tls.Config {
	config := s.credentials.config()
	if list, ok := s.setting("protocols").(*jsbind.Object); ok {
		for _, name := range jsbind.Items(list) {
			config.NextProtos = append(config.NextProtos, name.String())
		}
	}
	if s.setting("logsKeys").ToBoolean() {
		config.KeyLogWriter = (*keyLog)(s)
	}
	return config
}

func (s *session) serverConfig(wire *engine) *tls.Config {
	ticketKey := s.credentials.ticketKey()
	build := func() *tls.Config {
		config := s.baseConfig()
		config.SetSessionTicketKeys([][32]byte{ticketKey})
		config.UnwrapSession = func(ticket []byte, state tls.ConnectionState) (*tls.SessionState, error) {
			resumed, err := config.DecryptTicket(ticket, state)
			// As in Node, a client with a good ticket keeps it and gets no new one.
			if resumed != nil && state.Version == tls.VersionTLS13 {
				config.SessionTicketsDisabled = true
			}
			return resumed, err
		}
		if s.setting("requestCert").ToBoolean() {
			config.ClientAuth, config.ClientCAs = tls.RequestClientCert, s.credentials.acceptableIssuers()
			if s.setting("rejectUnauthorized").ToBoolean() {
				config.ClientAuth = tls.RequireAnyClientCert
			}
		}
		return config
	}
	config, hasHelloCallbacks := build(), s.setting("hasHelloCallbacks").ToBoolean()
	config.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		s.requestedAs = hello.ServerName
		if !hasHelloCallbacks {
			return nil, nil
		}
		var chosen *tls.Config
		if !wire.pause(func(answered func()) {
			s.runHelloCallbacks(hello, func() {
				chosen = build()
				answered()
			})
		}) || s.abortedBy != nil {
			wire.mute = true // Node closes without an alert.
			return nil, errors.New("refused by the script")
		}
		return chosen, nil
	}
	return config
}

// runHelloCallbacks lets the script choose a context and a protocol for a client.
func (s *session) runHelloCallbacks(hello *tls.ClientHelloInfo, done func()) {
	r := s.realm
	r.Invoke(s.settings, "hello", r.String(hello.ServerName), r.Strings(hello.SupportedProtos), stream.Done(func(err jsbind.Value) {
		s.abortedBy = err
		s.useCredentials(s.setting("context"))
		done()
	}).Function(r))
}

// checkPeer runs at the end of the handshake, off the loop.
func (s *session) checkPeer(conn *tls.Conn) {
	state := conn.ConnectionState()
	s.chain, s.chainError = s.trust.verify(state.PeerCertificates, s.isServer)
	if state.DidResume && state.Version < tls.VersionTLS13 { // To Node it is still the same session.
		s.resumable = s.offered
		s.secrets = slices.DeleteFunc(s.secrets, func(news secret) bool { return news.kind == "session" })
	}
}

func (s *session) secured(conn *tls.Conn) {
	state := conn.ConnectionState()
	s.state = &state
	s.enter(func() { s.realm.Invoke(s.settings, "secure") })
}

func (s *session) fail(err error) {
	s.enter(func() {
		cause, reason := s.abortedBy, greetingFault(s.transport.greeting, s.isServer)
		switch {
		case cause != nil:
		case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF) && reason == "":
			cause = jsbind.Undefined
		default:
			cause = protocolError(s.realm, err, reason)
		}
		s.realm.Invoke(s.settings, "fail", cause)
	})
}

// reportBreak emits a fault that comes after the handshake. Node then waits for the
// peer to close, which it may never do; here the input ends at once.
func (s *session) reportBreak(err error) {
	s.enter(func() { s.socket.Emit("error", protocolError(s.realm, err, "")) })
}

func (s *session) announceSecrets() {
	for len(s.secrets) > 0 {
		next := s.secrets[0]
		s.secrets = s.secrets[1:]
		s.enter(func() { s.realm.Invoke(s.settings, "learn", s.realm.String(next.kind), buffer.New(s.realm, next.data)) })
	}
}

type keyLog session

func (k *keyLog) Write(line []byte) (int, error) {
	k.secrets = append(k.secrets, secret{"keylog", slices.Clone(line)})
	return len(line), nil
}
