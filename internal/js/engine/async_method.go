package engine

import "github.com/dop251/goja"

// goja makes an async method inherit straight from Function.prototype, and
// packages tell async functions from those that take a callback by what they
// inherit. Nothing can hook the making of a method, so each way of asking
// corrects its prototype first. One of them is instanceof, in instanceof.go.

func (r *Realm) repairAsyncMethods() {
	functions := r.builtins.functionPrototype
	constructor := functions.Get("constructor")
	interceptReads(functions, "constructor", r.function("", 0, func(call goja.FunctionCall) goja.Value {
		if r.adoptAsyncMethod(call.This) {
			return r.asyncFunctionPrototype.Get("constructor")
		}
		return constructor
	}))

	getTag := r.function("", 0, func(call goja.FunctionCall) goja.Value {
		if r.adoptAsyncMethod(call.This) {
			return r.asyncFunctionPrototype.GetSymbol(goja.SymToStringTag)
		}
		return goja.Undefined()
	})
	setTag := r.function("", 0, func(call goja.FunctionCall) goja.Value {
		// As with an assignment in sloppy mode, a frozen function stays as it is.
		_ = call.This.ToObject(r.vm).DefineDataPropertySymbol(goja.SymToStringTag, call.Argument(0), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
		return goja.Undefined()
	})
	throwIf(functions.DefineAccessorPropertySymbol(goja.SymToStringTag, getTag, setTag, goja.FLAG_TRUE, goja.FLAG_FALSE))

	r.wrap(functions, "bind", func(call goja.FunctionCall, original native) goja.Value {
		r.adoptAsyncMethod(call.This)
		return original(call)
	})
	r.wrap(r.global("Object"), "getPrototypeOf", r.getPrototypeOf)
}

func (r *Realm) getPrototypeOf(call goja.FunctionCall, original native) goja.Value {
	r.adoptAsyncMethod(call.Argument(0))
	return original(call)
}

// adoptAsyncMethod reports whether value is an async method with the wrong
// prototype, and gives it the right one.
func (r *Realm) adoptAsyncMethod(value goja.Value) bool {
	method, ok := value.(*goja.Object)
	if !ok || implementationOf(method).kind != kinds.asyncMethod || method.Prototype() != r.builtins.functionPrototype {
		return false
	}
	if r.asyncFunctionPrototype == nil {
		sample, err := r.vm.RunString("(async function () {})")
		throwIf(err)
		r.asyncFunctionPrototype = sample.(*goja.Object).Prototype()
	}
	_ = method.SetPrototype(r.asyncFunctionPrototype) // A frozen method keeps its prototype.
	return true
}
