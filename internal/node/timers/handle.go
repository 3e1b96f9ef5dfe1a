package timers

import (
	"slices"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// work is what a timeout or an immediate runs. Scripts make millions of those, so each
// is also the object that they know it by, in one allocation.
type work struct {
	objects.Object // Unused for Go's own work.
	action
}

type action struct {
	callback jsbind.Func
	rare     *rareAction // nil unless one of its fields is needed
}

type rareAction struct {
	native func() // in place of callback
	args   []jsbind.Value
	holds  []jsbind.Value // what native keeps, for the walk over the heap
}

func scriptAction(r *jsbind.Realm, callback jsbind.Value, args []jsbind.Value) action {
	a := action{callback: r.CheckFunc(callback, "callback")}
	if len(args) > 0 {
		a.rare = &rareAction{args: slices.Clone(args)}
	}
	return a
}

func nativeAction(f func()) action { return action{rare: &rareAction{native: f}} }

func (w *work) run() {
	switch {
	case w.rare != nil && w.rare.native != nil:
		w.rare.native()
	case !w.callback.Valid():
	case w.rare != nil:
		w.callback.Call(w.Value(), w.rare.args...)
	default:
		w.callback.Call(w.Value())
	}
}

func (w *work) callbackValue() jsbind.Value {
	if w.callback.Valid() {
		return w.callback.Object
	}
	return jsbind.Null
}

func (w *work) setCallback(value jsbind.Value) { w.callback, _ = jsbind.AsFunc(value) }

// A handleClass is Timeout or Immediate.
type handleClass[T any, P handlePointer[T]] struct {
	*jsbind.Class[T]
	realm *jsbind.Realm
}

type handlePointer[T any] interface {
	*T
	gojaabi.Implementation
}

func (c *handleClass[T, P]) init(r *jsbind.Realm, name string) {
	c.Class, c.realm = jsbind.NewClass[T](r, jsbind.ClassSpec{Name: name}), r
}

// expose makes w, which is part of self, an instance.
func (c *handleClass[T, P]) expose(w *work, self P) jsbind.Value {
	object := w.Init(c.realm.Engine.Objects(), self, c.Prototype)
	c.AddOwnFields(object)
	return object
}

// method adds one that returns its receiver, unless it has a result.
func (c *handleClass[T, P]) method(name string, body func(*T) jsbind.Value) *jsbind.Object {
	method := c.realm.NewFunction(name, 0, func(call jsbind.Call) jsbind.Value {
		if handle := objects.As[T, P](call.This); handle != nil {
			if result := body(handle); result != nil {
				return result
			}
		}
		return call.This
	})
	jsbind.DefineHidden(c.Prototype, name, method)
	return method
}

// field adds an own property of the instances. An assignment does nothing if set is nil.
func (c *handleClass[T, P]) field(name string, get func(*T) jsbind.Value, set func(*T, jsbind.Value)) {
	c.realm.Accessor(c.Prototype, name, func(this jsbind.Value) jsbind.Value {
		if handle := objects.As[T, P](this); handle != nil {
			return get(handle)
		}
		return jsbind.Undefined
	}, func(this, value jsbind.Value) {
		if handle := objects.As[T, P](this); handle != nil && set != nil {
			set(handle, value)
		}
	})
	c.OwnFields(name)
}
