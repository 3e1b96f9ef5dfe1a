package fetch

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/internal/web/webstream"
	"github.com/gonode/gonode/jsbind"
)

const (
	// A body up to this size goes out in the same write as its head.
	inlineBody = 16 << 10
	// chunked is the length of a body that does not know its own.
	chunked = -1
)

// An exchange is one request and its response.
type exchange struct {
	call       *call
	connection *connection // nil once it is over
	response   *response
	feed       *feed               // nil if the response's body is unwanted
	upload     *webstream.Readable // while a streamed body is being sent
	announced  *jsbind.Object      // the request that diagnostics channels have seen, if any

	dispatch *dispatch // in place of a connection, until it is over

	answered, paused bool
}

func (f *call) send() {
	if isBadPort(f.query.url.Port) {
		f.refuse("bad port")
		return
	}
	x := &exchange{call: f}
	f.exchange = x
	if thrown := f.Try(x.start); thrown != nil {
		x.fail(thrown)
	}
}

func (x *exchange) start() {
	length := x.contentLength()
	if dispatcher := x.call.dispatcher(); dispatcher != nil {
		x.sendThrough(dispatcher, length)
		return
	}
	head := x.announce(x.head(length), length)
	x.call.assign(x, func() { x.sendRequest(head, length) })
}

func (x *exchange) sendRequest(head []byte, length int) {
	q := x.call.query
	x.announceSending(head)
	switch {
	case q.body == nil:
		x.write(head, nil)
	case q.body.source == nil:
		x.write(head, nil)
		x.sendStream(q.body.stream, length)
		return
	case length <= inlineBody:
		x.write(append(head, q.body.source...), nil)
	default:
		x.write(head, nil)
		x.write(q.body.source, nil)
	}
	x.publish(bodySentChannel)
}

func (x *exchange) write(data []byte, done stream.Done) {
	if x.connection != nil {
		x.connection.socket.Writable.WriteBytes(data, stream.Callback{Done: done})
	}
}

func (x *exchange) lengthMismatch() jsbind.Value {
	return x.call.clientError("RequestContentLengthMismatchError", "UND_ERR_REQ_CONTENT_LENGTH_MISMATCH",
		"Request body length does not match content-length header")
}

func (x *exchange) invalidHeader(name string) jsbind.Value {
	return x.call.clientError("InvalidArgumentError", "UND_ERR_INVALID_ARG", "invalid "+name+" header")
}

func (x *exchange) contentLength() int {
	q, length := x.call.query, chunked
	if q.body == nil {
		return 0
	}
	if q.body.source != nil {
		length = len(q.body.source)
	}
	if !q.headers.has("content-length") {
		return length
	}
	declared, err := strconv.Atoi(q.headers.get("content-length"))
	if err != nil || declared < 0 {
		panic(x.invalidHeader("content-length"))
	}
	if length != chunked && declared != length {
		panic(x.lengthMismatch())
	}
	return declared
}

func (x *exchange) head(length int) []byte {
	q := x.call.query
	head := httpparser.AppendRequestLine(make([]byte, 0, 512), q.method, q.url.Path+q.url.Query)
	add := func(name, value string) { head = httpparser.AppendField(head, name, value) }
	add("host", q.url.HostPort())
	if !q.headers.has("connection") {
		add("connection", "keep-alive")
	}
	x.addFields(add, length)
	if length == chunked {
		add("transfer-encoding", "chunked")
	}
	return httpparser.EndLine(head)
}

// addFields gives the request's fields, apart from those that belong to the connection.
func (x *exchange) addFields(add func(name, value string), length int) {
	q := x.call.query
	addDefault := func(name, value string) {
		if !q.headers.has(name) {
			add(name, value)
		}
	}
	for _, f := range q.headers.combined() {
		switch name := strings.ToLower(f.Name); {
		case name == "host", name == "content-length":
		case name == "transfer-encoding", name == "keep-alive", name == "upgrade", name == "expect", !httpparser.IsFieldValue(f.Value):
			panic(x.invalidHeader(name))
		default:
			add(f.Name, f.Value)
		}
	}
	addDefault("accept", "*/*")
	addDefault("accept-language", "*")
	if referrer := q.referrer(); referrer != "" {
		addDefault("referer", referrer)
	}
	addDefault("sec-fetch-mode", cmp.Or(q.settings["mode"], "cors"))
	addDefault("user-agent", "node")
	if cache := q.settings["cache"]; cache == "no-store" || cache == "reload" {
		addDefault("pragma", "no-cache")
		addDefault("cache-control", "no-cache")
	}
	switch {
	case q.headers.has("range"):
		addDefault("accept-encoding", "identity")
	case q.url.Scheme == "https":
		addDefault("accept-encoding", "br, gzip, deflate")
	default:
		addDefault("accept-encoding", "gzip, deflate")
	}
	if length > 0 || length == 0 && (q.method == "POST" || q.method == "PUT" || q.method == "PATCH") {
		add("content-length", strconv.Itoa(length))
	}
}

