package stream

import (
	"math"
	"strconv"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/jsbind"
)

func (m *module) defineReadable(class *jsbind.Class[Stream]) {
	r := m.realm
	method := func(name string, length int, body func(*Readable, jsbind.Call) jsbind.Value) *jsbind.Object {
		return class.Method(name, length, func(s *Stream, c jsbind.Call) jsbind.Value {
			if s.Readable == nil {
				class.Self(nil)
			}
			return body(s.Readable, c)
		})
	}
	m.addLifeCycle(class)
	m.addReadableProperties(class)

	m.methods.push.Builtin = method("push", 2, func(side *Readable, c jsbind.Call) jsbind.Value {
		return r.Bool(side.push(c.Argument(0), c.Argument(1)))
	})
	method("unshift", 2, func(side *Readable, c jsbind.Call) jsbind.Value {
		return r.Bool(side.unshift(c.Argument(0), c.Argument(1)))
	})
	m.methods.read.Builtin = method("read", 1, func(side *Readable, c jsbind.Call) jsbind.Value {
		return jsbind.OrNull(side.read(readSize(c.Argument(0))))
	})
	r.Method(class.Prototype, "_read", 1, func(jsbind.Call) jsbind.Value { panic(notImplemented(r, "_read")) })
	method("setEncoding", 1, func(side *Readable, c jsbind.Call) jsbind.Value {
		if jsbind.IsNullish(c.Argument(0)) {
			side.setEncoding(encoding.UTF8)
		} else {
			side.setEncoding(CheckEncoding(r, c.Argument(0)))
		}
		return c.This
	})
	method("isPaused", 0, func(side *Readable, _ jsbind.Call) jsbind.Value {
		return r.Bool(side.flow.paused == on || side.flow.flowing == off)
	})
	m.methods.resume.Builtin = method("resume", 0, func(side *Readable, c jsbind.Call) jsbind.Value {
		side.StartFlow()
		return c.This
	})
	method("pause", 0, func(side *Readable, c jsbind.Call) jsbind.Value {
		side.StopFlow()
		return c.This
	})
	method("pipe", 2, func(side *Readable, c jsbind.Call) jsbind.Value {
		side.pipe(c.Argument(0).ToObject(r.VM), !jsbind.IsFalse(jsbind.Get(c.Argument(1), "end")))
		return c.Argument(0)
	})
	method("unpipe", 1, func(side *Readable, c jsbind.Call) jsbind.Value {
		destination, _ := c.Argument(0).(*jsbind.Object)
		side.unpipe(destination)
		return c.This
	})
	m.addIteration(class)

	m.lazy(class.Prototype, "wrap", adaptersScript, "wrap")
	m.lazy(class.Constructor, "wrap", adaptersScript, "wrapped")
	m.lazy(class.Constructor, "from", adaptersScript, "readableFrom")
	for _, name := range []string{
		"map", "filter", "flatMap", "drop", "take", "compose", "forEach", "toArray", "some", "find", "every", "reduce",
	} {
		r.HiddenLazy(class.Prototype, name, func() jsbind.Value { return m.fromScript(operatorsScript, name) })
	}
}

func readSize(v jsbind.Value) int {
	size := math.NaN()
	if goja.IsNumber(v) {
		size = v.ToFloat()
	} else if goja.IsString(v) {
		if parsed, err := strconv.Atoi(v.String()); err == nil {
			size = float64(parsed)
		}
	}
	if math.IsNaN(size) || math.IsInf(size, 0) {
		return anySize
	}
	return int(min(max(size, 0), jsbind.MaxSafeInteger))
}

func (m *module) addReadableProperties(class *jsbind.Class[Stream]) {
	r := m.realm
	get := func(read func(*Readable) jsbind.Value) func(*Stream) jsbind.Value {
		return func(s *Stream) jsbind.Value {
			if s.Readable == nil {
				return jsbind.Undefined
			}
			return read(s.Readable)
		}
	}
	flag := func(name string, read func(*Readable) bool) {
		class.Getter(name, get(func(side *Readable) jsbind.Value { return r.Bool(read(side)) }))
	}
	class.Accessor("readable", get(func(side *Readable) jsbind.Value { return r.Bool(side.Open()) }),
		func(s *Stream, v jsbind.Value) {
			if s.Readable != nil {
				s.Readable.disabled = !v.ToBoolean()
			}
		})
	class.Accessor("readableFlowing", get(func(side *Readable) jsbind.Value { return side.flow.flowing.value(r) }),
		func(s *Stream, v jsbind.Value) {
			if s.Readable != nil {
				s.Readable.flow.flowing = toggleFrom(v)
			}
		})
	flag("readableDidRead", func(side *Readable) bool { return side.dataEmitted })
	flag("readableEnded", (*Readable).EndEmitted)
	flag("readableObjectMode", func(side *Readable) bool { return side.objectMode })
	flag("readableAborted", func(side *Readable) bool {
		return !side.disabled && !side.endEmitted && (side.stream.destroyed || side.stream.errored != nil)
	})
	class.Getter("readableHighWaterMark", get(func(side *Readable) jsbind.Value { return r.Int(side.HighWaterMark) }))
	class.Getter("readableLength", get(func(side *Readable) jsbind.Value { return r.Int(side.Length()) }))
	class.Getter("readableBuffer", get((*Readable).bufferValue))
	class.Getter("readableEncoding", get((*Readable).encodingValue))
	addStateProperty(r, class, "_readableState", get((*Readable).stateView), (*Stream).adoptReadable)
	r.Lazy(class.Constructor, "ReadableState", func() jsbind.Value { return viewsOf(r).readable.Constructor })
}
