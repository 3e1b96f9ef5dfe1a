package fetch

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/gonode/gonode/internal/lib/compress"
	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
)

// Node's limits on a server's silence, in milliseconds.
const (
	connectTimeout = 10_000
	answerTimeout  = 300_000
	idleTimeout    = 4_000
)

// A connection carries one exchange at a time to an origin.
type connection struct {
	*module
	origin   string
	socket   *net.Socket
	parser   httpparser.Parser
	exchange *exchange // nil while idle
	reused   bool
}

// connectionTo returns an idle connection if there is one, and else starts a new one.
func (m *module) connectionTo(url *weburl.URL) *connection {
	origin := url.Origin()
	for len(m.idle[origin]) > 0 {
		c := m.idle[origin][len(m.idle[origin])-1]
		if c.leavePool(); !c.socket.Destroyed() {
			c.socket.SetRef(true)
			c.socket.SetTimeout(answerTimeout)
			return c
		}
	}

	c := &connection{module: m, origin: origin, parser: httpparser.Parser{Responses: true}}
	c.socket = m.dial(url)
	c.socket.SetNoDelay(true)
	c.socket.SetTimeout(connectTimeout)
	c.socket.Shortcut = c
	on := func(name string, handler events.Handler) { events.On(m.Realm, c.socket.Object, name, handler) }
	on("connect", func([]jsbind.Value) { c.socket.SetTimeout(answerTimeout) })
	on("data", func(args []jsbind.Value) {
		data, _ := m.Bytes(args[0])
		c.Consume(data)
	})
	on("error", func(args []jsbind.Value) { c.lost(args[0]) })
	on("end", func([]jsbind.Value) { c.ended() })
	on("close", func([]jsbind.Value) { c.ended() })
	on("timeout", func([]jsbind.Value) { c.timedOut() })
	return c
}

func (m *module) dial(url *weburl.URL) *net.Socket {
	host, options := strings.Trim(url.Host, "[]"), m.VM.NewObject()
	transport, port := "net", 80
	if url.Scheme == "https" {
		transport, port = "tls", 443
		jsbind.Define(options, "ALPNProtocols", m.Strings([]string{"http/1.1"}))
		if _, isAddress := net.ParseIP(host); !isAddress {
			jsbind.Define(options, "servername", m.String(host))
		}
	}
	if url.Port != "" {
		port, _ = strconv.Atoi(url.Port)
	}
	jsbind.Define(options, "host", m.String(host))
	jsbind.Define(options, "port", m.Int(port))
	socket := net.SocketOf(m.Invoke(m.Require(transport).ToObject(m.VM), "connect", options))
	if socket == nil {
		panic(m.typeError("%s.connect did not return a socket", transport))
	}
	return socket
}

// Consume implements [net.Consumer].
func (c *connection) Consume(data []byte) {
	for c.exchange != nil {
		x := c.exchange
		x.answered = true
		event, piece, rest, err := c.parser.Next(data)
		if data = rest; err != nil {
			x.fail(c.clientError("HTTPParserError", errorCode(err), "Response does not match the HTTP/1.1 protocol ("+err.Error()+")"))
			return
		}
		switch event {
		case httpparser.NeedMore:
			return
		case httpparser.HeadDone:
			x.receiveHead(&c.parser)
		case httpparser.Body:
			x.receiveBody(piece)
		case httpparser.End:
			if x.response != nil { // Otherwise it was informational.
				x.complete(c.parser.Head.KeepAlive && len(data) == 0)
				return
			}
		}
	}
	c.close() // Nothing was asked for.
}

func errorCode(err error) string {
	if malformed, ok := errors.AsType[*httpparser.Error](err); ok {
		return malformed.Code
	}
	if corrupt, ok := errors.AsType[*compress.Error](err); ok {
		return corrupt.Code
	}
	return "UND_ERR"
}

func (c *connection) ended() {
	if x := c.exchange; x == nil {
		c.close()
	} else if complete, _ := c.parser.Finish(); complete && x.response != nil {
		x.complete(false)
	} else {
		c.lost(c.clientError("SocketError", "UND_ERR_SOCKET", "other side closed"))
	}
}

func (c *connection) lost(cause jsbind.Value) {
	switch x := c.exchange; {
	case x == nil:
		c.close()
	case c.reused && x.repeatable():
		// The server closed an idle connection just as we took it.
		x.abandon()
		x.call.send()
	default:
		x.fail(cause)
	}
}

func (c *connection) timedOut() {
	switch x := c.exchange; {
	case x == nil:
		c.close()
	case x.paused:
	case c.socket.Connecting():
		x.fail(c.clientError("ConnectTimeoutError", "UND_ERR_CONNECT_TIMEOUT", "Connect Timeout Error"))
	case x.response == nil:
		x.fail(c.clientError("HeadersTimeoutError", "UND_ERR_HEADERS_TIMEOUT", "Headers Timeout Error"))
	default:
		x.fail(c.clientError("BodyTimeoutError", "UND_ERR_BODY_TIMEOUT", "Body Timeout Error"))
	}
}

func (c *connection) joinPool() {
	c.exchange, c.reused = nil, true
	c.socket.SetRef(false)
	c.socket.SetTimeout(idleTimeout)
	c.idle[c.origin] = append(c.idle[c.origin], c)
}

func (c *connection) leavePool() {
	c.idle[c.origin] = slices.DeleteFunc(c.idle[c.origin], func(other *connection) bool { return other == c })
	if len(c.idle[c.origin]) == 0 {
		delete(c.idle, c.origin)
	}
}

func (c *connection) close() {
	c.exchange = nil
	c.leavePool()
	c.socket.Destroy(nil)
}
