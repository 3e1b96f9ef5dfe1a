package childprocess

import (
	"bytes"
	"encoding/binary"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
)

// A codec turns messages into the bytes of a channel, and back.
type codec interface {
	// name is the value of the serialization option.
	name() string
	encode(message value) []byte
	// split returns the first whole frame of data and what follows it, or nil. The
	// first scanned bytes are known not to complete a frame.
	split(data []byte, scanned int) (frame, rest []byte)
	decode(frame []byte) value
}

func codecFor(r *jsbind.Realm, name value) codec {
	switch {
	case jsbind.IsUndefined(name), name.StrictEquals(r.String("json")):
		return jsonCodec{r}
	case name.StrictEquals(r.String("advanced")):
		return advancedCodec{r}
	}
	panic(r.InvalidArgValue("options.serialization", name, "must be one of: undefined, 'json', 'advanced'"))
}

// jsonCodec sends a line of JSON for each message.
type jsonCodec struct{ r *jsbind.Realm }

func (jsonCodec) name() string { return "json" }

func (c jsonCodec) encode(message value) []byte {
	text, ok := c.r.Invoke(c.r.Intrinsic("JSON"), "stringify", message).(goja.String)
	if !ok {
		return []byte("null\n")
	}
	return append(encoding.UTF8.Append(make([]byte, 0, text.Length()+1), text), '\n')
}

func (jsonCodec) split(data []byte, scanned int) (frame, rest []byte) {
	end := bytes.IndexByte(data[scanned:], '\n')
	if end < 0 {
		return nil, data
	}
	return data[:scanned+end], data[scanned+end+1:]
}

func (c jsonCodec) decode(frame []byte) value {
	return c.r.Invoke(c.r.Intrinsic("JSON"), "parse", encoding.UTF8.Decode(c.r.VM, frame))
}

// advancedCodec sends each message in V8's format, after its length.
type advancedCodec struct{ r *jsbind.Realm }

const lengthSize = 4

func (advancedCodec) name() string { return "advanced" }

func (c advancedCodec) encode(message value) []byte {
	data := clone.Serialize(c.r, message, clone.Channel)
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), data...)
}

func (advancedCodec) split(data []byte, _ int) (frame, rest []byte) {
	if len(data) >= lengthSize {
		if end := lengthSize + int(binary.BigEndian.Uint32(data)); end <= len(data) {
			return data[lengthSize:end], data[end:]
		}
	}
	return nil, data
}

func (c advancedCodec) decode(frame []byte) value {
	return clone.Deserialize(c.r, frame, clone.Channel)
}
