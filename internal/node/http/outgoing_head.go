package http

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// framing says how a message is delimited, and what becomes of the connection.
type framing struct {
	contentLength int64 // -1 if unknown

	hasBody, chunked bool
	chunksByDefault  bool // whether the peer is expected to understand chunks
	keepAlive        bool
	last             bool // the connection closes after this message
	final            bool // it must, whatever the script says
	pooled           bool // a request through an agent
	sendDate         bool

	// A script that removes one of these fields does not want ours in its place.
	noConnection, noLength, noEncoding bool

	// What a server announces about its keep-alive.
	keepAliveSeconds, maxRequests int64
	atMaxRequests                 bool
}

// headWriter builds a head, and notes the fields that affect its framing.
type headWriter struct {
	message *outgoing
	text    []byte

	connection, length, encoding, date, expect, trailer, keepAlive bool
}

// newHead leaves room for a short body to follow in the same write.
func (o *outgoing) newHead() headWriter {
	return headWriter{message: o, text: make([]byte, 0, 256+min(max(o.framing.contentLength, 0), copyLimit))}
}

func (h *headWriter) line(name, value string) {
	h.text = httpparser.AppendField(h.text, name, value)
}

func (h *headWriter) addField(name string, value jsbind.Value) {
	r := h.message.Realm
	if !jsbind.IsArray(value) {
		h.add(name, checkValue(r, name, value))
		return
	}
	var values []string
	for _, item := range jsbind.Items(value.(*jsbind.Object)) {
		values = append(values, checkValue(r, name, item))
	}
	if len(values) > 1 && (sameName(name, "cookie") || h.message.fields.isUnique(name)) {
		values = []string{strings.Join(values, "; ")}
	}
	for _, value := range values {
		h.add(name, value)
	}
}

func (h *headWriter) add(name, value string) {
	if h.message.framing.final && sameName(name, "connection") {
		value = "close"
	}
	h.line(name, value)
	switch f := &h.message.framing; {
	case sameName(name, "connection"):
		h.connection, f.noConnection = true, false
		if hasToken(value, "close") {
			f.last = true
		} else {
			f.keepAlive = true
		}
	case sameName(name, "transfer-encoding"):
		h.encoding, f.noEncoding = true, false
		f.chunked = f.chunked || hasToken(value, "chunked")
	case sameName(name, "content-length"):
		h.length, f.noLength = true, false
		f.contentLength, _ = strconv.ParseInt(value, 10, 64)
	case sameName(name, "date"):
		h.date = true
	case sameName(name, "expect"):
		h.expect = true
	case sameName(name, "trailer"):
		h.trailer = true
	case sameName(name, "keep-alive"):
		h.keepAlive = true
	}
}

// addFields adds those given, or if that is nil, those that were set on the message.
func (h *headWriter) addFields(given jsbind.Value) {
	o := h.message
	if given == nil {
		for _, f := range o.fields.list() {
			h.addField(f.name, f.value)
		}
		return
	}
	eachField(o.Realm, given, func(name, value jsbind.Value) { h.addField(checkToken(o.Realm, name, "Header name"), value) })
}

// eachField visits an object's properties, an array of pairs, or a flat array of
// names and values.
func eachField(r *jsbind.Realm, fields jsbind.Value, visit func(name, value jsbind.Value)) {
	object, ok := fields.(*jsbind.Object)
	if !ok {
		return
	}
	if !jsbind.IsArray(object) {
		for _, name := range objects.Keys(object) {
			visit(r.String(name), jsbind.Get(object, name))
		}
		return
	}
	items := jsbind.Items(object)
	if len(items) > 0 && jsbind.IsArray(items[0]) {
		for _, pair := range items {
			visit(jsbind.Get(pair, "0"), jsbind.Get(pair, "1"))
		}
		return
	}
	if len(items)%2 != 0 {
		panic(r.InvalidArgValue("headers", fields, "is invalid"))
	}
	for pair := range slices.Chunk(items, 2) {
		visit(pair[0], pair[1])
	}
}

// store completes a head that has its first line, by way of _storeHeader. Given is
// as for addFields.
func (h *headWriter) store(given jsbind.Value) {
	o := h.message
	if !o.Replaced(&o.module.builtin.storeHead) {
		h.fix(given)
		return
	}
	if given == nil {
		given = o.fields.table(o.Realm)
	}
	o.Realm.Invoke(o.Object, "_storeHeader", FromWire(o.Realm, string(h.text)), given)
}

// storeHead is the built-in _storeHeader.
func (o *outgoing) storeHead(firstLine, fields jsbind.Value) {
	r, head := o.Realm, o.newHead()
	head.text = append(head.text, o.bodyBytes(firstLine, r.String("latin1"))...)
	if jsbind.StateOf[fieldTable](fields) != nil {
		fields = r.Invoke(r.Intrinsic("Object"), "values", fields)
	}
	head.fix(fields)
}

// fix adds the fields, and those that the script left out, and makes this the message's head.
func (h *headWriter) fix(given jsbind.Value) {
	o, f := h.message, &h.message.framing
	h.addFields(given)
	if f.sendDate && !h.date {
		h.line("Date", o.module.date.Now(o.Realm))
	}
	if res, ok := o.kind.(*response); ok && f.chunked && res.statusForbidsBody() {
		// A proxy might wait for the last chunk of a body that there cannot be.
		f.chunked, f.keepAlive = false, false
	}
	h.settleConnection()
	if !h.length && !h.encoding {
		h.settleLength()
	}
	if h.trailer && !f.chunked {
		panic(o.Realm.Error("ERR_HTTP_TRAILER_INVALID", "Trailers are invalid with this transfer encoding"))
	}
	o.head, o.headSent = httpparser.EndLine(h.text), false
	if h.expect {
		o.send(nil, stream.Callback{})
	}
}

func (h *headWriter) settleConnection() {
	f := &h.message.framing
	switch {
	case f.noConnection:
		f.last = !f.keepAlive
	case h.connection:
	case !f.keepAlive || !h.length && !f.chunksByDefault && !f.pooled:
		f.last = true
		h.line("Connection", "close")
	case f.atMaxRequests:
		h.line("Connection", "close")
	default:
		h.line("Connection", "keep-alive")
		if f.keepAliveSeconds >= 0 && !h.keepAlive {
			h.text = strconv.AppendInt(append(h.text, "Keep-Alive: timeout="...), f.keepAliveSeconds, 10)
			if f.maxRequests > 0 {
				h.text = strconv.AppendInt(append(h.text, ", max="...), f.maxRequests, 10)
			}
			h.text = httpparser.EndLine(h.text)
		}
	}
}

func (h *headWriter) settleLength() {
	f := &h.message.framing
	switch {
	case !f.hasBody:
		f.chunked = false
	case f.chunksByDefault && !h.trailer && !f.noLength && f.contentLength >= 0:
		h.line("Content-Length", strconv.FormatInt(f.contentLength, 10))
	case f.chunksByDefault && !f.noEncoding:
		h.line("Transfer-Encoding", "chunked")
		f.chunked = true
	default:
		f.last = true // Only closing can mark the end.
	}
}
