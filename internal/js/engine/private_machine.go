package engine

import (
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

func programOf(compiled *goja.Program) *program { return (*program)(unsafe.Pointer(compiled)) }

func (p *program) instructions() []instruction { return p.code }

// withInstructions returns a copy of p that has the same name and positions.
func (p *program) withInstructions(code []instruction) *program {
	return &program{code, p.funcName, p.src, p.srcMap}
}

// fields returns the addressable struct that holds an instruction's operands.
func (o operation) fields() reflect.Value {
	holder := reflect.TypeOf(o.instruction)
	if holder.Kind() == reflect.Pointer {
		holder = holder.Elem()
	}
	return reflect.NewAt(holder, (*words)(unsafe.Pointer(&o.instruction)).data).Elem()
}

// operandOf returns an operand by name, or all of them if no name is given.
func operandOf[T any](o operation, path ...string) *T { return fieldIn[T](o.fields(), path...) }

func machineOf(vm *goja.Runtime) *machine {
	return *(**machine)(unsafe.Add(unsafe.Pointer(vm), places.machine))
}

func (r *Realm) reflectMachine() reflect.Value {
	return reflect.ValueOf(r.vm).Elem().FieldByName("vm").Elem()
}

// Jobs returns where goja queues promise jobs.
func (r *Realm) Jobs() *[]func() { return (*[]func())(unsafe.Add(unsafe.Pointer(r.vm), places.jobs)) }

func (r *Realm) enqueue(job func()) { *r.Jobs() = append(*r.Jobs(), job) }

// CallDepth returns the number of frames on the call stack.
func (r *Realm) CallDepth() int { return len(machineOf(r.vm).callStack) }

func (m *machine) globalScope() *scope {
	return (*scope)(unsafe.Add(unsafe.Pointer(m.r), places.globalScope))
}

// Instructions are shared by runtimes, so they find the realm through the machine.
// It is kept as an argument of the global scope, which has no others.
func (m *machine) setRealm(r *Realm) {
	m.globalScope().extraArgs = []goja.Value{valueOfKind(kinds.null, r)}
}

func (m *machine) realm() *Realm { return (*Realm)(wordsOf(m.globalScope().extraArgs[0]).data) }

func (m *machine) isLexicalGlobal(name unistring.String) bool {
	_, found := m.globalScope().names[name]
	return found
}

// goTo sets the index of the instruction that is running, or that runs next.
func (m *machine) goTo(pc int) { m.pc = pc }

func (m *machine) switchProgram(p *program) { m.prg = p }

// operands returns the stack, with the topmost value last.
func (m *machine) operands() []goja.Value { return m.stack[:m.sp] }

func (m *machine) peek(depth int) *goja.Value { return &m.stack[m.sp-1-depth] }

func (m *machine) drop(count int) { m.sp -= count }

func (m *machine) push(value goja.Value) {
	if m.sp < len(m.stack) {
		m.stack[m.sp] = value
	} else {
		m.stack = append(m.stack, value)
	}
	m.sp++
}

func (m *machine) argumentCount() int { return m.args }

// frameSlot returns the place of this, for 0, or of what follows it on the stack.
func (m *machine) frameSlot(index int) *goja.Value { return &m.stack[m.sb+index] }

func (m *machine) scopeSlot(level, index int) *goja.Value {
	s := m.stash
	for range level {
		s = s.outer
	}
	return &s.values[index]
}

// savedArguments returns the parameters of a function that keeps them in its scope,
// and the arguments that follow those.
func (m *machine) savedArguments(parameters int) (declared, extra []goja.Value) {
	return m.stash.values[:min(parameters, m.args)], m.stash.extraArgs
}

// withSavedArguments runs f in a scope that has the given arguments.
func (m *machine) withSavedArguments(declared, extra []goja.Value, f func()) {
	current := m.stash
	m.stash = &scope{values: declared, extraArgs: extra}
	f()
	m.stash = current
}

// A cursor travels in two fields that goja sets only for its own iterators, and
// ignores when it closes one.
func (m *machine) beginIteration(c cursor) {
	w := *(*words)(unsafe.Pointer(&c))
	m.iterStack = append(m.iterStack, iteration{f: w.kind, aiter: w.data})
}

// cursor returns that of the innermost loop or pattern, or nil if it is goja's.
func (m *machine) cursor() cursor {
	if top := &m.iterStack[len(m.iterStack)-1]; top.aiter != nil {
		return *(*cursor)(unsafe.Pointer(&words{top.f, top.aiter}))
	}
	return nil
}

func (m *machine) loopValue() goja.Value { return m.iterStack[len(m.iterStack)-1].val }

func (m *machine) setLoopValue(value goja.Value) { m.iterStack[len(m.iterStack)-1].val = value }

func (m *machine) endIteration() {
	last := len(m.iterStack) - 1
	m.iterStack[last], m.iterStack = iteration{}, m.iterStack[:last]
}

// call starts a call of the function that is under count arguments on the stack.
func (m *machine) call(function *goja.Object, count int) {
	self := implementationOf(function)
	methodOf[func(unsafe.Pointer, *machine, int)](self, places.vmCall)(self.data, m, count)
}

// callerNewTarget returns new.target for the caller of the running native function.
// goja sets it only when it enters a function from Go, as `new` does, and then the
// function returns to no instruction.
func (m *machine) callerNewTarget() goja.Value {
	if frames := m.callStack; len(frames) > 1 && frames[len(frames)-2].pc < 0 {
		return frames[len(frames)-1].newTarget
	}
	return nil
}
