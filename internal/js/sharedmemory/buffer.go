// Package sharedmemory owns SharedArrayBuffer and Atomics. To goja a shared buffer
// is an ArrayBuffer with another prototype, and realms share one by wrapping the
// same Memory.
package sharedmemory

import (
	"slices"
	"sync"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/jsbind"
)

// Memory is the contents of a SharedArrayBuffer. Any goroutine may use it.
type Memory struct {
	bytes []byte

	// lock makes Atomics atomic, and guards waiters.
	lock    sync.Mutex
	waiters []*waiter
}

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
	b.Constructor = r.VM.ToValue(func(call goja.ConstructorCall) *jsbind.Object {
		length := call.Argument(0).ToInteger()
		if length < 0 || length > engine.MaxBufferLength {
			panic(r.NewError("RangeError", "Array buffer allocation failed"))
		}
		return (&Memory{bytes: make([]byte, length)}).wrap(r, call.This.Prototype())
	}).(*jsbind.Object)
	r.Check(b.Constructor.DefineDataProperty("name", r.String("SharedArrayBuffer"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	b.Prototype = b.Constructor.Get("prototype").(*jsbind.Object)
	jsbind.DefineSymbol(b.Prototype, goja.SymToStringTag, r.String("SharedArrayBuffer"))

	self := func(this jsbind.Value) *Memory {
		memory := MemoryOf(this)
		if memory == nil {
			panic(r.NewError("TypeError", "Receiver is not a SharedArrayBuffer"))
		}
		return memory
	}
	length := func(this jsbind.Value) jsbind.Value { return r.Int(len(self(this).bytes)) }
	r.HiddenAccessor(b.Prototype, "byteLength", length, nil)
	r.HiddenAccessor(b.Prototype, "maxByteLength", length, nil)
	r.HiddenAccessor(b.Prototype, "growable", func(jsbind.Value) jsbind.Value { return r.Bool(false) }, nil)

	jsbind.DefineHidden(b.Prototype, "slice", r.NewFunction("slice", 2, func(c jsbind.Call) jsbind.Value {
		bytes := self(c.This).bytes
		start, end := relativeIndex(c.Argument(0), 0, len(bytes)), relativeIndex(c.Argument(1), len(bytes), len(bytes))
		return (&Memory{bytes: slices.Clone(bytes[start:max(start, end)])}).Wrap(r)
	}))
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
