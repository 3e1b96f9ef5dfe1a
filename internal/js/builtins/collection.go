package builtins

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// Maps and sets are goja's. It would fill and read them through iterators and pairs of its own kind.
func (r *Realm) replaceCollectionMethods() {
	r.Global.Amend(objects.NameKey("Map"), func(class Value) { r.quickenCollection(class.(*goja.Object), true) })
	r.Global.Amend(objects.NameKey("Set"), func(class Value) { r.quickenCollection(class.(*goja.Object), false) })
	r.replaceWeakCollections()
}

func (r *Realm) quickenCollection(class *goja.Object, isMap bool) {
	empty := objects.ConstructorOf(class)(nil, class)
	iterator := r.CallMethod(empty.Get("values"), empty).(*goja.Object)
	r.QuickenIterators(r.Adopt(iterator.Prototype()))

	objects.WrapConstructor(class, func(args []Value, newTarget *goja.Object, original gojaabi.Constructor) *goja.Object {
		return r.fillCollection(original(nil, newTarget), Call{Arguments: args}.Argument(0), isMap)
	})
}

// fillCollection gives a new collection the items that its constructor got, and returns it.
func (r *Realm) fillCollection(collection *goja.Object, items Value, isMap bool) *goja.Object {
	if gojaabi.IsNullish(items) {
		return collection
	}
	name := "add"
	if isMap {
		name = "set"
	}
	adder := objects.Property(collection, name)
	if !objects.IsCallable(adder) {
		panic(r.NewError(objects.TypeError, "'%s' returned for property '%s' of object '%s' is not a function",
			objects.Describe(adder), name, objects.Describe(collection)))
	}

	r.ForEach(items, func(item Value) {
		if isMap {
			key, value := r.readPair(item)
			objects.Invoke(adder.(*goja.Object), collection, key, value)
		} else {
			objects.Invoke(adder.(*goja.Object), collection, item)
		}
	})
	return collection
}

func (r *Realm) readPair(item Value) (key, value Value) {
	pair, ok := item.(*goja.Object)
	if !ok {
		panic(r.NewError(objects.TypeError, "Iterator value %s is not an entry object", objects.Describe(item)))
	}
	key = gojaabi.OrUndefined(pair.GetIdx(0))
	return key, gojaabi.OrUndefined(pair.GetIdx(1))
}
