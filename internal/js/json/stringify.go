package json

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

const maxIdleBuffer = 256 << 10

type encoder struct {
	realm *Realm
	out   []byte

	replacer *goja.Object
	allowed  []goja.Value // nil unless the replacer is a list
	gap      string

	// path is the chain of unfinished objects and arrays, and names holds the
	// keys that each had when it was entered.
	path  []step
	names []goja.Value

	toJSON objects.ReadCache
}

// maxNesting keeps Go's stack within bounds.
const maxNesting = 5000

type step struct {
	key    objects.Key
	object *goja.Object
}

func (r *Realm) stringify(value, replacer, space goja.Value) goja.Value {
	// A toJSON method may call stringify, so the encoder is taken while in use.
	e := r.idle
	r.idle = nil
	if e == nil {
		e = &encoder{realm: r, toJSON: r.NewReadCache(objects.NameKey("toJSON"))}
	}

	var holder *goja.Object
	e.configure(replacer, space)
	if e.replacer != nil {
		holder = objects.Fill(r.NewObject().Value(), []string{""}, value)
	}

	result := goja.Undefined()
	if e.encode(holder, objects.NameKey(""), value) {
		result = gojaabi.CopyUTF8(r.VM, e.out)
	}
	if cap(e.out) <= maxIdleBuffer {
		*e = encoder{realm: r, out: e.out[:0], path: e.path, names: e.names, toJSON: e.toJSON}
		r.idle = e
	}
	return result
}

func (e *encoder) configure(replacer, space goja.Value) {
	if object, ok := replacer.(*goja.Object); ok {
		e.replacer = functionOrNil(object)
		if e.replacer == nil && objects.IsArray(object) {
			e.allowed = e.allowedNames(object)
		}
	}

	space = e.unbox(space)
	if text, ok := space.(goja.String); ok {
		e.gap = text.Substring(0, min(text.Length(), 10)).String()
	} else if goja.IsNumber(space) {
		e.gap = strings.Repeat(" ", int(min(max(space.ToInteger(), 0), 10)))
	}
}

// allowedNames reads a replacer that is a list. The result is never nil.
func (e *encoder) allowedNames(list *goja.Object) []goja.Value {
	names, seen := []goja.Value{}, map[objects.Key]bool{}
	for i := range objects.LengthOf(list) {
		item := gojaabi.OrUndefined(list.GetIdx(i))
		wrapper, isObject := item.(*goja.Object)
		isWrapped := isObject && (wrapper.ClassName() == "String" || wrapper.ClassName() == "Number")
		if !isWrapped && !goja.IsString(item) && !goja.IsNumber(item) {
			continue
		}
		name := e.realm.ToString(item)
		if key := objects.KeyOf(name); !seen[key] {
			names, seen[key] = append(names, name), true
		}
	}
	return names
}

// unbox returns the primitive in a wrapper object, and other values as they are.
func (e *encoder) unbox(value goja.Value) goja.Value {
	object, ok := value.(*goja.Object)
	if !ok {
		return value
	}
	switch object.ClassName() {
	case "Number":
		return object.ToNumber()
	case "String":
		return e.realm.ToString(object)
	case "Boolean":
		return e.realm.VM.ToValue(object.Export())
	}
	if object.ExportType() == reflect.TypeFor[*big.Int]() {
		return e.realm.VM.ToValue(object.Export())
	}
	return value
}

// encode writes one value, and reports false if JSON has no form for it.
func (e *encoder) encode(holder *goja.Object, key objects.Key, value goja.Value) bool {
	var toJSON goja.Value
	if object, ok := value.(*goja.Object); ok {
		toJSON = e.toJSON.Get(object)
	} else if goja.IsBigInt(value) {
		toJSON = e.realm.GetProperty(value, e.toJSON.Key())
	}
	if objects.IsCallable(toJSON) {
		value = objects.Invoke(toJSON.(*goja.Object), value, key.Value())
	}
	if e.replacer != nil {
		value = objects.Invoke(e.replacer, holder, key.Value(), value)
	}

	if object, ok := value.(*goja.Object); ok {
		return e.encodeComposite(key, object)
	}
	return e.encodePrimitive(value)
}

