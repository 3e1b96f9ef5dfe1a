package convert

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/jsbind"
)

// maxItems refuses the array that is cheap for a script to make, such as
// Array(2 ** 32 - 1), and would exhaust the host's memory to copy.
const maxItems = 1 << 26

// ToGo stores a JavaScript value in target, which must be settable. A struct keeps the fields
// that the value lacks. Nothing that target already points at is changed.
func (c *Converter) ToGo(value jsbind.Value, target reflect.Value) error {
	if scalarToGo(value, target) {
		return nil
	}
	return c.guard(func() error { return c.toGo(value, target, 0) })
}

// scalarToGo stores the commonest values that cannot fail, and reports whether value is one.
func scalarToGo(value jsbind.Value, target reflect.Value) bool {
	switch t := target.Type(); {
	case t == reflect.TypeFor[int]():
		integer, isInteger := gojaabi.AsInteger(value)
		if isInteger {
			target.SetInt(integer)
		}
		return isInteger
	case t == reflect.TypeFor[float64]() && goja.IsNumber(value):
		target.SetFloat(value.ToFloat())
	case t == reflect.TypeFor[string]() && goja.IsString(value):
		target.SetString(value.String())
	case t == reflect.TypeFor[bool]() && jsbind.IsBool(value):
		target.SetBool(value.ToBoolean())
	default:
		return false
	}
	return true
}

func (c *Converter) mismatch(v jsbind.Value, target reflect.Value) error {
	return fmt.Errorf("cannot store %s in a Go %s", strings.TrimPrefix(c.Realm.Describe(v), "type "), target.Type())
}

func (c *Converter) toGo(v jsbind.Value, target reflect.Value, depth int) error {
	if handled, err := c.referentToGo(v, target); handled {
		return err
	}
	switch t := target.Type(); {
	case t == reflect.TypeFor[jsbind.Value](), t == reflect.TypeFor[*jsbind.Object]() && reflect.TypeOf(v) == t:
		target.Set(reflect.ValueOf(v))
		return nil
	case jsbind.IsNullish(v):
		target.SetZero()
		return nil
	case depth > maxDepth:
		return errTooDeep
	case t == reflect.TypeFor[error]():
		target.Set(reflect.ValueOf(c.Thrown(v)))
		return nil
	case c.Extension.Handles(t):
		return c.hold(v, target)
	case t.Kind() == reflect.Interface:
		return c.dynamicToGo(v, target, depth)
	case t.Kind() == reflect.Pointer:
		renew(target)
		return c.toGo(v, target.Elem(), depth+1)
	}
	if handled, err := c.specialToGo(v, target); handled {
		return err
	}

	object, isObject := v.(*jsbind.Object)
	switch kind := target.Kind(); {
	case kind == reflect.Bool && jsbind.IsBool(v):
		target.SetBool(v.ToBoolean())
	case kind == reflect.String && (goja.IsString(v) || isURL(v)):
		target.SetString(v.String())
	case target.CanInt() || target.CanUint() || target.CanFloat():
		return c.numberToGo(v, target)
	case isObject && (kind == reflect.Slice || kind == reflect.Array):
		return c.listToGo(object, target, depth+1)
	case !isObject || jsbind.IsArray(v):
		return c.mismatch(v, target)
	case kind == reflect.Map:
		return c.mapToGo(object, target, depth+1)
	case isOpaque(target.Type()):
		return fmt.Errorf("a Go %s has no fields to copy, and can only come from Go", target.Type())
	case kind == reflect.Struct:
		return c.structToGo(object, target, depth+1)
	default:
		return c.mismatch(v, target)
	}
	return nil
}

// renew points a pointer at a copy of its target, or at a zero value if it has none.
func renew(pointer reflect.Value) {
	fresh := reflect.New(pointer.Type().Elem())
	if !pointer.IsNil() {
		fresh.Elem().Set(pointer.Elem())
	}
	pointer.Set(fresh)
}

func (c *Converter) hold(v jsbind.Value, target reflect.Value) error {
	if object, ok := v.(*jsbind.Object); ok {
		if held := c.Extension.Hold(object, target.Type()); held != nil && reflect.TypeOf(held).AssignableTo(target.Type()) {
			target.Set(reflect.ValueOf(held))
			return nil
		}
	}
	return c.mismatch(v, target)
}

