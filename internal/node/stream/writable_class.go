package stream

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

func (m *module) defineWritable(class *jsbind.Class[Stream]) {
	r := m.realm
	m.addLifeCycle(class)
	m.addWritingSide(class)
	class.Method("pipe", 0, func(s *Stream, _ jsbind.Call) jsbind.Value {
		s.Fail(r.Error("ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"))
		return nil
	})
	r.Lazy(class.Constructor, "WritableState", func() jsbind.Value { return viewsOf(r).writable.Constructor })

	// A Duplex is a Writable, though it inherits from Readable.
	ordinary, _ := jsbind.AsFunc(class.Constructor.GetSymbol(goja.SymHasInstance))
	jsbind.DefineSymbol(class.Constructor, goja.SymHasInstance, r.NewFunc(func(c jsbind.Call) jsbind.Value {
		if s := Of(c.Argument(0)); s != nil && s.Writable != nil && c.This == jsbind.Value(class.Constructor) {
			return r.Bool(true)
		}
		return ordinary.Call(c.This, c.Argument(0))
	}).Object)
}

// WriteArguments sorts out (chunk, [encoding], [callback]).
func WriteArguments(c jsbind.Call) (value, encodingName jsbind.Value, callback Callback) {
	callback = CallbackFrom(c.Argument(1))
	if callback.Present() {
		return c.Argument(0), nil, callback
	}
	return c.Argument(0), c.Argument(1), CallbackFrom(c.Argument(2))
}

// EndArguments sorts out ([chunk], [encoding], [callback]).
func EndArguments(c jsbind.Call) (value, encodingName jsbind.Value, callback Callback) {
	callback = CallbackFrom(c.Argument(0))
	if callback.Present() {
		return nil, nil, callback
	}
	return WriteArguments(c)
}

func (m *module) addWritingSide(class *jsbind.Class[Stream]) {
	r := m.realm
	method := func(name string, length int, body func(*Writable, jsbind.Call) jsbind.Value) *jsbind.Object {
		return class.Method(name, length, func(s *Stream, c jsbind.Call) jsbind.Value {
			if s.Writable == nil {
				class.Self(nil)
			}
			return body(s.Writable, c)
		})
	}
	m.methods.write.Builtin = method("write", 3, func(w *Writable, c jsbind.Call) jsbind.Value { return r.Bool(w.Write(WriteArguments(c))) })
	method("end", 3, func(w *Writable, c jsbind.Call) jsbind.Value {
		w.end(EndArguments(c))
		return c.This
	})
	method("cork", 0, func(w *Writable, _ jsbind.Call) jsbind.Value {
		w.corked++
		return nil
	})
	method("uncork", 0, func(w *Writable, _ jsbind.Call) jsbind.Value {
		w.removeCork()
		return nil
	})
	method("setDefaultEncoding", 1, func(w *Writable, c jsbind.Call) jsbind.Value {
		w.defaultEncoding = r.String(CheckEncoding(r, c.Argument(0)).String())
		return c.This
	})
	method("_write", 3, func(w *Writable, c jsbind.Call) jsbind.Value {
		object := w.stream.Object
		if !jsbind.Truthy(object.Get("_writev")) {
			panic(notImplemented(r, "_write"))
		}
		return r.Invoke(object, "_writev", m.chunkList([]Chunk{{Value: c.Argument(0), encoding: c.Argument(1)}}), c.Argument(2))
	})
	class.Value("_writev", jsbind.Null)
	m.addWritableProperties(class)
}

func (m *module) addWritableProperties(class *jsbind.Class[Stream]) {
	r := m.realm
	get := func(read func(*Writable) jsbind.Value) func(*Stream) jsbind.Value {
		return func(s *Stream) jsbind.Value {
			if s.Writable == nil {
				return jsbind.Undefined
			}
			return read(s.Writable)
		}
	}
	flag := func(name string, read func(*Writable) bool) {
		class.Getter(name, get(func(w *Writable) jsbind.Value { return r.Bool(read(w)) }))
	}
	number := func(name string, read func(*Writable) int) {
		class.Getter(name, get(func(w *Writable) jsbind.Value { return r.Int(read(w)) }))
	}
	class.Accessor("writable", get(func(w *Writable) jsbind.Value { return r.Bool(w.Open()) }),
		func(s *Stream, v jsbind.Value) {
			if s.Writable != nil {
				s.Writable.disabled = !v.ToBoolean()
			}
		})
	flag("writableEnded", (*Writable).Ending)
	flag("writableFinished", (*Writable).Finished)
	flag("writableNeedDrain", (*Writable).NeedsDrain)
	flag("writableObjectMode", func(w *Writable) bool { return w.objectMode })
	flag("writableAborted", func(w *Writable) bool {
		return !w.disabled && !w.finished && (w.stream.destroyed || w.stream.errored != nil)
	})
	number("writableCorked", (*Writable).Corked)
	number("writableLength", (*Writable).Length)
	number("writableHighWaterMark", func(w *Writable) int { return w.HighWaterMark })
	class.Getter("writableBuffer", get(func(w *Writable) jsbind.Value { return m.chunkList(w.Queued()) }))
	addStateProperty(r, class, "_writableState", get((*Writable).stateView), (*Stream).adoptWritable)
}
