package webstream

import "github.com/gonode/gonode/jsbind"

type state uint8

const (
	open state = iota
	closed
	erroring // only a writable stream passes through this
	errored
)

func (s state) name(whenOpen string) string {
	return [...]string{whenOpen, "closed", "erroring", "errored"}[s]
}

// A Source feeds a readable stream. Either function may be nil, and may return nil
// when it has nothing to wait for.
type Source struct {
	Pull   func() *Promise
	Cancel func(reason jsbind.Value) *Promise
}

// A Readable is a ReadableStream together with its controller.
type Readable struct {
	Object *jsbind.Object

	module     *module
	state      state
	failure    jsbind.Value
	disturbed  bool
	reader     *Reader
	finished   *Promise
	controller *jsbind.Object

	source   Source
	strategy strategy
	queue    chunkQueue
	bytes    *byteQueue // nil unless it is a byte stream

	started, pulling, pullAgain, closeRequested bool
}

// ReadableOf returns the state of a ReadableStream, or nil.
func ReadableOf(v jsbind.Value) *Readable { return jsbind.StateOf[Readable](v) }

// NewByteStream makes a byte stream that pulls only when something reads.
func NewByteStream(r *jsbind.Realm, source Source) *Readable {
	m := moduleOf(r)
	s := m.newReadable(source, strategy{}, m.resolved())
	s.bytes = new(byteQueue)
	return s
}

func (m *module) newReadable(source Source, chosen strategy, started *Promise) *Readable {
	s := &Readable{module: m, source: source, strategy: chosen, finished: m.pending()}
	s.Object = m.readable.Wrap(s)
	s.startAfter(started)
	return s
}

func (s *Readable) startAfter(started *Promise) {
	started.then(func(jsbind.Value) {
		s.started = true
		s.pullIfNeeded()
	}, s.Fail)
}

// Locked reports whether the stream has a reader.
func (s *Readable) Locked() bool { return s.reader != nil }

// Disturbed reports whether the stream has ever been read or cancelled.
func (s *Readable) Disturbed() bool { return s.disturbed }

// accepting reports whether chunks may still be enqueued.
func (s *Readable) accepting() bool { return s.state == open && !s.closeRequested }

// Buffered returns the total size of the queued chunks.
func (s *Readable) Buffered() float64 { return s.queue.total }

func (s *Readable) hasRequests() bool { return s.reader != nil && len(s.reader.requests) > 0 }

func (s *Readable) desiredSize() jsbind.Value {
	switch s.state {
	case errored:
		return jsbind.Null
	case closed:
		return s.module.Int(0)
	}
	return s.module.Number(s.strategy.highWaterMark - s.queue.total)
}

func (s *Readable) wantsMore() bool {
	return s.accepting() && s.started && (s.hasRequests() || s.queue.total < s.strategy.highWaterMark)
}

func (s *Readable) pullIfNeeded() {
	if s.source.Pull == nil || !s.wantsMore() {
		return
	}
	if s.pulling {
		s.pullAgain = true
		return
	}
	s.pulling = true
	pulled := s.source.Pull()
	if pulled == nil {
		pulled = s.module.resolved()
	}
	pulled.then(func(jsbind.Value) {
		s.pulling = false
		if s.pullAgain {
			s.pullAgain = false
			s.pullIfNeeded()
		}
	}, s.Fail)
}

// enqueue adds a chunk to a stream that is not a byte stream. If the chunk cannot
// be measured it fails the stream, and returns the reason.
func (s *Readable) enqueue(chunk jsbind.Value) (thrown jsbind.Value) {
	if !s.accepting() {
		return nil
	}
	if s.hasRequests() {
		s.reader.requests.shift().Chunk(chunk)
	} else {
		size, thrown := s.strategy.measure(s.module, chunk)
		if thrown != nil {
			s.Fail(thrown)
			return thrown
		}
		s.queue.push(chunk, size)
	}
	s.pullIfNeeded()
	return nil
}

// Close ends the stream once what is queued has been read. Unlike the controller's
// method, it also answers the reads that brought their own buffer.
func (s *Readable) Close() {
	s.requestClose()
	if s.bytes != nil && s.state == closed && len(s.bytes.fills) > 0 {
		s.respond(0)
	}
}

