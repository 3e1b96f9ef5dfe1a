package interpreter

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// The operands of a call are on top of the stack from a base: the function, the receiver and
// then the arguments. `new` has a place for the receiver too. The call removes them.

// CallOnStack makes the call that the current instruction stands for.
func (r *Realm) CallOnStack(base int) Value {
	m := r.Machine
	if function, ok := m.At(base).(*goja.Object); ok {
		if result := objects.CallOnStack(m, function, base); result != nil {
			return result
		}
	}
	panic(r.notCallable(m.At(base)))
}

// NewOnStack makes the `new` that the current instruction stands for.
func (r *Realm) NewOnStack(base int) *goja.Object {
	callee := r.Machine.At(base)
	if class, ok := callee.(*goja.Object); ok {
		if instance := r.constructOnStack(class, base, class); instance != nil {
			return instance
		}
	}
	panic(r.NewError(objects.TypeError, "%s is not a constructor", r.describeCallee(callee)))
}

// constructOnStack returns nil if class is no constructor.
func (r *Realm) constructOnStack(class *goja.Object, base int, newTarget *goja.Object) *goja.Object {
	m := r.Machine
	switch self := gojaabi.ImplementationOf(class).(type) {
	case *Class:
		return self.construct(m, base, newTarget)
	case *Closure:
		if self.code.kind != 0 {
			return nil
		}
		return self.construct(m, base, newTarget)
	}

	construct := objects.ConstructorOf(class)
	if construct == nil {
		return nil
	}
	if newTarget == class {
		newTarget = nil
	}
	instance := construct(m.Above(base+2), newTarget)
	m.Truncate(base)
	return instance
}

// Construct is Reflect.construct for what is known to be a constructor. newTarget may be nil.
func (r *Realm) Construct(class *goja.Object, args []Value, newTarget *goja.Object) *goja.Object {
	if newTarget == nil {
		newTarget = class
	}
	m := r.Machine
	base := m.Reserve(len(args) + 2)
	m.SetAt(base, class)
	for i, argument := range args {
		m.SetAt(base+2+i, gojaabi.OrUndefined(argument))
	}
	return r.constructOnStack(class, base, newTarget)
}

// MaxArguments is how many a call can have.
const MaxArguments = 1 << 20

// PushSpread pushes the values of an iterable, as the arguments of a call.
func (r *Realm) PushSpread(iterable Value) {
	m := r.Machine
	if elements, ok := r.PlainlyIterable(iterable).Storage(); ok && len(elements) <= MaxArguments {
		first := m.Reserve(len(elements))
		for i, element := range elements {
			m.SetAt(first+i, gojaabi.OrUndefined(element))
		}
		return
	}

	iteration, _ := r.Iterate(iterable)
	if gojaabi.IsNullish(iterable) {
		panic(r.NewError(objects.TypeError, "%s is not iterable (cannot read property %s)", r.describeOperand(0, iterable), iterable))
	}
	if iteration == nil {
		panic(r.NewError(objects.TypeError, "Spread syntax requires ...iterable[Symbol.iterator] to be a function"))
	}
	for value, first := iteration.Next(), m.Height(); value != nil; value = iteration.Next() {
		if m.Height()-first == MaxArguments {
			panic(r.StackOverflow())
		}
		m.Push(value)
	}
}

// A callFunction is a call of so many arguments.
type callFunction int

func (count callFunction) Exec(m *Machine) {
	base := m.Height() - int(count) - 2
	receiver, function := m.At(base), m.At(base+1)
	m.SetAt(base, function)
	m.SetAt(base+1, receiver)
	m.Push(realmOf(m).CallOnStack(base))
	m.Advance()
}

// argumentCount is for a call whose other operands are so many.
func argumentCount(m *Machine, o *gojaabi.Operation, others int) int {
	if o.Is(gojaabi.Variadic) {
		return m.VariadicCount() - others
	}
	return o.N
}

func (r *Realm) callOrEval(o *gojaabi.Operation) {
	m := r.Machine
	count := argumentCount(m, o, 2)
	if o.Opcode != gojaabi.CallEval || r.eval == nil || !gojaabi.Identical(m.Peek(count), r.eval) {
		callFunction(count).Exec(m)
		m.SetPC(o.PC)
		return
	}
	source := gojaabi.Undefined
	if count > 0 {
		source = m.Peek(count - 1)
	}
	m.Replace(count+2, r.evaluate(source, o))
}

// openPlaces moves the arguments on top of the stack up, and returns the height of the first place under them.
func openPlaces(m *Machine, count, places int) int {
	first := m.Reserve(places) - count
	copy(m.Above(first+places), m.Above(first)[:count])
	return first
}

func (r *Realm) new(o *gojaabi.Operation) {
	m := r.Machine
	m.Push(r.NewOnStack(openPlaces(m, argumentCount(m, o, 1), 1) - 1))
}

func (r *Realm) callSuper(o *gojaabi.Operation) {
	m := r.Machine
	instance := r.ConstructSuper(openPlaces(m, argumentCount(m, o, 0), 2))
	m.BindThis(instance)
	r.InitializeThis(instance)
	m.Push(instance)
}

// NewArguments makes the arguments object of the running function, whose scope is given.
func (r *Realm) NewArguments(o *gojaabi.Operation, scope *gojaabi.Scope) Value {
	m := r.Machine
	if o.Is(gojaabi.Mapped) && min(o.N, m.ArgumentCount()) > 0 || runningCode(m).start == 0 {
		current := m.Scope()
		m.SetScope(scope.Capture())
		defer m.SetScope(current)
		return o.Evaluate(m)
	}

	callee := r.restrictedCallee()
	if o.Is(gojaabi.Mapped) {
		callee = objects.Hidden(m.Callee())
	}
	return r.Realm.NewArguments(slices.Clone(GivenArguments(m, scope)), callee, r.ArrayValues())
}

var strictArguments = sampleOf("(function () { return arguments })()")

func (r *Realm) restrictedCallee() Value {
	if r.restrictedEntry == nil {
		r.restrictedEntry = objects.NameKey("callee").Own(r.runSample(strictArguments))
	}
	return r.restrictedEntry
}
