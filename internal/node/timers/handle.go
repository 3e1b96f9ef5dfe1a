package timers

import (
	"maps"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// work is what a timeout or an immediate runs, and the object that scripts know it by.
// Scripts make millions of those, so they are goja's dynamic objects, which cost half as
// much as ordinary ones but cannot have symbol keys.
type work struct {
	object   *jsbind.Object // nil for Go's own work
	callback jsbind.Func
	rare     *rareWork // nil unless one of its fields is needed
}

type rareWork struct {
	native func() // in place of callback
	args   []jsbind.Value
	extra  map[string]jsbind.Value // properties that the script added
}

func scriptWork(r *jsbind.Realm, callback jsbind.Value, args []jsbind.Value) work {
	w := work{callback: r.CheckFunc(callback, "callback")}
	if len(args) > 0 {
		w.rare = &rareWork{args: slices.Clone(args)}
	}
	return w
}

// expose makes the object for scripts, of which self is the behaviour.
func (w *work) expose(r *jsbind.Realm, self goja.DynamicObject, prototype *jsbind.Object) jsbind.Value {
	w.object = r.VM.NewDynamicObject(self)
	r.Check(w.object.SetPrototype(prototype))
	return w.object
}

func (w *work) run() {
	switch {
	case w.rare != nil && w.rare.native != nil:
		w.rare.native()
	case !w.callback.Valid():
	case w.rare != nil:
		w.callback.Call(w.object, w.rare.args...)
	default:
		w.callback.Call(w.object)
	}
}

func (w *work) callbackValue() jsbind.Value {
	if w.callback.Valid() {
		return w.callback.Object
	}
	return jsbind.Null
}

func (w *work) extras() map[string]jsbind.Value {
	if w.rare == nil {
		return nil
	}
	return w.rare.extra
}

func (w *work) setExtra(name string, value jsbind.Value) bool {
	if w.rare == nil {
		w.rare = new(rareWork)
	}
	if w.rare.extra == nil {
		w.rare.extra = map[string]jsbind.Value{}
	}
	w.rare.extra[name] = value
	return true
}

func (w *work) keysAfter(builtin ...string) []string {
	return append(builtin, slices.Sorted(maps.Keys(w.extras()))...)
}

// Delete implements goja.DynamicObject.
func (w *work) Delete(name string) bool {
	delete(w.extras(), name)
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
