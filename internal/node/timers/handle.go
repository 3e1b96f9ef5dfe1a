package timers

import (
	"maps"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// scriptHandle is what Timeout and Immediate objects have in common. Scripts make
// millions of them, so they are goja's dynamic objects, which cost half as much
// as ordinary ones but cannot have symbol keys.
type scriptHandle struct {
	object    *jsbind.Object
	callback  jsbind.Func
	args      []jsbind.Value
	extra     map[string]jsbind.Value // properties that the script added
	destroyed bool
}

func (h *scriptHandle) init(r *jsbind.Realm, self goja.DynamicObject, prototype *jsbind.Object, fn jsbind.Value, args []jsbind.Value) {
	h.callback = r.CheckFunc(fn, "callback")
	h.args = slices.Clone(args)
	h.object = r.VM.NewDynamicObject(self)
	r.Check(h.object.SetPrototype(prototype))
}

func (h *scriptHandle) callbackValue() jsbind.Value {
	if h.callback.Valid() {
		return h.callback.Object
	}
	return jsbind.Null
}

func (h *scriptHandle) setExtra(name string, value jsbind.Value) bool {
	if h.extra == nil {
		h.extra = map[string]jsbind.Value{}
	}
	h.extra[name] = value
	return true
}

func (h *scriptHandle) keysAfter(builtin ...string) []string {
	return append(builtin, slices.Sorted(maps.Keys(h.extra))...)
}

// Delete implements goja.DynamicObject.
func (h *scriptHandle) Delete(name string) bool {
	delete(h.extra, name)
	return true
}

// handleOf returns the *T behind a dynamic object, or nil.
func handleOf[T any](v jsbind.Value) *T {
	if object, ok := v.(*jsbind.Object); ok && object.ExportType() == reflect.TypeFor[*T]() {
		return object.Export().(*T)
	}
	return nil
}

// newHandleClass makes the prototype of a kind of handle, and the means to add
// methods that return their receiver unless they have a result.
func newHandleClass[T any](r *jsbind.Realm, name string) (*jsbind.Object, func(string, func(*T) jsbind.Value) *jsbind.Object) {
	prototype := jsbind.NewClass[T](r, jsbind.ClassSpec{Name: name}).Prototype
	return prototype, func(name string, body func(*T) jsbind.Value) *jsbind.Object {
		method := r.NewFunction(name, 0, func(c jsbind.Call) jsbind.Value {
			if handle := handleOf[T](c.This); handle != nil {
				if result := body(handle); result != nil {
					return result
				}
			}
			return c.This
		})
		jsbind.DefineHidden(prototype, name, method)
		return method
	}
}
