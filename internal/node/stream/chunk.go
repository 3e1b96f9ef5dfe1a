package stream

import (
	"math"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/jsbind"
)

// A Chunk is one write: a Buffer, a string that was not decoded, or in object
// mode any value.
type Chunk struct {
	Value jsbind.Value

	data     []byte // of a Buffer
	encoding jsbind.Value
	size     int
	callback Callback
}

// Bytes returns the chunk's bytes. Those of a Buffer are not copied.
func (c Chunk) Bytes() []byte {
	if text, ok := c.Value.(goja.String); ok {
		return parseEncoding(c.encoding).Encode(text)
	}
	return c.data
}

// Append appends the chunk's bytes to dst.
func (c Chunk) Append(dst []byte) []byte {
	if text, ok := c.Value.(goja.String); ok {
		return parseEncoding(c.encoding).Append(dst, text)
	}
	return append(dst, c.data...)
}

// Len returns the chunk's length: in bytes, or for a string in code units.
func (c Chunk) Len() int { return c.size }

// bytesChunk makes a chunk that has no JavaScript value yet.
func bytesChunk(data []byte) Chunk { return Chunk{data: data, size: len(data)} }

func (m *module) scriptChunk(value, encodingName jsbind.Value) Chunk {
	if text, ok := value.(goja.String); ok {
		return Chunk{Value: value, encoding: encodingName, size: text.Length()}
	}
	data, _ := m.realm.Bytes(value)
	return Chunk{Value: value, data: data, size: len(data)}
}

func parseEncoding(name jsbind.Value) encoding.Encoding {
	if name != nil {
		if parsed, ok := encoding.Parse(name.String()); ok {
			return parsed
		}
	}
	return encoding.UTF8
}

// CheckEncoding parses an encoding's name, or throws ERR_UNKNOWN_ENCODING.
func CheckEncoding(r *jsbind.Realm, name jsbind.Value) encoding.Encoding {
	if !goja.IsString(name) {
		panic(r.TypeError("ERR_UNKNOWN_ENCODING", "Unknown encoding: %s", r.Hooks.Inspect(r, name)))
	}
	parsed, ok := encoding.Parse(name.String())
	if !ok {
		panic(r.TypeError("ERR_UNKNOWN_ENCODING", "Unknown encoding: %s", name))
	}
	return parsed
}

// asBuffer returns a view as a Buffer on the same memory, or false if it is no view.
func (m *module) asBuffer(v jsbind.Value) (jsbind.Value, []byte, bool) {
	r := m.realm
	data, ok := gojaabi.Uint8s(v)
	if len(data) == 0 { // It is some other view, or may be detached.
		data, ok = r.Bytes(v)
	}
	if !ok {
		return nil, nil, false
	}
	if m.buffer == nil {
		m.buffer = jsbind.Export("buffer", "Buffer")(r).(*jsbind.Object)
		m.bufferPrototype = m.buffer.Get("prototype").(*jsbind.Object)
	}
	if view := v.(*jsbind.Object); view.Prototype() != m.bufferPrototype && !r.VM.InstanceOf(view, m.buffer) {
		v = r.Invoke(m.buffer, "from", view.Get("buffer"), view.Get("byteOffset"), view.Get("byteLength"))
	}
	return v, data, true
}

// sideOptions reads the mode and high-water mark of one side of a stream. A
// duplex also takes them with the side as a prefix.
func (m *module) sideOptions(options jsbind.Value, side string, duplex bool) (objectMode bool, highWaterMark int) {
	if _, given := options.(*jsbind.Object); !given {
		return false, m.defaultHighWaterMark(false)
	}
	objectMode = jsbind.Get(options, "objectMode").ToBoolean() || duplex && jsbind.Get(options, side+"ObjectMode").ToBoolean()
	name := "highWaterMark"
	if duplex && jsbind.IsNullish(jsbind.Get(options, name)) {
		name = side + "HighWaterMark"
	}
	mark := jsbind.Get(options, name)
	if jsbind.IsNullish(mark) {
		return objectMode, m.defaultHighWaterMark(objectMode)
	}
	if n := mark.ToFloat(); !goja.IsNumber(mark) || n < 0 || n != math.Trunc(n) || math.IsInf(n, 0) {
		panic(m.realm.InvalidArgValue("options."+name, mark, "is invalid"))
	}
	return objectMode, int(mark.ToInteger())
}

func (m *module) defaultHighWaterMark(objectMode bool) int {
	if objectMode {
		return m.objectHighWaterMark
	}
	return m.byteHighWaterMark
}

// DefaultHighWaterMark returns the current default for byte streams.
func DefaultHighWaterMark(r *jsbind.Realm) int { return moduleOf(r).byteHighWaterMark }
