package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// These are the operators that use a property of any value, primitives included.

// GetProperty is `value.key`.
func (r *Realm) GetProperty(value Value, key Key) Value {
	if object, ok := value.(*goja.Object); ok {
		return gojaabi.OrUndefined(key.Get(object, value))
	}
	if length, isString := gojaabi.LengthOf(value); isString {
		switch {
		case key.name == "length":
			return r.Machine.Integer(int64(length))
		case key.IsIndex() && int(key.index()) < length:
			text, _ := gojaabi.TextOf(value)
			return gojaabi.Character(text.At(int(key.index())))
		}
	}
	if gojaabi.IsNullish(value) {
		panic(r.cannotRead(value, key.String()))
	}
	return gojaabi.OrUndefined(key.Get(r.PrototypeOfPrimitive(value), value))
}

// PrototypeOfPrimitive is for any but undefined and null.
func (r *Realm) PrototypeOfPrimitive(value Value) *goja.Object {
	switch {
	case gojaabi.IsString(value):
		return r.StringPrototype.Value()
	case !gojaabi.IsNumber(value):
		return value.ToObject(r.VM).Prototype()
	case r.numberPrototype == nil:
		r.numberPrototype = value.ToObject(r.VM).Prototype()
	}
	return r.numberPrototype
}

func (r *Realm) cannotRead(nullish Value, key string) *goja.Object {
	return r.NewError(TypeError, "Cannot read properties of %s (reading '%s')", nullish, key)
}

// GetElement is `value[key]`.
func (r *Realm) GetElement(value, key Value) Value {
	if gojaabi.IsNullish(value) {
		panic(r.cannotRead(value, Describe(key)))
	}
	return r.GetProperty(value, KeyOf(key))
}

// SetProperty is `target.key = value`.
func (r *Realm) SetProperty(target Value, key Key, value Value, strict bool) {
	object, ok := target.(*goja.Object)
	if !ok {
		r.setOnPrimitive(target, key, value, strict)
		return
	}
	if key.IsIndex() || key.name == "length" {
		r.Adopt(object) // goja's arrays miscount their holes, and its objects are slow to order their indexes.
	}
	key.Set(object, value, strict)
}

// SetFor is Reflect.set: an assignment that looks at one object, and lands on a receiver that may be another.
func (r *Realm) SetFor(object *goja.Object, key Key, value, receiver Value, throw bool) bool {
	if gojaabi.Identical(receiver, object) {
		return key.Set(object, value, throw)
	}
	if done, handled := key.SetThrough(object, value, receiver, throw); handled {
		return done
	}

	holder, ok := receiver.(*goja.Object)
	if !ok {
		return r.Global.refuse(throw, "Cannot create property '%s' on %s '%s'", key, TypeOf(receiver), Describe(receiver))
	}
	switch entry := key.Own(holder); {
	case entry == nil:
		return key.Define(holder, PlainData(value), throw)
	case descriptorFor(entry).Writable:
		return key.Define(holder, goja.PropertyDescriptor{Value: value}, throw)
	}
	return r.Global.refuse(throw, "Cannot redefine property: %s", key)
}

func (r *Realm) setOnPrimitive(target Value, key Key, value Value, strict bool) {
	if gojaabi.IsNullish(target) {
		panic(r.cannotSet(target, key.String()))
	}
	_, handled := key.SetThrough(target.ToObject(r.VM), value, target, strict)
	if !handled && strict {
		panic(r.NewError(TypeError, "Cannot create property '%s' on %s '%s'", key, TypeOf(target), Describe(target)))
	}
}

func (r *Realm) cannotSet(nullish Value, key string) *goja.Object {
	return r.NewError(TypeError, "Cannot set properties of %s (setting '%s')", nullish, key)
}

// SetElement is `target[key] = value`.
func (r *Realm) SetElement(target, key, value Value, strict bool) {
	if gojaabi.IsNullish(target) {
		panic(r.cannotSet(target, Describe(key)))
	}
	r.SetProperty(target, KeyOf(key), value, strict)
}

// DeleteElement is `delete target[key]`.
func (r *Realm) DeleteElement(target, key Value, strict bool) bool {
	object := target.ToObject(r.VM)
	r.Adopt(object) // goja searches a list of all the names.
	return KeyOf(key).Delete(object, strict)
}

// In is `key in value`.
func (r *Realm) In(key, value Value) bool {
	object, ok := value.(*goja.Object)
	if !ok {
		panic(r.NewError(TypeError, "Cannot use 'in' operator to search for '%s' in %s", Describe(key), Describe(value)))
	}
	return KeyOf(key).In(object)
}

// InstanceOf is `value instanceof class`.
func (r *Realm) InstanceOf(value, class Value) bool {
	object, ok := class.(*goja.Object)
	if !ok {
		panic(r.NewError(TypeError, "Right-hand side of 'instanceof' is not an object"))
	}
	if method := r.hasInstanceMethod.Get(object); !gojaabi.Identical(method, r.ordinaryHasInstance) && !gojaabi.IsNullish(method) {
		return gojaabi.Truthy(r.CallMethod(method, class, value))
	} else if gojaabi.IsNullish(method) && !IsCallable(class) {
		panic(r.NewError(TypeError, "Right-hand side of 'instanceof' is not callable"))
	}
	return OrdinaryHasInstance(object, value)
}

// OrdinaryHasInstance is Function.prototype[Symbol.hasInstance].
func OrdinaryHasInstance(class *goja.Object, value Value) bool {
	if o := Of(class); o != nil {
		return o.shape.family == gojaabi.FunctionFamily && o.Self().HasInstance(value)
	}
	if IsProxy(class) { // One of goja's would throw.
		return IsCallable(class) && HasInstance(class, value)
	}
	return IsCallable(class) && gojaabi.ImplementationOf(class).HasInstance(value)
}

func (r *Realm) initInstanceOf() {
	key := SymbolKey(goja.SymHasInstance)
	r.hasInstanceMethod, r.ordinaryHasInstance = r.NewReadCache(key), r.FunctionPrototype.OwnData(key)
	BehaviourOf(r.ordinaryHasInstance.(*goja.Object)).Call = func(call Call) Value {
		class, ok := call.This.(*goja.Object)
		return gojaabi.Boolean(ok && OrdinaryHasInstance(class, call.Argument(0)))
	}
}

// PrototypeFor returns the prototype of the objects that a constructor makes.
func PrototypeFor(newTarget, fallback *goja.Object) *goja.Object {
	if prototype, ok := prototypeKey.Get(newTarget, nil).(*goja.Object); ok {
		return prototype
	}
	return fallback
}
