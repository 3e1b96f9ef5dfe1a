package convert

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// ToJS converts a Go value.
func (c *Converter) ToJS(value any) (result jsbind.Value, err error) {
	err = c.guard(func() (err error) {
		result, err = c.toJS(reflect.ValueOf(value), 0)
		return err
	})
	return result, err
}

// Scalar is ToJS for the commonest values that cannot fail and need no loan. It gives nil for others.
func (c *Converter) Scalar(value any) jsbind.Value {
	switch value := value.(type) {
	case bool:
		return c.Realm.Bool(value)
	case float64:
		return c.Realm.Number(value)
	case int:
		if value >= -jsbind.MaxSafeInteger && value <= jsbind.MaxSafeInteger {
			return c.Realm.Int(value)
		}
	case string:
		return c.Realm.String(value)
	}
	return nil
}

// guard makes an error of what a script's getter throws, and of a panic in a method such as MarshalJSON.
func (c *Converter) guard(convert func() error) error {
	return Recovering(func() (err error) {
		if thrown := c.Realm.Try(func() { err = convert() }); thrown != nil {
			return c.Thrown(thrown)
		}
		return err
	})
}

func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Map, reflect.Slice, reflect.Func, reflect.Chan:
		return v.IsNil()
	}
	return !v.IsValid()
}

func (c *Converter) toJS(v reflect.Value, depth int) (jsbind.Value, error) {
	r := c.Realm
	switch {
	case isNil(v):
		return jsbind.Null, nil
	case depth > maxDepth:
		return nil, errTooDeep
	case v.Kind() == reflect.Interface:
		return c.toJS(v.Elem(), depth)
	case c.Extension.Handles(v.Type()):
		return c.Extension.ToJS(v)
	}
	if result, err := c.specialToJS(v); result != nil || err != nil {
		return result, err
	}

	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return r.Bool(v.Bool()), nil
	case kind == reflect.String:
		return r.String(v.String()), nil
	case v.CanFloat():
		return r.Number(v.Float()), nil
	case v.CanInt() && (v.Int() > jsbind.MaxSafeInteger || v.Int() < -jsbind.MaxSafeInteger):
		return r.VM.ToValue(big.NewInt(v.Int())), nil
	case v.CanInt():
		return r.VM.ToValue(v.Int()), nil
	case v.CanUint() && v.Uint() > jsbind.MaxSafeInteger:
		return r.VM.ToValue(new(big.Int).SetUint64(v.Uint())), nil
	case v.CanUint():
		return r.VM.ToValue(v.Uint()), nil
	case kind == reflect.Struct && c.byReference && v.CanAddr():
		return c.referenceTo(v.Addr())
	case kind == reflect.Pointer && !c.byReference && isOpaque(v.Type().Elem()):
		return c.handleFor(v), nil
	case kind == reflect.Pointer:
		return c.toJS(v.Elem(), depth+1)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return buffer.New(r, bytes.Clone(v.Bytes())), nil
	case kind == reflect.Slice || kind == reflect.Array:
		return c.arrayToJS(v, depth+1)
	case kind == reflect.Map:
		return c.mapToJS(v, depth+1)
	case kind == reflect.Struct:
		return c.structToJS(v, depth+1)
	case kind == reflect.Chan && v.Type().ChanDir()&reflect.RecvDir != 0:
		return c.iteratorOf(v), nil
	}
	return nil, fmt.Errorf("a %s has no JavaScript form", v.Type())
}

// specialToJS converts a value by its methods. It gives nil if they say nothing.
func (c *Converter) specialToJS(v reflect.Value) (jsbind.Value, error) {
	if v.CanAddr() && v.Kind() != reflect.Pointer {
		v = v.Addr()
	}
	if v.Type().NumMethod() == 0 || !v.CanInterface() {
		return nil, nil
	}
	r := c.Realm
	switch value := v.Interface().(type) {
	case jsbind.Value:
		return r.VM.ToValue(value), nil
	case referrer:
		return c.referenceTo(value.referent())
	case json.Number:
		return c.numberToJS(value)
	case *json.Number:
		return c.numberToJS(*value)
	case time.Time:
		return r.Construct(r.Intrinsic("Date"), r.VM.ToValue(value.UnixMilli())), nil
	case *time.Time:
		return c.specialToJS(reflect.ValueOf(*value))
	case *big.Int:
		return r.VM.ToValue(new(big.Int).Set(value)), nil
	case error:
		return c.ErrorToJS(value), nil
	case json.Marshaler:
		text, err := value.MarshalJSON()
		if err != nil {
			return nil, err
		}
		return r.Engine.JSON.Parse(string(text)), nil
	case encoding.TextMarshaler:
		text, err := value.MarshalText()
		return r.String(string(text)), err
	case io.Reader, io.Writer:
		return c.streamOf(value), nil
	}
	return nil, nil
}

func (c *Converter) numberToJS(text json.Number) (jsbind.Value, error) {
	text = cmp.Or(text, "0")
	if integer, ok := new(big.Int).SetString(string(text), 10); ok && integer.CmpAbs(big.NewInt(jsbind.MaxSafeInteger)) > 0 {
		return c.Realm.VM.ToValue(integer), nil
	}
	number, err := text.Float64()
	return c.Realm.Number(number), err
}

func (c *Converter) arrayToJS(v reflect.Value, depth int) (_ jsbind.Value, err error) {
	items := make([]jsbind.Value, v.Len())
	for i := range items {
		items[i], err = c.toJS(v.Index(i), depth)
		if err != nil {
			return nil, within("["+strconv.Itoa(i)+"]", err)
		}
	}
	return c.frozenIfShared(c.Realm.NewArray(items...)), nil
}

func keyText(key reflect.Value) (string, error) {
	if marshaler, ok := reflect.TypeAssert[encoding.TextMarshaler](key); ok && key.Kind() != reflect.String {
		text, err := marshaler.MarshalText()
		return string(text), err
	}
	switch {
	case key.Kind() == reflect.String:
		return key.String(), nil
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10), nil
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10), nil
	}
	return "", fmt.Errorf("a %s cannot be a property name", key.Type())
}

func (c *Converter) mapToJS(v reflect.Value, depth int) (jsbind.Value, error) {
	entries := make(map[string]reflect.Value, v.Len())
	for key, value := range v.Seq2() {
		name, err := keyText(key)
		if err != nil {
			return nil, err
		}
		entries[name] = value
	}
	object := c.Realm.NewObject()
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		value, err := c.toJS(entries[name], depth)
		if err != nil {
			return nil, within("."+name, err)
		}
		jsbind.Define(object, name, value)
	}
	return c.frozenIfShared(object), nil
}

func (c *Converter) structToJS(v reflect.Value, depth int) (jsbind.Value, error) {
	object := c.Realm.NewObject()
	for _, f := range fieldsOf(v.Type()) {
		member, nilOnPath := v.FieldByIndexErr(f.index)
		if nilOnPath != nil || f.omits(member) {
			continue
		}
		if f.quoted && !isNil(member) {
			text, err := json.Marshal(member.Interface())
			if err != nil {
				return nil, within("."+f.name, err)
			}
			member = reflect.ValueOf(string(text))
		}
		value, err := c.toJS(member, depth)
		if err != nil {
			return nil, within("."+f.name, err)
		}
		jsbind.Define(object, f.name, value)
	}
	return c.frozenIfShared(object), nil
}
