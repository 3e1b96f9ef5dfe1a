package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// TypeOf is the typeof operator.
func TypeOf(value Value) string {
	switch value := value.(type) {
	case *goja.Object:
		if IsCallable(value) {
			return "function"
		}
		return "object"
	case *goja.Symbol:
		return "symbol"
	}
	_, isBoolean := gojaabi.AsBoolean(value)
	switch {
	case gojaabi.IsString(value):
		return "string"
	case gojaabi.IsNumber(value):
		return "number"
	case isBoolean:
		return "boolean"
	case gojaabi.IsNull(value):
		return "object"
	case goja.IsBigInt(value):
		return "bigint"
	}
	return "undefined"
}

// Describe shows a value in an error message, as V8 does. It runs no script.
func Describe(value Value) string {
	switch value := gojaabi.OrUndefined(value).(type) {
	case *goja.Symbol:
		return SymbolKey(value).String()
	case *goja.Object:
		return describeObject(value)
	default:
		return value.String()
	}
}

// DescribeWithType is Describe for a value of the wrong type.
func DescribeWithType(value Value) string {
	switch kind := TypeOf(value); {
	case kind == "string":
		return `string "` + value.String() + `"`
	case kind == "number" || kind == "boolean" || gojaabi.IsNull(value):
		return kind + " " + value.String()
	}
	return Describe(value)
}

func describeObject(object *goja.Object) string {
	if function, ok := gojaabi.ImplementationOf(object).(Callable); ok {
		return function.Source()
	}
	if !IsProxy(object) && object.ClassName() == "Array" {
		return "[object Array]"
	}
	for link := object; link != nil && !IsProxy(link); link = link.Prototype() {
		class, ok := gojaabi.DataOf(NameKey("constructor").Own(link)).(*goja.Object)
		if !ok || IsProxy(class) {
			continue
		}
		if name := gojaabi.DataOf(NameKey("name").Own(class)); gojaabi.IsString(name) && name.ToBoolean() {
			return "#<" + name.String() + ">"
		}
		break
	}
	return "#<Object>"
}
