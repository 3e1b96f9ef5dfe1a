package engine

import (
	_ "embed"

	"github.com/dop251/goja"
)

var (
	//go:embed array_from_async.js
	fromAsyncSource  string
	fromAsyncProgram = embedded("array_from_async", &fromAsyncSource)

	//go:embed disposable_stack.js
	disposalSource  string
	disposalProgram = embedded("disposable_stack", &disposalSource)
)

// addMissingBuiltins adds the members that V8 has on goja's own classes.
func (r *Realm) addMissingBuiltins() {
	throwIf(r.vm.GlobalObject().Delete("GoError"))

	var fromAsync native
	r.defineMethod(r.global("Array"), "fromAsync", 1, func(call goja.FunctionCall) goja.Value {
		if fromAsync == nil {
			fromAsync = callable(r.runEmbedded(fromAsyncProgram))
		}
		return fromAsync(call)
	})

	// goja's views cannot follow a buffer that changes size, so none can.
	buffer := r.prototype("ArrayBuffer")
	r.defineGetter(buffer, "resizable", func(goja.FunctionCall) goja.Value { return r.vm.ToValue(false) })
	r.defineGetter(buffer, "maxByteLength", func(call goja.FunctionCall) goja.Value {
		return call.This.ToObject(r.vm).Get("byteLength")
	})

	dispose := r.function("[Symbol.dispose]", 0, func(call goja.FunctionCall) goja.Value {
		if finish := callable(call.This.ToObject(r.vm).Get("return")); finish != nil {
			invoke(finish, call.This)
		}
		return goja.Undefined()
	})
	throwIf(r.prototype("Iterator").DefineDataPropertySymbol(symDispose, dispose, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// DisposalClass builds DisposableStack, AsyncDisposableStack or SuppressedError.
func (r *Realm) DisposalClass(name string) goja.Value {
	if r.disposal == nil {
		r.disposal = r.runEmbedded(disposalProgram).(*goja.Object)
	}
	return r.disposal.Get(name)
}
