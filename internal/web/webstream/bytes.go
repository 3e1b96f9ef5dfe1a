package webstream

import (
	"bytes"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/jsbind"
)

// A span is a part of the memory of an ArrayBuffer.
type span struct {
	memory         []byte
	offset, length int
}

func (s span) bytes() []byte { return s.memory[s.offset : s.offset+s.length] }

// A view is a script's typed array or DataView, taken apart.
type view struct {
	span
	buffer      goja.ArrayBuffer
	class       string
	elementSize int
}

func (m *module) checkView(v jsbind.Value, name string) view {
	data := m.CheckBytes(v, name)
	holder := jsbind.Get(v, "buffer")
	buffer, ok := holder.Export().(goja.ArrayBuffer)
	if !ok || brand.IsSharedArrayBuffer(holder) {
		panic(m.InvalidArgValue(name, v, "must not be backed by a SharedArrayBuffer"))
	}
	result := view{span{memory: buffer.Bytes(), length: len(data)}, buffer, "DataView", 1}
	if !buffer.Detached() {
		result.offset = m.CheckInt(jsbind.Get(v, "byteOffset"), name+".byteOffset", 0, len(result.memory)-len(data))
	}
	if class := brand.TypedArrayName(v); class != "" {
		result.class, result.elementSize = class, int(m.Intrinsic(class).Get("BYTES_PER_ELEMENT").ToInteger())
	}
	return result
}

func (m *module) newView(class string, buffer goja.ArrayBuffer, offset, elements int) *jsbind.Object {
	return m.Construct(m.Intrinsic(class), m.VM.ToValue(buffer), m.Int(offset), m.Int(elements))
}

func (m *module) newUint8Array(s span) *jsbind.Object {
	return m.newView("Uint8Array", m.VM.NewArrayBuffer(s.memory), s.offset, s.length)
}

// A fill is a buffer that waits for the source's bytes.
type fill struct {
	span
	filled, minimum int
	class           string
	elementSize     int
	orphaned        bool // its reader was released, so its bytes go to the queue
}

func (f *fill) result(m *module) jsbind.Value {
	return m.newView(f.class, m.VM.NewArrayBuffer(f.memory), f.offset, f.filled/f.elementSize)
}

// A byteQueue is the part of a byte stream that other streams lack. The number of
// queued bytes is the total of the stream's own queue.
type byteQueue struct {
	spans        list[span]
	fills        list[*fill]
	request      *byobRequest // for the first fill, once a script has asked
	autoAllocate int
}

func (q *byteQueue) discard() {
	if q.request != nil {
		q.request.stream, q.request = nil, nil
	}
	q.spans, q.fills = nil, nil
}

// withdrawRequest takes the first fill's memory back from the source.
func (q *byteQueue) withdrawRequest() {
	if q.request != nil {
		q.request.buffer.Detach()
		q.request.stream, q.request = nil, nil
	}
}

func (q *byteQueue) orphanFills() {
	if len(q.fills) > 0 {
		q.fills[0].orphaned = true
		q.fills = list[*fill]{q.fills[0]}
	}
}

func (q *byteQueue) holdsPartialElement() bool {
	return len(q.fills) > 0 && q.fills[0].filled%q.fills[0].elementSize != 0
}

func (s *Readable) pushSpan(data span) {
	s.bytes.spans.push(data)
	s.queue.total += float64(data.length)
}

func (s *Readable) pushCopy(data []byte) {
	if len(data) > 0 {
		s.pushSpan(span{bytes.Clone(data), 0, len(data)})
	}
}

// EnqueueBytes adds data, which the byte stream then owns.
func (s *Readable) EnqueueBytes(data []byte) {
	if len(data) > 0 && s.accepting() {
		s.enqueueSpan(span{data, 0, len(data)})
	}
}

func (s *Readable) enqueueSpan(data span) {
	q := s.bytes
	q.withdrawRequest()
	if len(q.fills) > 0 && q.fills[0].orphaned {
		s.adoptOrphan()
	}
	s.pushSpan(data)
	s.serveRequests()
	s.pullIfNeeded()
}

func (s *Readable) adoptOrphan() {
	orphan := s.bytes.fills.shift()
	s.pushCopy(orphan.bytes()[:orphan.filled])
}

// serveRequests answers waiting reads from the queue.
func (s *Readable) serveRequests() {
	q := s.bytes
	for s.hasRequests() && len(q.spans) > 0 {
		if !s.reader.byob {
			if len(q.fills) > 0 {
				q.fills.shift() // allocated for this read, and not needed
			}
			s.reader.requests.shift().Chunk(s.module.newUint8Array(s.shiftSpan()))
		} else if s.fillFromQueue(q.fills[0]) {
			s.reader.requests.shift().Chunk(q.fills.shift().result(s.module))
		}
	}
}

func (s *Readable) shiftSpan() span {
	first := s.bytes.spans.shift()
	s.queue.total -= float64(first.length)
	return first
}

// fillFromQueue moves queued bytes into f, and reports whether it has enough.
func (s *Readable) fillFromQueue(f *fill) bool {
	target := min(f.filled+int(s.queue.total), f.length)
	whole := target - target%f.elementSize
	if whole >= f.minimum {
		target = whole
	}
	for f.filled < target {
		first := &s.bytes.spans[0]
		count := copy(f.bytes()[f.filled:target], first.bytes())
		f.filled += count
		s.queue.total -= float64(count)
		first.offset += count
		first.length -= count
		if first.length == 0 {
			s.bytes.spans.shift()
		}
	}
	return whole >= f.minimum
}

func (s *Readable) readBytes(request Request) {
	q := s.bytes
	if len(q.spans) > 0 {
		first := s.shiftSpan()
		s.afterDequeue()
		request.Chunk(s.module.newUint8Array(first))
		return
	}
	if size := q.autoAllocate; size > 0 {
		q.fills.push(&fill{span: span{make([]byte, size), 0, size}, minimum: 1, class: "Uint8Array", elementSize: 1})
	}
	s.reader.requests.push(request)
	s.pullIfNeeded()
}

// readInto is a read that brings its own buffer.
func (s *Readable) readInto(f *fill, request Request) {
	s.disturbed = true
	first := len(s.bytes.fills) == 0
	switch {
	case s.state == errored:
		request.Fail(s.failure)
	case first && s.state == closed:
		request.End(f.result(s.module))
	case first && s.fillFromQueue(f):
		s.afterDequeue()
		request.Chunk(f.result(s.module))
	case first && s.closeRequested:
		s.Fail(s.module.invalidState("ReadableStream closed"))
		request.Fail(s.failure)
	default:
		s.bytes.fills.push(f)
		s.reader.requests.push(request)
		s.pullIfNeeded()
	}
}

// respond takes note that the source wrote count bytes into the first fill.
func (s *Readable) respond(count int) {
	q := s.bytes
	q.withdrawRequest()
	first := q.fills[0]
	first.filled += count
	switch {
	case s.state == closed:
		if first.orphaned {
			q.fills.shift()
		}
		for s.hasRequests() && len(q.fills) > 0 {
			s.reader.requests.shift().End(q.fills.shift().result(s.module))
		}
		q.fills = nil
	case first.orphaned:
		s.adoptOrphan()
		s.serveRequests()
	case first.filled >= first.minimum:
		q.fills.shift()
		whole := first.filled - first.filled%first.elementSize
		s.pushCopy(first.bytes()[whole:first.filled])
		first.filled = whole
		s.reader.requests.shift().Chunk(first.result(s.module))
		s.serveRequests()
	}
	s.pullIfNeeded()
}
