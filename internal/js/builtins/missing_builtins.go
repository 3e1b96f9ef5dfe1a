package builtins

import (
	_ "embed"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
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
	r.Global.Delete(objects.NameKey("GoError"), true)

	r.Global.Amend(objects.NameKey("Symbol"), func(class goja.Value) {
		symbol := r.Adopt(class.(*goja.Object))
		symbol.AddProp("dispose", objects.SymDispose, false, false, false)
		symbol.AddProp("asyncDispose", objects.SymAsyncDispose, false, false, false)
	})

	var fromAsync *goja.Object
	r.arrayClass.Method("fromAsync", 1, func(call goja.FunctionCall) goja.Value {
		if fromAsync == nil {
			fromAsync = r.runEmbedded(fromAsyncProgram).(*goja.Object)
		}
		return objects.Invoke(fromAsync, call.This, call.Arguments...)
	})

	// goja's views cannot follow a buffer that changes size, so none can.
	buffer := r.Adopt(r.Prototype("ArrayBuffer"))
	buffer.Getter("resizable", func(goja.FunctionCall) goja.Value { return r.VM.ToValue(false) })
	buffer.Getter("maxByteLength", func(call goja.FunctionCall) goja.Value {
		return call.This.ToObject(r.VM).Get("byteLength")
	})

	dispose := r.NewFunction("[Symbol.dispose]", 0, func(call goja.FunctionCall) goja.Value {
		if finish := r.GetProperty(call.This, objects.NameKey("return")); !gojaabi.IsNullish(finish) {
			r.CallMethod(finish, call.This)
		}
		return goja.Undefined()
	})
	r.Adopt(r.Prototype("Iterator")).PutHidden(objects.SymbolKey(objects.SymDispose), dispose)
}

// DisposalClass builds DisposableStack, AsyncDisposableStack or SuppressedError.
func (r *Realm) DisposalClass(name string) goja.Value {
	if r.disposal == nil {
		r.disposal = r.runEmbedded(disposalProgram).(*goja.Object)
	}
	return r.disposal.Get(name)
}
