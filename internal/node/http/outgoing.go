package http

import (
	"strconv"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// copyLimit is the size up to which joining a body to its framing is cheaper
// than writing them apart.
const copyLimit = 4 << 10

// outgoing is an OutgoingMessage: a response on a server, or a request on a client.
type outgoing struct {
	events.Emitter
	module *module
	kind   messageKind
	wire   wire

	fields   fieldList
	trailers []byte
	head     []byte // nil until the head is fixed
	framing  framing

	// backlog holds what was written before the message had its turn on the wire.
	backlog     []piece
	backlogSize int

	highWaterMark, corked int
	bodySize              int64
	timedFrom             *time.Time // nil unless a PerformanceObserver is watching
	errored               jsbind.Value

	headSent, needDrain        bool
	ended, flushed             bool // end was called; its last byte has been written
	destroyed, closed          bool
	strictLength, rejectBodies bool
	claimsWritable             bool // only scripts read or change it
}

// A messageKind is what a request or response adds to an outgoing message.
type messageKind interface {
	// fixHead is the built-in _implicitHeader.
	fixHead()
	// sent runs just before the finish event.
	sent()
}

type piece struct {
	data     []byte
	callback stream.Callback
}

func (o *outgoing) init(m *module, object *jsbind.Object, kind messageKind) {
	o.Init(m.realm, object)
	o.claimsWritable = true
	o.AddOwnFields()
	m.outgoing.AddOwnFields(object)
	o.module, o.kind, o.highWaterMark = m, kind, stream.DefaultHighWaterMark(m.realm)
	o.framing = framing{contentLength: -1, keepAliveSeconds: -1, hasBody: true, keepAlive: true, chunksByDefault: true}
}

// ensureHead fixes the head, by way of any method that a script has replaced.
func (o *outgoing) ensureHead() {
	if o.head != nil {
		return
	}
	if o.kind != nil && !o.Replaced(&o.module.builtin.implicitHeader) {
		o.kind.fixHead()
	} else {
		o.Realm.Invoke(o.Object, "_implicitHeader")
	}
}

// send calls _send, and reports whether there is room for more.
func (o *outgoing) send(data []byte, callback stream.Callback) bool {
	if o.Replaced(&o.module.builtin.send) {
		return o.sendByScript("_send", data, callback)
	}
	return o.sendWithHead(data, callback)
}

// sendRaw is send for _writeRaw.
func (o *outgoing) sendRaw(data []byte, callback stream.Callback) bool {
	if o.Replaced(&o.module.builtin.writeRaw) {
		return o.sendByScript("_writeRaw", data, callback)
	}
	return o.transmit(data, callback)
}

func (o *outgoing) sendByScript(method string, data []byte, callback stream.Callback) bool {
	r := o.Realm
	return r.Invoke(o.Object, method, buffer.New(r, data), jsbind.Null, callback.Value(r)).ToBoolean()
}

func (o *outgoing) overridesWriting() bool {
	builtin := &o.module.builtin
	return o.Replaced(&builtin.write) || o.Replaced(&builtin.send) || o.Replaced(&builtin.writeRaw)
}

// sendWithHead is the built-in _send. The head goes first, if it has yet to go.
func (o *outgoing) sendWithHead(data []byte, callback stream.Callback) bool {
	if !o.headSent && o.head != nil {
		o.headSent = true
		if len(data) <= copyLimit {
			data = append(o.head, data...)
		} else {
			o.sendRaw(o.head, stream.Callback{})
		}
	}
	return o.sendRaw(data, callback)
}

// transmit is the built-in _writeRaw: it puts bytes on the wire or in the backlog.
func (o *outgoing) transmit(data []byte, callback stream.Callback) bool {
	if o.wire.destroyed() {
		return false
	}
	if o.wire.writable() {
		o.sendBacklog()
		return o.wire.write(data, callback)
	}
	o.backlog = append(o.backlog, piece{data, callback})
	o.backlogSize += len(data)
	return o.backlogSize < o.highWaterMark
}

func (o *outgoing) sendBacklog() {
	if len(o.backlog) == 0 {
		return
	}
	backlog := o.backlog
	o.backlog, o.backlogSize = nil, 0
	o.wire.cork()
	for _, p := range backlog {
		o.wire.write(p.data, p.callback)
	}
	o.wire.uncork()
}

// attach gives the message its turn on a wire.
func (o *outgoing) attach(w wire) {
	o.wire = w
	o.module.currentMessage.Set(w.object, o.Object)
	for range o.corked {
		w.cork()
	}
}

// flush calls _flush.
func (o *outgoing) flush() {
	if o.Replaced(&o.module.builtin.flush) {
		o.Realm.Invoke(o.Object, "_flush")
	} else {
		o.catchUp()
	}
}

// prefinish calls _finish.
func (o *outgoing) prefinish() {
	if o.Replaced(&o.module.builtin.finish) {
		o.Realm.Invoke(o.Object, "_finish")
	} else {
		o.Emit("prefinish")
	}
}

// catchUp is the built-in _flush: it sends what was written before attach.
func (o *outgoing) catchUp() {
	if !o.wire.writable() {
		return
	}
	o.sendBacklog()
	if o.ended {
		o.prefinish()
	} else if !o.wire.needsDrain() {
		o.drained()
	}
}

func (o *outgoing) drained() {
	if o.needDrain && !o.ended {
		o.needDrain = false
		o.Emit("drain")
	}
}

func (o *outgoing) bodyBytes(value, encodingName jsbind.Value) []byte {
	r := o.Realm
	if text, ok := value.(goja.String); ok {
		if jsbind.Truthy(encodingName) {
			return stream.CheckEncoding(r, encodingName).Encode(text)
		}
		return encoding.UTF8.Encode(text)
	}
	if goja.IsNull(value) {
		panic(stream.NullValueError(r))
	}
	if !jsbind.IsUint8Array(value) {
		panic(r.InvalidArgType("chunk", value, "string", "Buffer", "Uint8Array"))
	}
	data, _ := r.Bytes(value)
	return data
}

// refuse reports a write that came too late.
func (o *outgoing) refuse(err jsbind.Value, callback stream.Callback) {
	emits := !o.destroyed
	o.Realm.NextTick(func() {
		callback.Call(err)
		if emits && !o.closed {
			o.Emit("error", err)
		}
	})
}

func (o *outgoing) write(value, encodingName jsbind.Value, callback stream.Callback) bool {
	data := o.bodyBytes(value, encodingName)
	if !o.acceptsBody(callback) {
		return false
	}
	o.ensureHead()
	if !o.countBody(len(data), false) {
		o.Realm.NextTick(func() { callback.Call(nil) })
		return true
	}
	// Writes in one tick go out together.
	if w := o.wire; w.present() && w.corked() == 0 {
		w.cork()
		o.Realm.NextTick(w.uncork)
	}
	room := o.sendBody(data, nil, callback)
	o.needDrain = o.needDrain || !room
	return room
}

// WriteLent implements [stream.Borrower].
func (o *outgoing) WriteLent(data []byte) (room, accepted bool) {
	if len(data) <= copyLimit || o.ended || o.destroyed || o.strictLength || o.overridesWriting() {
		return false, false
	}
	if o.head == nil && o.Realm.Try(o.ensureHead) != nil {
		return false, false // The write that follows throws it again, to the pipe.
	}
	socket := o.wire.socket
	if !o.framing.hasBody || len(o.backlog) > 0 || socket == nil || !socket.Borrows() {
		return false, false
	}
	var before, after []byte
	if !o.headSent {
		o.headSent, before = true, o.head
	}
	if o.framing.chunked {
		before, after = appendChunkSize(before, len(data)), []byte("\r\n")
	}
	o.countBody(len(data), false)
	room = socket.SendLent(before, data, after)
	o.needDrain = o.needDrain || !room
	return room, true
}

func appendChunkSize(text []byte, size int) []byte {
	return append(strconv.AppendInt(text, int64(size), 16), "\r\n"...)
}

func (o *outgoing) acceptsBody(callback stream.Callback) bool {
	switch {
	case o.ended:
		o.refuse(stream.WriteAfterEndError(o.Realm), callback)
	case o.destroyed && callback.Present():
		o.refuse(stream.DestroyedError(o.Realm, "write"), callback)
	}
	return !o.ended && !o.destroyed
}

// countBody checks more of the body against the head, and reports whether to send it.
func (o *outgoing) countBody(size int, last bool) bool {
	f := &o.framing
	if !f.hasBody {
		if o.rejectBodies && (size > 0 || !last) {
			panic(o.Realm.Error("ERR_HTTP_BODY_NOT_ALLOWED", "Adding content for this request method or response status is not allowed."))
		}
		return false
	}
	total := o.bodySize + int64(size)
	if o.strictLength && !f.chunked && f.contentLength >= 0 && (total > f.contentLength || last && total != f.contentLength) {
		panic(o.Realm.Error("ERR_HTTP_CONTENT_LENGTH_MISMATCH",
			"Response body's content-length of %d byte(s) does not match the content-length of %d byte(s) set in header", total, f.contentLength))
	}
	o.bodySize = total
	return true
}

// sendBody sends a piece of the body in its framing, followed by tail.
func (o *outgoing) sendBody(data, tail []byte, callback stream.Callback) bool {
	if !o.framing.chunked {
		return o.send(data, callback)
	}
	if len(data) == 0 {
		return o.send(tail, callback)
	}
	framed := appendChunkSize(make([]byte, 0, 20+min(len(data), copyLimit)+len(tail)), len(data))
	if len(data) <= copyLimit {
		framed = append(framed, data...)
	} else {
		o.send(framed, stream.Callback{})
		o.send(data, stream.Callback{})
		framed = nil
	}
	return o.send(append(append(framed, "\r\n"...), tail...), callback)
}

func (o *outgoing) end(value, encodingName jsbind.Value, callback stream.Callback) {
	r := o.Realm
	var data []byte
	if jsbind.Truthy(value) {
		if o.ended {
			o.acceptsBody(callback)
			return
		}
		data = o.bodyBytes(value, encodingName)
	}
	if o.ended && o.allSent() {
		if callback.Present() {
			callback.Call(stream.AlreadyFinishedError(r))
		}
		return
	}
	if callback.Present() {
		events.OnceFunc(r, o.Object, "finish", callback.Func)
	}
	if o.ended {
		return
	}
	if o.head == nil {
		o.framing.contentLength = int64(len(data))
		o.ensureHead()
	}
	if !o.countBody(len(data), true) || o.destroyed {
		data = nil
	}
	o.sendLast(data)
	o.ended = true
	if len(o.backlog) == 0 && o.wire.present() {
		o.prefinish()
	}
}

func (o *outgoing) sendLast(data []byte) {
	var tail []byte
	if o.framing.chunked && o.framing.hasBody {
		tail = append(append([]byte("0\r\n"), o.trailers...), "\r\n"...)
	}
	w := o.wire
	if len(data) > copyLimit {
		w.cork()
	}
	if o.headSent && len(data)+len(tail)+o.buffered() == 0 {
		o.Realm.NextTick(func() { o.finish(nil) })
	} else {
		o.sendBody(data, tail, stream.Callback{Done: o.finish})
	}
	if o.corked > 0 {
		o.Realm.Invoke(o.Object, "uncork")
	}
	o.corked = 0
	for range w.corked() {
		w.uncork()
	}
}

func (o *outgoing) buffered() int { return o.backlogSize + o.wire.buffered() }

// allSent is the writableFinished property.
func (o *outgoing) allSent() bool { return o.ended && (o.flushed || o.buffered() == 0) }

func (o *outgoing) finish(jsbind.Value) {
	if request, ok := o.kind.(*clientRequest); ok && request.failed {
		return
	}
	o.flushed = true
	if o.kind != nil {
		o.kind.sent()
	}
	o.Emit("finish")
}

func (o *outgoing) destroy(err jsbind.Value) {
	if o.destroyed {
		return
	}
	o.destroyed, o.errored = true, err
	o.withWire(func(w wire) { w.destroy(err) })
}

// withWire runs f now, or when the message gets its wire.
func (o *outgoing) withWire(f func(wire)) {
	if o.wire.present() {
		f(o.wire)
	} else {
		events.Once(o.Realm, o.Object, "socket", func(args []jsbind.Value) { f(wireOf(o.Realm, events.Arg(args, 0))) })
	}
}

func (o *outgoing) emitClose() {
	if !o.closed {
		o.destroyed, o.closed = true, true
		o.Emit("close")
	}
}
