package webassembly

import (
	"math"
	"math/big"

	"github.com/dop251/goja"
	"github.com/tetratelabs/wazero/api"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/lib/wasmbinary"
	"github.com/gonode/gonode/jsbind"
)

// valueType reads the name of a type.
func (m *module) valueType(name jsbind.Value, complaint string) wasmbinary.ValueType {
	t, known := map[string]wasmbinary.ValueType{
		"i32": wasmbinary.I32, "i64": wasmbinary.I64, "f32": wasmbinary.F32, "f64": wasmbinary.F64,
		"anyfunc": wasmbinary.FuncRef, "externref": wasmbinary.ExternRef,
	}[m.ToString(name).String()]
	if !known {
		panic(m.typeError(complaint))
	}
	return t
}

func isReference(t wasmbinary.ValueType) bool {
	return t == wasmbinary.FuncRef || t == wasmbinary.ExternRef
}

func (m *module) checkType(t wasmbinary.ValueType) {
	if t == wasmbinary.V128 || t == wasmbinary.ExnRef {
		panic(m.typeError("type incompatibility when transforming from/to JS"))
	}
}

func (m *module) checkSignature(signature wasmbinary.Signature) {
	for _, t := range signature.Params {
		m.checkType(t)
	}
	for _, t := range signature.Results {
		m.checkType(t)
	}
}

// encode converts a value for something in the given group.
func (m *module) encode(links *linkGroup, t wasmbinary.ValueType, value jsbind.Value) uint64 {
	switch t {
	case wasmbinary.I32:
		return uint64(toUint32(value))
	case wasmbinary.I64:
		return m.toUint64(value)
	case wasmbinary.F32:
		return api.EncodeF32(float32(value.ToNumber().ToFloat()))
	case wasmbinary.F64:
		return api.EncodeF64(value.ToNumber().ToFloat())
	}
	m.checkType(t)
	if goja.IsNull(value) {
		return 0
	}
	if t == wasmbinary.ExternRef {
		m.lastHandle++
		links.root().externs[m.lastHandle] = value
		return m.lastHandle
	}
	f := functionOf(value)
	if f == nil {
		panic(m.typeError("function-typed object must be null (if nullable) or a Wasm function object"))
	}
	links.join(f.instance.links)
	return f.reference
}

// encodeOptional is encode for an argument that gives the type's default when it is left out.
func (m *module) encodeOptional(links *linkGroup, t wasmbinary.ValueType, value jsbind.Value) uint64 {
	if jsbind.IsUndefined(value) && t != wasmbinary.ExternRef {
		return 0
	}
	return m.encode(links, t, value)
}

func functionOf(value jsbind.Value) *function {
	if object, ok := value.(*jsbind.Object); ok {
		return jsbind.OwnStateOf[function](object)
	}
	return nil
}

func toUint32(value jsbind.Value) uint32 {
	if integer, ok := gojaabi.AsInteger(value); ok {
		return uint32(integer)
	}
	remainder := math.Mod(value.ToNumber().ToFloat(), 1<<32)
	if math.IsNaN(remainder) {
		return 0
	}
	return uint32(int64(remainder))
}

func (m *module) toUint64(value jsbind.Value) uint64 {
	if !goja.IsBigInt(value) {
		value = m.Invoke(m.Intrinsic("BigInt"), "asUintN", m.Int(64), value)
	}
	integer := value.Export().(*big.Int)
	return new(big.Int).And(integer, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
}

func (m *module) decode(links *linkGroup, t wasmbinary.ValueType, bits uint64) jsbind.Value {
	switch t {
	case wasmbinary.I32:
		return m.Int(int(int32(bits)))
	case wasmbinary.I64:
		return m.VM.ToValue(big.NewInt(int64(bits)))
	case wasmbinary.F32:
		return m.Number(float64(api.DecodeF32(bits)))
	case wasmbinary.F64:
		return m.Number(api.DecodeF64(bits))
	}
	m.checkType(t)
	if bits == 0 {
		return jsbind.Null
	}
	if t == wasmbinary.ExternRef {
		return jsbind.OrUndefined(links.root().externs[bits])
	}
	f := links.root().functions[bits]
	if f == nil {
		panic(m.Unsupported("reading a function reference that came from a passive segment or a global's initialiser"))
	}
	return m.functionObject(f)
}

func (m *module) decodeAll(links *linkGroup, types []wasmbinary.ValueType, stack []uint64, values []jsbind.Value) []jsbind.Value {
	for i, t := range types {
		values = append(values, m.decode(links, t, stack[i]))
	}
	return values
}
