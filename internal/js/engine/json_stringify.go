package engine

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

const maxIdleJSONBuffer = 256 << 10

type jsonEncoder struct {
	realm *Realm
	out   []byte

	replacer native
	allowed  []unistring.String // nil unless the replacer is a list
	gap      string

	// path is the chain of unfinished objects and arrays, and names holds the
	// keys that each had when it was entered.
	path  []jsonStep
	names []unistring.String
}

// A jsonKey is a property name or, if index is not negative, an array index.
type jsonKey struct {
	name  unistring.String
	index int64
}

type jsonStep struct {
	key    jsonKey
	object *goja.Object
}

func (r *Realm) stringifyJSON(value, replacer, space goja.Value) goja.Value {
	// A toJSON method may call stringify, so the encoder is taken while in use.
	e := r.json.idle
	r.json.idle = nil
	if e == nil {
		e = &jsonEncoder{realm: r}
	}

	var holder *goja.Object
	e.configure(replacer, space)
	if e.replacer != nil {
		holder = r.vm.NewObject()
		throwIf(holder.Set("", value))
	}

	result := goja.Undefined()
	if e.encode(holder, jsonKey{index: -1}, value) {
		result = r.vm.ToValue(string(e.out))
	}
	if cap(e.out) <= maxIdleJSONBuffer {
		*e = jsonEncoder{realm: r, out: e.out[:0], path: e.path, names: e.names}
		r.json.idle = e
	}
	return result
}

func (e *jsonEncoder) configure(replacer, space goja.Value) {
	if object, ok := replacer.(*goja.Object); ok {
		if e.replacer = callable(object); e.replacer == nil && isArray(object) {
			e.allowed = []unistring.String{}
			for i := range property(object, "length").ToInteger() {
				item := e.unbox(orUndefined(object.GetIdx(i)))
				if goja.IsString(item) || goja.IsNumber(item) {
					if name := unistring.NewFromString(item.String()); !slices.Contains(e.allowed, name) {
						e.allowed = append(e.allowed, name)
					}
				}
			}
		}
	}

	space = e.unbox(space)
	if text, ok := space.(goja.String); ok {
		e.gap = text.Substring(0, min(text.Length(), 10)).String()
	} else if goja.IsNumber(space) {
		e.gap = strings.Repeat(" ", int(min(max(space.ToInteger(), 0), 10)))
	}
}

// unbox returns the primitive in a wrapper object, and other values as they are.
func (e *jsonEncoder) unbox(value goja.Value) goja.Value {
	object, ok := value.(*goja.Object)
	if !ok {
		return value
	}
	switch object.ClassName() {
	case "Number":
		return object.ToNumber()
	case "String":
		return toString(e.realm.vm, object)
	case "Boolean":
		return e.realm.vm.ToValue(object.Export())
	}
	if object.ExportType() == reflect.TypeFor[*big.Int]() {
		return e.realm.vm.ToValue(object.Export())
	}
	return value
}

func (k jsonKey) value(vm *goja.Runtime) goja.Value {
	if k.index >= 0 {
		return vm.ToValue(strconv.FormatInt(k.index, 10))
	}
	return vm.ToValue(k.name.String())
}

// encode writes one value, and reports false if JSON has no form for it.
func (e *jsonEncoder) encode(holder *goja.Object, key jsonKey, value goja.Value) bool {
	vm := e.realm.vm
	if isObject(value) || goja.IsBigInt(value) {
		if toJSON := callable(getProperty(value.ToObject(vm), "toJSON", value)); toJSON != nil {
			value = invoke(toJSON, value, key.value(vm))
		}
	}
	if e.replacer != nil {
		value = invoke(e.replacer, holder, key.value(vm), value)
	}

	if object, ok := value.(*goja.Object); ok {
		return e.encodeComposite(key, object)
	}
	return e.encodePrimitive(value)
}

func (e *jsonEncoder) encodePrimitive(value goja.Value) bool {
	switch {
	case goja.IsNumber(value):
		e.encodeNumber(value)
	case isString(value):
		e.quote(toWTF8(value.(goja.String)))
	case goja.IsBigInt(value):
		panic(e.realm.newError("TypeError", "Do not know how to serialize a BigInt"))
	case !isJSONKeyword(value):
		return false
	default:
		e.out = append(e.out, value.String()...)
	}
	return true
}

// isJSONKeyword reports whether value is null, true or false.
func isJSONKeyword(value goja.Value) bool {
	return goja.IsNull(value) || kindOf(value) == kinds.boolean
}

func (e *jsonEncoder) encodeNumber(value goja.Value) {
	number := value.ToFloat()
	switch size := math.Abs(number); {
	case size < 1e15 && number == math.Trunc(number):
		e.out = strconv.AppendInt(e.out, int64(number), 10)
	case 1e-6 <= size && size < 1e21:
		e.out = strconv.AppendFloat(e.out, number, 'f', -1, 64)
	case math.IsNaN(number) || math.IsInf(number, 0):
		e.out = append(e.out, "null"...)
	default:
		e.out = append(e.out, value.String()...)
	}
}

