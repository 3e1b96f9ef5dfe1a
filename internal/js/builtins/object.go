package builtins

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// goja lists and copies properties through a chain of iterators, and makes objects of its own kind.

func (r *Realm) replaceObjectMethods() {
	class := r.Adopt(r.GlobalObject("Object"))
	class.Shortcut("keys", r.keyLister(false))
	class.Replace("values", r.lister(func(_, value Value) Value { return value }))
	class.Replace("entries", r.lister(func(key, value Value) Value { return r.ArrayFrom(key, value) }))
	class.Replace("assign", r.assign)
	class.Shortcut("create", r.create)
	class.Shortcut("freeze", r.restricter(true))
	class.Shortcut("seal", r.restricter(false))
	class.Shortcut("isFrozen", r.restrictionTester(true))
	class.Shortcut("isSealed", r.restrictionTester(false))
	class.Replace("fromEntries", r.fromEntries)
	for _, name := range [...]string{"defineProperties", "getOwnPropertyDescriptors"} {
		class.Shortcut(name, r.adoptFirstArgument)
	}
	class.Shortcut("defineProperty", func(call Call) Value {
		if r.defineProperty(call, true) == nil {
			return nil
		}
		return call.Argument(0)
	})
	class.Shortcut("getOwnPropertyDescriptor", r.describeProperty)
	class.Shortcut("getOwnPropertyNames", r.keyLister(true))
	class.Shortcut("hasOwn", func(call Call) Value { return hasOwn(call.Argument(0), call.Argument(1)) })
	r.ObjectPrototype.Shortcut("hasOwnProperty", func(call Call) Value { return hasOwn(call.This, call.Argument(0)) })

	class.Shortcut("getOwnPropertySymbols", r.ownSymbols)
	r.toStringTag = r.NewReadCache(objects.SymbolKey(goja.SymToStringTag))
	r.ObjectPrototype.Shortcut("toString", r.untaggedObjectName)
	r.Global.Amend(objects.NameKey("Reflect"), func(namespace Value) {
		reflect := r.Adopt(namespace.(*goja.Object))
		for _, name := range [...]string{"set", "deleteProperty", "ownKeys"} {
			reflect.Shortcut(name, r.adoptFirstArgument)
		}
		reflect.Shortcut("getOwnPropertyDescriptor", r.describeProperty)
		reflect.Shortcut("defineProperty", func(call Call) Value { return r.defineProperty(call, false) })
		reflect.Wrap("construct", constructForTarget)
		reflect.Shortcut("apply", func(call Call) Value {
			if !objects.IsCallable(call.Argument(0)) || !objects.IsObject(call.Argument(2)) {
				return nil
			}
			return objects.Invoke(call.Argument(0).(*goja.Object), call.Argument(1), r.argumentList(call.Argument(2))...)
		})
	})
}

// adoptFirstArgument comes before the functions that could make one of goja's arrays miscount its holes,
// or take quadratic time to order the indexes of one of its objects.
func (r *Realm) adoptFirstArgument(call Call) Value {
	if object, ok := call.Argument(0).(*goja.Object); ok {
		r.Adopt(object)
	}
	return nil
}

func (r *Realm) fromEntries(call Call) Value {
	result := r.NewObject()
	r.ForEach(call.Argument(0), func(item Value) {
		key, value := r.readPair(item)
		result.Put(objects.KeyOf(key), value)
	})
	return result.Value()
}

func (r *Realm) keyLister(all bool) gojaabi.Native {
	return func(call Call) Value {
		if object, ok := call.Argument(0).(*goja.Object); ok && r.Adopt(object) != nil {
			return r.NewArray(objects.Of(object).StringKeys(all, nil))
		}
		return nil
	}
}

// defineProperty gives whether that succeeded, or nil for arguments that are not objects.
func (r *Realm) defineProperty(call Call, throw bool) Value {
	object, isObject := call.Argument(0).(*goja.Object)
	descriptor, isObjectToo := call.Argument(2).(*goja.Object)
	if !isObject || !isObjectToo {
		return nil
	}
	r.Adopt(object)
	key := objects.KeyOf(call.Argument(1))
	return gojaabi.Boolean(key.Define(object, r.ReadDescriptor(descriptor), throw))
}

func (r *Realm) describeProperty(call Call) Value {
	if object, ok := call.Argument(0).(*goja.Object); ok {
		return r.DescribeEntry(objects.KeyOf(call.Argument(1)).Own(object))
	}
	return nil
}

func (r *Realm) ownSymbols(call Call) Value {
	if object, ok := call.Argument(0).(*goja.Object); ok && objects.Of(object) != nil {
		return r.NewArray(objects.Of(object).Symbols(true, nil))
	}
	return nil
}

// untaggedObjectName is Object.prototype.toString, with which many packages test types.
func (r *Realm) untaggedObjectName(call Call) Value {
	if array := objects.ArrayOf(call.This); array != nil && gojaabi.IsUndefined(r.toStringTag.Data(&array.Object)) {
		return gojaabi.ASCII("[object Array]")
	}
	if o := objects.Plain(call.This); o != nil && o.ClassName() == "Object" && gojaabi.IsUndefined(r.toStringTag.Data(o)) {
		return gojaabi.ASCII("[object Object]")
	}
	return nil
}

func (r *Realm) lister(item func(key, value Value) Value) gojaabi.Native {
	return func(call Call) Value {
		entries := objects.EntriesOf(call.Argument(0).ToObject(r.VM), false)
		list := r.NewBlankArray(0, entries.Size())
		for key, entry := entries.Next(); key != nil; key, entry = entries.Next() {
			list.Append(item(key, entries.Value(key, entry)))
		}
		return list.Value()
	}
}

func (r *Realm) assign(call Call) Value {
	target := call.Argument(0).ToObject(r.VM)
	r.Adopt(target)
	for i := 1; i < len(call.Arguments); i++ {
		r.Assign(target, call.Argument(i))
	}
	return target
}

func (r *Realm) create(call Call) Value {
	prototype, isObject := call.Argument(0).(*goja.Object)
	if !isObject && !gojaabi.IsNull(call.Argument(0)) || !gojaabi.IsUndefined(call.Argument(1)) {
		return nil
	}
	return r.NewInstance(prototype, objects.DefaultRoom).Value()
}

func (r *Realm) restricter(readOnly bool) gojaabi.Native {
	return func(call Call) Value {
		object, ok := call.Argument(0).(*goja.Object)
		if !ok || r.Adopt(object) == nil {
			return nil
		}
		objects.Of(object).Restrict(readOnly)
		return object
	}
}

func (r *Realm) restrictionTester(readOnly bool) gojaabi.Native {
	return func(call Call) Value {
		if object, ok := call.Argument(0).(*goja.Object); ok && r.Adopt(object) != nil {
			return gojaabi.Boolean(objects.Of(object).IsRestricted(readOnly))
		}
		return nil
	}
}

func hasOwn(holder, key Value) Value {
	if object, ok := holder.(*goja.Object); ok {
		return gojaabi.Boolean(objects.KeyOf(key).IsOwn(object))
	}
	return nil
}
