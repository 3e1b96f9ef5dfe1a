package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// These convert between a property's attributes and the objects in which scripts state them.

// DescribeEntry makes the object for a property. A nil entry gives undefined.
func (r *Realm) DescribeEntry(entry Value) Value {
	if entry == nil {
		return gojaabi.Undefined
	}
	return r.describeChange(changeTo(descriptorFor(entry)))
}

// changeTo returns the change that states all of a property.
func changeTo(d gojaabi.Descriptor) goja.PropertyDescriptor {
	change := goja.PropertyDescriptor{Enumerable: goja.ToFlag(d.Enumerable), Configurable: goja.ToFlag(d.Configurable)}
	if d.Accessor {
		change.Getter, change.Setter = orUndefined(d.GetterFunc), orUndefined(d.SetterFunc)
	} else {
		change.Value, change.Writable = gojaabi.OrUndefined(d.Value), goja.ToFlag(d.Writable)
	}
	return change
}

func orUndefined(function *goja.Object) Value {
	if function == nil {
		return gojaabi.Undefined
	}
	return function
}

func (r *Realm) describeChange(change goja.PropertyDescriptor) *goja.Object {
	described := r.NewInstance(r.ObjectPrototype.Value(), 4)
	addValue := func(key Key, value Value) {
		if value != nil {
			described.Put(key, value)
		}
	}
	addFlag := func(key Key, flag goja.Flag) {
		if flag != goja.FLAG_NOT_SET {
			described.Put(key, gojaabi.Boolean(flag.Bool()))
		}
	}
	addValue(NameKey("value"), change.Value)
	addFlag(NameKey("writable"), change.Writable)
	addValue(NameKey("get"), change.Getter)
	addValue(NameKey("set"), change.Setter)
	addFlag(NameKey("enumerable"), change.Enumerable)
	addFlag(NameKey("configurable"), change.Configurable)
	return described.Value()
}

// ReadDescriptor throws if what the object states is not valid.
func (r *Realm) ReadDescriptor(object *goja.Object) (change goja.PropertyDescriptor) {
	value := func(key Key) Value {
		if o := Of(object); o != nil && r.inheritsPlainly(o) {
			return o.getRemembered(key)
		}
		if key.In(object) {
			return gojaabi.OrUndefined(key.Get(object, nil))
		}
		return nil
	}
	flag := func(key Key) goja.Flag {
		if found := value(key); found != nil {
			return goja.ToFlag(gojaabi.Truthy(found))
		}
		return goja.FLAG_NOT_SET
	}
	function := func(key Key, role string) Value {
		found := value(key)
		if found != nil && !gojaabi.IsUndefined(found) && !IsCallable(found) {
			panic(r.NewError(TypeError, "%s must be a function: %s", role, Describe(found)))
		}
		return found
	}

	change.Enumerable = flag(NameKey("enumerable"))
	change.Configurable = flag(NameKey("configurable"))
	change.Value = value(NameKey("value"))
	change.Writable = flag(NameKey("writable"))
	change.Getter = function(NameKey("get"), "Getter")
	change.Setter = function(NameKey("set"), "Setter")
	if change.IsAccessor() && change.IsData() {
		panic(r.NewError(TypeError, "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute, %s", Describe(object)))
	}
	return change
}

// inheritsPlainly reports that no proxy could see whether a property is asked for before it is read.
func (r *Realm) inheritsPlainly(o *Object) bool {
	return o.prototype == nil || o.prototype == r.ObjectPrototype.Value()
}