// quote writes WTF-8 text as a string literal.
func (e *jsonEncoder) quote(text string) {
	out := append(e.out, '"')
	written := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c >= ' ' && c != '"' && c != '\\' && (c != 0xED || surrogateAt(text[i:]) == 0) {
			continue
		}

		out = append(out, text[written:i]...)
		if short := strings.IndexByte("\"\\\b\f\n\r\t", c); short >= 0 {
			out = append(out, '\\', `"\bfnrt`[short])
		} else if c < ' ' {
			out = fmt.Appendf(out, `\u%04x`, c)
		} else {
			out = fmt.Appendf(out, `\u%04x`, surrogateAt(text[i:]))
			i += 2
		}
		written = i + 1
	}
	e.out = append(append(out, text[written:]...), '"')
}

func (e *jsonEncoder) encodeComposite(key jsonKey, object *goja.Object) bool {
	table, plain := plainTable(object)
	class := object.ClassName()
	if class == "RawJSON" {
		e.out = append(e.out, object.Get("rawJSON").String()...)
		return true
	}
	if !plain && class != "Array" {
		if callable(object) != nil {
			return false
		}
		if primitive := e.unbox(object); primitive != goja.Value(object) {
			return e.encodePrimitive(primitive)
		}
	}

	for i, step := range e.path {
		if step.object == object {
			panic(e.cycleError(e.path[i:], key))
		}
	}
	if len(e.path) >= maxNesting {
		panic(e.realm.stackOverflow())
	}

	e.path = append(e.path, jsonStep{key, object})
	if !plain && (arrayOf(object) != nil || isArray(object)) {
		e.encodeArray(object)
	} else {
		e.encodeObject(object, table)
	}
	e.path[len(e.path)-1] = jsonStep{}
	e.path = e.path[:len(e.path)-1]
	return true
}

// separate writes what comes before a member of the innermost object or array.
func (e *jsonEncoder) separate(first bool) {
	if !first {
		e.out = append(e.out, ',')
	}
	e.newLine(len(e.path))
	e.realm.checkStringLength(float64(len(e.out)))
}

func (e *jsonEncoder) newLine(depth int) {
	if e.gap != "" {
		e.out = append(e.out, '\n')
		for range depth {
			e.out = append(e.out, e.gap...)
		}
	}
}

func (e *jsonEncoder) close(bracket byte, empty bool) {
	if !empty {
		e.newLine(len(e.path) - 1)
	}
	e.out = append(e.out, bracket)
}

func (e *jsonEncoder) encodeArray(array *goja.Object) {
	length := lengthOf(array)
	e.out = append(e.out, '[')
	for i := range length {
		e.separate(i == 0)
		if !e.encode(array, jsonKey{index: i}, orUndefined(elementOf(array, i))) {
			e.out = append(e.out, "null"...)
		}
	}
	e.close(']', length <= 0)
}

func (e *jsonEncoder) encodeObject(object *goja.Object, table propertyTable) {
	first := len(e.names)
	e.pushNames(object, table)

	e.out = append(e.out, '{')
	empty := true
	for _, name := range e.names[first:] {
		value, own := table.entries[name]
		if !own || descriptorOf(value) != nil {
			value = property(object, name.String())
		}

		start := len(e.out)
		e.separate(empty)
		if units := name.AsUtf16(); units != nil {
			e.quote(toWTF8(goja.StringFromUTF16(units[1:])))
		} else {
			e.quote(string(name))
		}
		e.out = append(e.out, ':')
		if e.gap != "" {
			e.out = append(e.out, ' ')
		}

		if e.encode(object, jsonKey{name, -1}, value) {
			empty = false
		} else {
			e.out = e.out[:start]
		}
	}
	e.close('}', empty)
	e.names = e.names[:first]
}

// pushNames adds the keys to write to e.names. Those of an ordinary object come
// straight from its table, unless some have attributes or must be sorted.
func (e *jsonEncoder) pushNames(object *goja.Object, table propertyTable) {
	special := func(name unistring.String) bool {
		return startsWithDigit(name) || descriptorOf(table.entries[name]) != nil
	}

	switch {
	case e.allowed != nil:
		e.names = append(e.names, e.allowed...)
	case table.names != nil && !slices.ContainsFunc(*table.names, special):
		e.names = append(e.names, *table.names...)
	default:
		for _, name := range object.Keys() {
			e.names = append(e.names, unistring.NewFromString(name))
		}
	}
}

func (e *jsonEncoder) cycleError(cycle []jsonStep, closing jsonKey) *goja.Object {
	describe := func(object *goja.Object) string {
		name := "Object"
		if class, ok := object.Get("constructor").(*goja.Object); ok {
			name = property(class, "name").String()
		}
		return "object with constructor '" + name + "'"
	}
	label := func(key jsonKey) string {
		if key.index >= 0 {
			return fmt.Sprint("index ", key.index)
		}
		return "property '" + key.name.String() + "'"
	}

	lines := []string{"Converting circular structure to JSON", "--> starting at " + describe(cycle[0].object)}
	for i, step := range cycle {
		if i == 1 || i > 1 && i == len(cycle)-1 {
			lines = append(lines, "|     "+label(step.key)+" -> "+describe(step.object))
		} else if i == 2 {
			lines = append(lines, "|     ...")
		}
	}
	lines = append(lines, "--- "+label(closing)+" closes the circle")
	return e.realm.newError("TypeError", "%s", strings.Join(lines, "\n    "))
}