// requestClose is the controller's close method. It returns what that throws.
func (s *Readable) requestClose() (thrown jsbind.Value) {
	if !s.accepting() {
		return nil
	}
	if s.bytes != nil && s.queue.total == 0 && s.bytes.holdsPartialElement() {
		thrown = s.module.invalidState("Partial read")
		s.Fail(thrown)
		return thrown
	}
	s.closeRequested = true
	s.closeIfDrained()
	return nil
}

func (s *Readable) closeIfDrained() bool {
	if !s.closeRequested || len(s.queue.chunks) > 0 || s.queue.total > 0 && s.bytes != nil {
		return false
	}
	s.source = Source{}
	s.finish()
	return true
}

func (s *Readable) finish() {
	s.state = closed
	s.finished.Fulfil(nil)
	if reader := s.reader; reader != nil {
		reader.closed.Fulfil(nil)
		if !reader.byob {
			reader.endRequests()
		}
	}
}

func (s *Readable) discard() {
	s.queue, s.source = chunkQueue{}, Source{}
	if s.bytes != nil {
		s.bytes.discard()
	}
}

// Fail errors the stream, unless it has ended.
func (s *Readable) Fail(reason jsbind.Value) {
	if s.state != open {
		return
	}
	s.discard()
	s.state, s.failure = errored, reason
	s.finished.quietly(reason)
	if s.reader != nil {
		s.reader.fail(reason)
	}
}

// Cancel tells the source that nothing more is wanted.
func (s *Readable) Cancel(reason jsbind.Value) *Promise {
	s.disturbed = true
	switch s.state {
	case closed:
		return s.module.resolved()
	case errored:
		return s.module.rejected(s.failure)
	}
	cancel := s.source.Cancel
	s.finish()
	if s.reader != nil {
		s.reader.endRequests()
	}
	s.discard()

	var cancelled *Promise
	if cancel != nil {
		cancelled = cancel(reason)
	}
	if cancelled == nil {
		cancelled = s.module.resolved()
	}
	return cancelled.thenUndefined()
}

// A Request receives the outcome of one read. End gets the view of a read that
// brought its own buffer, and otherwise undefined.
type Request struct {
	Chunk, End, Fail func(jsbind.Value)
}

// A Reader is the lock on a readable stream.
type Reader struct {
	module   *module
	stream   *Readable // nil once released
	byob     bool
	closed   *Promise
	requests list[Request]
}

// Lock gives the stream a reader, or throws if it has one.
func (s *Readable) Lock() *Reader {
	if s.Locked() {
		panic(s.module.invalidState("ReadableStream is locked"))
	}
	s.reader = &Reader{module: s.module, stream: s, closed: s.module.pending()}
	switch s.state {
	case closed:
		s.reader.closed.Fulfil(nil)
	case errored:
		s.reader.closed.quietly(s.failure)
	}
	return s.reader
}

// Read asks for the next chunk. The request may be answered before Read returns.
func (r *Reader) Read(request Request) {
	s := r.stream
	s.disturbed = true
	switch {
	case s.state == closed:
		request.End(jsbind.Undefined)
	case s.state == errored:
		request.Fail(s.failure)
	case s.bytes != nil:
		s.readBytes(request)
	case len(s.queue.chunks) > 0:
		chunk := s.queue.shift()
		s.afterDequeue()
		request.Chunk(chunk)
	default:
		r.requests.push(request)
		s.pullIfNeeded()
	}
}

func (s *Readable) afterDequeue() {
	if !s.closeIfDrained() {
		s.pullIfNeeded()
	}
}

func (r *Reader) endRequests() {
	for _, request := range r.requests.takeAll() {
		request.End(jsbind.Undefined)
	}
}

func (r *Reader) fail(reason jsbind.Value) {
	r.closed = r.closed.quietly(reason)
	for _, request := range r.requests.takeAll() {
		request.Fail(reason)
	}
}

func (r *Reader) release() {
	s := r.stream
	if s == nil {
		return
	}
	if s.bytes != nil {
		s.bytes.orphanFills()
	}
	r.stream, s.reader = nil, nil
	r.closed = r.closed.quietlyBecause(func() jsbind.Value { return r.module.invalidState("Reader released") })
	for _, request := range r.requests.takeAll() {
		request.Fail(r.module.invalidState("Releasing reader"))
	}
}
