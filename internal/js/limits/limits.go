// Package limits makes the built-ins that could exhaust Go refuse first, since it cannot
// recover from a failed allocation or from overflowing its own stack.
package limits

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

const (
	// MaxBufferLength is the size of the largest ArrayBuffer.
	MaxBufferLength = 1 << 32

	maxNesting  = 5000
	longPadding = 1024
)

// A Realm is the limits of one runtime.
type Realm struct {
	*objects.Realm

	// nesting counts the recursive built-ins in progress, which leave no frames on the call stack.
	nesting int
}

// Init is for a runtime that has run nothing yet, and whose built-ins have been replaced.
func (r *Realm) Init(realm *objects.Realm) {
	r.Realm = realm
	r.StringPrototype.Wrap("repeat", r.limitRepeat)
	r.StringPrototype.Wrap("padStart", r.limitPadding)
	r.StringPrototype.Wrap("padEnd", r.limitPadding)
	r.StringPrototype.Wrap("replaceAll", r.limitReplacements)
	r.ArrayPrototype.Wrap("flat", r.limitFlat)
	r.Adopt(r.Prototype("Error")).Wrap("toString", r.limitNesting) // An error can be its own name.

	r.Global.Amend(objects.NameKey("Reflect"), func(namespace goja.Value) {
		reflect := r.Adopt(namespace.(*goja.Object))
		reflect.Wrap("apply", r.limitArgumentList(2))
		reflect.Wrap("construct", r.limitArgumentList(1))
	})

	buffers := r.Adopt(r.Prototype("ArrayBuffer"))
	buffers.Wrap("transfer", r.limitTransfer)
	buffers.Wrap("transferToFixedLength", r.limitTransfer)
	r.limitBuffers("ArrayBuffer", 1)
	for t := range gojaabi.ElementTypes {
		r.limitBuffers(t.Class(), t.Size())
	}
}

func (r *Realm) limitBuffers(name string, elementSize int) {
	r.Global.Amend(objects.StringKey(name), func(class goja.Value) { r.limitBufferLength(class.(*goja.Object), float64(elementSize)) })
}

// limitNesting guards a built-in that can reach itself without passing through
// a JavaScript function.
func (r *Realm) limitNesting(call goja.FunctionCall, original gojaabi.Native) goja.Value {
	if r.nesting >= maxNesting {
		panic(r.StackOverflow())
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

func (r *Realm) limitRepeat(call goja.FunctionCall, original gojaabi.Native) goja.Value {
	if !gojaabi.IsNullish(call.This) {
		text := r.ToString(call.This)
		call.This = text
		count := numberArgument(call)
		if count <= -1 || goja.IsInfinity(call.Argument(0)) {
			panic(r.NewError(objects.RangeError, "Invalid count value: %s", call.Argument(0)))
		}
		r.reserveString(count * float64(text.(goja.String).Length()))
	}
	return original(call)
}

func (r *Realm) limitPadding(call goja.FunctionCall, original gojaabi.Native) goja.Value {
	if length := numberArgument(call); length > longPadding && !isEmptyString(call.Argument(1)) {
		r.reserveString(length)
	}
	return original(call)
}

func isEmptyString(value goja.Value) bool { return goja.IsString(value) && !value.ToBoolean() }

func (r *Realm) reserveString(length float64) {
	r.CheckStringLength(length)
	r.Reserve(length)
}

// limitReplacements is for a pattern that is a string. A regular expression has its own check.
func (r *Realm) limitReplacements(call goja.FunctionCall, original gojaabi.Native) goja.Value {
	length, _ := gojaabi.LengthOf(call.This)
	replacement, _ := gojaabi.LengthOf(call.Argument(1))
	sought, isString := gojaabi.LengthOf(call.Argument(0))
	if isString && float64(length)*float64(replacement) > objects.MaxStringLength {
		count := strings.Count(call.This.String(), call.Argument(0).String())
		r.CheckStringLength(float64(length) + float64(count)*float64(replacement-sought))
	}
	return original(call)
}

// limitFlat refuses to flatten arrays nested deeper than maxNesting, as a
// cyclic one is.
func (r *Realm) limitFlat(call goja.FunctionCall, original gojaabi.Native) goja.Value {
	if !goja.IsUndefined(call.Argument(0)) && numberArgument(call) > maxNesting {
		r.checkArrayDepth(call.This.ToObject(r.VM), 0)
		call.Arguments[0] = r.VM.ToValue(maxNesting)
	}
	return original(call)
}

func (r *Realm) checkArrayDepth(array *goja.Object, depth int) {
	if depth >= maxNesting {
		panic(r.StackOverflow())
	}
	for i := range objects.Property(array, "length").ToInteger() {
		if inner, ok := array.GetIdx(i).(*goja.Object); ok && objects.IsArray(inner) {
			r.checkArrayDepth(inner, depth+1)
		}
	}
}

func (r *Realm) limitArgumentList(index int) objects.Wrapper {
	return func(call goja.FunctionCall, original gojaabi.Native) goja.Value {
		if list, ok := call.Argument(index).(*goja.Object); ok && objects.Property(list, "length").ToFloat() > interpreter.MaxArguments {
			panic(r.StackOverflow())
		}
		return original(call)
	}
}

func (r *Realm) checkBufferLength(length float64) {
	if length > MaxBufferLength {
		panic(r.NewError(objects.RangeError, "Array buffer allocation failed"))
	}
	r.Reserve(length)
}

func (r *Realm) limitTransfer(call goja.FunctionCall, original gojaabi.Native) goja.Value {
	if !goja.IsUndefined(call.Argument(0)) {
		r.checkBufferLength(numberArgument(call))
	}
	return original(call)
}

func (r *Realm) limitBufferLength(class *goja.Object, elementSize float64) {
	isTyped := class.Get("BYTES_PER_ELEMENT") != nil
	objects.WrapConstructor(class, func(args []goja.Value, newTarget *goja.Object, original gojaabi.Constructor) *goja.Object {
		call := goja.FunctionCall{Arguments: args}
		if !isTyped {
			r.checkBufferLength(numberArgument(call))
			return original(args, newTarget)
		}

		length := call.Argument(0)
		if arrayLike, ok := length.(*goja.Object); ok {
			length = objects.Property(arrayLike, "length")
			if class.Get("BYTES_PER_ELEMENT") == nil {
				length = arrayLike.ToNumber() // An ArrayBuffer takes any object for a number.
				args[0] = length
			}
		}
		if goja.IsNumber(length) || goja.IsString(length) {
			if length.ToFloat() >= 1<<53 {
				panic(r.NewError(objects.RangeError, "Invalid typed array length: %s", length))
			}
			r.checkBufferLength(length.ToFloat() * elementSize)
		}
		return original(args, newTarget)
	})
}
