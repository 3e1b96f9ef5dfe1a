package objects

import (
	"reflect"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

var (
	objectType   = goja.StringFromUTF16([]uint16{'o', 'b', 'j', 'e', 'c', 't'})
	functionType = goja.StringFromUTF16([]uint16{'f', 'u', 'n', 'c', 't', 'i', 'o', 'n'})
)

// A Function is the part that every kind of function embeds.
type Function struct{ Object }

// A Callable is a function of ours.
type Callable interface {
	gojaabi.Implementation
	ownProperties
	Call(Call) Value
	// Source is what Function.prototype.toString gives.
	Source() string
}

type ownProperties interface {
	// OwnProperties returns the entries of length, name and, if it has one, prototype.
	// Few functions are ever asked for them.
	OwnProperties() []Value
}

// Init makes f a new function. self is what embeds it.
func (f *Function) Init(r *Realm, self Callable, prototype *goja.Object, hasPrototypeProperty bool) *goja.Object {
	f.shape, f.prototype = r.shapes.function, prototype
	if hasPrototypeProperty {
		f.shape = r.shapes.constructor
	}
	return f.Bind(r.VM, self)
}

// LengthAndName returns the start of a function's OwnProperties, with room for the rest.
func LengthAndName(length, name Value) []Value {
	block := new(struct {
		entries     [3]Value
		descriptors [2]gojaabi.Descriptor
	})
	for i, value := range [...]Value{length, name} {
		block.descriptors[i] = gojaabi.Descriptor{Value: value, Configurable: true}
		block.entries[i] = block.descriptors[i].Entry()
	}
	return block.entries[:2]
}

// IsPristine reports whether the function has just the properties that it started with, all unused.
func (f *Function) IsPristine() bool { return f.slots == nil }

// PrototypeProperty returns the value of the function's own property of that name, or nil.
func (f *Function) PrototypeProperty() Value {
	const usualPlace = 2
	if len(f.slots) > usualPlace && f.shape.table.keys[usualPlace].name == "prototype" {
		return gojaabi.DataOf(f.entry(usualPlace))
	}
	return f.OwnData(prototypeKey)
}

// TypeOf is "function".
func (f *Function) TypeOf() goja.String { return functionType }

// AssertCallable makes a Go function for goja to call. CallableOf and Invoke are cheaper.
func (f *Function) AssertCallable() (gojaabi.Native, bool) { return f.Self().(Callable).Call, true }

// Export gives a Native.
func (f *Function) Export(*gojaabi.Exports) any { return gojaabi.NativeOf(f.Value()) }

// ExportType is that of a Native.
func (f *Function) ExportType() reflect.Type { return reflect.TypeFor[gojaabi.Native]() }

// HasInstance is OrdinaryHasInstance.
func (f *Function) HasInstance(value Value) bool {
	object, ok := value.(*goja.Object)
	if !ok {
		return false
	}
	if prototype, ok := f.PrototypeProperty().(*goja.Object); ok {
		return InheritsFrom(object, prototype)
	}
	return HasInstance(f.Value(), value)
}

// HasInstance reports whether value inherits from a function's prototype property.
func HasInstance(function *goja.Object, value Value) bool {
	object, ok := value.(*goja.Object)
	if !ok {
		return false
	}
	found := gojaabi.OrUndefined(prototypeKey.Get(function, nil))
	prototype, ok := found.(*goja.Object)
	if !ok {
		panic(RealmOf(function).NewError(TypeError, "Function has non-object prototype '%s' in instanceof check", Describe(found)))
	}
	return InheritsFrom(object, prototype)
}

// InheritsFrom reports whether prototype is in the chain of an object, which may be nil.
func InheritsFrom(object, prototype *goja.Object) bool {
	for object != nil {
		if plain := Plain(object); plain != nil {
			object = plain.prototype
		} else {
			object = object.Prototype()
		}
		if object == prototype {
			return true
		}
	}
	return false
}

// A Native is a function that is written in Go.
type Native struct {
	Function
	Behaviour gojaabi.Behaviour
	name      string
	length    int32

	// Holds is what its closure keeps, for the walk over the heap.
	Holds any

	// IsClass makes it print as one.
	IsClass bool
}

// NewFunction makes a native function. A nil result of call is undefined.
func (r *Realm) NewFunction(name string, length int, call gojaabi.Native) *goja.Object {
	f := &Native{Behaviour: gojaabi.Behaviour{Call: call}, name: name, length: int32(length)}
	return f.Init(r, f, r.FunctionPrototype.Value(), false)
}

// NewConstructor makes a native function that `new` works on, and its prototype. The
// caller fills in its Behaviour.
func (r *Realm) NewConstructor(name string, length int, isClass bool) (constructor *Native, prototype *goja.Object) {
	constructor = As[Native](r.NewFunction(name, length, nil))
	constructor.IsClass = isClass

	inherited := r.NewObject()
	inherited.PutHidden(NameKey("constructor"), constructor.Value())
	constructor.AddProp(prototypeKey.name, inherited.Value(), !isClass, false, false)
	return constructor, inherited.Value()
}

// Call calls the function.
func (f *Native) Call(call Call) Value {
	if f.Behaviour.Call == nil {
		return gojaabi.Undefined
	}
	return gojaabi.OrUndefined(f.Behaviour.Call(call))
}

// AssertConstructor returns nil unless the function is a constructor.
func (f *Native) AssertConstructor() gojaabi.Constructor { return f.Behaviour.Construct }

// OwnProperties implements Callable.
func (f *Native) OwnProperties() []Value {
	return LengthAndName(gojaabi.Integer(int64(f.length)), f.shape.realm.VM.ToValue(f.name))
}

// Source implements Callable.
func (f *Native) Source() string {
	name := f.name
	if own := f.OwnData(NameKey("name")); name == "" && gojaabi.IsString(own) {
		name = own.String()
	}
	if f.IsClass {
		return "class " + name + " { [native code] }"
	}
	return "function " + name + "() { [native code] }"
}

// BehaviourOf returns where a native function, ours or goja's, keeps what it does. Changing that
// keeps the function's identity, and so goja's own checks for an untouched built-in. The
// place may move when a script runs.
func BehaviourOf(function *goja.Object) *gojaabi.Behaviour {
	if native, ok := gojaabi.ImplementationOf(function).(*Native); ok {
		return &native.Behaviour
	}
	return gojaabi.BehaviourOf(function)
}

// IsCallable reports whether value is a function. value may be nil.
func IsCallable(value Value) bool {
	object, ok := value.(*goja.Object)
	if !ok {
		return false
	}
	if o := Of(object); o != nil {
		return o.shape.family == gojaabi.FunctionFamily
	}
	return gojaabi.BehaviourOf(object) != nil || gojaabi.NativeOf(object) != nil
}

// CallableOf returns nil unless value, which may be nil, is a function. The result may return nil for undefined.
func CallableOf(value Value) gojaabi.Native {
	object, ok := value.(*goja.Object)
	if !ok {
		return nil
	}
	if behaviour := BehaviourOf(object); behaviour != nil && behaviour.Call != nil {
		return behaviour.Call
	}
	return gojaabi.NativeOf(object)
}

// RequireCallable is CallableOf, but throws.
func (r *Realm) RequireCallable(value Value) gojaabi.Native {
	call := CallableOf(value)
	if call == nil {
		panic(r.NotAFunction(value))
	}
	return call
}

// NotAFunction makes the error for an argument that cannot be called.
func (r *Realm) NotAFunction(value Value) *goja.Object {
	return r.NewError(TypeError, "%s is not a function", DescribeWithType(value))
}

// ConstructorOf returns nil unless value is a constructor.
func ConstructorOf(value Value) gojaabi.Constructor {
	if object, ok := value.(*goja.Object); ok {
		return gojaabi.ImplementationOf(object).AssertConstructor()
	}
	return nil
}

// Invoke calls what is known to be a function. The arguments are copied to the machine's stack.
func Invoke(function *goja.Object, this Value, args ...Value) Value {
	m := gojaabi.MachineOf(gojaabi.RuntimeOf(function))
	base := m.Reserve(len(args) + 2)
	frame := m.Above(base)
	frame[0], frame[1] = function, gojaabi.OrUndefined(this)
	for i, argument := range args {
		frame[i+2] = gojaabi.OrUndefined(argument)
	}
	if self, ok := gojaabi.ImplementationOf(function).(StackCallable); ok {
		return self.CallOnStack(m, base, nil)
	}
	return CallOnStack(m, function, base)
}

// A StackCallable is a function that takes its operands where they are.
type StackCallable interface {
	// CallOnStack is the package's function of that name. newTarget is nil, except where a
	// script's constructor runs its own code.
	CallOnStack(m *gojaabi.Machine, base int, newTarget Value) Value
}

// CallOnStack calls the function that is at a height of the stack, under its receiver and
// arguments, and removes them all. It returns nil if the object is no function.
func CallOnStack(m *gojaabi.Machine, function *goja.Object, base int) Value {
	var call gojaabi.Native
	switch self := gojaabi.ImplementationOf(function).(type) {
	case *Native:
		call = self.Behaviour.Call
	case StackCallable:
		return self.CallOnStack(m, base, nil)
	default:
		call = CallableOf(function)
	}
	if call == nil {
		return nil
	}
	return CallNative(m, call, base)
}

// NativeCall returns what a function does, or nil unless it is a Native.
func NativeCall(function Value) gojaabi.Native {
	if object, ok := function.(*goja.Object); ok {
		if native, ok := gojaabi.ImplementationOf(object).(*Native); ok {
			return native.Behaviour.Call
		}
	}
	return nil
}

// CallNative is CallOnStack for what a native function does.
func CallNative(m *gojaabi.Machine, call gojaabi.Native, base int) Value {
	result := call(Call{This: m.At(base + 1), Arguments: m.Above(base + 2)})
	m.Truncate(base)
	m.Poll() // So that a sample charges the time to the caller.
	return gojaabi.OrUndefined(result)
}

// Method adds a built-in method.
func (o *Object) Method(name string, length int, call gojaabi.Native) {
	o.PutHidden(StringKey(name), o.shape.realm.NewFunction(name, length, call))
}

// Getter adds a built-in accessor.
func (o *Object) Getter(name string, get gojaabi.Native) {
	o.PutGetter(StringKey(name), o.shape.realm.NewFunction("get "+name, 0, get))
}

// A Wrapper stands in for a built-in function, which it may call.
type Wrapper = func(call Call, original gojaabi.Native) Value

// Wrap changes what a built-in function does.
func Wrap(function *goja.Object, replacement Wrapper) {
	behaviour := BehaviourOf(function)
	original := behaviour.Call
	behaviour.Call = func(call Call) Value { return replacement(call, original) }
}

// WrapConstructor changes what `new` does with a built-in class, also where goja itself makes the instance.
func WrapConstructor(class *goja.Object, replacement func(args []Value, newTarget *goja.Object, original gojaabi.Constructor) *goja.Object) {
	behaviour := BehaviourOf(class)
	original := behaviour.Construct
	behaviour.Construct = func(args []Value, newTarget *goja.Object) *goja.Object {
		return replacement(args, newTarget, original)
	}
}

// ConstructOnCall makes a plain call of a built-in class do what `new` does.
func ConstructOnCall(class *goja.Object) {
	BehaviourOf(class).Call = func(call Call) Value { return BehaviourOf(class).Construct(call.Arguments, nil) }
}

// Wrap changes what a built-in method does. That costs little until the method is first read.
func (o *Object) Wrap(method string, replacement Wrapper) {
	o.Amend(StringKey(method), func(function Value) { Wrap(function.(*goja.Object), replacement) })
}

// Replace is Wrap for a replacement that needs nothing of the original.
func (o *Object) Replace(method string, replacement gojaabi.Native) {
	o.Amend(StringKey(method), func(function Value) { BehaviourOf(function.(*goja.Object)).Call = replacement })
}

// Shortcut lets quick answer for a built-in method. It gives nil, before it has had any
// effect, for a case that it leaves to the original.
func (o *Object) Shortcut(method string, quick gojaabi.Native) {
	o.Amend(StringKey(method), func(function Value) {
		behaviour := BehaviourOf(function.(*goja.Object))
		original := behaviour.Call
		behaviour.Call = func(call Call) Value {
			if result := quick(call); result != nil {
				return result
			}
			return original(call)
		}
	})
}
