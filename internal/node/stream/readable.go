package stream

import (
	"math/bits"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// anySize is the size that asks Read for whatever is buffered.
const anySize = -1

// maxHighWaterMark bounds how far read(n) can raise the high-water mark.
const maxHighWaterMark = 1 << 30

// A Readable is the reading side of a stream.
type Readable struct {
	HighWaterMark int

	stream *Stream
	buffer readBuffer
	flow   flowState
	pipes  []*pipe

	decoder         *encoding.Decoder
	encoding        encoding.Encoding // of the decoder
	defaultEncoding encoding.Encoding // of pushed strings

	objectMode, disabled bool
	ended, endEmitted    bool // push(null) was called; the event was emitted
	dataEmitted          bool
	reading              bool // a _read has yet to push
	inRead               bool // events wait for a tick, as they do before the first _read
	needReadable         bool // a reader found too little
	emittedReadable      bool
	readingAhead         bool

	view *jsbind.Object // _readableState
}

func (s *Stream) addReadable(r *Readable, options jsbind.Value, duplex bool) {
	r.stream, r.inRead, r.defaultEncoding = s, true, encoding.UTF8
	r.objectMode, r.HighWaterMark = s.module.sideOptions(options, "readable", duplex)
	s.Readable, s.Watcher = r, r
	if options == nil {
		return
	}
	if name := jsbind.Get(options, "defaultEncoding"); !jsbind.IsNullish(name) {
		r.defaultEncoding = CheckEncoding(s.Realm, name)
	}
	if name := jsbind.Get(options, "encoding"); name.ToBoolean() {
		r.setEncoding(CheckEncoding(s.Realm, name))
	}
}

// disable makes this side one that has already ended.
func (r *Readable) disable() { r.disabled, r.ended, r.endEmitted = true, true, true }

// Length returns how much is buffered.
func (r *Readable) Length() int { return r.buffer.length }

// Ended reports whether the end has been pushed.
func (r *Readable) Ended() bool { return r.ended }

// EndEmitted reports whether the end event has been emitted.
func (r *Readable) EndEmitted() bool { return r.endEmitted }

// Open is the readable property.
func (r *Readable) Open() bool {
	return !r.disabled && !r.stream.destroyed && !r.stream.errorEmitted && !r.endEmitted
}

// setEncoding makes chunks come out as strings, those already buffered included.
func (r *Readable) setEncoding(chosen encoding.Encoding) {
	r.decoder, r.encoding = encoding.NewDecoder(chosen), chosen
	if r.objectMode || r.buffer.length == 0 {
		return
	}
	var text goja.StringBuilder
	for _, item := range r.buffer.Drain() {
		text.WriteString(r.decode(item).value.(goja.String))
	}
	r.buffer.length = 0
	if item := textItem(text.String()); item.size > 0 {
		r.buffer.add(&item, false)
	}
}

func (r *Readable) decode(item readItem) readItem {
	if goja.IsString(item.value) {
		return readItem{value: item.scriptValue(r.stream.Realm), size: item.size}
	}
	return textItem(r.decoder.Write(r.stream.Realm.VM, item.data))
}

func (r *Readable) pushOverridden() bool { return r.stream.Replaced(&r.stream.module.methods.push) }

// Push calls the stream's push method, and reports whether it wants more.
func (r *Readable) Push(chunk jsbind.Value) bool {
	if s := r.stream; r.pushOverridden() {
		return s.Realm.Invoke(s.Object, "push", chunk).ToBoolean()
	}
	return r.push(chunk, nil)
}

// PushBytes is Push for data, which the stream then owns.
func (r *Readable) PushBytes(data []byte) bool {
	if r.objectMode || r.pushOverridden() {
		return r.Push(buffer.New(r.stream.Realm, data))
	}
	return r.pushItem(&readItem{data: data, size: len(data)}, true)
}

// PushEnd is Push for null.
func (r *Readable) PushEnd() { r.Push(jsbind.Null) }

func (r *Readable) endInput() {
	r.reading = false
	if r.ended {
		return
	}
	if r.decoder != nil {
		if rest := textItem(r.decoder.End(r.stream.Realm.VM)); rest.size > 0 {
			if r.objectMode {
				rest.size = 1
			}
			r.buffer.add(&rest, false)
		}
	}
	r.ended = true
	if r.inRead {
		r.scheduleReadable()
	} else {
		r.needReadable, r.emittedReadable = false, true
		r.announceReadable()
	}
}

// push is the built-in push method. The encoding may be nil.
func (r *Readable) push(chunk, encodingName jsbind.Value) bool {
	if goja.IsNull(chunk) {
		r.endInput()
		return false
	}
	if r.objectMode && r.decoder == nil {
		return r.pushItem(&readItem{value: chunk, size: 1}, false)
	}
	item, ok := r.itemFrom(chunk, encodingName, false)
	if !ok {
		return false
	}
	if r.objectMode && r.decoder != nil && !jsbind.Truthy(encodingName) {
		item.data, ok = r.stream.Realm.Bytes(chunk)
		if ok {
			item.value = r.decode(item).value
		}
	}
	return r.pushItem(&item, !r.objectMode)
}

// unshift puts a chunk back at the front.
func (r *Readable) unshift(chunk, encodingName jsbind.Value) bool {
	if goja.IsNull(chunk) {
		r.endInput()
		return false
	}
	s := r.stream
	item, ok := r.itemFrom(chunk, encodingName, true)
	switch {
	case !ok:
		return false
	case item.size == 0:
	case r.endEmitted:
		s.Fail(s.Realm.Error("ERR_STREAM_UNSHIFT_AFTER_END_EVENT", "stream.unshift() after end event"))
	case s.destroyed || s.errored != nil:
		return false
	default:
		r.deliver(&item, true)
	}
	return r.wantsMore()
}

// itemFrom converts a chunk, and fails the stream if it is of the wrong type.
func (r *Readable) itemFrom(chunk, encodingName jsbind.Value, front bool) (readItem, bool) {
	s := r.stream
	if r.objectMode {
		return readItem{value: chunk, size: 1}, true
	}
	if text, ok := chunk.(goja.String); ok {
		from := r.defaultEncoding
		if jsbind.Truthy(encodingName) {
			from = CheckEncoding(s.Realm, encodingName)
		}
		if r.decoder != nil && from == r.encoding {
			return textItem(text), true
		}
		data := from.Encode(text)
		if r.decoder != nil && front {
			return textItem(r.encoding.Decode(s.Realm.VM, data)), true
		}
		return readItem{data: data, size: len(data)}, true
	}
	if goja.IsUndefined(chunk) {
		return readItem{}, true
	}
	value, data, ok := s.module.asBuffer(chunk)
	if !ok {
		s.Fail(invalidChunk(s.Realm, chunk))
	}
	return readItem{value: value, data: data, size: len(data)}, ok
}

func (r *Readable) pushItem(item *readItem, decodable bool) bool {
	s := r.stream
	if item.size > 0 {
		if r.ended {
			s.Fail(s.Realm.Error("ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF"))
			return false
		}
		if s.destroyed || s.errored != nil {
			return false
		}
		if decodable && r.decoder != nil {
			*item = r.decode(*item)
		}
	}
	r.reading = false
	if item.size > 0 {
		r.deliver(item, false)
	} else {
		r.readAhead()
	}
	return r.wantsMore()
}

func (r *Readable) wantsMore() bool {
	return !r.ended && (r.buffer.length < r.HighWaterMark || r.buffer.length == 0)
}

// deliver hands an item to the data listeners if they are waiting, and else buffers it.
func (r *Readable) deliver(item *readItem, front bool) {
	if r.deliversAtOnce() && r.stream.Count("data") > 0 {
		r.emitData(item.scriptValue(r.stream.Realm))
	} else {
		r.buffer.add(item, front)
		if r.needReadable {
			r.scheduleReadable()
		}
	}
	r.readAhead()
}

func (r *Readable) deliversAtOnce() bool {
	return r.flow.flowing == on && r.buffer.length == 0 && !r.inRead
}

func (r *Readable) emitData(chunk jsbind.Value) {
	r.forgetBlockedPipes()
	r.dataEmitted = true
	if p := r.solePipe(); p != nil {
		p.forward(chunk)
	} else {
		r.stream.Emit("data", chunk)
	}
}

// TakeBuffered removes all that is buffered, without emitting it. It gives nil if
// there is nothing.
func (r *Readable) TakeBuffered() jsbind.Value {
	if r.buffer.length == 0 {
		return nil
	}
	return r.buffer.take(r, r.buffer.length)
}

// Read calls the stream's read method. It returns nil when there is nothing.
func (r *Readable) Read(size int) jsbind.Value {
	s := r.stream
	if !s.Replaced(&s.module.methods.read) {
		return r.read(size)
	}
	var args []jsbind.Value
	if size != anySize {
		args = append(args, s.Realm.Int(size))
	}
	if chunk := s.Realm.Invoke(s.Object, "read", args...); !goja.IsNull(chunk) {
		return chunk
	}
	return nil
}

func (r *Readable) read(size int) jsbind.Value {
	if size > r.HighWaterMark {
		if size > maxHighWaterMark {
			panic(r.stream.Realm.OutOfRange("size", "<= 1GiB", r.stream.Realm.Int(size)))
		}
		r.HighWaterMark = 1 << bits.Len(uint(size-1))
	}
	if size != 0 {
		r.emittedReadable = false
	}
	// read(0) on a full buffer only repeats the signal that there is something to take.
	if size == 0 && r.needReadable && (r.ended || r.buffer.length >= max(r.HighWaterMark, 1)) {
		if r.buffer.length == 0 {
			r.scheduleEnd()
		} else {
			r.scheduleReadable()
		}
		return nil
	}
	amount := r.available(size)
	if amount == 0 && r.ended {
		if r.buffer.length == 0 {
			r.scheduleEnd()
		}
		return nil
	}
	if r.refill(amount) {
		amount = r.available(size)
	}
	return r.take(amount, size)
}

// available returns how much a read of the given size can have now.
func (r *Readable) available(size int) int {
	switch buffered := r.buffer.length; {
	case size == 0 || buffered == 0:
		return 0
	case r.objectMode:
		return 1
	case size == anySize && r.flow.flowing == on:
		return r.buffer.Front().size
	case size == anySize || size > buffered && r.ended:
		return buffered
	case size > buffered:
		return 0
	}
	return size
}

// refill calls _read if taking amount would leave the buffer low, and reports
// whether that pushed at once.
func (r *Readable) refill(amount int) bool {
	s := r.stream
	low := r.needReadable || r.buffer.length == 0 || r.buffer.length-amount < r.HighWaterMark
	if !low || r.reading || r.ended || s.destroyed || s.errored != nil || s.constructing {
		return false
	}
	r.reading, r.inRead = true, true
	r.needReadable = r.needReadable || r.buffer.length == 0
	if thrown := s.Realm.Try(func() { s.callRead(r.HighWaterMark) }); thrown != nil {
		s.Fail(thrown)
	}
	r.inRead = false
	return !r.reading
}

func (r *Readable) take(amount, asked int) (chunk jsbind.Value) {
	s := r.stream
	if amount > 0 {
		chunk = r.buffer.take(r, amount)
	} else if r.buffer.length <= r.HighWaterMark {
		r.needReadable = true
	}
	if r.buffer.length == 0 {
		if !r.ended {
			r.needReadable = true
		} else if asked != amount {
			r.scheduleEnd()
		}
	}
	if chunk != nil && !s.errorEmitted && !s.closeEmitted {
		r.emitData(chunk)
	}
	return chunk
}

func (r *Readable) scheduleReadable() {
	r.needReadable = false
	if !r.emittedReadable {
		r.emittedReadable = true
		r.stream.Realm.NextTickTask((*announceTask)(r))
	}
}

type announceTask Readable

func (t *announceTask) RunTask() { (*Readable)(t).announceReadable() }

func (r *Readable) announceReadable() {
	s := r.stream
	if !s.destroyed && s.errored == nil && (r.buffer.length > 0 || r.ended) {
		s.Emit("readable")
		r.emittedReadable = false
	}
	if r.flow.flowing != on && !r.ended && r.buffer.length <= r.HighWaterMark {
		r.needReadable = true
	}
	r.pump()
}

// readAhead fills the buffer up to the high-water mark, starting on the next tick.
func (r *Readable) readAhead() {
	if !r.readingAhead && !r.reading && !r.stream.constructing {
		r.readingAhead = true
		r.stream.Realm.NextTickTask((*readAheadTask)(r))
	}
}

// SuspendReadAhead stops or allows reading ahead of the consumer.
func (r *Readable) SuspendReadAhead(suspend bool) { r.readingAhead = suspend }

type readAheadTask Readable

func (t *readAheadTask) RunTask() {
	r := (*Readable)(t)
	for !r.ended && !r.reading && (r.buffer.length < r.HighWaterMark || r.flow.flowing == on && r.buffer.length == 0) {
		before := r.buffer.length
		r.Read(0)
		if r.buffer.length == before {
			break
		}
	}
	r.readingAhead = false
}

func (r *Readable) scheduleEnd() {
	if !r.endEmitted {
		r.ended = true
		r.stream.Realm.NextTickTask((*endTask)(r))
	}
}

type endTask Readable

func (t *endTask) RunTask() {
	r, s := (*Readable)(t), t.stream
	// A listener may have put data back in the meantime.
	if s.errored != nil || s.closeEmitted || r.endEmitted || r.buffer.length > 0 {
		return
	}
	r.endEmitted = true
	s.Emit("end")
	w := s.Writable
	if w != nil && w.Open() && jsbind.IsFalse(s.Lookup("allowHalfOpen")) {
		s.Realm.NextTick(func() {
			if w.Open() {
				s.Realm.Invoke(s.Object, "end")
			}
		})
	} else if s.AutoDestroy && (w == nil || w.finished || w.disabled) {
		s.Destroy(nil)
	}
}

// AbandonRead forgets that the source was asked for data, so that it is asked again.
func (r *Readable) AbandonRead() { r.reading = false }