func (e *encoder) encodePrimitive(value goja.Value) bool {
	switch {
	case gojaabi.IsNumber(value):
		e.encodeNumber(value)
	case gojaabi.IsString(value):
		e.quote(toWTF8(value))
	case goja.IsBigInt(value):
		panic(e.realm.NewError(objects.TypeError, "Do not know how to serialize a BigInt"))
	case !isKeyword(value):
		return false
	default:
		e.out = append(e.out, value.String()...)
	}
	return true
}

// isKeyword reports whether value is null, true or false.
func isKeyword(value goja.Value) bool {
	_, isBoolean := gojaabi.AsBoolean(value)
	return isBoolean || gojaabi.IsNull(value)
}

func (e *encoder) encodeNumber(value goja.Value) {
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
func (e *encoder) quote(text string) {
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

func (e *encoder) encodeComposite(key objects.Key, object *goja.Object) bool {
	plain := objects.IsPlain(object)
	class := object.ClassName()
	if class == "RawJSON" {
		e.out = append(e.out, object.Get("rawJSON").String()...)
		return true
	}
	if !plain && class != "Array" {
		if objects.IsCallable(object) {
			return false
		}
		if primitive := e.unbox(object); primitive != goja.Value(object) {
			return e.encodePrimitive(primitive)
		}
	}

	for i := range e.path {
		if e.path[i].object == object {
			panic(e.cycleError(e.path[i:], key))
		}
	}
	if len(e.path) >= maxNesting {
		panic(e.realm.StackOverflow())
	}

	e.path = append(e.path, step{key, object})
	if !plain && objects.IsArray(object) {
		e.encodeArray(object)
	} else {
		e.encodeObject(object)
	}
	e.path[len(e.path)-1] = step{}
	e.path = e.path[:len(e.path)-1]
	return true
}

// separate writes what comes before a member of the innermost object or array.
func (e *encoder) separate(first bool) {
	if !first {
		e.out = append(e.out, ',')
	}
	e.newLine(len(e.path))
	e.realm.CheckStringLength(float64(len(e.out)))
}

func (e *encoder) newLine(depth int) {
	if e.gap != "" {
		e.out = append(e.out, '\n')
		for range depth {
			e.out = append(e.out, e.gap...)
		}
	}
}

func (e *encoder) close(bracket byte, empty bool) {
	if !empty {
		e.newLine(len(e.path) - 1)
	}
	e.out = append(e.out, bracket)
}

func (e *encoder) encodeArray(array *goja.Object) {
	length := objects.LengthOf(array)
	e.out = append(e.out, '[')
	for i := range length {
		e.separate(i == 0)
		if !e.encode(array, objects.IndexKey(i), gojaabi.OrUndefined(array.GetIdx(i))) {
			e.out = append(e.out, "null"...)
		}
	}
	e.close(']', length <= 0)
}

func (e *encoder) encodeObject(object *goja.Object) {
	first := len(e.names)
	plain := e.realm.Adopt(object)
	switch {
	case e.allowed != nil:
		e.names = append(e.names, e.allowed...)
	case plain != nil:
		e.names = plain.StringKeys(false, e.names)
	default:
		e.names = append(e.names, gojaabi.ImplementationOf(object).StringKeys(false, nil)...)
	}

	e.out = append(e.out, '{')
	empty := true
	for position, name := range e.names[first:] {
		key := objects.KeyOf(name)
		value := plain.DataAt(position, key)
		if value == nil {
			value = e.realm.GetProperty(object, key)
		}

		start := len(e.out)
		e.separate(empty)
		e.quote(toWTF8(name))
		e.out = append(e.out, ':')
		if e.gap != "" {
			e.out = append(e.out, ' ')
		}

		if e.encode(object, key, value) {
			empty = false
		} else {
			e.out = e.out[:start]
		}
	}
	e.close('}', empty)
	clear(e.names[first:])
	e.names = e.names[:first]
}

func (e *encoder) cycleError(cycle []step, closing objects.Key) *goja.Object {
	describe := func(object *goja.Object) string {
		name := "Object"
		if class, ok := object.Get("constructor").(*goja.Object); ok {
			name = objects.Property(class, "name").String()
		}
		return "object with constructor '" + name + "'"
	}
	label := func(key objects.Key) string {
		if key.IsIndex() {
			return "index " + key.String()
		}
		return "property '" + key.String() + "'"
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
	return e.realm.NewError(objects.TypeError, "%s", strings.Join(lines, "\n    "))
}
