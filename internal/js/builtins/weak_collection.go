package builtins

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// A WeakCollection is a WeakMap or a WeakSet. goja's registers two clean-ups with the collector
// for each entry, and is quadratic in the collections that one key has been in.
type WeakCollection struct {
	objects.Object
	IsMap bool

	table *objects.WeakTable // Made for the first entry.

	// foreign is one of goja's, for the keys that are no objects of ours. It is made for the first.
	foreign *goja.Object
}

// A weakClass is WeakMap or WeakSet.
type weakClass struct {
	*Realm
	prototype  *objects.Object
	isMap      bool
	newForeign func() *goja.Object
}

func (r *Realm) replaceWeakCollections() {
	r.Global.Amend(objects.NameKey("WeakMap"), func(class Value) { r.newWeakClass(class.(*goja.Object), true).replaceMapMethods() })
	r.Global.Amend(objects.NameKey("WeakSet"), func(class Value) {
		r.newWeakClass(class.(*goja.Object), false).replace("add", func(w *WeakCollection, key *objects.Object, _ Call) Value {
			w.set(key, gojaabi.True)
			return w.Value()
		})
	})
}

func (r *Realm) newWeakClass(class *goja.Object, isMap bool) *weakClass {
	original := objects.ConstructorOf(class)
	c := &weakClass{r, r.Adopt(objects.Member(class, "prototype")), isMap, func() *goja.Object { return original(nil, class) }}
	objects.BehaviourOf(class).Construct = c.construct
	c.replace("has", func(w *WeakCollection, key *objects.Object, _ Call) Value {
		return gojaabi.Boolean(w.table.Get(key) != nil)
	})
	c.replace("delete", func(w *WeakCollection, key *objects.Object, _ Call) Value {
		return gojaabi.Boolean(w.table.Delete(key))
	})
	return c
}

func (c *weakClass) construct(args []Value, newTarget *goja.Object) *goja.Object {
	prototype := c.prototype.Value()
	if newTarget != nil {
		prototype = objects.PrototypeFor(newTarget, prototype)
	}
	w := &WeakCollection{IsMap: c.isMap}
	return c.fillCollection(w.Init(c.Objects(), w, prototype), Call{Arguments: args}.Argument(0), c.isMap)
}

// replace leaves other keys, and every error, to goja.
func (c *weakClass) replace(name string, method func(w *WeakCollection, key *objects.Object, call Call) Value) {
	c.prototype.Wrap(name, func(call Call, original gojaabi.Native) Value {
		w := objects.As[WeakCollection](call.This)
		if w == nil || w.IsMap != c.isMap {
			return original(call)
		}
		if object, ok := call.Argument(0).(*goja.Object); ok && c.Adopt(object) != nil {
			return method(w, objects.Of(object), call)
		}

		if w.foreign == nil {
			w.foreign = c.newForeign()
		}
		if result := original(Call{This: w.foreign, Arguments: call.Arguments}); !gojaabi.Identical(result, w.foreign) {
			return result
		}
		return call.This
	})
}

func (c *weakClass) replaceMapMethods() {
	c.replace("get", func(w *WeakCollection, key *objects.Object, _ Call) Value {
		return gojaabi.OrUndefined(w.table.Get(key))
	})
	c.replace("set", func(w *WeakCollection, key *objects.Object, call Call) Value {
		w.set(key, call.Argument(1))
		return w.Value()
	})
	c.replace("getOrInsert", func(w *WeakCollection, key *objects.Object, call Call) Value {
		if w.table.Get(key) == nil {
			w.set(key, call.Argument(1))
		}
		return w.table.Get(key)
	})
	c.replace("getOrInsertComputed", func(w *WeakCollection, key *objects.Object, call Call) Value {
		c.RequireCallable(call.Argument(1))
		if w.table.Get(key) == nil {
			w.set(key, c.CallMethod(call.Argument(1), gojaabi.Undefined, key.Value()))
		}
		return w.table.Get(key)
	})
}

func (w *WeakCollection) set(key *objects.Object, value Value) {
	if w.table == nil {
		w.table = w.Realm().NewWeakTable(w.Value())
	}
	w.table.Set(key, value)
}
