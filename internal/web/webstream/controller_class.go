package webstream

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

type (
	defaultController struct{ *Readable }
	byteController    struct{ *Readable }
)

// A byobRequest lends the source the unfilled part of a reader's buffer.
type byobRequest struct {
	stream *Readable // nil once answered
	object *jsbind.Object
	buffer goja.ArrayBuffer
	view   *jsbind.Object
}

func (m *module) defineReadableControllers() {
	plain := exportClass[defaultController](m, jsbind.ClassSpec{Name: "ReadableStreamDefaultController"})
	m.defaultController = plain
	defineControl(plain, func(c *defaultController) *Readable { return c.Readable })
	plain.Method("enqueue", 0, func(s *defaultController, c jsbind.Call) jsbind.Value {
		s.checkAccepting()
		return rethrow(s.enqueue(c.Argument(0)))
	})

	bytes := exportClass[byteController](m, jsbind.ClassSpec{Name: "ReadableByteStreamController"})
	m.byteController = bytes
	bytes.Getter("byobRequest", (*byteController).request)
	defineControl(bytes, func(c *byteController) *Readable { return c.Readable })
	bytes.Method("enqueue", 1, (*byteController).enqueueView)

	m.byobRequest = exportClass[byobRequest](m, jsbind.ClassSpec{Name: "ReadableStreamBYOBRequest"}, "view")
	m.byobRequest.Getter("view", func(q *byobRequest) jsbind.Value {
		if q.stream == nil {
			return jsbind.Null
		}
		return q.view
	})
	m.byobRequest.Method("respond", 1, m.respond)
	m.byobRequest.Method("respondWithNewView", 1, m.respondWithNewView)
}

// defineControl adds what the two controllers have in common.
func defineControl[T any](class *jsbind.Class[T], stream func(*T) *Readable) {
	class.Getter("desiredSize", func(self *T) jsbind.Value { return stream(self).desiredSize() })
	class.Method("close", 0, func(self *T, _ jsbind.Call) jsbind.Value {
		stream(self).checkAccepting()
		return rethrow(stream(self).requestClose())
	})
	class.Method("error", 0, func(self *T, c jsbind.Call) jsbind.Value {
		stream(self).Fail(c.Argument(0))
		return nil
	})
}

func rethrow(thrown jsbind.Value) jsbind.Value {
	if thrown != nil {
		panic(thrown)
	}
	return nil
}

func (s *Readable) checkAccepting() {
	if s.bytes != nil && s.state != open {
		panic(s.module.invalidState("ReadableStream is already closed"))
	}
	if !s.accepting() {
		panic(s.module.invalidState("Controller is already closed"))
	}
}

func (s *byteController) enqueueView(c jsbind.Call) jsbind.Value {
	chunk := s.module.checkView(c.Argument(0), "buffer")
	if chunk.length == 0 {
		panic(s.module.invalidState("chunk ArrayBuffer is zero-length or detached"))
	}
	s.checkAccepting()
	chunk.buffer.Detach()
	if request := s.bytes.request; request != nil && request.buffer.Detached() {
		panic(s.module.invalidState("Destination ArrayBuffer is detached"))
	}
	s.enqueueSpan(chunk.span)
	return nil
}

func (s *byteController) request() jsbind.Value {
	m, q := s.module, s.bytes
	if len(q.fills) == 0 {
		return jsbind.Null
	}
	if q.request == nil {
		first := q.fills[0]
		q.request = &byobRequest{stream: s.Readable, buffer: m.VM.NewArrayBuffer(first.memory)}
		q.request.view = m.newView("Uint8Array", q.request.buffer, first.offset+first.filled, first.length-first.filled)
		q.request.object = m.byobRequest.Wrap(q.request)
	}
	return q.request.object
}

func (m *module) pendingFill(q *byobRequest) *fill {
	if q.stream == nil {
		panic(m.invalidState("This BYOB request has been invalidated"))
	}
	return q.stream.bytes.fills[0]
}

func (m *module) respond(q *byobRequest, c jsbind.Call) jsbind.Value {
	count := m.CheckInt(c.Argument(0).ToNumber(), "bytesWritten", 0, jsbind.MaxSafeInteger)
	first := m.pendingFill(q)
	switch {
	case q.buffer.Detached():
		panic(m.invalidState("Viewed ArrayBuffer is detached"))
	case (count == 0) != (q.stream.state == closed):
		panic(m.InvalidArgValue("bytesWritten", c.Argument(0), "is invalid"))
	case count > first.length-first.filled:
		panic(m.RangeError("ERR_INVALID_ARG_VALUE", "The argument 'bytesWritten' is invalid. Received %d", count))
	}
	q.stream.respond(count)
	return nil
}

func (m *module) respondWithNewView(q *byobRequest, c jsbind.Call) jsbind.Value {
	first := m.pendingFill(q)
	given := m.checkView(c.Argument(0), "view")
	switch {
	case given.buffer.Detached():
		panic(m.invalidState("Viewed ArrayBuffer is detached"))
	case (given.length == 0) != (q.stream.state == closed):
		panic(m.invalidState("View must be zero-length exactly when the stream is closed"))
	case given.offset != first.offset+first.filled, len(given.memory) != len(first.memory), given.length > first.length-first.filled:
		panic(m.RangeError("ERR_INVALID_ARG_VALUE", "The argument 'view' does not cover the requested region"))
	}
	first.memory = given.memory
	given.buffer.Detach()
	q.stream.respond(given.length)
	return nil
}
