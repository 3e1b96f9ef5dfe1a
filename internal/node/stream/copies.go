package stream

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// In Node a stream is its _readableState and _writableState, and packages copy those to
// another object: to replace a request's body, or to change a stream's class. Here the
// side then moves to that object, which emits its events from then on.

// AddOwnFields makes the stream's state own properties, so that Object.assign copies it.
func (s *Stream) AddOwnFields() {
	s.Emitter.AddOwnFields()
	if s.Readable != nil {
		s.module.readable.AddOwnFields(s.Object)
	}
	if s.Writable != nil {
		s.module.writable.AddOwnFields(s.Object)
	}
}

// addStateProperty defines _readableState or _writableState.
func addStateProperty[T any](r *jsbind.Realm, class *jsbind.Class[Stream], name string, get func(*Stream) jsbind.Value, adopt func(*Stream, *T)) {
	r.Accessor(class.Prototype, name, func(this jsbind.Value) jsbind.Value {
		if s := Of(this); s != nil {
			return get(s)
		}
		return jsbind.Undefined
	}, func(this, state jsbind.Value) {
		object := this.ToObject(r.VM)
		s := Of(object)
		side := jsbind.StateOf[T](state)
		if s != nil && side != nil {
			adopt(s, side)
		}
		jsbind.Define(object, name, state)
	})
	class.OwnFields(name)
}

func (s *Stream) adoptReadable(r *Readable) {
	s.lifeCycle = r.stream.lifeCycle
	s.Readable, s.Watcher, r.stream = r, r, s
}

func (s *Stream) adoptWritable(w *Writable) {
	s.lifeCycle = w.stream.lifeCycle
	s.Writable, w.stream = w, s
}

// ofCopy is Of, but makes a stream of an object that has only been given another's state.
func (m *module) ofCopy(v jsbind.Value) *Stream {
	if s := Of(v); s != nil {
		return s
	}
	readable := jsbind.StateOf[Readable](jsbind.Get(v, "_readableState"))
	writable := jsbind.StateOf[Writable](jsbind.Get(v, "_writableState"))
	if readable == nil && writable == nil {
		return nil
	}

	object := v.(*jsbind.Object)
	events.Of(m.realm, object) // It takes up the copied listeners.
	s := attach(m.realm, object, nil)
	if readable != nil {
		s.adoptReadable(readable)
	}
	if writable != nil {
		s.adoptWritable(writable)
	}
	return s
}
