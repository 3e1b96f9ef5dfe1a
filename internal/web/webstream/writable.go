package webstream

import (
	"sync"

	"github.com/gonode/gonode/jsbind"
)

// A sink takes what is written to a stream.
type sink struct {
	write func(chunk jsbind.Value) *Promise
	close func() *Promise
	abort func(reason jsbind.Value) *Promise
}

// A writable is a WritableStream together with its controller.
type writable struct {
	module   *module
	object   *jsbind.Object
	state    state
	failure  jsbind.Value
	finished *Promise
	writer   *writer
	aborter  *jsbind.Object // an AbortController, once a script has asked for its signal

	sink     sink
	strategy strategy
	queue    chunkQueue
	writes   list[*Promise] // one for each chunk that the sink has yet to see

	closeRequest *Promise
	abortRequest *abortRequest
	abortReason  jsbind.Value

	started, busy, backpressure bool
}

type abortRequest struct {
	result      *Promise
	reason      jsbind.Value
	wasErroring bool
}

func (m *module) newWritable(object *jsbind.Object, chosen strategy) *writable {
	s := &writable{module: m, object: object, strategy: chosen, finished: m.pending(), backpressure: chosen.highWaterMark <= 0}
	jsbind.Attach(object, s)
	return s
}

func (s *writable) startAfter(started *Promise) {
	started.then(func(jsbind.Value) {
		s.started = true
		s.advance()
	}, func(reason jsbind.Value) {
		s.started = true
		s.sinkFailed(reason)
	})
}

func (s *writable) closing() bool { return s.closeRequest != nil }

// advance gives the sink its next job, if it is free.
func (s *writable) advance() {
	switch {
	case !s.started || s.busy:
	case s.state == erroring:
		s.finishErroring()
	case s.state != open:
	case len(s.queue.chunks) > 0:
		s.writeNext()
	case s.closing():
		s.closeSink()
	}
}

func (s *writable) writeNext() {
	s.busy = true
	result := s.writes.shift()
	s.sink.write(s.queue.chunks[0].value).then(func(jsbind.Value) {
		s.busy = false
		result.Fulfil(nil)
		s.queue.shift()
		s.updateBackpressure()
		s.advance()
	}, func(reason jsbind.Value) {
		s.busy = false
		result.Reject(reason)
		s.sinkFailed(reason)
	})
}

func (s *writable) closeSink() {
	s.busy = true
	s.sink.close().then(func(jsbind.Value) {
		s.busy, s.state, s.failure, s.sink = false, closed, nil, sink{}
		s.closeRequest.Fulfil(nil)
		if s.abortRequest != nil {
			s.abortRequest.result.Fulfil(nil)
		}
		if s.writer != nil {
			s.writer.closed.Fulfil(nil)
		}
		s.finished.Fulfil(nil)
	}, func(reason jsbind.Value) {
		s.busy = false
		s.closeRequest.Reject(reason)
		if s.abortRequest != nil {
			s.abortRequest.result.Reject(reason)
			s.abortRequest = nil
		}
		s.sinkFailed(reason)
	})
}

func (s *writable) updateBackpressure() {
	full := s.queue.total >= s.strategy.highWaterMark
	if s.state != open || s.closing() || full == s.backpressure {
		return
	}
	s.backpressure = full
	switch {
	case s.writer == nil:
	case full:
		s.writer.ready = s.module.pending()
	default:
		s.writer.ready.Fulfil(nil)
	}
}

func (s *writable) sinkFailed(reason jsbind.Value) {
	if s.state == open {
		s.fail(reason)
	} else {
		s.advance()
	}
}

// fail errors an open stream, as soon as the sink is not in the middle of a job.
func (s *writable) fail(reason jsbind.Value) {
	if s.state != open {
		return
	}
	s.state, s.failure = erroring, reason
	if s.writer != nil {
		s.writer.ready = s.writer.ready.quietly(reason)
	}
	s.advance()
}

func (s *writable) finishErroring() {
	abort := s.sink.abort
	s.state, s.queue, s.sink = errored, chunkQueue{}, sink{}
	for _, write := range s.writes.takeAll() {
		write.Reject(s.failure)
	}
	switch request := s.abortRequest; {
	case request == nil:
		s.announceFailure()
	case request.wasErroring:
		request.result.Reject(s.failure)
		s.announceFailure()
	default:
		abort(request.reason).then(func(jsbind.Value) {
			request.result.Fulfil(nil)
			s.announceFailure()
		}, func(reason jsbind.Value) {
			request.result.Reject(reason)
			s.announceFailure()
		})
	}
}

func (s *writable) announceFailure() {
	if s.closing() {
		s.closeRequest.Reject(s.failure)
	}
	s.finished.quietly(s.failure)
	if s.writer != nil {
		s.writer.closed.quietly(s.failure)
	}
}

func (s *writable) ended() bool { return s.state == closed || s.state == errored }

func (s *writable) abort(reason jsbind.Value) *Promise {
	if !s.ended() && s.abortReason == nil {
		s.abortReason = reason
		if s.aborter != nil {
			s.module.Invoke(s.aborter, "abort", reason)
		}
	}
	if s.ended() {
		return s.module.resolved()
	}
	if s.abortRequest == nil {
		s.abortRequest = &abortRequest{s.module.pending(), reason, s.state == erroring}
		s.fail(reason)
	}
	return s.abortRequest.result
}

func (s *writable) close() *Promise {
	if s.ended() {
		return s.module.rejected(s.module.invalidState("WritableStream is closed"))
	}
	if s.closing() {
		return s.module.rejected(s.module.invalidState("Failure closing WritableStream"))
	}
	s.closeRequest = s.module.pending()
	if s.writer != nil && s.state == open {
		s.writer.ready.Fulfil(nil)
	}
	s.advance()
	return s.closeRequest
}

// A writer is the lock on a writable stream.
type writer struct {
	module        *module
	stream        *writable // nil once released
	ready, closed *Promise
}

func (s *writable) lock() *writer {
	m := s.module
	if s.writer != nil {
		panic(m.invalidState("WritableStream is locked"))
	}
	w := &writer{m, s, m.pending(), m.pending()}
	s.writer = w
	if s.failure != nil {
		w.ready.quietly(s.failure)
	} else if s.closing() || !s.backpressure {
		w.ready.Fulfil(nil)
	}
	switch s.state {
	case closed:
		w.closed.Fulfil(nil)
	case errored:
		w.closed.quietly(s.failure)
	}
	return w
}

func (w *writer) write(chunk jsbind.Value) *Promise {
	m, s := w.module, w.stream
	if s == nil {
		return m.rejected(m.invalidState("Writer is not bound to a WritableStream"))
	}
	var size float64
	if s.state == open && !s.closing() {
		var thrown jsbind.Value
		size, thrown = s.strategy.measure(m, chunk)
		if thrown != nil {
			s.fail(thrown)
		}
	}
	switch {
	case w.stream == nil:
		return m.rejected(m.invalidState("Mismatched WritableStreams"))
	case s.state != errored && s.closing():
		return m.rejected(m.invalidState("WritableStream is closed"))
	case s.state != open:
		return m.rejected(s.failure)
	}
	result := m.pending()
	s.writes.push(result)
	s.queue.push(chunk, size)
	s.updateBackpressure()
	s.advance()
	return result
}

func (w *writer) release() {
	if w.stream == nil {
		return
	}
	reason := sync.OnceValue(func() jsbind.Value { return w.module.invalidState("Writer has been released") })
	w.ready, w.closed = w.ready.quietlyBecause(reason), w.closed.quietlyBecause(reason)
	w.stream.writer = nil
	w.stream = nil
}