func isDate(v jsbind.Value) bool {
	object, ok := v.(*jsbind.Object)
	return ok && object.ClassName() == "Date"
}

func (c *Converter) isInstance(v jsbind.Value, class string) bool {
	return c.Realm.VM.InstanceOf(v, c.Realm.Intrinsic(class))
}

// dynamicToGo chooses the Go type for an interface.
func (c *Converter) dynamicToGo(v jsbind.Value, target reflect.Value, depth int) error {
	var sample any
	_, isBytes := c.bytesOf(v)
	switch {
	case jsbind.IsFunction(v):
		return c.hold(v, target)
	case jsbind.IsError(v):
		sample = c.Thrown(v)
	case goja.IsNumber(v):
		sample = 0.0
	case goja.IsString(v), isURL(v):
		sample = ""
	case goja.IsBigInt(v):
		sample = (*big.Int)(nil)
	case jsbind.IsBool(v):
		sample = false
	case isBytes:
		sample = []byte(nil)
	case isDate(v):
		sample = time.Time{}
	case jsbind.IsArray(v) || c.isInstance(v, "Set"):
		sample = []any(nil)
	default:
		sample = map[string]any(nil)
	}
	chosen := reflect.New(reflect.TypeOf(sample)).Elem()
	if !chosen.Type().AssignableTo(target.Type()) {
		return c.mismatch(v, target)
	}
	if jsbind.IsError(v) {
		chosen.Set(reflect.ValueOf(sample))
	} else if err := c.toGo(v, chosen, depth); err != nil {
		return err
	}
	target.Set(chosen)
	return nil
}

func (c *Converter) specialToGo(v jsbind.Value, target reflect.Value) (handled bool, err error) {
	if target.Addr().Type().NumMethod() == 0 {
		return false, nil
	}
	r, pointer := c.Realm, target.Addr().Interface()
	if moment, ok := pointer.(*time.Time); ok && isDate(v) {
		*moment, ok = v.Export().(time.Time)
		if !ok {
			return true, errors.New("the Date is invalid")
		}
		return true, nil
	}
	switch pointer := pointer.(type) {
	case *json.Number:
		if goja.IsBigInt(v) || goja.IsNumber(v) && !math.IsNaN(v.ToFloat()) && !math.IsInf(v.ToFloat(), 0) {
			*pointer = json.Number(v.String())
			return true, nil
		}
	case *url.URL:
		if isURL(v) || goja.IsString(v) {
			return true, pointer.UnmarshalBinary([]byte(v.String()))
		}
	case *big.Int:
		integer := integerOf(v)
		if integer == nil {
			return true, c.mismatch(v, target)
		}
		*pointer = *new(big.Int).Set(integer)
		return true, nil
	case json.Unmarshaler:
		return true, pointer.UnmarshalJSON([]byte(r.Invoke(r.Intrinsic("JSON"), "stringify", v).String()))
	case encoding.TextUnmarshaler:
		if goja.IsString(v) || isURL(v) {
			return true, pointer.UnmarshalText([]byte(v.String()))
		}
	}
	return false, nil
}

// integerOf returns a BigInt, or a number that is whole, or else nil.
func integerOf(v jsbind.Value) *big.Int {
	if goja.IsBigInt(v) {
		return v.Export().(*big.Int)
	}
	if goja.IsNumber(v) && v.ToFloat() == math.Trunc(v.ToFloat()) {
		integer, _ := big.NewFloat(v.ToFloat()).Int(nil)
		return integer
	}
	return nil
}

func (c *Converter) numberToGo(v jsbind.Value, target reflect.Value) error {
	if !goja.IsNumber(v) && !goja.IsBigInt(v) {
		return c.mismatch(v, target)
	}
	switch integer := (*big.Int)(nil); {
	case target.CanFloat():
		n, exact := 0.0, big.Exact
		if goja.IsBigInt(v) {
			n, exact = integerOf(v).Float64()
		} else {
			n = v.ToFloat()
		}
		if exact == big.Exact && !target.OverflowFloat(n) {
			target.SetFloat(n)
			return nil
		}
	case target.CanInt() && v.ExportType() == reflect.TypeFor[int64]() && !target.OverflowInt(v.ToInteger()):
		target.SetInt(v.ToInteger())
		return nil
	case target.CanInt():
		integer = integerOf(v)
		if integer != nil && integer.IsInt64() && !target.OverflowInt(integer.Int64()) {
			target.SetInt(integer.Int64())
			return nil
		}
	default:
		integer = integerOf(v)
		if integer != nil && integer.IsUint64() && !target.OverflowUint(integer.Uint64()) {
			target.SetUint(integer.Uint64())
			return nil
		}
	}
	return fmt.Errorf("%s does not fit in a Go %s", v, target.Type())
}

