package engine

import (
	"github.com/dop251/goja"
)

// Go cannot recover from a failed allocation or from overflowing its own stack,
// so the built-ins that could cause one refuse first.
const (
	// MaxStringLength is V8's limit, in UTF-16 code units.
	MaxStringLength = 1<<29 - 24

	// MaxBufferLength is the size of the largest ArrayBuffer.
	MaxBufferLength = 1 << 32

	maxArguments = 1 << 20
	maxNesting   = 5000
)

func (r *Realm) repairLimits() {
	text := r.prototype("String")
	r.wrap(text, "repeat", r.limitRepeat)
	r.wrap(text, "concat", r.limitConcat)
	r.wrap(text, "padStart", r.limitPadding)
	r.wrap(text, "padEnd", r.limitPadding)

	array := r.prototype("Array")
	r.wrap(array, "flat", r.limitFlat)
	r.wrap(array, "join", r.limitJoin)

	r.wrap(r.prototype("Function"), "apply", r.limitArgumentList(1))

	r.wrap(r.prototype("ArrayBuffer"), "transfer", r.limitTransfer)
	r.wrap(r.prototype("ArrayBuffer"), "transferToFixedLength", r.limitTransfer)
	r.limitBufferLength(r.global("ArrayBuffer"), 1)
	r.limitBufferLength(r.global("Uint8Array"), 1) // The other views are in repairedGlobals.
}

func (r *Realm) stackOverflow() *goja.Object {
	return r.newError("RangeError", "Maximum call stack size exceeded")
}

func (r *Realm) checkStringLength(length float64) {
	if length > MaxStringLength {
		panic(r.newError("RangeError", "Invalid string length"))
	}
}

// limitNesting guards a built-in that can reach itself without passing through
// a JavaScript function.
func (r *Realm) limitNesting(call goja.FunctionCall, original native) goja.Value {
	if r.nesting >= maxNesting {
		panic(r.stackOverflow())
	}
	r.nesting++
	defer func() { r.nesting-- }()
	return original(call)
}

// numberArgument converts the first argument once, in place of the built-in, so that
// a valueOf method cannot give the check and the built-in different answers.
func numberArgument(call goja.FunctionCall) float64 {
	if len(call.Arguments) == 0 {
		return 0
	}
	call.Arguments[0] = call.Arguments[0].ToNumber()
	return call.Arguments[0].ToFloat()
}

func toString(vm *goja.Runtime, value goja.Value) goja.String {
	if text, ok := value.(goja.String); ok {
		return text
	}
	if text, ok := value.ToString().(goja.String); ok {
		return text
	}
	if _, isSymbol := value.(*goja.Symbol); isSymbol {
		panic(vm.NewTypeError("Cannot convert a Symbol value to a string"))
	}
	return vm.ToValue(value.String()).(goja.String)
}

func (r *Realm) limitRepeat(call goja.FunctionCall, original native) goja.Value {
	if !isNullish(call.This) {
		text := toString(r.vm, call.This)
		call.This = text
		count := numberArgument(call)
		if count <= -1 || goja.IsInfinity(call.Argument(0)) {
			panic(r.newError("RangeError", "Invalid count value: %s", call.Argument(0)))
		}
		r.checkStringLength(count * float64(text.Length()))
	}
	return original(call)
}

func (r *Realm) limitConcat(call goja.FunctionCall, original native) goja.Value {
	r.checkStringLength(totalLength(call.Arguments) + totalLength([]goja.Value{call.This}))
	return original(call)
}

// totalLength adds up the lengths of the values that are strings.
func totalLength(values []goja.Value) (length float64) {
	for _, value := range values {
		if text, ok := value.(goja.String); ok {
			length += float64(text.Length())
		}
	}
	return length
}

func (r *Realm) limitPadding(call goja.FunctionCall, original native) goja.Value {
	if length := numberArgument(call); length > MaxStringLength && call.Argument(1).String() != "" {
		r.checkStringLength(length)
	}
	return original(call)
}

func (r *Realm) limitJoin(call goja.FunctionCall, original native) goja.Value {
	if array, ok := call.This.(*goja.Object); ok && array.ClassName() == "Array" {
		separator := 1
		if text, ok := call.Argument(0).(goja.String); ok {
			separator = text.Length()
		}
		elements, _ := arrayOf(array).denseElements()
		r.checkStringLength((array.Get("length").ToFloat()-1)*float64(separator) + totalLength(elements))
	}
	return r.limitNesting(call, original)
}

// limitFlat refuses to flatten arrays nested deeper than maxNesting, as a
// cyclic one is.
func (r *Realm) limitFlat(call goja.FunctionCall, original native) goja.Value {
	if !goja.IsUndefined(call.Argument(0)) && numberArgument(call) > maxNesting {
		r.checkArrayDepth(call.This.ToObject(r.vm), 0)
		call.Arguments[0] = r.vm.ToValue(maxNesting)
	}
	return original(call)
}

func (r *Realm) checkArrayDepth(array *goja.Object, depth int) {
	if depth >= maxNesting {
		panic(r.stackOverflow())
	}
	for i := range property(array, "length").ToInteger() {
		if inner, ok := array.GetIdx(i).(*goja.Object); ok && isArray(inner) {
			r.checkArrayDepth(inner, depth+1)
		}
	}
}

func (r *Realm) limitArgumentList(index int) wrapper {
	return func(call goja.FunctionCall, original native) goja.Value {
		if list, ok := call.Argument(index).(*goja.Object); ok && property(list, "length").ToFloat() > maxArguments {
			panic(r.stackOverflow())
		}
		return original(call)
	}
}

func (r *Realm) checkBufferLength(length float64) {
	if length > MaxBufferLength {
		panic(r.newError("RangeError", "Array buffer allocation failed"))
	}
}

func (r *Realm) limitTransfer(call goja.FunctionCall, original native) goja.Value {
	if !goja.IsUndefined(call.Argument(0)) {
		r.checkBufferLength(numberArgument(call))
	}
	return original(call)
}

func (r *Realm) limitBufferLength(class *goja.Object, elementSize float64) {
	r.wrapConstructor(class, func(args []goja.Value, newTarget *goja.Object, original construct) *goja.Object {
		length := argument(args, 0)
		if arrayLike, ok := length.(*goja.Object); ok {
			length = property(arrayLike, "length")
		}
		if goja.IsNumber(length) || goja.IsString(length) {
			if length.ToFloat() >= 1<<53 && class.Get("BYTES_PER_ELEMENT") != nil {
				panic(r.newError("RangeError", "Invalid typed array length: %s", length))
			}
			r.checkBufferLength(length.ToFloat() * elementSize)
		}
		return original(args, newTarget)
	})
}
