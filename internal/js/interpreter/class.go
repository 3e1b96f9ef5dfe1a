package interpreter

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// A Class is a class's constructor. Its code is nil if the class declares none.
//
// While a class is being defined, a second Class that scripts never see holds its static members.
type Class struct {
	Closure
	owner
	realm        *Realm
	definition   *classDefinition
	prototype    *goja.Object
	instanceRoom int

	initializer    *Closure // Nil if there are no fields.
	computedKeys   []Value
	brand          *gojaabi.PrivateBrand // Nil if there are no private members.
	privateMethods []Value
}

// A classDefinition is the shared part of a class.
type classDefinition struct {
	*gojaabi.ClassOperands
	name                     Value
	isDerived                bool
	constructor, initializer *Child // Either may be nil.
}

func (t *Template) addInitializer(bytecode *gojaabi.Bytecode) *Child {
	if bytecode == nil {
		return nil
	}
	child := t.addChild(bytecode, "")
	child.kind = gojaabi.Method
	return child
}

func (t *Template) defineClass(o *gojaabi.Operation) *classDefinition {
	operands := gojaabi.Operands[gojaabi.ClassOperands](o)
	return &classDefinition{
		ClassOperands: operands,
		name:          gojaabi.NameValue(t.original(operands.Name)),
		isDerived:     o.Is(gojaabi.Derived),
		constructor:   t.addInitializer(operands.Ctor),
		initializer:   t.addInitializer(operands.InitFields),
	}
}

func (r *Realm) newClass(definition *classDefinition) {
	m := r.Machine
	parent, inherited := r.FunctionPrototype.Value(), r.ObjectPrototype.Value()
	if definition.isDerived {
		parent, inherited = r.heritage(m.Pop())
	}

	c := &Class{realm: r, definition: definition}
	class := c.Init(&r.Realm, c, parent, true)
	prototype := r.NewInstance(inherited, objects.DefaultRoom)
	prototype.PutHidden(constructorKey, class)
	c.prototype = prototype.Value()
	c.owner = owner{home: c.prototype, class: c}

	if definition.HasPrivateEnv {
		c.makeBrand(definition.NumPrivateFields, definition.NumPrivateMethods)
		private := &gojaabi.PrivateScope{InstanceType: c.brand, Outer: m.PrivateScope()}
		private.Name(c.brand, definition.PrivateFields, definition.PrivateMethods)
		m.SetPrivateScope(private)
	}
	c.scope, c.private, c.Closure.owner = m.Scope().Capture(), m.PrivateScope(), &c.owner
	if definition.constructor != nil {
		c.code = runningCode(m).codeFor(definition.constructor, c.scope)
	}
	c.makeInitializer(definition.initializer)

	m.Push(c.prototype)
	m.Push(class)
}

// heritage returns the prototypes of a derived class and of its prototype.
func (r *Realm) heritage(superclass Value) (parent, inherited *goja.Object) {
	if gojaabi.IsNull(superclass) {
		return r.FunctionPrototype.Value(), nil
	}
	if objects.ConstructorOf(superclass) == nil {
		panic(r.NewError(objects.TypeError, "Class extends value %s is not a constructor or null", objects.Describe(superclass)))
	}
	parent = superclass.(*goja.Object)
	found := objects.Property(parent, "prototype")
	inherited, isObject := found.(*goja.Object)
	if !isObject && !gojaabi.IsNull(found) {
		panic(r.NewError(objects.TypeError, "Class extends value does not have valid prototype property %s", objects.Describe(found)))
	}
	return parent, inherited
}

func (c *Class) makeBrand(fields, methods uint32) {
	c.brand = &gojaabi.PrivateBrand{NumFields: fields, NumMethods: methods}
	c.privateMethods = make([]Value, methods)
}

func (c *Class) makeInitializer(child *Child) {
	if child != nil {
		c.initializer = closureOf(runningCode(c.realm.Machine).NewClosure(child, nil))
		c.initializer.owner = &c.owner
	}
}

func (r *Realm) newStaticInitializer(operands *gojaabi.StaticOperands, initializer *Child) {
	c := &Class{realm: r}
	c.owner.class = c
	if operands.NumPrivateFields+operands.NumPrivateMethods > 0 {
		c.makeBrand(operands.NumPrivateFields, operands.NumPrivateMethods)
	}
	c.makeInitializer(initializer)
	r.Machine.Push(c.Init(&r.Realm, c, nil, false))
}

func (r *Realm) runStaticInitializer(o *gojaabi.Operation) {
	m := r.Machine
	statics, class := objects.As[Class](m.Peek(2)), m.Peek(0).(*goja.Object)
	statics.home = class
	if statics.initializer != nil {
		statics.initializer.private = m.PrivateScope()
	}
	if statics.brand != nil {
		names := gojaabi.Operands[gojaabi.StaticNames](o)
		m.PrivateScope().StaticType = statics.brand
		m.PrivateScope().Name(statics.brand, names.PrivateFields, names.PrivateMethods)
	}
	statics.initialize(class)
	m.Replace(3, class)
}

func (r *Realm) defineComputedKey(o *gojaabi.Operation) {
	m := r.Machine
	class := objects.As[Class](m.Peek(o.N - 1))
	class.computedKeys = append(class.computedKeys, objects.KeyOf(m.Peek(0)).Value())
	m.Drop(1)
}

