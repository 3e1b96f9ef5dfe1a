// Package sharedmemory owns SharedArrayBuffer and Atomics. To goja a shared buffer
// is an ArrayBuffer with another prototype, and realms share one by wrapping the
// same Memory.
package sharedmemory

import (
	"sync"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/limits"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// Memory is the contents of a SharedArrayBuffer. Any goroutine may use it.
type Memory struct {
	bytes []byte

	// lock makes Atomics atomic, and guards waiters.
	lock    sync.Mutex
	waiters []*waiter
}

// NewMemory shares bytes that already exist.
func NewMemory(bytes []byte) *Memory { return &Memory{bytes: bytes} }

// MemoryOf returns the memory of a SharedArrayBuffer, or nil for other values.
func MemoryOf(value jsbind.Value) *Memory {
	return jsbind.StateOf[Memory](value)
}

// Wrap makes a SharedArrayBuffer over the memory.
func (m *Memory) Wrap(r *jsbind.Realm) *jsbind.Object {
	return m.wrap(r, classOf(r).Prototype)
}

func (m *Memory) wrap(r *jsbind.Realm, prototype *jsbind.Object) *jsbind.Object {
	buffer := r.VM.ToValue(r.VM.NewArrayBuffer(m.bytes)).(*jsbind.Object)
	r.Check(buffer.SetPrototype(prototype))
	jsbind.Attach(buffer, m)
	return buffer
}

type bufferClass struct {
	realm *jsbind.Realm

	Constructor, Prototype *jsbind.Object
}

func classOf(r *jsbind.Realm) *bufferClass {
	return jsbind.Shared(r, (*bufferClass).setup)
}

// SharedArrayBuffer builds the global class of that name.
func SharedArrayBuffer(r *jsbind.Realm) jsbind.Value {
	return classOf(r).Constructor
}

func (b *bufferClass) setup(r *jsbind.Realm) {
	b.realm = r
	b.Constructor = r.VM.ToValue(b.construct).(*jsbind.Object)
	objects.BehaviourOf(b.Constructor).Call = func(goja.FunctionCall) goja.Value {
		panic(r.NewError("TypeError", "Constructor SharedArrayBuffer requires 'new'"))
	}
	b.Prototype = b.Constructor.Get("prototype").(*jsbind.Object)
	r.Check(b.Constructor.DefineDataProperty("name", r.String("SharedArrayBuffer"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	r.Check(b.Constructor.DefineDataProperty("length", r.Int(1), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	r.Check(b.Constructor.DefineDataProperty("prototype", b.Prototype, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))

	species := r.NewFunction("get [Symbol.species]", 0, func(c jsbind.Call) jsbind.Value { return c.This })
	r.Check(b.Constructor.DefineAccessorPropertySymbol(goja.SymSpecies, species, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
	setTag(r, b.Prototype, "SharedArrayBuffer")

	b.defineGetter("byteLength", func(m *Memory) jsbind.Value { return r.Int(len(m.bytes)) })
	b.defineGetter("maxByteLength", func(m *Memory) jsbind.Value { return r.Int(len(m.bytes)) })
	b.defineGetter("growable", func(*Memory) jsbind.Value { return r.Bool(false) })
	jsbind.DefineHidden(b.Prototype, "slice", r.NewFunction("slice", 2, b.slice))
}

func setTag(r *jsbind.Realm, object *jsbind.Object, tag string) {
	r.Check(object.DefineDataPropertySymbol(goja.SymToStringTag, r.String(tag), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func (b *bufferClass) construct(call goja.ConstructorCall) *jsbind.Object {
	r := b.realm
	length := call.Argument(0).ToInteger()
	if length < 0 || length > limits.MaxBufferLength {
		panic(r.NewError("RangeError", "Array buffer allocation failed"))
	}
	r.Reserve(int(length))
	return (&Memory{bytes: make([]byte, length)}).wrap(r, call.This.Prototype())
}

// receiver returns the memory of the this of a method.
func (b *bufferClass) receiver(this jsbind.Value, method string) *Memory {
	memory := MemoryOf(this)
	if memory == nil {
		panic(b.realm.NewError("TypeError", "Method SharedArrayBuffer.prototype."+method+" called on incompatible receiver"))
	}
	return memory
}

func (b *bufferClass) defineGetter(name string, get func(*Memory) jsbind.Value) {
	getter := b.realm.NewFunction("get "+name, 0, func(c jsbind.Call) jsbind.Value { return get(b.receiver(c.This, name)) })
	b.realm.Check(b.Prototype.DefineAccessorProperty(name, getter, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func (b *bufferClass) slice(c jsbind.Call) jsbind.Value {
	r, source := b.realm, b.receiver(c.This, "slice")
	size := len(source.bytes)
	start, end := relativeIndex(c.Argument(0), 0, size), relativeIndex(c.Argument(1), size, size)
	part := source.bytes[start:max(start, end)]

	result := r.Construct(b.speciesOf(c.This), r.Int(len(part)))
	switch target := b.receiver(result, "slice"); {
	case target == source:
		panic(r.NewError("TypeError", "SharedArrayBuffer subclass returned this from species constructor"))
	case len(target.bytes) < len(part):
		panic(r.NewError("TypeError", "SharedArrayBuffer subclass is too short"))
	default:
		copy(target.bytes, part)
	}
	return result
}

// speciesOf returns the class that a buffer's copies belong to.
func (b *bufferClass) speciesOf(buffer jsbind.Value) jsbind.Value {
	constructor := jsbind.Get(buffer, "constructor")
	if jsbind.IsUndefined(constructor) {
		return b.Constructor
	}
	class, ok := constructor.(*jsbind.Object)
	if !ok {
		panic(b.realm.NewError("TypeError", "The .constructor property is not an object"))
	}
	if species := class.GetSymbol(goja.SymSpecies); !jsbind.IsUndefined(species) && !goja.IsNull(species) {
		return species
	}
	return b.Constructor
}

func relativeIndex(value jsbind.Value, fallback, length int) int {
	if jsbind.IsUndefined(value) {
		return fallback
	}
	index := int(value.ToInteger())
	if index < 0 {
		return max(length+index, 0)
	}
	return min(index, length)
}
