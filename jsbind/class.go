package jsbind

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
)

// A Style says how a constructor may be called, besides with new.
type Style int

const (
	// Legacy is a constructor function. Parent.call(this) initialises an instance
	// of a subclass, and any other plain call makes a new instance. Its members
	// are enumerable.
	Legacy Style = iota
	// Mixin is Legacy, except that Parent.call(this) initialises any object.
	Mixin
	// Strict is Legacy, except that it needs new.
	Strict
	// Modern is an ES class: it needs new, and its members are not enumerable.
	Modern
	// Web is Modern with enumerable members and a Symbol.toStringTag.
	Web
)

// A ClassSpec describes a native class.
type ClassSpec struct {
	Name   string
	Length int
	Style  Style
	// Parent is the constructor of the superclass, if any. Init must initialise
	// the parent's part itself.
	Parent *Object
	// Init prepares a new object, usually by calling [Attach]. If it is nil,
	// scripts cannot construct the class.
	Init func(this *Object, c Call)
}

// A Class is a native class whose instances carry a *T. They are ordinary
// objects, so scripts can subclass, patch and re-parent them.
type Class[T any] struct {
	Constructor *Object
	Prototype   *Object
	// Recover, if set, may find or make the state of a receiver that has none.
	Recover func(this Value) *T

	realm     *Realm
	name      string
	style     Style
	ownFields objects.Fields
}

// NewClass makes a native class.
func NewClass[T any](r *Realm, spec ClassSpec) *Class[T] {
	class := &Class[T]{realm: r, name: spec.Name, style: spec.Style}
	if spec.Init == nil {
		spec.Init = func(*Object, Call) { panic(r.TypeError("ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor")) }
	}
	class.makeConstructor(spec)

	if spec.Parent != nil {
		must(class.Constructor.SetPrototype(spec.Parent))
		must(class.Prototype.SetPrototype(spec.Parent.Get("prototype").(*Object)))
	}
	if spec.Style == Mixin && spec.Parent == nil {
		r.exposeHiddenState(class.Prototype)
	}
	if spec.Style == Web {
		must(class.Prototype.DefineDataPropertySymbol(goja.SymToStringTag, r.String(spec.Name),
			goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	return class
}

func (c *Class[T]) makeConstructor(spec ClassSpec) {
	r := c.realm
	constructor, prototype := r.Engine.NewConstructor(spec.Name, spec.Length, spec.Style >= Modern)
	c.Constructor, c.Prototype = constructor.Value(), prototype

	initialise := func(this *Object, args []Value) *Object {
		spec.Init(this, Call{This: this, Arguments: args})
		return this
	}
	constructor.Behaviour.Construct = func(args []Value, newTarget *Object) *Object {
		if newTarget == nil {
			return initialise(c.Blank(), args)
		}
		return initialise(r.Engine.NewCarrier(objects.PrototypeFor(newTarget, prototype)), args)
	}
	constructor.Behaviour.Call = func(call Call) Value {
		if spec.Style >= Strict {
			panic(r.NewError("TypeError", "Class constructor "+spec.Name+" cannot be invoked without 'new'"))
		}
		this, isObject := call.This.(*Object)
		if !isObject || spec.Style == Legacy && !c.isInstance(this) {
			this = c.Blank()
		}
		return initialise(this, call.Arguments)
	}
}

func (c *Class[T]) isInstance(object *Object) bool {
	return object.Prototype() == c.Prototype || c.realm.VM.InstanceOf(object, c.Constructor)
}

// Blank makes an instance that has yet to be given its state.
func (c *Class[T]) Blank() *Object { return c.realm.Engine.NewCarrier(c.Prototype) }

// BlankWithState is Blank, and also returns a zero state in the same allocation, for the caller to attach.
func (c *Class[T]) BlankWithState() (*Object, *T) {
	both := new(struct {
		carrier objects.Carrier
		state   T
	})
	return both.carrier.Init(c.realm.Engine.Objects(), c.Prototype), &both.state
}

// Wrap makes an instance around existing state, without running Init.
func (c *Class[T]) Wrap(state *T) *Object {
	object := c.Blank()
	Attach(object, state)
	return object
}

// Self returns the state of a receiver, or throws ERR_INVALID_THIS.
func (c *Class[T]) Self(this Value) *T {
	self := StateOf[T](this)
	if self == nil && c.Recover != nil {
		self = c.Recover(this)
	}
	if self == nil {
		panic(c.realm.TypeError("ERR_INVALID_THIS", "Value of \"this\" must be of type %s", c.name))
	}
	return self
}

// Method adds a method, and returns its function.
func (c *Class[T]) Method(name string, length int, method func(self *T, c Call) Value) *Object {
	function := c.function(name, length, method)
	c.Value(name, function)
	return function
}

// SymbolMethod adds a method with a symbol for its key.
func (c *Class[T]) SymbolMethod(key *goja.Symbol, method func(self *T, c Call) Value) {
	DefineSymbol(c.Prototype, key, c.function("["+key.String()+"]", 0, method))
}

func (c *Class[T]) function(name string, length int, method func(*T, Call) Value) *Object {
	return c.realm.NewFunction(name, length, func(call Call) Value {
		return OrUndefined(method(c.Self(call.This), call))
	})
}

// Value adds a data property to the prototype: a default, or an alias of a method.
func (c *Class[T]) Value(name string, value Value) {
	must(c.Prototype.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.ToFlag(c.style != Modern)))
}

// Getter adds a read-only accessor.
func (c *Class[T]) Getter(name string, get func(self *T) Value) {
	c.Accessor(name, get, nil)
}

// Accessor adds a getter and setter. Outside the Web style it is not enumerable,
// and reads as undefined on an object without state, such as the prototype.
func (c *Class[T]) Accessor(name string, get func(self *T) Value, set func(self *T, value Value)) {
	web := c.style == Web
	getter := func(this Value) Value {
		if self := StateOf[T](this); self != nil {
			return get(self)
		}
		if web {
			c.Self(this)
		}
		return Undefined
	}
	var setter func(this, value Value)
	if set != nil {
		setter = func(this, value Value) {
			if self := StateOf[T](this); self != nil || web {
				set(c.Self(this), value)
			} else if object, ok := this.(*Object); ok {
				Define(object, name, value)
			}
		}
	}
	c.realm.defineAccessor(c.Prototype, name, getter, setter, web)
}

// Field stands in for an own property that would cost too much to create on
// every instance. Reading it calls get, until a script assigns to it: then it
// becomes an ordinary property of that instance.
func (c *Class[T]) Field(name string, get func(self *T) Value) {
	c.realm.HiddenAccessor(c.Prototype, name, func(this Value) Value {
		if self := StateOf[T](this); self != nil {
			return get(self)
		}
		return Undefined
	}, func(this, value Value) {
		if object, ok := this.(*Object); ok {
			Define(object, name, value)
		}
	})
}