func (r *Realm) definePrivateMethod(o *gojaabi.Operation) {
	m := r.Machine
	place := &objects.As[Class](m.Peek(o.Level - 1)).privateMethods[o.N]
	method := m.Pop().(*goja.Object)
	if !o.Is(gojaabi.Getter | gojaabi.Setter) {
		*place = method
		return
	}

	accessor := gojaabi.DescriptorOf(*place)
	if accessor == nil {
		accessor = &gojaabi.Descriptor{Accessor: true}
		*place = accessor.Entry()
	}
	if o.Is(gojaabi.Getter) {
		accessor.GetterFunc = method
	} else {
		accessor.SetterFunc = method
	}
}

func (r *Realm) runningClass() *Class { return closureOf(r.Machine.Callee()).owner.class }

func (r *Realm) definePrivateField(o *gojaabi.Operation) {
	m := r.Machine
	instance := gojaabi.ImplementationOf(m.Peek(1).(*goja.Object))
	instance.GetPrivateEnv(r.runningClass().brand, false).Fields[o.N] = m.Pop()
}

// Super returns what `super` is in the running function.
func (r *Realm) Super() Value {
	if prototype := closureOf(r.Machine.Callee()).owner.home.Prototype(); prototype != nil {
		return prototype
	}
	return gojaabi.Null
}

// initialize gives an object the class's private methods and its fields.
func (c *Class) initialize(instance *goja.Object) {
	if c.brand != nil {
		gojaabi.ImplementationOf(instance).GetPrivateEnv(c.brand, true).Methods = c.privateMethods
	}
	if c.initializer != nil {
		objects.Invoke(c.initializer.Value(), instance)
	}
}

func (c *Class) construct(m *Machine, base int, newTarget *goja.Object) *goja.Object {
	if c.definition.isDerived {
		return c.constructDerived(m, base, newTarget)
	}

	instance, room := c.realm.newInstance(newTarget)
	c.initialize(instance.Value())
	result := instance.Value()
	if c.code == nil {
		m.Truncate(base)
	} else {
		m.SetAt(base+1, result)
		if returned, isObject := c.Closure.CallOnStack(m, base, newTarget).(*goja.Object); isObject {
			return returned
		}
	}
	*room = max(*room, instance.Room())
	return result
}

func (c *Class) constructDerived(m *Machine, base int, newTarget *goja.Object) *goja.Object {
	if c.code == nil {
		instance := c.constructParent(base, newTarget)
		c.initialize(instance)
		return c.noteRoom(instance)
	}

	m.SetAt(base+1, nil)
	result := c.Closure.CallOnStack(m, base, newTarget)
	if returned, isObject := result.(*goja.Object); isObject {
		return returned
	}
	if !gojaabi.IsUndefined(result) {
		panic(c.realm.NewError(objects.TypeError, "Derived constructors may only return object or undefined"))
	}
	instance, isBound := m.At(base + 1).(*goja.Object) // The frame has ended, but nothing has used its place.
	if !isBound {
		panic(c.realm.NewError(objects.ReferenceError, "Must call super constructor in derived class before accessing 'this' or returning from derived constructor"))
	}
	return c.noteRoom(instance)
}

func (c *Class) noteRoom(instance *goja.Object) *goja.Object {
	if plain := objects.Plain(instance); plain != nil {
		c.instanceRoom = max(c.instanceRoom, plain.Room())
	}
	return instance
}

func (c *Class) constructParent(base int, newTarget *goja.Object) *goja.Object {
	r := c.realm
	r.NoteAccess()
	parent := gojaabi.Null
	if class := c.Proto(); class != nil {
		r.Machine.SetAt(base, class)
		if instance := r.constructOnStack(class, base, newTarget); instance != nil {
			return instance
		}
		if class != r.FunctionPrototype.Value() {
			parent = class
		}
	}
	panic(r.NewError(objects.TypeError, "Super constructor %s of anonymous class is not a constructor", objects.Describe(parent)))
}

// ConstructSuper is the first half of `super(…)`, whose arguments are on the stack as those of a call are.
func (r *Realm) ConstructSuper(base int) *goja.Object {
	return r.runningClass().constructParent(base, r.Machine.NewTarget().(*goja.Object))
}

// InitializeThis is the second half, once `this` is bound.
func (r *Realm) InitializeThis(instance *goja.Object) { r.runningClass().initialize(instance) }

// OwnProperties implements [objects.Callable].
func (c *Class) OwnProperties() []Value {
	entries := objects.LengthAndName(gojaabi.Integer(int64(c.definition.Length)), c.definition.name)
	return append(entries, (&gojaabi.Descriptor{Value: c.prototype}).Entry())
}

// Source implements [objects.Callable].
func (c *Class) Source() string { return c.definition.Source }

// CallOnStack throws.
func (c *Class) CallOnStack(*Machine, int, Value) Value {
	name := objects.Property(c.Value(), "name")
	if !gojaabi.IsString(name) || !name.ToBoolean() {
		panic(c.realm.NewError(objects.TypeError, "Class constructors cannot be invoked without 'new'"))
	}
	panic(c.realm.NewError(objects.TypeError, "Class constructor %s cannot be invoked without 'new'", name))
}

// AssertConstructor returns the class's [[Construct]].
func (c *Class) AssertConstructor() gojaabi.Constructor { return c.constructFromGo }