// bytesOf returns the memory of an ArrayBuffer, or of a view of single bytes.
func (c *Converter) bytesOf(v jsbind.Value) ([]byte, bool) {
	if jsbind.IsUint8Array(v) {
		return c.Realm.Bytes(v)
	}
	return jsbind.ArrayBufferBytes(v)
}

func (c *Converter) listToGo(list *jsbind.Object, target reflect.Value, depth int) error {
	r := c.Realm
	data, isBytes := c.bytesOf(list)
	if isBytes && target.Kind() == reflect.Slice && target.Type().Elem().Kind() == reflect.Uint8 {
		target.SetBytes(bytes.Clone(data))
		return nil
	}
	if _, isView := r.Bytes(list); !isView && !jsbind.IsArray(list) {
		if !c.isInstance(list, "Set") {
			return c.mismatch(list, target)
		}
		list = r.Invoke(r.Intrinsic("Array"), "from", list).(*jsbind.Object)
	}
	length := int(jsbind.Get(list, "length").ToInteger())
	if length < 0 || length > maxItems || target.Kind() == reflect.Array && length > target.Len() {
		return fmt.Errorf("%d items do not fit in a Go %s", length, target.Type())
	}
	if target.Kind() == reflect.Slice {
		r.Reserve(length * int(target.Type().Elem().Size()))
		target.Set(reflect.MakeSlice(target.Type(), length, length))
	} else {
		target.SetZero()
	}
	for i := range length {
		if err := c.toGo(jsbind.OrUndefined(list.GetIdx(int64(i))), target.Index(i), depth); err != nil {
			return within("["+strconv.Itoa(i)+"]", err)
		}
	}
	return nil
}

func keyFrom(name string, key reflect.Value) error {
	if unmarshaler, ok := reflect.TypeAssert[encoding.TextUnmarshaler](key.Addr()); ok {
		return unmarshaler.UnmarshalText([]byte(name))
	}
	if key.Kind() == reflect.String {
		key.SetString(name)
		return nil
	}
	return json.Unmarshal([]byte(name), key.Addr().Interface())
}

func (c *Converter) mapToGo(object *jsbind.Object, target reflect.Value, depth int) error {
	t := target.Type()
	object = c.entriesAsObject(object, t)
	target.Set(reflect.MakeMap(t))
	for _, name := range object.Keys() {
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		err := keyFrom(name, key)
		if err == nil {
			err = c.toGo(jsbind.Get(object, name), value, depth)
		}
		if err != nil {
			return within("."+name, err)
		}
		target.SetMapIndex(key, value)
	}
	return nil
}

func (c *Converter) structToGo(object *jsbind.Object, target reflect.Value, depth int) error {
	var keys []string
	for _, f := range fieldsOf(target.Type()) {
		value := object.Get(f.name)
		if value == nil {
			// Like encoding/json, fall back on a name that differs only in case.
			if keys == nil {
				keys = object.Keys()
			}
			if i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, f.name) }); i >= 0 {
				value = object.Get(keys[i])
			}
		}
		if value == nil {
			continue
		}
		if _, err := target.FieldByIndexErr(f.index); err != nil && jsbind.IsNullish(value) {
			continue // It is in an embedded struct that is not there.
		}
		member, err := reach(target, f.index, true)
		if err == nil && f.quoted && goja.IsString(value) {
			err = json.Unmarshal([]byte(value.String()), member.Addr().Interface())
		} else if err == nil {
			err = c.toGo(value, member, depth)
		}
		if err != nil {
			return within("."+f.name, err)
		}
	}
	return nil
}

// reach returns a nested field, making the embedded structs on the way to it. Those that
// exist are replaced with copies if copying is set.
func reach(v reflect.Value, index []int, copying bool) (reflect.Value, error) {
	for _, i := range index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() && !v.CanSet() {
				return v, fmt.Errorf("cannot make the unexported embedded %s", v.Type())
			}
			if v.IsNil() || copying && v.CanSet() {
				renew(v)
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v, nil
}
