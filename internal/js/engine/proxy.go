package engine

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"
)

// goja gives the apply and construct traps an array whose storage is its own
// operand stack, so a trap that keeps the array later finds other values in it.
// A proxy of a function therefore gets a handler of ours, which copies the array.

func (r *Realm) repairProxy(proxy *goja.Object) {
	r.wrapConstructor(proxy, func(args []goja.Value, newTarget *goja.Object, original construct) *goja.Object {
		return original(r.forwardTraps(args), newTarget)
	})
	r.wrap(proxy, "revocable", func(call goja.FunctionCall, original native) goja.Value {
		return invoke(original, call.This, r.forwardTraps(call.Arguments)...)
	})
}

// forwardTraps takes and returns the arguments of the Proxy constructor.
func (r *Realm) forwardTraps(args []goja.Value) []goja.Value {
	_, isFunction := goja.AssertFunction(argument(args, 0))
	handler, isObject := argument(args, 1).(*goja.Object)
	if !isFunction || !isObject {
		return args
	}
	return []goja.Value{args[0], r.vm.NewDynamicObject(&trapForwarder{realm: r, handler: handler})}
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
	value := f.handler.Get(name)
	trap := callable(value)
	if trap == nil {
		return value
	}
	return f.realm.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		switch name {
		case "apply":
			ownElements(call.Arguments[2].(*goja.Object))
		case "construct":
			ownElements(call.Arguments[1].(*goja.Object))
		}
		return invoke(trap, f.handler, call.Arguments...)
	})
}

func ownElements(array *goja.Object) {
	elements, _ := arrayOf(array).denseElements()
	arrayOf(array).setElements(slices.Clone(elements))
}
