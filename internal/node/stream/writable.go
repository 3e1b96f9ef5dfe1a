package stream

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/lib/ring"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// A Callback is told the outcome of a write or an end. The zero value is none.
type Callback struct {
	Func jsbind.Func
	Done Done
}

// CallbackFrom takes a script's callback, if v is a function.
func CallbackFrom(v jsbind.Value) Callback {
	fn, _ := jsbind.AsFunc(v)
	return Callback{Func: fn}
}

// Present reports whether there is anything to call.
func (c Callback) Present() bool { return c.Func.Valid() || c.Done != nil }

// Call reports an outcome. A script sees no error as null.
func (c Callback) Call(err jsbind.Value) {
	if c.Func.Valid() {
		c.Func.Call(jsbind.Undefined, jsbind.OrNull(err))
	} else {
		c.Done.call(err)
	}
}

// Value returns the callback as a script's function, or undefined if there is none.
func (c Callback) Value(r *jsbind.Realm) jsbind.Value {
	switch {
	case c.Func.Valid():
		return c.Func.Object
	case c.Done != nil:
		return c.Done.Function(r)
	}
	return jsbind.Undefined
}

// A Writable is the writing side of a stream.
type Writable struct {
	HighWaterMark int
	// DecodeStrings is the option of that name.
	DecodeStrings bool

	stream          *Stream
	queue           ring.Queue[Chunk]
	length          int // queued or being written
	corked          int
	defaultEncoding jsbind.Value

	// The write in progress.
	current     [1]Chunk
	currentSize int
	callback    Callback
	writing     bool
	inWrite     bool // still inside _write, so its outcome must wait a tick
	flushing    bool

	unreported int         // writes and finals whose outcome has yet to be reported
	report     *writeBatch // the latest outcome waiting for its tick
	onFinish   []Callback

	objectMode, disabled, needDrain bool
	ending, ended                   bool // end was called; it has returned
	finalCalled                     bool
	prefinished, finished           bool

	written       Done
	writtenScript jsbind.Value
	view          *jsbind.Object // _writableState
}

func (s *Stream) addWritable(w *Writable, options jsbind.Value, duplex bool) {
	w.stream, w.defaultEncoding = s, s.module.utf8
	w.objectMode, w.HighWaterMark = s.module.sideOptions(options, "writable", duplex)
	w.DecodeStrings = !jsbind.IsFalse(jsbind.Get(options, "decodeStrings"))
	if name := jsbind.Get(options, "defaultEncoding"); !jsbind.IsNullish(name) {
		CheckEncoding(s.Realm, name)
		w.defaultEncoding = name
	}
	w.written = w.finishWrite
	s.Writable = w
}

// disable makes this side one that has already finished.
func (w *Writable) disable() { w.disabled, w.ending, w.ended, w.finished = true, true, true, true }

// Open is the writable property.
func (w *Writable) Open() bool {
	return !w.disabled && !w.ending && !w.ended && !w.stream.destroyed && w.stream.errored == nil
}

// Length returns how much has been written but not yet taken.
func (w *Writable) Length() int { return w.length }

// Queued returns the chunks that wait behind the write in progress.
func (w *Writable) Queued() []Chunk { return w.queue.Items() }

// Ending reports whether end has been called.
func (w *Writable) Ending() bool { return w.ending }

// Finished reports whether the finish event has been emitted.
func (w *Writable) Finished() bool { return w.finished }

// NeedsDrain is the writableNeedDrain property.
func (w *Writable) NeedsDrain() bool { return w.needDrain && !w.ending && !w.stream.destroyed }

// Corked returns the number of corks in place.
func (w *Writable) Corked() int { return w.corked }

func (w *Writable) removeCork() {
	if w.corked == 0 {
		return
	}
	w.corked--
	if !w.writing {
		w.flush()
	}
}

// Write is the write method. The encoding may be nil.
func (w *Writable) Write(value, encodingName jsbind.Value, callback Callback) bool {
	room, _ := w.writeValue(value, encodingName, callback)
	return room
}

// WriteBytes writes data, which must not change until the callback runs.
func (w *Writable) WriteBytes(data []byte, callback Callback) bool {
	room, _ := w.write(&Chunk{data: data, size: len(data), callback: callback})
	return room
}

