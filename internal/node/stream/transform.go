package stream

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// transform joins the two sides of a Transform: a write is done only once its
// output has room.
type transform struct {
	stream *Stream

	written      Done // of the chunk being transformed
	held         Done // a write that waits for the next _read
	lengthBefore int

	transformed       Done
	transformedScript jsbind.Value
}

// NewTransform is NewReadable for a Transform.
func NewTransform(r *jsbind.Realm, object *jsbind.Object, options jsbind.Value, impl any) *Stream {
	s := NewDuplex(r, object, options, impl)
	s.Readable.inRead = false
	if s.Readable.HighWaterMark == 0 {
		// With no room for output there is none for input, unless that was set apart.
		s.Writable.HighWaterMark = int(jsbind.Get(options, "writableHighWaterMark").ToInteger())
	}
	s.addTransform()
	s.adoptMethods(options, "transform", "flush")
	return s
}

func (s *Stream) addTransform() {
	t := &transform{stream: s}
	t.transformed = func(err jsbind.Value) { t.finishChunk(err, nil) }
	s.transform = t
}

func (t *transform) write(chunk *Chunk, done Done) {
	s := t.stream
	t.written, t.lengthBefore = done, s.Readable.Length()
	method := s.Find(&s.module.bridges.transform)
	if transformer, ok := native[Transformer](s, method, &s.module.bridges.transform); ok {
		transformer.OnTransform(*chunk, t.transformed)
		return
	}
	value, encodingName := s.module.scriptForm(chunk)
	if method == s.module.passThrough {
		t.finishChunk(nil, value)
		return
	}
	if t.transformedScript == nil {
		t.transformedScript = withOutput(s.Realm, t.finishChunk)
	}
	s.callScript("_transform", method, value, encodingName, t.transformedScript)
}

// withOutput makes the (error, output) callback of _transform or _flush.
func withOutput(r *jsbind.Realm, done func(err, output jsbind.Value)) jsbind.Value {
	return r.NewFunc(func(c jsbind.Call) jsbind.Value {
		done(AsError(events.Arg(c.Arguments, 0)), events.Arg(c.Arguments, 1))
		return jsbind.Undefined
	}).Object
}

func (t *transform) finishChunk(err, output jsbind.Value) {
	s, done := t.stream, t.written
	if err != nil {
		done(err)
		return
	}
	if !jsbind.IsNullish(output) {
		s.Readable.Push(output)
	}
	switch r := s.Readable; {
	case r.ended:
		s.Realm.NextTick(func() { done(nil) })
	case s.Writable.ended || r.Length() == t.lengthBefore || r.Length() < r.HighWaterMark:
		done(nil)
	default:
		t.held = done
	}
}

func (t *transform) read() {
	held := t.held
	t.held = nil
	held.call(nil)
}

func (t *transform) flush(done Done) {
	s := t.stream
	flushed := func(err, output jsbind.Value) {
		if err == nil {
			if !jsbind.IsNullish(output) {
				s.Readable.Push(output)
			}
			s.Readable.PushEnd()
		}
		done(err)
	}
	method := s.Find(&s.module.bridges.flush)
	if !jsbind.IsFunction(method) || s.destroyed {
		flushed(nil, nil)
	} else if flusher, ok := native[Flusher](s, method, &s.module.bridges.flush); ok {
		flusher.OnFlush(func(err jsbind.Value) { flushed(err, nil) })
	} else {
		s.callScript("_flush", method, withOutput(s.Realm, flushed))
	}
}

// prefinish flushes a stream whose own _final has taken the place of ours.
func (t *transform) prefinish() {
	if s := t.stream; s.Lookup("_final") != s.module.transformFinal {
		t.flush(func(err jsbind.Value) {
			if err != nil {
				s.Destroy(err)
			}
		})
	}
}

func (m *module) defineTransform() {
	r := m.realm
	class := m.defineClass("Transform", "Duplex", NewTransform)
	method := func(name string, length int, body func(*transform, jsbind.Call)) *jsbind.Object {
		return class.Method(name, length, func(s *Stream, c jsbind.Call) jsbind.Value {
			if s.Readable == nil || s.Writable == nil {
				class.Self(nil)
			}
			if s.transform == nil { // Another kind of stream has borrowed the method.
				s.addTransform()
			}
			body(s.transform, c)
			return nil
		})
	}
	m.transformFinal = method("_final", 1, func(t *transform, c jsbind.Call) { t.flush(DoneFrom(c.Argument(0)).call) })
	m.transformWrite = method("_write", 3, func(t *transform, c jsbind.Call) {
		t.write(new(m.scriptChunk(c.Argument(0), c.Argument(1))), DoneFrom(c.Argument(2)).call)
	})
	m.transformRead = method("_read", 0, func(t *transform, _ jsbind.Call) { t.read() })
	r.Method(class.Prototype, "_transform", 3, func(jsbind.Call) jsbind.Value { panic(notImplemented(r, "_transform")) })

	passThrough := m.defineClass("PassThrough", "Transform", NewTransform)
	m.passThrough = r.Method(passThrough.Prototype, "_transform", 3, func(c jsbind.Call) jsbind.Value {
		return r.CheckFunc(c.Argument(2), "callback").Call(jsbind.Undefined, jsbind.Null, c.Argument(0))
	})
}
