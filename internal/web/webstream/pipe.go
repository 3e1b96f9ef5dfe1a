package webstream

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

type pipeOptions struct {
	preventAbort, preventCancel, preventClose bool
	signal                                    *jsbind.Object
}

func (m *module) pipeOptionsFrom(v jsbind.Value) pipeOptions {
	m.checkDictionary(v, "options")
	return pipeOptions{
		preventAbort:  jsbind.Truthy(jsbind.Get(v, "preventAbort")),
		preventCancel: jsbind.Truthy(jsbind.Get(v, "preventCancel")),
		preventClose:  jsbind.Truthy(jsbind.Get(v, "preventClose")),
		signal:        m.CheckSignal(jsbind.Get(v, "signal"), "options.signal"),
	}
}

func (m *module) pipeThrough(s *Readable, c jsbind.Call) jsbind.Value {
	output := m.checkReadable(jsbind.Get(c.Argument(0), "readable"), "transform.readable")
	input := m.checkWritable(jsbind.Get(c.Argument(0), "writable"), "transform.writable")
	s.pipeTo(input, m.pipeOptionsFrom(c.Argument(1)))
	return output.Object
}

// A pipe moves chunks from a readable stream to a writable one.
type pipe struct {
	*module
	pipeOptions
	source      *Readable
	destination *writable
	reader      *Reader
	writer      *writer
	lastWrite   *Promise
	result      *Promise
	stopSignal  func()
	stopping    bool
}

func (s *Readable) pipeTo(destination *writable, options pipeOptions) *Promise {
	m := s.module
	if s.Locked() {
		panic(m.invalidState("The ReadableStream is locked"))
	}
	if destination.writer != nil {
		panic(m.invalidState("The WritableStream is locked"))
	}
	s.disturbed = true
	p := &pipe{
		module: m, pipeOptions: options, source: s, destination: destination,
		reader: s.Lock(), writer: destination.lock(), lastWrite: m.resolved(), result: m.pending(),
	}
	p.stopSignal = events.OnAbort(m.Realm, options.signal, p.abort)

	switch {
	case events.Aborted(options.signal):
		p.abort()
	case s.state == errored:
		p.sourceFailed(s.failure)
	case destination.state == errored:
		p.destinationFailed(destination.failure)
	case s.state == closed:
		p.sourceClosed(nil)
	case destination.closing() || destination.state == closed:
		p.destinationFailed(m.invalidState("Destination WritableStream is closed"))
	default:
		p.reader.closed.then(p.sourceClosed, p.sourceFailed)
		p.writer.closed.then(nil, p.destinationFailed)
		p.step()
	}
	return p.result
}

func (p *pipe) step() {
	ignore := func(jsbind.Value) {} // The two closed promises report how a pipe ends.
	p.writer.ready.then(func(jsbind.Value) {
		if !p.stopping {
			p.reader.Read(Request{Chunk: p.forward, End: ignore, Fail: ignore})
		}
	}, nil)
}

// forward writes in a microtask, so that a source's enqueue never runs the sink.
func (p *pipe) forward(chunk jsbind.Value) {
	written := p.pending()
	p.lastWrite = written
	p.QueueMicrotask(func() {
		p.writer.write(chunk).then(written.Fulfil, written.Fulfil)
		p.step()
	})
}

func (p *pipe) sourceClosed(jsbind.Value) {
	p.stop(nil, func() *Promise {
		switch {
		case p.preventClose || p.destination.closing() || p.destination.state == closed:
			return p.resolved()
		case p.destination.state == errored:
			return p.rejected(p.destination.failure)
		}
		return p.destination.close()
	})
}

func (p *pipe) sourceFailed(reason jsbind.Value) {
	p.stop(reason, func() *Promise { return p.abortDestination(reason) })
}

func (p *pipe) destinationFailed(reason jsbind.Value) {
	p.stop(reason, func() *Promise { return p.cancelSource(reason) })
}

func (p *pipe) abort() {
	reason := jsbind.Get(p.signal, "reason")
	p.stop(reason, func() *Promise {
		both := p.pending()
		aborted, cancelled := p.abortDestination(reason), p.resolved()
		if p.source.state == open {
			cancelled = p.cancelSource(reason)
		}
		aborted.then(func(jsbind.Value) { cancelled.then(both.Fulfil, both.Reject) }, both.Reject)
		return both
	})
}

func (p *pipe) abortDestination(reason jsbind.Value) *Promise {
	if p.preventAbort {
		return p.resolved()
	}
	return p.destination.abort(reason)
}

func (p *pipe) cancelSource(reason jsbind.Value) *Promise {
	if p.preventCancel {
		return p.resolved()
	}
	return p.source.Cancel(reason)
}

// stop ends the pipe: it lets the chunks that were read be written, and then acts.
func (p *pipe) stop(failure jsbind.Value, action func() *Promise) {
	if p.stopping {
		return
	}
	p.stopping = true
	p.afterWrites(func() { action().then(func(jsbind.Value) { p.finish(failure) }, p.finish) })
}

func (p *pipe) afterWrites(f func()) {
	awaited := p.lastWrite
	awaited.then(func(jsbind.Value) {
		if p.lastWrite == awaited {
			f()
		} else {
			p.afterWrites(f)
		}
	}, nil)
}

func (p *pipe) finish(failure jsbind.Value) {
	p.writer.release()
	p.reader.release()
	p.stopSignal()
	if failure != nil {
		p.result.Reject(failure)
	} else {
		p.result.Fulfil(nil)
	}
}