// sendStream reads a chunk only when the socket has taken the one before.
func (x *exchange) sendStream(source *webstream.Readable, length int) {
	x.upload = source
	reader, sent := source.Lock(), 0
	request := webstream.Request{Fail: x.fail}
	next := func(err jsbind.Value) {
		if err == nil && x.connection != nil {
			x.call.QueueMicrotask(func() { reader.Read(request) })
		}
	}
	request.Chunk = func(chunk jsbind.Value) {
		data, ok := x.call.Bytes(chunk)
		if jsbind.TypeOf(chunk) == "string" {
			data, ok = []byte(chunk.String()), true
		}
		sent += len(data)
		switch {
		case !ok:
			x.fail(x.call.typeError("Received non-Uint8Array chunk"))
		case len(data) == 0:
			next(nil)
		case length == chunked:
			frame := fmt.Appendf(make([]byte, 0, len(data)+20), "%x\r\n", len(data))
			x.write(append(append(frame, data...), "\r\n"...), next)
		case sent > length:
			x.fail(x.lengthMismatch())
		default:
			x.write(bytes.Clone(data), next)
		}
	}
	request.End = func(jsbind.Value) {
		x.upload = nil
		if length == chunked {
			x.write([]byte("0\r\n\r\n"), nil)
		} else if sent != length && x.connection != nil {
			x.fail(x.lengthMismatch())
		}
		x.publish(bodySentChannel)
	}
	next(nil)
}

// repeatable reports whether sending the request again is both possible and harmless.
func (x *exchange) repeatable() bool {
	q := x.call.query
	return !x.answered && (q.method == "GET" || q.method == "HEAD")
}

func (x *exchange) receiveHead(parser *httpparser.Parser) {
	f, head := x.call, &parser.Head
	if head.StatusCode == 101 {
		x.fail(f.clientError("SocketError", "UND_ERR_SOCKET", "bad upgrade"))
	}
	if head.StatusCode < 200 {
		return
	}
	s := &response{status: head.StatusCode, statusText: head.Reason}
	s.headers = (&headers{fields: head.Fields}).clone()
	x.announceResponse(s)
	if f.query.method == "HEAD" {
		parser.SkipBody()
	}
	x.receiveResponse(s, parser.ExpectsBody())
}

func (x *exchange) receiveResponse(s *response, expectsBody bool) {
	f := x.call
	decoders := f.decodersFor(s.headers.get("content-encoding"))
	if len(decoders) > maxCodings {
		x.fail(f.NewError("Error", "too many content-encodings in response"))
		return
	}
	x.response = s
	if f.follows(s) {
		// A new connection costs less than waiting for a body that may never end.
		if expectsBody {
			x.announceEnd(nil)
			x.abandon()
			f.redirect(s)
		}
		return
	}
	if f.query.method != "HEAD" && !forbidsBody(s.status) {
		x.feed = &feed{exchange: x, decoders: decoders}
		s.body = &body{feed: x.feed}
	}
	f.deliver(s)
}

func (x *exchange) receiveBody(piece []byte) {
	if x.feed == nil || len(piece) == 0 {
		return
	}
	x.feed.push(bytes.Clone(piece))
	if x.feed.size > readAhead && x.connection != nil && !x.paused {
		x.paused = true
		x.connection.socket.Readable.Pause()
	}
}

func (x *exchange) resume() {
	if x.dispatch != nil {
		x.dispatch.resume()
	}
	if x.paused && x.connection != nil {
		x.paused = false
		x.connection.socket.Readable.Resume()
	}
}

func (x *exchange) complete(keepAlive bool) {
	c, limit := x.connection, idleLimit(x.response.headers)
	if keepAlive && limit > 0 && x.upload == nil && c.socket.Writable.Length() <= inlineBody {
		x.resume()
		x.connection = nil
		c.joinPool(limit)
	}
	x.announceEnd(nil)
	x.abandon()
	if x.feed != nil {
		x.feed.end()
	} else if x.call.follows(x.response) {
		x.call.redirect(x.response)
	}
}

// abandon gives up whatever is still in progress.
func (x *exchange) abandon() {
	if d := x.dispatch; d != nil {
		x.dispatch = nil
		d.abort()
	}
	if x.announced != nil {
		x.announceEnd(x.call.AbortError(jsbind.Undefined))
	}
	if c := x.connection; c != nil {
		x.connection = nil
		c.close()
	}
	if upload := x.upload; upload != nil {
		x.upload = nil
		upload.Cancel(jsbind.Undefined)
	}
}

func (x *exchange) fail(cause jsbind.Value) {
	x.announceEnd(cause)
	x.abandon()
	if x.feed != nil {
		x.feed.fail(x.call.causedError("terminated", cause))
	} else {
		x.call.fail(cause)
	}
}
