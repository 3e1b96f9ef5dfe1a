package convert

import (
	"encoding"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Declarations collects the TypeScript forms of Go types, as a Converter would hand them over.
type Declarations struct {
	// Known holds the forms of an Extension's types.
	Known map[reflect.Type]string

	names  map[declared]string
	bodies map[string]string
}

type declared struct {
	t           reflect.Type
	byReference bool
}

var builtInForms = map[reflect.Type]string{
	reflect.TypeFor[time.Time]():   "Date",
	reflect.TypeFor[big.Int]():     "bigint",
	reflect.TypeFor[json.Number](): "number",
}

// formsByMethod is in the order that specialToJS tries them.
var formsByMethod = []struct {
	methods reflect.Type
	form    string
}{
	{reflect.TypeFor[error](), "Error"},
	{reflect.TypeFor[json.Marshaler](), "unknown"},
	{reflect.TypeFor[encoding.TextMarshaler](), "string"},
	{reflect.TypeFor[io.ReadWriter](), `import("node:stream").Duplex`},
	{reflect.TypeFor[io.Reader](), `import("node:stream").Readable`},
	{reflect.TypeFor[io.Writer](), `import("node:stream").Writable`},
}

// Value returns the type of a value, which an async function is if async is set.
func (d *Declarations) Value(value any, async bool) string {
	if reference, ok := value.(referrer); ok {
		return d.named(reference.referentType(), true)
	}
	if value == nil {
		return "null"
	}
	if t := reflect.TypeOf(value); t.Kind() == reflect.Func {
		return d.function(t, async, " =>")
	}
	return d.form(reflect.TypeOf(value))
}

func (d *Declarations) form(t reflect.Type) string {
	if form := d.Known[t] + builtInForms[t]; form != "" {
		return form
	}
	if t.Kind() == reflect.Pointer {
		return d.form(t.Elem()) + " | null"
	}
	if reference, ok := reflect.TypeAssert[referrer](reflect.Zero(t)); ok {
		return d.named(reference.referentType(), true)
	}
	for _, by := range formsByMethod {
		if t.Implements(by.methods) || reflect.PointerTo(t).Implements(by.methods) {
			return by.form
		}
	}
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.String:
		return "string"
	case kind <= reflect.Float64:
		return "number"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return "Uint8Array"
	case kind == reflect.Func:
		return d.function(t, false, " =>")
	case kind == reflect.Interface:
		return "unknown"
	case t.Name() != "":
		return d.named(t, false)
	}
	return d.composite(t)
}

func (d *Declarations) composite(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		return "Array<" + d.form(t.Elem()) + ">"
	case reflect.Map:
		return "Record<string, " + d.form(t.Elem()) + ">"
	case reflect.Chan:
		return "AsyncIterable<" + d.form(t.Elem()) + ">"
	case reflect.Struct:
		return "{ " + strings.Join(d.members(t), " ") + " }"
	}
	return "unknown"
}

func (d *Declarations) members(t reflect.Type) (members []string) {
	for _, f := range fieldsOf(t) {
		name, form := f.name, d.form(t.FieldByIndex(f.index).Type)
		if name != identifier(name) {
			name = strconv.Quote(name)
		}
		if f.omitEmpty || f.omitZero {
			name += "?"
		}
		if f.quoted {
			form = "string"
		}
		members = append(members, name+": "+form+";")
	}
	return members
}

func identifier(text string) string {
	return strings.TrimLeftFunc(strings.Map(func(letter rune) rune {
		if unicode.IsLetter(letter) || unicode.IsDigit(letter) {
			return letter
		}
		return '_'
	}, text), unicode.IsDigit)
}

func (d *Declarations) function(t reflect.Type, async bool, arrow string) string {
	f, err := signatureOf(t)
	if err != nil {
		return "unknown"
	}
	parameters := make([]string, len(f.parameters))
	for i, parameter := range f.parameters {
		parameters[i] = fmt.Sprintf("arg%d: %s", i+1, d.form(parameter))
	}
	if t.IsVariadic() {
		parameters[len(parameters)-1] = "..." + parameters[len(parameters)-1]
	}
	result := "void"
	if t.NumOut() == 2 || t.NumOut() == 1 && !f.hasError {
		result = d.form(t.Out(0))
	}
	if async {
		result = "Promise<" + result + ">"
	}
	return "(" + strings.Join(parameters, ", ") + ")" + arrow + " " + result
}

// named declares a type in the namespace, once, and returns its name.
func (d *Declarations) named(t reflect.Type, byReference bool) string {
	if name := d.names[declared{t, byReference}]; name != "" {
		return "Host." + name
	}
	if d.names == nil {
		d.names, d.bodies = map[declared]string{}, map[string]string{}
	}
	target := t
	if t.Kind() == reflect.Pointer {
		target = t.Elem()
	}
	base := identifier(target.Name())
	if byReference {
		base += "Ref"
	}
	name := base
	for n := 2; d.bodies[name] != ""; n++ {
		name = base + strconv.Itoa(n)
	}
	d.names[declared{t, byReference}], d.bodies[name] = name, "in progress"

	if !byReference && t.Kind() != reflect.Struct {
		d.bodies[name] = "type " + name + " = " + d.composite(t) + ";"
		return "Host." + name
	}
	lines := []string{"interface " + name + " {"}
	if target.Kind() == reflect.Struct {
		lines = append(lines, d.members(target)...)
	}
	if byReference {
		lines = append(lines, d.methods(t)...)
	}
	d.bodies[name] = strings.Join(lines, "\n    ") + "\n  }"
	return "Host." + name
}

func (d *Declarations) methods(t reflect.Type) (methods []string) {
	for method := range t.Methods() {
		signature := method.Type
		if t.Kind() != reflect.Interface {
			signature = reflect.Zero(t).Method(method.Index).Type() // Without the receiver.
		}
		if _, err := signatureOf(signature); err == nil {
			methods = append(methods, lowerCamel(method.Name)+d.function(signature, false, ":")+";")
		}
	}
	return methods
}

// Namespace declares the named types that have been met.
func (d *Declarations) Namespace() string {
	if len(d.bodies) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("declare namespace Host {\n")
	for _, name := range slices.Sorted(maps.Keys(d.bodies)) {
		text.WriteString("  " + d.bodies[name] + "\n")
	}
	text.WriteString("}\n")
	return text.String()
}
