package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// Define is [[DefineOwnProperty]].
func (o *Object) Define(key Key, change goja.PropertyDescriptor, throw bool) bool {
	if array := o.asArrayLength(key); array != nil {
		return array.defineLength(change, throw)
	}

	if change.Value != nil || change.IsAccessor() {
		o.forgoLazy(key)
	}
	current := gojaabi.Descriptor{Value: gojaabi.Undefined}
	if entry := o.Own(key); entry != nil {
		current = descriptorFor(entry)
		if !current.Configurable && !allows(&current, &change) {
			return o.refuse(throw, "Cannot redefine property: %s", key)
		}
	} else if !o.canAdd(key) {
		return o.refuse(throw, "Cannot define property %s, object is not extensible", key)
	}

	apply(&current, &change)
	if current.Writable && current.Enumerable && current.Configurable {
		o.store(key, current.Value)
	} else {
		changed := current
		o.store(key, changed.Entry())
	}
	return true
}

func descriptorFor(entry Value) gojaabi.Descriptor {
	if d := gojaabi.DescriptorOf(entry); d != nil {
		return *d
	}
	return gojaabi.Descriptor{Value: entry, Writable: true, Enumerable: true, Configurable: true}
}

// allows reports whether a property that is not configurable can take a change.
func allows(current *gojaabi.Descriptor, change *goja.PropertyDescriptor) bool {
	switch {
	case change.Configurable == goja.FLAG_TRUE || flagOr(change.Enumerable, current.Enumerable) != current.Enumerable:
		return false
	case current.Accessor:
		return !change.IsData() &&
			functionOr(change.Getter, current.GetterFunc) == current.GetterFunc &&
			functionOr(change.Setter, current.SetterFunc) == current.SetterFunc
	case change.IsAccessor():
		return false
	}
	return current.Writable || change.Writable != goja.FLAG_TRUE && (change.Value == nil || change.Value.SameAs(gojaabi.OrUndefined(current.Value)))
}

func apply(current *gojaabi.Descriptor, change *goja.PropertyDescriptor) {
	current.Enumerable = flagOr(change.Enumerable, current.Enumerable)
	current.Configurable = flagOr(change.Configurable, current.Configurable)
	switch {
	case change.IsAccessor():
		current.Accessor, current.Value, current.Writable = true, nil, false
		current.GetterFunc = functionOr(change.Getter, current.GetterFunc)
		current.SetterFunc = functionOr(change.Setter, current.SetterFunc)
	case change.IsData():
		current.Accessor, current.GetterFunc, current.SetterFunc = false, nil, nil
		current.Writable = flagOr(change.Writable, current.Writable)
		if change.Value != nil {
			current.Value = change.Value
		}
		current.Value = gojaabi.OrUndefined(current.Value)
	}
}

func flagOr(flag goja.Flag, absent bool) bool {
	if flag == goja.FLAG_NOT_SET {
		return absent
	}
	return flag == goja.FLAG_TRUE
}

func functionOr(function Value, absent *goja.Object) *goja.Object {
	if function == nil {
		return absent
	}
	object, _ := function.(*goja.Object)
	return object
}

// Restrict is Object.seal or, with readOnly, Object.freeze.
func (o *Object) Restrict(readOnly bool) {
	o.PreventExtensions(true)
	o.ownSlots()
	restrict := func(entry Value) Value {
		restricted := descriptorFor(entry)
		restricted.Configurable, restricted.Writable = false, restricted.Writable && !readOnly
		return restricted.Entry()
	}
	for i := 0; i < o.shape.count; i++ {
		if entry := o.entry(i); entry != nil {
			o.slots[i] = restrict(entry)
		}
	}
	o.indexed().replaceEach(restrict)
	if array := o.asArray(); array != nil && readOnly {
		array.fixedLength = true
	}
	o.changedEverything()
}

// IsRestricted is Object.isSealed or, with readOnly, Object.isFrozen.
func (o *Object) IsRestricted(readOnly bool) bool {
	if array := o.asArray(); o.shape.extensible || array != nil && readOnly && !array.fixedLength {
		return false
	}
	isFree := func(entry Value) bool {
		d := gojaabi.DescriptorOf(entry)
		return entry != nil && (d == nil || d.Configurable || readOnly && d.Writable && !d.Accessor)
	}
	for i := 0; i < o.shape.count; i++ {
		if isFree(o.entry(i)) {
			return false
		}
	}
	return len(o.indexed().indexes(isFree)) == 0
}
