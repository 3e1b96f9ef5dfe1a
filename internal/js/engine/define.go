package engine

import (
	"fmt"

	"github.com/dop251/goja"
)

// native is the Go form of a JavaScript function.
type native = func(goja.FunctionCall) goja.Value

// construct is the Go form of a function's [[Construct]].
type construct = func(args []goja.Value, newTarget *goja.Object) *goja.Object

// throwIf rethrows an error that goja's API caught.
func throwIf(err error) {
	if err != nil {
		panic(err)
	}
}

func (r *Realm) global(name string) *goja.Object {
	return member(r.vm.GlobalObject(), name)
}

func (r *Realm) prototype(class string) *goja.Object {
	return member(r.global(class), "prototype")
}

// member reads a property that is known to hold an object.
func member(object *goja.Object, name string) *goja.Object {
	return object.Get(name).(*goja.Object)
}

// property reads a property, giving undefined where goja gives nil.
func property(object *goja.Object, name string) goja.Value {
	return orUndefined(object.Get(name))
}

func orUndefined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}

func argument(args []goja.Value, index int) goja.Value {
	return goja.FunctionCall{Arguments: args}.Argument(index)
}

// callable returns a way to call value that neither catches exceptions nor
// drains the job queue, or nil if value is not a function.
func callable(value goja.Value) native {
	checked, ok := goja.AssertFunction(value)
	if !ok {
		return nil
	}
	if direct, ok := value.Export().(native); ok {
		return direct
	}
	return func(call goja.FunctionCall) goja.Value {
		result, err := checked(call.This, call.Arguments...)
		throwIf(err)
		return result
	}
}

func invoke(fn native, this goja.Value, args ...goja.Value) goja.Value {
	return fn(goja.FunctionCall{This: this, Arguments: args})
}

// function makes a built-in function.
func (r *Realm) function(name string, length int, fn native) *goja.Object {
	object := r.vm.ToValue(fn).(*goja.Object)
	r.rename(object, name, length)
	return object
}

func (r *Realm) rename(fn *goja.Object, name string, length int) {
	throwIf(fn.DefineDataProperty("name", r.vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	if length > 0 {
		throwIf(fn.DefineDataProperty("length", r.vm.ToValue(length), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
}

func (r *Realm) defineMethod(object *goja.Object, name string, length int, fn native) {
	defineHidden(object, name, r.function(name, length, fn))
}

func (r *Realm) defineGetter(object *goja.Object, name string, get native) {
	throwIf(object.DefineAccessorProperty(name, r.function("get "+name, 0, get), nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// getterOf returns the getter of a built-in accessor property.
func (r *Realm) getterOf(object *goja.Object, name string) *goja.Object {
	describe := callable(r.global("Object").Get("getOwnPropertyDescriptor"))
	return member(invoke(describe, goja.Undefined(), object, r.vm.ToValue(name)).(*goja.Object), "get")
}

// defineHidden adds a property with the attributes of a built-in method.
func defineHidden(object *goja.Object, name string, value goja.Value) {
	throwIf(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func defineConstant(object *goja.Object, name string, value goja.Value) {
	throwIf(object.DefineDataProperty(name, value, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
}

// A wrapper stands in for a built-in function, which it may call.
type wrapper = func(call goja.FunctionCall, original native) goja.Value

func (r *Realm) wrap(object *goja.Object, method string, replacement wrapper) {
	r.wrapFunction(member(object, method), replacement)
}

// wrapFunction changes what a built-in function does. Its identity, name and length
// stay, and so do goja's fast paths, which check for the original object.
func (r *Realm) wrapFunction(function *goja.Object, replacement wrapper) {
	slot := &behaviourOf(function).call
	original := *slot
	*slot = func(call goja.FunctionCall) goja.Value {
		return replacement(call, original)
	}
}

// shortcut lets fast answer for a built-in method. It gives nil, before it has had any
// effect, for a case that it leaves to the original.
func (r *Realm) shortcut(object *goja.Object, method string, fast native) {
	slot := &behaviourOf(member(object, method)).call
	original := *slot
	*slot = func(call goja.FunctionCall) goja.Value {
		if result := fast(call); result != nil {
			return result
		}
		return original(call)
	}
}

// wrapConstructor changes what `new` does with a built-in class, also where
// goja itself makes the instance.
func (r *Realm) wrapConstructor(class *goja.Object, replacement func(args []goja.Value, newTarget *goja.Object, original construct) *goja.Object) {
	slot := &behaviourOf(class).construct
	original := *slot
	*slot = func(args []goja.Value, newTarget *goja.Object) *goja.Object {
		return replacement(args, newTarget, original)
	}
}

// constructOnCall makes a plain call of class do what `new` does.
func (r *Realm) constructOnCall(class *goja.Object) {
	behaviour := behaviourOf(class)
	behaviour.call = func(call goja.FunctionCall) goja.Value {
		return behaviour.construct(call.Arguments, nil)
	}
}

// newError makes an instance of the built-in error class with that name, even
// if a script has replaced the global.
func (r *Realm) newError(class, format string, args ...any) *goja.Object {
	constructor := r.errors.classes[class]
	return behaviourOf(constructor).construct([]goja.Value{r.vm.ToValue(fmt.Sprintf(format, args...))}, constructor)
}

// Replace changes what a built-in method does, keeping its identity.
func (r *Realm) Replace(object *goja.Object, method string, replacement func(goja.FunctionCall) goja.Value) {
	behaviourOf(member(object, method)).call = replacement
}
