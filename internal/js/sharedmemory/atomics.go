package sharedmemory

import (
	"encoding/binary"
	"math"
	"math/big"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// A cell is one element of an integer typed array.
type cell struct {
	realm  *jsbind.Realm
	memory *Memory // nil unless the array is shared
	bytes  []byte
	signed bool
}

// Atomics builds the global object of that name.
func Atomics(r *jsbind.Realm) jsbind.Value {
	atomics := r.NewObject()
	setTag(r, atomics, "Atomics")
	method := func(name string, length int, native jsbind.Native) {
		jsbind.DefineHidden(atomics, name, r.NewFunction(name, length, native))
	}
	arithmetic := func(name string, combine func(old, operand uint64) uint64) {
		method(name, 3, func(c jsbind.Call) jsbind.Value {
			target := cellOf(r, c)
			operand := target.bits(c.Argument(2))
			return target.update(func(old uint64) uint64 { return combine(old, operand) })
		})
	}

	arithmetic("add", func(old, operand uint64) uint64 { return old + operand })
	arithmetic("sub", func(old, operand uint64) uint64 { return old - operand })
	arithmetic("and", func(old, operand uint64) uint64 { return old & operand })
	arithmetic("or", func(old, operand uint64) uint64 { return old | operand })
	arithmetic("xor", func(old, operand uint64) uint64 { return old ^ operand })
	arithmetic("exchange", func(_, operand uint64) uint64 { return operand })

	method("load", 2, func(c jsbind.Call) jsbind.Value {
		return cellOf(r, c).update(func(old uint64) uint64 { return old })
	})
	method("store", 3, func(c jsbind.Call) jsbind.Value {
		target := cellOf(r, c)
		value := target.integer(c.Argument(2))
		bits := target.bits(value)
		target.update(func(uint64) uint64 { return bits })
		return value
	})
	method("compareExchange", 4, func(c jsbind.Call) jsbind.Value {
		target := cellOf(r, c)
		expected, replacement := target.bits(c.Argument(2)), target.bits(c.Argument(3))
		return target.update(func(old uint64) uint64 {
			if old == expected {
				return replacement
			}
			return old
		})
	})
	method("isLockFree", 1, func(c jsbind.Call) jsbind.Value {
		size := c.Argument(0).ToInteger()
		return r.Bool(size == 1 || size == 2 || size == 4 || size == 8)
	})
	method("pause", 0, func(c jsbind.Call) jsbind.Value {
		turns := c.Argument(0)
		if !jsbind.IsUndefined(turns) && (!goja.IsNumber(turns) || math.Mod(turns.ToFloat(), 1) != 0) {
			panic(r.NewError("TypeError", "Atomics.pause: argument must be undefined or an integer"))
		}
		return nil
	})
	method("wait", 4, func(c jsbind.Call) jsbind.Value { return waitableCell(r, c, true).wait(c) })
	method("waitAsync", 4, func(c jsbind.Call) jsbind.Value { return waitableCell(r, c, true).waitAsync(c) })
	method("notify", 3, func(c jsbind.Call) jsbind.Value { return waitableCell(r, c, false).notify(c.Argument(2)) })
	return atomics
}

// kindOf returns the class of a typed array, or "" for another value.
func kindOf(r *jsbind.Realm, value jsbind.Value) string {
	if _, isView := r.Bytes(value); !isView {
		return ""
	}
	return jsbind.OrUndefined(value.(*jsbind.Object).GetSymbol(goja.SymToStringTag)).String()
}

// cellOf checks the array and the index that every operation starts with.
func cellOf(r *jsbind.Realm, c jsbind.Call) cell {
	kind, buffer := kindOf(r, c.Argument(0)), jsbind.Get(c.Argument(0), "buffer")
	if !strings.Contains(strings.ToLower(kind), "int") || kind == "Uint8ClampedArray" {
		panic(r.NewError("TypeError", "The argument is not an integer typed array."))
	}
	bytes, _ := r.Bytes(c.Argument(0))
	if len(bytes) == 0 && MemoryOf(buffer) == nil && jsbind.Get(buffer, "detached").ToBoolean() {
		panic(r.NewError("TypeError", "Cannot perform Atomics operations on a detached ArrayBuffer"))
	}

	size, index := jsbind.Get(c.Argument(0), "BYTES_PER_ELEMENT").ToInteger(), c.Argument(1).ToInteger()
	if size < 1 || size > 8 || index < 0 || index >= int64(len(bytes))/size {
		panic(r.NewError("RangeError", "Invalid atomic access index"))
	}
	return cell{r, MemoryOf(buffer), bytes[index*size:][:size], strings.Contains(kind, "Int")}
}

// integer converts a value to the kind of number that the cell holds.
func (c cell) integer(value jsbind.Value) jsbind.Value {
	if len(c.bytes) == 8 {
		return c.realm.Invoke(c.realm.Intrinsic("BigInt"), "asIntN", c.realm.Int(128), value)
	}
	if number := math.Trunc(value.ToFloat()); number != 0 && !math.IsNaN(number) {
		return c.realm.Number(number)
	}
	return c.realm.Int(0)
}

// bits converts a value to what the cell would store.
func (c cell) bits(value jsbind.Value) uint64 {
	if len(c.bytes) == 8 {
		return c.realm.Invoke(c.realm.Intrinsic("BigInt"), "asUintN", c.realm.Int(64), value).Export().(*big.Int).Uint64()
	}
	wrapped := math.Mod(c.integer(value).ToFloat(), 1<<32)
	if math.IsNaN(wrapped) {
		return 0
	}
	return uint64(int64(wrapped)) & (1<<(8*len(c.bytes)) - 1)
}

// read needs the memory's lock. Every supported system is little-endian.
func (c cell) read() uint64 {
	var word [8]byte
	copy(word[:], c.bytes)
	return binary.LittleEndian.Uint64(word[:])
}

// update changes the cell atomically, and returns its old value.
func (c cell) update(change func(old uint64) uint64) jsbind.Value {
	if c.memory != nil {
		c.memory.lock.Lock()
		defer c.memory.lock.Unlock()
	}
	old := c.read()
	if changed := change(old); changed != old {
		copy(c.bytes, binary.LittleEndian.AppendUint64(nil, changed))
	}

	unused := 64 - 8*len(c.bytes)
	switch {
	case unused == 0 && c.signed:
		return c.realm.VM.ToValue(big.NewInt(int64(old)))
	case unused == 0:
		return c.realm.VM.ToValue(new(big.Int).SetUint64(old))
	case c.signed:
		return c.realm.Int(int(int64(old) << unused >> unused))
	}
	return c.realm.Int(int(old))
}
