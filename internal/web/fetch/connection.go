package fetch

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gonode/gonode/internal/lib/compress"
	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/http/proxy"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// Node's limits on a server's silence, in milliseconds.
const (
	answerTimeout = 300_000
	// idleTimeout applies unless the server says how long it keeps a connection. That time
	// is cut short by idleMargin, or a request could cross with the server's close.
	idleTimeout    = 4_000
	idleMargin     = 2_000
	maxIdleTimeout = 600_000
)

// A connection carries one exchange at a time to an origin.
type connection struct {
	*module
	// route names the origin, and the proxy if there is one.
	route    route
	socket   *net.Socket
	deadline *uv.Timer // for connecting
	parser   httpparser.Parser
	exchange *exchange // nil while idle
	reused   bool
	// expiry is when an idle connection can no longer be trusted, by the loop's clock.
	expiry time.Duration
}

type route struct {
	origin string
	via    proxy.Server
}

// assign gives an exchange an idle connection if there is one, and else a new one. It
// calls ready once the request can be written.
func (m *module) assign(x *exchange, ready func()) {
	url := &x.call.query.url
	via, err := proxy.ForFetch(m.Realm, url)
	m.Check(err)
	wanted := route{origin: url.Origin()}
	if via != nil {
		wanted.via = *via
	}

	for len(m.idle[wanted]) > 0 {
		c := m.idle[wanted][len(m.idle[wanted])-1]
		// A busy script can keep the idle timer from running.
		m.Loop.UpdateTime()
		if c.socket.Destroyed() || m.Loop.Now() >= c.expiry {
			c.close()
			continue
		}
		c.leavePool()
		c.socket.SetRef(true)
		c.socket.SetTimeout(answerTimeout)
		c.exchange, x.connection = x, c
		ready()
		return
	}

	x.connection = &connection{module: m, route: wanted, exchange: x, parser: httpparser.Parser{Responses: true}}
	x.connection.dial(url, via, ready)
}

// idleLimit returns how many milliseconds a connection may idle after a response.
func idleLimit(response *headers) int64 {
	_, hint, _ := strings.Cut(response.get("keep-alive"), "timeout=")
	seconds, err := strconv.ParseInt(strings.TrimSuffix(hint, strings.TrimLeft(hint, "0123456789")), 10, 32)
	if err != nil {
		return idleTimeout
	}
	return min(seconds*1000-idleMargin, maxIdleTimeout)
}

// Consume implements [net.Consumer].
func (c *connection) Consume(data []byte) {
	for c.exchange != nil {
		x := c.exchange
		x.answered = true
		event, piece, rest, err := c.parser.Next(data)
		data = rest
		if err != nil {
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
	case x.response == nil:
		x.fail(c.clientError("HeadersTimeoutError", "UND_ERR_HEADERS_TIMEOUT", "Headers Timeout Error"))
	default:
		x.fail(c.clientError("BodyTimeoutError", "UND_ERR_BODY_TIMEOUT", "Body Timeout Error"))
	}
}

func (c *connection) joinPool(limit int64) {
	c.exchange, c.reused = nil, true
	c.socket.SetRef(false)
	c.socket.SetTimeout(limit)
	c.expiry = c.Loop.Now() + time.Duration(limit)*time.Millisecond
	c.idle[c.route] = append(c.idle[c.route], c)
}

func (c *connection) leavePool() {
	c.idle[c.route] = slices.DeleteFunc(c.idle[c.route], func(other *connection) bool { return other == c })
	if len(c.idle[c.route]) == 0 {
		delete(c.idle, c.route)
	}
}

func (c *connection) close() {
	c.exchange = nil
	c.leavePool()
	c.deadline.Close(nil)
	if c.socket != nil {
		c.socket.Destroy(nil)
	}
}