func (w *Writable) writeValue(value, encodingName jsbind.Value, callback Callback) (room bool, refusal jsbind.Value) {
	r := w.stream.Realm
	if goja.IsNull(value) {
		panic(NullValueError(r))
	}
	if w.objectMode {
		var chunk Chunk
		chunk.Value, chunk.encoding, chunk.size, chunk.callback = value, jsbind.OrUndefined(encodingName), 1, callback
		if w.stream.impl != nil { // Only Go reads the bytes.
			chunk.data, _ = r.Bytes(value)
		}
		return w.write(&chunk)
	}
	chunk := w.chunkFrom(value, encodingName)
	chunk.callback = callback
	return w.write(&chunk)
}

// chunkFrom is for a stream of bytes.
func (w *Writable) chunkFrom(value, encodingName jsbind.Value) Chunk {
	r := w.stream.Realm
	from := encoding.UTF8
	if !jsbind.Truthy(encodingName) {
		encodingName = w.defaultEncoding
	}
	if encodingName != w.stream.module.utf8 && encodingName.String() != "buffer" {
		from = CheckEncoding(r, encodingName)
	}
	if text, ok := value.(goja.String); ok {
		if !w.DecodeStrings && w.stream.impl != nil && encodingName.String() == "buffer" {
			panic(r.TypeError("ERR_INVALID_ARG_TYPE", "Second argument must be a buffer"))
		}
		if w.DecodeStrings {
			return bytesChunk(from.Encode(text))
		}
		return Chunk{Value: text, encoding: encodingName, size: text.Length()}
	}
	view, data, ok := w.stream.module.asBuffer(value)
	if !ok {
		panic(invalidChunk(r, value))
	}
	return Chunk{Value: view, data: data, size: len(data)}
}

func (w *Writable) write(chunk *Chunk) (room bool, refusal jsbind.Value) {
	s := w.stream
	if w.ending {
		refusal = WriteAfterEndError(s.Realm)
	} else if s.destroyed {
		refusal = DestroyedError(s.Realm, "write")
	}
	if refusal != nil {
		w.refuse(chunk.callback, refusal)
		return false, refusal
	}

	w.unreported++
	w.length += chunk.size
	if w.writing || w.corked > 0 || s.errored != nil || s.constructing {
		w.queue.Push(*chunk)
	} else {
		w.startOne(chunk)
	}
	room = w.length < w.HighWaterMark || w.length == 0
	w.needDrain = w.needDrain || !room
	return room && !s.destroyed && s.errored == nil, nil
}

func (w *Writable) refuse(callback Callback, err jsbind.Value) {
	w.stream.Realm.NextTick(func() { callback.Call(err) })
	w.stream.failLater(err)
}

func (w *Writable) startOne(chunk *Chunk) {
	current := &w.current[0] // Copying a struct that has just been filled in stalls the processor.
	current.Value, current.data, current.encoding, current.size = chunk.Value, chunk.data, chunk.encoding, chunk.size
	w.start(&w.stream.module.bridges.write, w.current[:], chunk.size, chunk.callback)
}

// startAll hands the whole queue to _writev.
func (w *Writable) startAll() {
	chunks := w.queue.Drain()
	w.unreported -= len(chunks) - 1
	var callbacks []Callback
	for _, chunk := range chunks {
		if chunk.callback.Present() {
			callbacks = append(callbacks, chunk.callback)
		}
	}
	var all Callback
	if callbacks != nil {
		all.Done = func(err jsbind.Value) {
			for _, callback := range callbacks {
				callback.Call(err)
			}
		}
	}
	w.start(&w.stream.module.bridges.writev, chunks, w.length, all)
}

func (w *Writable) start(bridge *events.Method, chunks []Chunk, size int, callback Callback) {
	s := w.stream
	w.currentSize, w.callback, w.writing, w.inWrite = size, callback, true, true
	method := s.Find(bridge)
	if sink, ok := native[Sink](s, method, bridge); ok {
		sink.OnWrite(chunks, w.written)
	} else if method == s.module.transformWrite && s.transform != nil {
		s.transform.write(&chunks[0], w.written)
	} else {
		if w.writtenScript == nil {
			w.writtenScript = w.written.Function(s.Realm)
		}
		if bridge == &s.module.bridges.write {
			value, encodingName := s.module.scriptForm(&chunks[0])
			s.callScript(bridge.Name, method, value, encodingName, w.writtenScript)
		} else {
			s.callScript(bridge.Name, method, s.module.chunkList(chunks), w.writtenScript)
		}
	}
	w.inWrite = false
}

