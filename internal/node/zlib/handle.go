package zlib

import (
	"math"

	"github.com/gonode/gonode/internal/lib/compress"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// A handle is a stream's _handle, through which packages such as pngjs drive the
// codec into buffers of their own. A codec takes all its input at once and chooses
// how much to give back, so the handle keeps what the script has had no room for.
type handle struct {
	engine *engine
	object *jsbind.Object
	// state is _writeState: the room left in the output, and the input left unused.
	state     *jsbind.Object
	outBuffer jsbind.Value // nil until a script asks for it

	input, output []byte
	more          bool // the codec has further output for input that it has taken
	overflowed    bool // the last write filled its buffer, so the next continues it
	surplus       int  // bytes given to the codec that it has not consumed
}

func (e *engine) scriptHandle() *handle {
	if e.handle == nil {
		m := e.module
		e.handle = &handle{engine: e, state: m.Construct(m.Intrinsic("Uint32Array"), m.Int(2))}
		e.handle.object = m.handles.Wrap(e.handle)
	}
	return e.handle
}

// addInternals adds the undocumented properties that go with _handle.
func (m *module) addInternals(class *jsbind.Class[engine]) {
	m.handles = jsbind.NewClass[handle](m.Realm, jsbind.ClassSpec{Name: "Zlib"})
	m.handles.Method("writeSync", 0, (*handle).writeSync)
	for _, name := range []string{"reset", "close"} {
		m.handles.Method(name, 0, func(h *handle, _ jsbind.Call) jsbind.Value {
			h.engine.release()
			return nil
		})
	}

	field := func(name string, get func(*engine) jsbind.Value) {
		class.Field(name, get)
		class.OwnFields(name)
	}
	number := func(name string, get func(*engine) int) {
		field(name, func(e *engine) jsbind.Value { return m.Int(get(e)) })
	}
	field("_handle", func(e *engine) jsbind.Value {
		if e.Destroyed() {
			return jsbind.Null
		}
		return e.scriptHandle().object
	})
	field("_writeState", func(e *engine) jsbind.Value { return e.scriptHandle().state })
	field("_outBuffer", func(e *engine) jsbind.Value {
		h := e.scriptHandle()
		if h.outBuffer == nil {
			h.outBuffer = buffer.New(m.Realm, make([]byte, min(e.chunkSize, math.MaxInt32)))
		}
		return h.outBuffer
	})
	number("_outOffset", func(*engine) int { return 0 }) // The stream itself never writes there.
	number("_chunkSize", func(e *engine) int { return e.chunkSize })
	number("_defaultFlushFlag", func(e *engine) int { return e.flush })
	number("_finishFlushFlag", func(e *engine) int { return e.finishFlush })
	number("_defaultFullFlushFlag", func(e *engine) int { return e.fullFlush })
	number("_maxOutputLength", func(e *engine) int { return e.maxOutput })
	number("_level", func(e *engine) int { return e.Level })
	number("_strategy", func(e *engine) int { return e.strategy })
}

// window reads the arguments (buffer, offset, length) that start at index.
func (m *module) window(c jsbind.Call, index int, name string) []byte {
	data := m.CheckBytes(c.Argument(index), name)
	offset := m.CheckInt(c.Argument(index+1), name+" offset", 0, len(data))
	return data[offset:][:m.CheckInt(c.Argument(index+2), name+" length", 0, len(data)-offset)]
}

// writeSync takes (flush, input, offset, length, output, offset, length).
func (h *handle) writeSync(c jsbind.Call) jsbind.Value {
	e, m := h.engine, h.engine.module
	e.checkIdle("use")
	var input []byte
	if !jsbind.IsNullish(c.Argument(1)) {
		input = m.window(c, 1, "input")
	}
	room, err := h.fill(m.window(c, 4, "output"), input, e.flushKind(int(c.Argument(0).ToInteger())))

	unused := 0
	if room > 0 {
		unused = min(max(h.surplus, 0), len(input))
	}
	jsbind.Set(h.state, "0", m.Int(room))
	jsbind.Set(h.state, "1", m.Int(unused))
	if err != nil {
		e.Destroy(m.ErrorValue(e.wrap(err)))
	}
	return nil
}

// fill codes input into output, and returns how much room is left there.
func (h *handle) fill(output, input []byte, flush compress.Flush) (room int, err error) {
	h.input = append(h.input, input...)
	fed := h.overflowed && len(h.input) == 0
	for {
		copied := copy(output, h.output)
		output, h.output = output[copied:], h.output[copied:]
		h.overflowed = len(output) == 0
		if h.overflowed || err != nil || fed && !h.more {
			return len(output), err
		}

		var next []byte
		if !h.more {
			next, h.input, fed = h.input, nil, true
		}
		var step compress.Step
		step, err = h.engine.currentCodec().Process(next, flush)
		h.output, h.more = step.Output, step.More
		h.surplus += len(next) - step.Consumed
		h.engine.consumed += step.Consumed
		if !step.More && !step.Trailing {
			h.surplus = 0
		}
	}
}

// forget drops what belonged to a codec that has been closed.
func (h *handle) forget() {
	h.input, h.output, h.more, h.overflowed, h.surplus = nil, nil, false, false, 0
}
