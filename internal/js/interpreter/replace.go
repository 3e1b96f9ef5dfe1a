package interpreter

import (
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/regexp"
)

// A handler does what an operation does to the stack.
type handler func(*Realm, *gojaabi.Operation)

// A step is an instruction of ours that goes on to the next.
type step struct {
	handler
	operation gojaabi.Operation
}

func (s *step) Exec(m *Machine) {
	s.handler(realmOf(m), &s.operation)
	m.Advance()
}

// A branch is an instruction of ours whose handler says what runs next.
type branch step

func (b *branch) Exec(m *Machine) { b.handler(realmOf(m), &b.operation) }

var steps, branches [gojaabi.OpcodeCount]handler

func init() {
	steps = [gojaabi.OpcodeCount]handler{
		gojaabi.LoadSuper:              func(r *Realm, _ *gojaabi.Operation) { r.Machine.Push(r.Super()) },
		gojaabi.Subtract:               (*Realm).keepWhole,
		gojaabi.Multiply:               (*Realm).keepWhole,
		gojaabi.ToNumber:               (*Realm).keepWhole,
		gojaabi.Negate:                 (*Realm).keepWhole,
		gojaabi.Increment:              (*Realm).keepWhole,
		gojaabi.Decrement:              (*Realm).keepWhole,
		gojaabi.Power:                  (*Realm).power,
		gojaabi.Concatenate:            func(r *Realm, o *gojaabi.Operation) { r.concatenate(o.N) },
		gojaabi.InstanceOf:             (*Realm).instanceOf,
		gojaabi.In:                     (*Realm).in,
		gojaabi.GetElement:             (*Realm).getElement,
		gojaabi.GetElementKeepingKey:   (*Realm).getElementKeepingKey,
		gojaabi.GetSuperProperty:       (*Realm).getSuperProperty,
		gojaabi.SetProperty:            (*Realm).setProperty,
		gojaabi.SetElement:             (*Realm).setElement,
		gojaabi.ReferToProperty:        (*Realm).referToProperty,
		gojaabi.DeleteProperty:         (*Realm).deleteProperty,
		gojaabi.DeleteElement:          (*Realm).deleteProperty,
		gojaabi.RequireObjectCoercible: func(r *Realm, _ *gojaabi.Operation) { r.RequireDestructurable(r.Machine.Peek(0)) },
		gojaabi.SpreadProperties:       (*Realm).spreadProperties,
		gojaabi.CopyRest:               (*Realm).copyRest,
		gojaabi.AppendSpread:           (*Realm).appendSpread,
		gojaabi.NewTemplateObject:      (*Realm).newTemplateObject,
		gojaabi.NewArguments:           func(r *Realm, o *gojaabi.Operation) { r.Machine.Push(r.NewArguments(o, r.Machine.Scope())) },
		gojaabi.NewRest:                (*Realm).newRest,
		gojaabi.RunStaticInitializer:   (*Realm).runStaticInitializer,
		gojaabi.DefineComputedKey:      (*Realm).defineComputedKey,
		gojaabi.LoadComputedKey:        func(r *Realm, o *gojaabi.Operation) { r.Machine.Push(r.runningClass().computedKeys[o.N]) },
		gojaabi.DefinePrivateMethod:    (*Realm).definePrivateMethod,
		gojaabi.DefinePrivateField:     (*Realm).definePrivateField,
		gojaabi.Call:                   (*Realm).callOrEval,
		gojaabi.CallEval:               (*Realm).callOrEval,
		gojaabi.New:                    (*Realm).new,
		gojaabi.CallSuper:              (*Realm).callSuper,
		gojaabi.Spread:                 func(r *Realm, _ *gojaabi.Operation) { r.PushSpread(r.Machine.Pop()) },
		gojaabi.BeginForIn:             func(r *Realm, _ *gojaabi.Operation) { r.Machine.BeginIteration(r.NewForIn(r.Machine.Pop()), nil) },
		gojaabi.BeginForOf:             (*Realm).beginForOf,
		gojaabi.NextOrUndefined:        func(r *Realm, _ *gojaabi.Operation) { r.Machine.Push(gojaabi.OrUndefined(r.Machine.Cursor().Next())) },
		gojaabi.CollectRest:            (*Realm).collectRest,
		gojaabi.CloseIteration:         func(r *Realm, _ *gojaabi.Operation) { r.CloseIteration() },
		gojaabi.BeginForAwait:          (*Realm).beginForAwait,
	}
	branches = [gojaabi.OpcodeCount]handler{
		gojaabi.Return:           (*Realm).returnFromDerived,
		gojaabi.Yield:            (*Realm).yield,
		gojaabi.YieldDelegate:    (*Realm).yield,
		gojaabi.Await:            func(r *Realm, _ *gojaabi.Operation) { r.await(r.Machine.Pop()) },
		gojaabi.NextOrJump:       (*Realm).nextOrJump,
		gojaabi.AwaitNext:        func(r *Realm, _ *gojaabi.Operation) { r.await(r.AskForNext()) },
		gojaabi.AwaitedOrJump:    (*Realm).awaitedOrJump,
		gojaabi.AwaitCloseOrJump: (*Realm).awaitCloseOrJump,
	}
}