func (m *module) scriptForm(chunk *Chunk) (value, encodingName jsbind.Value) {
	value, encodingName = chunk.Value, chunk.encoding
	if value == nil {
		value = buffer.New(m.realm, chunk.data)
	}
	if encodingName == nil {
		encodingName = m.bufferEncoding
	}
	return value, encodingName
}

// ChunkList returns chunks as a script's _writev would get them.
func ChunkList(r *jsbind.Realm, chunks []Chunk) jsbind.Value { return moduleOf(r).chunkList(chunks) }

func (m *module) chunkList(chunks []Chunk) jsbind.Value {
	items := make([]jsbind.Value, len(chunks))
	for i, chunk := range chunks {
		value, encodingName := m.scriptForm(&chunk)
		item := m.realm.NewObject()
		jsbind.Set(item, "chunk", value)
		jsbind.Set(item, "encoding", encodingName)
		items[i] = item
	}
	return m.realm.NewArray(items...)
}

// flush starts on the queue, and goes on while writes finish at once.
func (w *Writable) flush() {
	s := w.stream
	if w.queue.Len() == 0 || w.corked > 0 || w.flushing || s.destroyed || s.constructing {
		return
	}
	w.flushing = true
	if w.queue.Len() > 1 && jsbind.Truthy(s.Find(&s.module.bridges.writev)) {
		w.startAll()
	} else {
		for ok := true; ok; ok = w.queue.Len() > 0 && !w.writing && !s.destroyed {
			w.startOne(new(w.queue.Pop()))
		}
	}
	w.flushing = false
}

func (w *Writable) resumeAfterConstruct() {
	if !w.writing {
		w.flush()
	}
	w.tryFinish(false)
}

// finishWrite is the callback of _write.
func (w *Writable) finishWrite(err jsbind.Value) {
	s := w.stream
	if !w.writing {
		s.Fail(s.multipleCallback())
		return
	}
	callback, immediate := w.callback, w.inWrite
	w.length -= w.currentSize
	w.writing, w.callback, w.current[0] = false, Callback{}, Chunk{}

	if err != nil {
		s.noteError(err)
		report := func() {
			w.unreported--
			callback.Call(err)
			w.failQueued()
			s.Fail(err)
		}
		if immediate {
			s.Realm.NextTick(report)
		} else {
			report()
		}
		return
	}
	w.flush()
	if immediate {
		w.reportLater(callback)
	} else {
		w.reportWritten(callback, 1)
	}
}

// A writeBatch reports, in one tick, a run of writes that finished at once and
// share a callback.
type writeBatch struct {
	writable *Writable
	callback Callback
	count    int
}

func (m *module) takeBatch() *writeBatch {
	batch := m.spareBatch
	if batch == nil {
		return new(writeBatch)
	}
	m.spareBatch = nil
	return batch
}

func (b *writeBatch) RunTask() {
	w, callback := b.writable, b.callback
	b.callback, w.report, w.stream.module.spareBatch = Callback{}, nil, b
	b.writable = nil
	w.reportWritten(callback, b.count)
}

func (w *Writable) reportLater(callback Callback) {
	switch waiting := w.report; {
	case !callback.Present() && (waiting != nil || !w.stream.destroyed && (!w.needDrain || w.length > 0)):
		// Nobody needs to hear of this write.
		w.unreported--
		w.tryFinish(true)
	case waiting != nil && callback.Func.Valid() && callback.Func.Object == waiting.callback.Func.Object:
		waiting.count++
	default:
		w.report = w.stream.module.takeBatch()
		w.report.writable, w.report.callback, w.report.count = w, callback, 1
		w.stream.Realm.NextTickTask(w.report)
	}
}

func (w *Writable) reportWritten(callback Callback, count int) {
	if w.NeedsDrain() && w.length == 0 {
		w.needDrain = false
		w.stream.Emit("drain")
	}
	for range count {
		w.unreported--
		callback.Call(nil)
	}
	if w.stream.destroyed {
		w.failQueued()
	}
	w.tryFinish(true)
}

// failQueued tells the writes and ends that will never happen why.
func (w *Writable) failQueued() {
	if w.writing {
		return
	}
	s := w.stream
	fail := func(callback Callback, method string) {
		if callback.Present() {
			callback.Call(orElse(s.errored, func() jsbind.Value { return DestroyedError(s.Realm, method) }))
		}
	}
	for _, chunk := range w.queue.Drain() {
		w.length -= chunk.size
		fail(chunk.callback, "write")
	}
	for _, callback := range w.takeFinishCallbacks() {
		fail(callback, "end")
	}
}
