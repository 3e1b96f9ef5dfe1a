package crypto

import (
	"bytes"
	"math"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// record makes a plain object from alternating names and values.
func (m *module) record(pairs ...any) *jsbind.Object {
	object := m.NewObject()
	for i := 0; i < len(pairs); i += 2 {
		jsbind.Define(object, pairs[i].(string), m.VM.ToValue(pairs[i+1]))
	}
	return object
}

// encodingNamed reads an optional encoding, for which any other value means none.
func encodingNamed(v jsbind.Value) (encoding.Encoding, bool) {
	if name, ok := v.(goja.String); ok {
		return encoding.Parse(name.String())
	}
	return encoding.UTF8, false
}

// chunk reads the argument of an update method: a string or a view.
func (m *module) chunk(v, encodingName jsbind.Value, name string) []byte {
	if text, ok := v.(goja.String); ok {
		e, _ := encodingNamed(encodingName)
		if e == encoding.Hex && text.Length()%2 != 0 {
			panic(m.InvalidArgValue("encoding", encodingName, "is invalid for data of length "+m.Int(text.Length()).String()))
		}
		return e.View(text)
	}
	data, ok := m.Bytes(v)
	if !ok {
		panic(m.InvalidArgType(name, v, "string", "Buffer", "TypedArray", "DataView"))
	}
	return data
}

// input copies a string, an ArrayBuffer or a view, so that another thread may read it.
func (m *module) input(v, encodingName jsbind.Value, name string) []byte {
	if text, ok := v.(goja.String); ok {
		if encodingName == nil || !jsbind.Truthy(encodingName) || encodingName.String() == "buffer" {
			return encoding.UTF8.Encode(text)
		}
		return buffer.CheckEncoding(m.Realm, encodingName).Encode(text)
	}
	data, ok := buffer.Memory(m.Realm, v)
	if !ok {
		panic(m.InvalidArgType(name, v, "string", "ArrayBuffer", "Buffer", "TypedArray", "DataView"))
	}
	return bytes.Clone(data)
}

// output gives data away as a string in the named encoding, or else as a Buffer.
func (m *module) output(data []byte, encodingName jsbind.Value) jsbind.Value {
	if e, ok := encodingNamed(encodingName); ok {
		return buffer.Decode(m.Realm, e, data)
	}
	return buffer.New(m.Realm, data)
}

func (m *module) int32(v jsbind.Value, name string, low int) int {
	return m.CheckInt(v, name, low, math.MaxInt32)
}

// bytesJob is a job whose result is a Buffer.
func (m *module) bytesJob(work func() ([]byte, error)) jsbind.Job {
	var data []byte
	return jsbind.Job{
		Work:   func() (err error) { data, err = work(); return err },
		Result: func() jsbind.Value { return buffer.New(m.Realm, data) },
	}
}

// eitherForm makes a function that is asynchronous if it has an argument at the
// index of its callback.
func (m *module) eitherForm(callbackAt int, operation jsbind.Operation) jsbind.Native {
	now, later := m.SyncForm(operation), m.CallbackForm("callback", operation)
	return func(c jsbind.Call) jsbind.Value {
		if jsbind.IsUndefined(c.Argument(callbackAt)) {
			return now(c)
		}
		m.CheckFunc(c.Argument(callbackAt), "callback")
		c.Arguments = c.Arguments[:callbackAt+1]
		return later(c)
	}
}

// exportBothForms exports an operation as name and nameSync.
func (m *module) exportBothForms(name string, length int, operation jsbind.Operation) {
	m.export(name+"Sync", length, m.SyncForm(operation))
	m.export(name, length+1, m.CallbackForm("callback", operation))
}

const minInt32 = math.MinInt32

func isInt32(v jsbind.Value) bool {
	return jsbind.TypeOf(v) == "number" && v.ToFloat() == float64(int32(v.ToInteger()))
}

func isUint32(v jsbind.Value) bool {
	return jsbind.TypeOf(v) == "number" && v.ToFloat() == float64(uint32(v.ToInteger()))
}

func (m *module) uint32(v jsbind.Value, name string) int {
	return m.CheckInt(v, name, 0, math.MaxUint32)
}

func (m *module) int32Option(options jsbind.Value, name string, low, fallback int) int {
	return m.IntOption(options, name, fallback, low, math.MaxInt32)
}

func (m *module) checkOptions(v jsbind.Value) {
	if !jsbind.IsUndefined(v) {
		m.CheckObject(v, "options")
	}
}

// secret is input that also accepts a secret key.
func (m *module) secret(v, encodingName jsbind.Value, name string) []byte {
	if key := keyOf(v); key != nil {
		m.checkKeyKind(key, "secret")
		return key.secret
	}
	if _, ok := buffer.Memory(m.Realm, v); !ok && jsbind.TypeOf(v) != "string" {
		panic(m.InvalidArgType(name, v, "ArrayBuffer", "Buffer", "TypedArray", "DataView", "string", "KeyObject", "CryptoKey"))
	}
	return m.input(v, encodingName, name)
}

func (m *module) arrayBuffer(data []byte) jsbind.Value {
	return m.VM.ToValue(m.VM.NewArrayBuffer(data))
}

// nativeError makes an error that, like those from Node's C++, does not show its code as text.
func (m *module) nativeError(kind, code, message string) *jsbind.Object {
	err := m.NewError(kind, message)
	jsbind.Define(err, "code", m.String(code))
	return err
}
