package fetch

import (
	"strconv"
	"strings"
	"time"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/http/proxy"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
)

// connectTimeout covers the name lookup, any tunnel and the TLS handshake.
const connectTimeout = 10 * time.Second

// dial gives the connection its socket, and calls ready once a request can be written.
func (c *connection) dial(url *weburl.URL, via *proxy.Server, ready func()) {
	context := c.Context()
	c.deadline = c.Loop.NewTimer(func() {
		c.Enter(context, func() {
			c.lost(c.clientError("ConnectTimeoutError", "UND_ERR_CONNECT_TIMEOUT", "Connect Timeout Error"))
		})
	})
	c.deadline.Unref()
	c.deadline.Start(connectTimeout, 0)

	if via == nil {
		c.adopt(c.connect(url, nil), url)
		ready()
		return
	}
	c.socket = c.socketOf(via.Tunnel(c.Realm, url, func(failure jsbind.Value) {
		if failure == nil && c.exchange != nil {
			failure = c.Try(func() {
				c.adopt(c.connect(url, c.socket), url)
				ready()
			})
		}
		if failure != nil {
			c.lost(failure)
		}
	}))
}

// connect opens a socket to a URL's host, on top of tunnel if that is not nil.
func (m *module) connect(url *weburl.URL, tunnel *net.Socket) *net.Socket {
	host, options := strings.Trim(url.Host, "[]"), m.NewObject()
	transport, port := "net", 80
	if url.Scheme == "https" {
		transport, port = "tls", 443
		jsbind.Define(options, "ALPNProtocols", m.Strings([]string{"http/1.1"}))
		if _, isAddress := ipaddr.Parse(host); !isAddress {
			jsbind.Define(options, "servername", m.String(host))
		}
	}
	if tunnel != nil {
		if transport == "net" {
			return tunnel
		}
		jsbind.Define(options, "socket", tunnel.Object)
	}
	if url.Port != "" {
		port, _ = strconv.Atoi(url.Port)
	}
	jsbind.Define(options, "host", m.String(host))
	jsbind.Define(options, "port", m.Int(port))
	return m.socketOf(m.Invoke(m.Require(transport).ToObject(m.VM), "connect", options))
}

func (m *module) socketOf(v jsbind.Value) *net.Socket {
	socket := net.SocketOf(v)
	if socket == nil {
		panic(m.typeError("connect did not return a socket"))
	}
	return socket
}

func (c *connection) adopt(socket *net.Socket, url *weburl.URL) {
	c.socket = socket
	socket.SetNoDelay(true)
	socket.SetTimeout(answerTimeout)
	socket.Shortcut = c

	on := func(name string, handler events.Handler) { events.On(c.Realm, socket.Object, name, handler) }
	established := func([]jsbind.Value) { c.deadline.Close(nil) }
	switch {
	case url.Scheme == "https":
		on("secureConnect", established)
	case socket.Connecting():
		on("connect", established)
	default:
		established(nil)
	}
	on("data", func(args []jsbind.Value) {
		data, _ := c.Bytes(args[0])
		c.Consume(data)
	})
	on("error", func(args []jsbind.Value) { c.lost(args[0]) })
	on("end", func([]jsbind.Value) { c.ended() })
	on("close", func([]jsbind.Value) { c.ended() })
	// Each arming of a timer is a choice that stored replay tokens count, so this one must stay.
	on("connect", func([]jsbind.Value) { socket.SetTimeout(answerTimeout) })
	on("timeout", func([]jsbind.Value) { c.timedOut() })
}
