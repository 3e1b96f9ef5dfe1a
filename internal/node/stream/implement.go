package stream

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// Done reports the end of an operation. It may be called at once.
type Done func(err jsbind.Value)

func (d Done) call(err jsbind.Value) {
	if d != nil {
		d(err)
	}
}

// DoneFrom adapts a script's callback. It gives nil if v is not a function.
func DoneFrom(v jsbind.Value) Done {
	fn, ok := jsbind.AsFunc(v)
	if !ok {
		return nil
	}
	return func(err jsbind.Value) {
		if err == nil {
			fn.Call(jsbind.Undefined)
		} else {
			fn.Call(jsbind.Undefined, err)
		}
	}
}

// Function wraps d as an error-first callback for a script.
func (d Done) Function(r *jsbind.Realm) jsbind.Value {
	return r.NewFunc(func(c jsbind.Call) jsbind.Value {
		d(AsError(events.Arg(c.Arguments, 0)))
		return jsbind.Undefined
	}).Object
}

// A native implementation has any of these methods, which stand for _read, _write
// and _writev, _final, _construct, _destroy, _transform and _flush.
type (
	// A Source pushes more data, now or later.
	Source interface{ OnRead(size int) }
	// A Sink takes one or more chunks. The slice is only lent.
	Sink interface {
		OnWrite(chunks []Chunk, done Done)
	}
	// A Finalizer runs after the last write and before finish.
	Finalizer interface{ OnFinal(done Done) }
	// A Constructor runs before any other method.
	Constructor interface{ OnConstruct(done Done) }
	// A Destroyer releases resources, and passes err on.
	Destroyer interface {
		OnDestroy(err jsbind.Value, done Done)
	}
	// A Transformer pushes the output for a chunk.
	Transformer interface{ OnTransform(chunk Chunk, done Done) }
	// A Flusher pushes a Transform's last output.
	Flusher interface{ OnFlush(done Done) }
)

// methods are the public ones that the state machines call on a stream.
type methods struct{ push, read, resume, write, destroy events.Method }

func newMethods() methods {
	named := func(name string) events.Method { return events.Method{Name: name} }
	return methods{
		push: named("push"), read: named("read"), resume: named("resume"), write: named("write"), destroy: named("destroy"),
	}
}

// bridges are the script-visible forms of an implementation's methods. When the
// state machine finds one in place it calls Go directly; a subclass that
// overrides one can still reach it through super.
type bridges struct {
	read, write, writev, final, construct, destroy, transform, flush events.Method
}

// Implement gives a prototype the underscore methods that the type I implements.
func Implement[I any](r *jsbind.Realm, prototype *jsbind.Object) {
	var zero I
	b := &moduleOf(r).bridges
	add := func(bridge *events.Method, implemented bool) {
		if implemented {
			jsbind.Define(prototype, bridge.Name, bridge.Builtin)
		}
	}
	add(&b.read, is[Source](zero))
	add(&b.write, is[Sink](zero))
	add(&b.writev, is[Sink](zero))
	add(&b.final, is[Finalizer](zero))
	add(&b.construct, is[Constructor](zero))
	add(&b.destroy, is[Destroyer](zero))
	add(&b.transform, is[Transformer](zero))
	add(&b.flush, is[Flusher](zero))
}

func is[I any](impl any) bool {
	_, ok := impl.(I)
	return ok
}

func bridge[I any](r *jsbind.Realm, name string, call func(impl I, c jsbind.Call)) events.Method {
	function := r.NewFunction(name, 0, func(c jsbind.Call) jsbind.Value {
		impl, ok := jsbind.StateAs[I](c.This)
		if !ok {
			panic(notImplemented(r, name))
		}
		call(impl, c)
		return jsbind.Undefined
	})
	return events.Method{Name: name, Builtin: function}
}

func (m *module) makeBridges() {
	r, b := m.realm, &m.bridges
	done := func(c jsbind.Call, i int) Done { return DoneFrom(c.Argument(i)).call }
	b.read = bridge(r, "_read", func(s Source, c jsbind.Call) { s.OnRead(int(c.Argument(0).ToInteger())) })
	b.write = bridge(r, "_write", func(s Sink, c jsbind.Call) {
		s.OnWrite([]Chunk{m.scriptChunk(c.Argument(0), c.Argument(1))}, done(c, 2))
	})
	b.writev = bridge(r, "_writev", func(s Sink, c jsbind.Call) {
		var chunks []Chunk
		for _, item := range r.CheckArray(c.Argument(0), "chunks") {
			chunks = append(chunks, m.scriptChunk(jsbind.Get(item, "chunk"), jsbind.Get(item, "encoding")))
		}
		s.OnWrite(chunks, done(c, 1))
	})
	b.final = bridge(r, "_final", func(f Finalizer, c jsbind.Call) { f.OnFinal(done(c, 0)) })
	b.construct = bridge(r, "_construct", func(k Constructor, c jsbind.Call) { k.OnConstruct(done(c, 0)) })
	b.destroy = bridge(r, "_destroy", func(d Destroyer, c jsbind.Call) { d.OnDestroy(AsError(c.Argument(0)), done(c, 1)) })
	b.transform = bridge(r, "_transform", func(t Transformer, c jsbind.Call) {
		t.OnTransform(m.scriptChunk(c.Argument(0), c.Argument(1)), done(c, 2))
	})
	b.flush = bridge(r, "_flush", func(f Flusher, c jsbind.Call) { f.OnFlush(done(c, 0)) })
}

// native returns the Go implementation of a method, unless a script has replaced it.
func native[I any](s *Stream, method jsbind.Value, bridge *events.Method) (impl I, ok bool) {
	if bridge.Is(method) {
		impl, ok = s.impl.(I)
	}
	return impl, ok
}

// callScript calls a method that was looked up under the given name.
func (s *Stream) callScript(name string, method jsbind.Value, args ...jsbind.Value) {
	fn, ok := jsbind.AsFunc(method)
	if !ok {
		panic(s.Realm.NewError("TypeError", "this."+name+" is not a function"))
	}
	fn.Call(s.Object, args...)
}

func (s *Stream) callRead(size int) {
	method := s.Find(&s.module.bridges.read)
	if source, ok := native[Source](s, method, &s.module.bridges.read); ok {
		source.OnRead(size)
	} else if method == s.module.transformRead && s.transform != nil {
		s.transform.read()
	} else {
		s.callScript("_read", method, s.Realm.Int(size))
	}
}

func (s *Stream) callFinal(method jsbind.Value, done Done) {
	if finalizer, ok := native[Finalizer](s, method, &s.module.bridges.final); ok {
		finalizer.OnFinal(done)
	} else {
		s.callScript("_final", method, done.Function(s.Realm))
	}
}

func (s *Stream) callConstruct(done Done) {
	method := s.Find(&s.module.bridges.construct)
	if constructor, ok := native[Constructor](s, method, &s.module.bridges.construct); ok {
		constructor.OnConstruct(done)
	} else {
		s.callScript("_construct", method, done.Function(s.Realm))
	}
}

func (s *Stream) callDestroy(err jsbind.Value, done Done) {
	method := s.Find(&s.module.bridges.destroy)
	if destroyer, ok := native[Destroyer](s, method, &s.module.bridges.destroy); ok {
		destroyer.OnDestroy(err, done)
	} else if method == s.module.defaultDestroy {
		done(err)
	} else {
		s.callScript("_destroy", method, jsbind.OrNull(err), done.Function(s.Realm))
	}
}
