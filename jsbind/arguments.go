package jsbind

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// MaxSafeInteger is Number.MAX_SAFE_INTEGER.
const MaxSafeInteger = 1<<53 - 1

// Each Check method returns an argument as a Go value, or throws Node's error.

// CheckString accepts a primitive string.
func (r *Realm) CheckString(v Value, name string) string {
	if !goja.IsString(v) {
		panic(r.InvalidArgType(name, v, "string"))
	}
	return v.String()
}

// CheckBool accepts a primitive boolean.
func (r *Realm) CheckBool(v Value, name string) bool {
	if !IsBool(v) {
		panic(r.InvalidArgType(name, v, "boolean"))
	}
	return v.ToBoolean()
}

// CheckNumber accepts any number, NaN included.
func (r *Realm) CheckNumber(v Value, name string) float64 {
	if !goja.IsNumber(v) {
		panic(r.InvalidArgType(name, v, "number"))
	}
	return v.ToFloat()
}

// CheckNumberMin accepts a number that is at least low.
func (r *Realm) CheckNumberMin(v Value, name string, low float64) float64 {
	n := r.CheckNumber(v, name)
	if n < low || math.IsNaN(n) {
		panic(r.OutOfRange(name, fmt.Sprint(">= ", low), v))
	}
	return n
}

// CheckInt accepts an integer from low to high, inclusive.
func (r *Realm) CheckInt(v Value, name string, low, high int) int {
	n := r.CheckNumber(v, name)
	if n != math.Trunc(n) || math.IsInf(n, 0) {
		panic(r.OutOfRange(name, "an integer", v))
	}
	if n < float64(low) || n > float64(high) {
		panic(r.OutOfRange(name, fmt.Sprintf(">= %d && <= %d", low, high), v))
	}
	return int(n)
}

// CheckFunc accepts a function.
func (r *Realm) CheckFunc(v Value, name string) Func {
	fn, ok := AsFunc(v)
	if !ok {
		panic(r.InvalidArgType(name, v, "function"))
	}
	return fn
}

// CheckObject accepts an object that is neither an array nor a function.
func (r *Realm) CheckObject(v Value, name string) *Object {
	object, ok := v.(*Object)
	if !ok || IsArray(v) || IsFunction(v) {
		panic(r.InvalidArgType(name, v, "object"))
	}
	return object
}

// CheckArray accepts an array, and copies its elements.
func (r *Realm) CheckArray(v Value, name string) []Value {
	if !IsArray(v) {
		panic(r.InvalidArgType(name, v, "Array"))
	}
	return Items(v.(*Object))
}

// CheckBytes accepts a Buffer, typed array or DataView, and returns its memory.
func (r *Realm) CheckBytes(v Value, name string) []byte {
	data, ok := r.Bytes(v)
	if !ok {
		panic(r.InvalidArgType(name, v, "Buffer", "TypedArray", "DataView"))
	}
	return data
}

// CheckOneOf accepts one of the given strings.
func (r *Realm) CheckOneOf(v Value, name string, choices ...string) string {
	if !goja.IsString(v) || !slices.Contains(choices, v.String()) {
		panic(r.InvalidArgValue(name, v, "must be one of: '"+strings.Join(choices, "', '")+"'"))
	}
	return v.String()
}

// CheckSignal accepts an AbortSignal, or undefined, for which it returns nil.
func (r *Realm) CheckSignal(v Value, name string) *Object {
	if IsUndefined(v) {
		return nil
	}
	signal, ok := v.(*Object)
	if !ok || signal.Get("aborted") == nil {
		panic(r.InvalidArgType(name, v, "AbortSignal"))
	}
	return signal
}

// BoolOption reads an optional boolean property of options.
func (r *Realm) BoolOption(options Value, name string, fallback bool) bool {
	if v := Get(options, name); !IsUndefined(v) {
		return r.CheckBool(v, "options."+name)
	}
	return fallback
}

// IntOption reads an optional integer property of options.
func (r *Realm) IntOption(options Value, name string, fallback, low, high int) int {
	if v := Get(options, name); !IsUndefined(v) {
		return r.CheckInt(v, "options."+name, low, high)
	}
	return fallback
}

// StringOption reads an optional string property of options.
func (r *Realm) StringOption(options Value, name, fallback string) string {
	if v := Get(options, name); !IsUndefined(v) {
		return r.CheckString(v, "options."+name)
	}
	return fallback
}

// CheckPort reads a port given as a number or a string, or throws.
func (r *Realm) CheckPort(value Value, name string, allowZero bool) uint16 {
	port := math.NaN()
	if goja.IsNumber(value) || goja.IsString(value) && strings.TrimSpace(value.String()) != "" {
		port = value.ToFloat()
	}
	if port != math.Trunc(port) || port < 0 || port > math.MaxUint16 || port == 0 && !allowZero {
		comparison := ">"
		if allowZero {
			comparison = ">="
		}
		panic(r.RangeError("ERR_SOCKET_BAD_PORT", "%s should be %s 0 and < 65536. Received %s.", name, comparison, r.Describe(value)))
	}
	return uint16(port)
}
