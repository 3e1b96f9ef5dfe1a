package interpreter

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// A Closure is a function that a script has written.
type Closure struct {
	objects.Function
	code    *Code
	scope   *gojaabi.Scope
	private *gojaabi.PrivateScope

	// An arrow function has these from the function around it.
	owner     *owner
	newTarget Value
}

// An owner is what `super` means in a method or a constructor.
type owner struct {
	home  *goja.Object
	class *Class // Only for a constructor or an initialiser.
}

// PlainClosure returns nil unless value is a Closure.
func PlainClosure(value Value) *Closure {
	if object, ok := value.(*goja.Object); ok {
		closure, _ := gojaabi.ImplementationOf(object).(*Closure)
		return closure
	}
	return nil
}

// closureOf returns nil unless value is a Closure or a Class.
func closureOf(value Value) *Closure {
	if closure := PlainClosure(value); closure != nil {
		return closure
	}
	if class := objects.As[Class](value); class != nil {
		return &class.Closure
	}
	return nil
}

// BytecodeOf returns the code of a function or class constructor, or nil.
func BytecodeOf(function *goja.Object) *gojaabi.Bytecode {
	if closure := closureOf(function); closure != nil && closure.code != nil {
		return closure.code.bytecode
	}
	return nil
}

// Kind has the flags Async, Generator, Arrow and Method.
func (c *Closure) Kind() gojaabi.Flags { return c.code.kind }

// IsSloppy reports whether it is a plain function that is not in strict mode.
func (c *Closure) IsSloppy() bool { return c.code.kind == 0 && !c.code.isStrict }

// NewClosure makes a function within the one that is running, whose code this must be.
// home is the object that it is a method of, or nil.
func (c *Code) NewClosure(child *Child, home *goja.Object) *goja.Object {
	r, m := c.realm, c.realm.Machine
	var closure *Closure
	if home == nil {
		closure = new(Closure)
	} else {
		method := &struct {
			Closure
			owner
		}{owner: owner{home: home}}
		closure, method.Closure.owner = &method.Closure, &method.owner
	}
	closure.code, closure.scope, closure.private = c.codeFor(child, m.Scope()), m.Scope().Capture(), m.PrivateScope()

	if child.kind&gojaabi.Arrow != 0 {
		closure.newTarget = m.NewTarget()
		if outer := closureOf(m.Callee()); outer != nil {
			closure.owner = outer.owner
		}
	}

	prototype := r.FunctionPrototype.Value()
	if child.kind&gojaabi.Generator != 0 {
		prototype = r.generatorsOfKind(child.kind).functions
	} else if child.kind&gojaabi.Async != 0 {
		prototype = r.asyncFunctionPrototype()
	}
	return closure.Init(&r.Realm, closure, prototype, child.kind == 0 || child.kind&gojaabi.Generator != 0)
}

// OwnProperties implements [objects.Callable].
func (c *Closure) OwnProperties() []Value {
	r, t := c.code.realm, c.code.Template
	entries := objects.LengthAndName(gojaabi.Integer(int64(t.length)), gojaabi.NameValue(t.name))

	var prototype *objects.Object
	switch {
	case t.kind == 0:
		prototype = r.NewObject()
		prototype.PutHidden(constructorKey, c.Value())
	case t.kind&gojaabi.Generator != 0:
		prototype = r.NewInstance(r.generatorsOfKind(t.kind).prototype, 0)
	default:
		return entries
	}
	return append(entries, (&gojaabi.Descriptor{Value: prototype.Value(), Writable: true}).Entry())
}

var constructorKey = objects.NameKey("constructor")

// Source implements [objects.Callable].
func (c *Closure) Source() string { return c.code.source }

// Call implements [objects.Callable].
func (c *Closure) Call(call goja.FunctionCall) Value {
	return objects.Invoke(c.Value(), call.This, call.Arguments...)
}

// CallOnStack implements [objects.StackCallable].
func (c *Closure) CallOnStack(m *Machine, base int, newTarget Value) Value {
	if newTarget == nil {
		newTarget = c.newTarget
	}
	code := c.code
	if code.runtime != m.Runtime() || m.Depth() > MaxDepth {
		return c.runIndirectly(m, base, newTarget)
	}

	count := m.Height() - base - 2
	m.Enter(code.program, base, c.scope, c.private, newTarget)
	var scope *gojaabi.Scope
	if code.isSimple {
		m.SetFrameSize(code.frameSize)
		code.bindSimple(m, count)
	} else {
		scope = code.bind(m, count, code.frameSize)
	}
	m.Poll()

	result := code.direct.Run(m)
	if scope != nil {
		code.release(scope)
	}
	m.Leave()
	return result
}

func (c *Closure) runIndirectly(m *Machine, base int, newTarget Value) Value {
	code := c.code
	r := code.realm
	if !r.isCurrent() {
		return c.runAbroad(m, base, newTarget)
	}
	r.checkDepth()
	code.warm()
	switch code.kind & (gojaabi.Async | gojaabi.Generator) {
	case gojaabi.Async:
		return r.callAsync(c, base)
	case gojaabi.Generator:
		return r.callGenerator(c, base)
	case gojaabi.Async | gojaabi.Generator:
		return r.callAsyncGenerator(c, base)
	}

	scope := c.enter(m, base, newTarget)
	result := r.executeFrame(code)
	if scope != nil {
		code.release(scope)
	}
	m.Leave()
	return result
}

// runAbroad is for a call from another realm.
func (c *Closure) runAbroad(m *Machine, base int, newTarget Value) Value {
	defer c.code.realm.takeTurn().resume()
	return c.CallOnStack(m, base, newTarget)
}

// enter starts a frame as the interpreter needs it, and returns the function's scope or nil.
func (c *Closure) enter(m *Machine, base int, newTarget Value) *gojaabi.Scope {
	count := m.Height() - base - 2
	m.Enter(c.code.program, base, c.scope, c.private, newTarget)
	scope := c.code.bind(m, count, c.code.height)
	m.Poll()
	return scope
}

// AssertConstructor returns nil unless the function is a plain one.
func (c *Closure) AssertConstructor() gojaabi.Constructor {
	if c.code.kind != 0 {
		return nil
	}
	return c.constructFromGo
}

func (c *Closure) constructFromGo(args []Value, newTarget *goja.Object) *goja.Object {
	r := realmOf(c.Realm().Machine)
	return r.Construct(c.Value(), args, newTarget)
}

func (c *Closure) construct(m *Machine, base int, newTarget *goja.Object) *goja.Object {
	instance, room := c.code.realm.newInstance(newTarget)
	m.SetAt(base+1, instance.Value())
	if result, isObject := c.CallOnStack(m, base, newTarget).(*goja.Object); isObject {
		return result
	}
	*room = max(*room, instance.Room())
	return instance.Value()
}

// newInstance also returns where the number of slots that such objects need is kept.
func (r *Realm) newInstance(newTarget *goja.Object) (instance *objects.Object, room *int) {
	switch target := gojaabi.ImplementationOf(newTarget).(type) {
	case *Class:
		return r.NewInstance(target.prototype, target.instanceRoom), &target.instanceRoom
	case *Closure:
		prototype, ok := target.PrototypeProperty().(*goja.Object)
		if !ok {
			prototype = r.ObjectPrototype.Value()
		}
		return r.NewInstance(prototype, target.code.instanceRoom), &target.code.instanceRoom
	}
	return r.NewInstance(objects.PrototypeFor(newTarget, r.ObjectPrototype.Value()), objects.DefaultRoom), new(int)
}
