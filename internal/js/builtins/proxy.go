package builtins

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// goja gives the apply and construct traps an array whose storage is its own
// operand stack, so a trap that keeps the array later finds other values in it.
// A proxy of a function therefore gets a handler of ours, which copies the array.

func (r *Realm) repairProxy(class goja.Value) {
	objects.WrapConstructor(class.(*goja.Object), func(args []goja.Value, newTarget *goja.Object, original gojaabi.Constructor) *goja.Object {
		return original(r.forwardTraps(args), newTarget)
	})
	r.Adopt(class.(*goja.Object)).Wrap("revocable", func(call Call, original gojaabi.Native) goja.Value {
		return original(Call{This: call.This, Arguments: r.forwardTraps(call.Arguments)})
	})
}

// forwardTraps takes and returns the arguments of the Proxy constructor.
func (r *Realm) forwardTraps(args []goja.Value) []goja.Value {
	handler, isObject := Call{Arguments: args}.Argument(1).(*goja.Object)
	if !isObject || !objects.IsCallable(args[0]) {
		return args
	}
	return []goja.Value{args[0], r.VM.NewDynamicObject(&trapForwarder{realm: r, handler: handler})}
}

// HandlerOf returns the handler that a script gave to a proxy, or nil if the
// proxy is revoked.
func HandlerOf(proxy goja.Proxy) *goja.Object {
	handler := proxy.Handler()
	if handler != nil && handler.ExportType() == reflect.TypeFor[*trapForwarder]() {
		return handler.Export().(*trapForwarder).handler
	}
	return handler
}

// A trapForwarder stands between a proxy and its handler. Scripts never see it,
// and goja only calls Get.
type trapForwarder struct {
	goja.DynamicObject
	realm   *Realm
	handler *goja.Object
}

func (f *trapForwarder) Get(name string) goja.Value {
	trap := f.handler.Get(name)
	if !objects.IsCallable(trap) {
		return trap
	}
	return f.realm.NewFunction("", 0, func(call Call) goja.Value {
		switch name { // Adopting an array copies its elements.
		case "apply":
			f.realm.AdoptArray(call.Arguments[2])
		case "construct":
			f.realm.AdoptArray(call.Arguments[1])
		}
		return objects.Invoke(trap.(*goja.Object), f.handler, call.Arguments...)
	})
}
