// Package httpbridge serves a script's HTTP handler from a Go net/http server.
//
// Each request becomes an in-memory connection to a node:http server, so the script
// gets the same req and res that it would from a socket, and frameworks that patch
// them cannot tell the difference.
package httpbridge

import (
	"context"
	_ "embed"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"strconv"

	"github.com/gonode/gonode/internal/host/caller"
	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
)

//go:embed server.js
var serverSource string

var serverScript = jsbind.NewScript("node:internal/http_bridge", serverSource)

type handler struct {
	realm  *jsbind.Realm
	server *jsbind.Object
	count  func(change int)
}

// New makes a handler for an exported value, or throws. Call it on the loop, where count is
// then told of each request that begins (1) and ends (-1).
func New(r *jsbind.Realm, name string, exported jsbind.Value, count func(change int)) http.Handler {
	return &handler{r, serverScript.Run(r, r.NewArray(r.String(name), exported)).(*jsbind.Object), count}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r, ctx := h.realm, request.Context()
	c, scope := newConnection(r.Loop), caller.New(ctx, r.Host.Lifetime)
	head, peer, secure := requestHead(request), request.RemoteAddr, request.TLS != nil
	r.Loop.Post(func() {
		h.count(1)
		r.Enter(scope.Async(), func() { h.accept(c, peer, secure) })
		c.deliver(head, nil)
	})
	defer func() {
		close(c.gone)
		r.Loop.Post(func() {
			c.reset()
			r.Enter(nil, func() { h.count(-1) })
		})
	}()
	if request.ContentLength != 0 {
		_ = http.NewResponseController(w).EnableFullDuplex() // HTTP/2 always is.
		go c.sendBody(request.Body, request.ContentLength < 0)
	}

	reply := relay{to: w, skipBody: request.Method == http.MethodHead}
	reply.parser = httpparser.Parser{Responses: true, MaxHeadSize: http.DefaultMaxHeaderBytes}
	write, tunnel := reply.write, upgrade{reply: &reply, script: c, lifetime: r.Host.Lifetime}
	if wantsUpgrade(request) {
		write = tunnel.write
		defer tunnel.close()
	}
	for !reply.complete {
		var err error
		select {
		case <-c.changed:
			err = c.takeOutput(write)
		case <-ctx.Done():
			// A deadline is the host's. A client must not be able to end a runtime by leaving.
			scope.Abandon(ctx.Err(), errors.Is(ctx.Err(), context.DeadlineExceeded))
			return
		case <-r.Host.Lifetime.Done():
			err = c.takeOutput(write)
			if err == nil {
				err = io.ErrUnexpectedEOF
			}
		}
		if err != nil && !reply.complete {
			if !errors.Is(err, io.EOF) {
				scope.Abandon(context.Canceled, false)
			}
			scope.Finish()
			if tunnel.client == nil {
				reply.fail(err, c.tooLarge.Load())
			}
			return
		}
	}
	scope.Finish()
}

func (h *handler) accept(c *connection, peer string, secure bool) {
	r := h.realm
	state := net.NewSocket(r, c, nil)
	socket := state.Object
	async := r.Context()
	c.onReset = func() { r.Enter(async, func() { state.Destroy(nil) }) }
	jsbind.Define(socket, "allowHalfOpen", r.Bool(true))
	if address, err := netip.ParseAddrPort(peer); err == nil {
		fields := net.AddressValue(r, address)
		jsbind.Define(socket, "remoteAddress", fields.Get("address"))
		jsbind.Define(socket, "remoteFamily", fields.Get("family"))
		jsbind.Define(socket, "remotePort", fields.Get("port"))
	}
	if secure {
		jsbind.Define(socket, "encrypted", r.Bool(true))
	}
	events.Emit(r, h.server, "connection", socket)
}

// isHopByHop reports whether a field is about the connection, which net/http owns.
func isHopByHop(canonicalName string) bool {
	switch canonicalName {
	case "Connection", "Keep-Alive", "Transfer-Encoding", "Expect":
		return true
	}
	return false
}

func requestHead(request *http.Request) []byte {
	head := httpparser.AppendRequestLine(make([]byte, 0, 512), request.Method, request.URL.RequestURI())
	add := func(name, value string) {
		if httpparser.IsToken(name) && httpparser.IsFieldValue(value) {
			head = httpparser.AppendField(head, name, value)
		}
	}
	add("Host", request.Host)
	for name, values := range request.Header {
		if !isHopByHop(name) && name != "Content-Length" {
			for _, value := range values {
				add(name, value)
			}
		}
	}
	if wantsUpgrade(request) {
		add("Connection", "Upgrade")
	}
	if request.ContentLength < 0 {
		add("Transfer-Encoding", "chunked")
	} else if request.ContentLength > 0 || request.Header.Get("Content-Length") != "" {
		add("Content-Length", strconv.FormatInt(request.ContentLength, 10))
	}
	return httpparser.EndLine(head)
}

// A relay parses the script's response and repeats it to Go's client.
type relay struct {
	to                http.ResponseWriter
	parser            httpparser.Parser
	skipBody          bool
	started, complete bool
}

func (r *relay) write(data []byte) error {
	for !r.complete {
		event, body, rest, err := r.parser.Next(data)
		data = rest
		switch {
		case err != nil:
			return err
		case event == httpparser.HeadDone:
			r.writeHead()
		case event == httpparser.Body:
			if _, err := r.to.Write(body); err != nil {
				return err
			}
		case event == httpparser.End:
			r.complete = r.started
			for _, trailer := range r.parser.Trailers {
				r.to.Header().Add(http.TrailerPrefix+trailer.Name, trailer.Value)
			}
		default:
			if r.started {
				_ = http.NewResponseController(r.to).Flush() // Not every writer can.
			}
			return nil
		}
	}
	return nil
}

func (r *relay) writeHead() {
	head, header := &r.parser.Head, r.to.Header()
	for _, field := range head.Fields {
		if name := http.CanonicalHeaderKey(field.Name); !isHopByHop(name) {
			header[name] = append(header[name], field.Value)
		}
	}
	r.started = head.StatusCode >= http.StatusOK
	if r.started && r.skipBody {
		r.parser.SkipBody()
	}
	if _, typed := header["Content-Type"]; !typed {
		header["Content-Type"] = nil // Node does not guess, so neither may net/http.
	}
	r.to.WriteHeader(head.StatusCode)
}

// fail ends a response that the script did not.
func (r *relay) fail(cause error, tooLarge bool) {
	if ended, _ := r.parser.Finish(); ended && errors.Is(cause, io.EOF) {
		return
	}
	if r.started {
		panic(http.ErrAbortHandler) // The client must not take a part for the whole.
	}
	status := http.StatusInternalServerError
	if tooLarge {
		status = http.StatusRequestEntityTooLarge
	}
	http.Error(r.to, http.StatusText(status), status)
}