// replace returns the instruction of ours that stands for one of goja's, or nil. The
// commonest have types of their own, which take little or no memory.
func (t *Template) replace(pc int) gojaabi.Instruction {
	o := t.bytecode.At(pc)
	switch o.Opcode {
	case gojaabi.GetProperty:
		if o.Is(gojaabi.Callee) {
			return getMethod(o.Name)
		}
		return getProperty(o.Name)
	case gojaabi.Call:
		if !o.Is(gojaabi.Variadic) {
			return callFunction(o.N)
		}
	case gojaabi.Return:
		if !o.Is(gojaabi.InScope) {
			return returnValue{}
		}
	case gojaabi.Add:
		return add{t.instructions[pc]}
	case gojaabi.NewRegExp:
		return &NewRegExp{regexp.NewLiteral(o.Name.String())}
	case gojaabi.Count:
		return counter{&t.counts[o.N]}
	case gojaabi.NewObject:
		return newObject{}
	case gojaabi.NewArray:
		return newArray(o.N)
	case gojaabi.AppendElement:
		return appendElement{}
	case gojaabi.Constant:
		if o.NeedsConversion() {
			return loadConstant{o.Constant()}
		}
	case gojaabi.Jump, gojaabi.JumpIfTrue, gojaabi.JumpIfFalse:
		if o.N <= 0 {
			return &loopJump{t.instructions[pc]}
		}
	case gojaabi.EnterBlock:
		if layout := o.Layout(); layout.TakesOperand {
			return &EnterBlock{layout}
		}
	case gojaabi.NewFunction, gojaabi.NewClass, gojaabi.NewStaticInitializer:
		return t.replaceDefinition(o)
	}

	if handler := steps[o.Opcode]; handler != nil {
		return &step{handler, o}
	}
	if handler := branches[o.Opcode]; handler != nil {
		return &branch{handler, o}
	}
	return nil
}

func (t *Template) replaceDefinition(o gojaabi.Operation) gojaabi.Instruction {
	switch o.Opcode {
	case gojaabi.NewClass:
		definition := t.defineClass(&o)
		return &step{handler: func(r *Realm, _ *gojaabi.Operation) { r.newClass(definition) }}
	case gojaabi.NewStaticInitializer:
		operands := gojaabi.Operands[gojaabi.StaticOperands](&o)
		initializer := t.addInitializer(operands.InitFields)
		return &step{handler: func(r *Realm, _ *gojaabi.Operation) { r.newStaticInitializer(operands, initializer) }}
	}

	operands := gojaabi.Operands[gojaabi.FunctionOperands](&o)
	child := t.addChild(operands.Prg, operands.Name)
	child.source, child.length, child.kind = operands.Source, operands.Length, o.Flags
	child.isStrict = operands.Strict
	if o.Is(gojaabi.Generator) && strings.HasPrefix(child.source, "async") { // goja compiles one only as a plain generator.
		child.kind |= gojaabi.Async
	}
	return &NewFunction{child, o.N}
}

// A NewFunction is the instruction that makes a closure.
type NewFunction struct {
	Child *Child
	// HomeDepth is 1 if the object on top of the stack is that of a method, and so on. It is 0 for no method.
	HomeDepth int
}

// Exec implements [gojaabi.Instruction].
func (n *NewFunction) Exec(m *Machine) {
	var home *goja.Object
	if n.HomeDepth > 0 {
		home = m.Peek(n.HomeDepth - 1).(*goja.Object)
	}
	m.Push(runningCode(m).NewClosure(n.Child, home))
	m.Advance()
}

// An EnterBlock is the instruction for a block whose first variable is on the stack.
type EnterBlock struct{ gojaabi.ScopeLayout }

// Exec implements [gojaabi.Instruction].
func (e *EnterBlock) Exec(m *Machine) {
	OpenScope(m, &e.ScopeLayout).Values[0] = m.Pop()
	clear(m.Above(m.Reserve(e.Slots)))
	m.Advance()
}

// OpenScope starts the scope of a block.
func OpenScope(m *Machine, layout *gojaabi.ScopeLayout) *gojaabi.Scope {
	scope := m.OpenScope(layout.Variables)
	if layout.IsNamed() {
		scope.Name(layout)
	}
	return scope
}

type getProperty unistring.String

func (name getProperty) Exec(m *Machine) {
	m.Replace(1, realmOf(m).GetProperty(m.Peek(0), objects.NameKey(unistring.String(name))))
	m.Advance()
}

type getMethod unistring.String

func (name getMethod) Exec(m *Machine) {
	m.Push(realmOf(m).GetProperty(m.Peek(0), objects.NameKey(unistring.String(name))))
	m.Advance()
}

type newObject struct{}

func (newObject) Exec(m *Machine) {
	m.Push(realmOf(m).NewObject().Value())
	m.Advance()
}

type newArray int

func (room newArray) Exec(m *Machine) {
	m.Push(realmOf(m).NewBlankArray(0, int(room)).Value())
	m.Advance()
}

type appendElement struct{}

func (appendElement) Exec(m *Machine) {
	objects.ArrayOf(m.Peek(1)).Append(m.Peek(0))
	m.Drop(1)
	m.Advance()
}

// A loadConstant has a flat string where goja has a rope, which runtimes must not share, or an integer for a whole float.
type loadConstant struct{ value Value }

func (l loadConstant) Exec(m *Machine) {
	m.Push(l.value)
	m.Advance()
}

// add keeps strings within their limit, and numbers whole.
type add struct{ gojaabi.Instruction }

func (a add) Exec(m *Machine) {
	left, right := m.Peek(1), m.Peek(0)
	if gojaabi.IsString(left) && gojaabi.IsString(right) {
		m.Replace(2, realmOf(m).Concat(left, right))
		m.Advance()
		return
	}
	a.Instruction.Exec(m)
	m.Replace(1, gojaabi.KeepWhole(m.Peek(0)))
}
