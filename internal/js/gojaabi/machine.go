package gojaabi

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/dop251/goja"
)

// A Machine is the interpreter of one runtime: its operand stack, call stack and registers.
//
// A frame is part of the operand stack: the callee, and then slots that count from 0. Slot 0
// is `this`, and parameters, variables and operands follow it.
type Machine struct {
	machine

	// Owner is for whoever installed the machine. Instructions are shared by runtimes, so
	// this is how one finds the state of the runtime that it is in. See also SwitchTo.
	Owner any
	// OnInspection is called, in the middle of a script, soon after RequestInspection. It may end the script by a panic.
	OnInspection func()

	samplers    []*func()
	requests    atomic.Uint32
	numbers     *numberSlab
	freeNumbers uint
	scopes      scopePool
}

func fieldOf[T any](vm *goja.Runtime, offset uintptr) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(vm), offset))
}

func machineField(vm *goja.Runtime) **Machine { return fieldOf[*Machine](vm, runtimeFields.machine) }

// Install gives a runtime that has run nothing yet a Machine in place of goja's own.
func Install(vm *goja.Runtime) *Machine {
	m, original := new(Machine), *machineField(vm)
	m.r, m.sb, m.stash, m.maxCallStackSize = vm, original.sb, original.stash, original.maxCallStackSize
	*machineField(vm) = m
	return m
}

// MachineOf is only for a runtime that has been through Install.
func MachineOf(vm *goja.Runtime) *Machine { return *machineField(vm) }

// JobsOf returns where goja queues a runtime's promise jobs.
func JobsOf(vm *goja.Runtime) *[]func() { return fieldOf[[]func()](vm, runtimeFields.jobs) }

// PC returns the index of the instruction that is running, or that runs next.
func (m *Machine) PC() int { return m.pc }

// SetPC sets it.
func (m *Machine) SetPC(pc int) { m.pc = pc }

// Advance goes on to the next instruction.
func (m *Machine) Advance() { m.pc++ }

// Halt makes Interpret return. It keeps the position.
func (m *Machine) Halt() { m.pc = ^m.pc }

// Step runs one instruction, and reports whether that called Halt.
func (m *Machine) Step() (halted bool) {
	m.prg.code[m.pc].Exec(m)
	if m.pc >= 0 {
		return false
	}
	m.pc = ^m.pc
	return true
}

// Interpret runs the current frame's instructions until one calls Halt.
func (m *Machine) Interpret() {
	code := m.prg.code
	for m.pc >= 0 {
		code[m.pc].Exec(m)
	}
	m.pc = ^m.pc
}

// Height returns the height of the whole stack.
func (m *Machine) Height() int { return m.sp }

// Truncate lowers the stack to a height.
func (m *Machine) Truncate(height int) { m.sp = height }

// FrameSize counts the frame's slots.
func (m *Machine) FrameSize() int { return m.sp - m.sb }

// SetFrameSize makes the frame end after so many slots. What any new ones hold is unspecified.
func (m *Machine) SetFrameSize(slots int) {
	m.sp = m.sb + slots
	if m.sp > len(m.stack) {
		m.growStack()
	}
}

// Reserve raises the stack, and returns its former height. What the new places hold is unspecified.
func (m *Machine) Reserve(count int) int {
	m.sp += count
	if m.sp > len(m.stack) {
		m.growStack()
	}
	return m.sp - count
}

// The stack's length rises in steps, so that ClearUnused need clear only what has been used.
const stackStep = 32

//go:noinline
func (m *Machine) growStack() {
	if m.sp > cap(m.stack) {
		m.stack = append(make([]goja.Value, 0, 2*m.sp), m.stack...)
	}
	m.stack = m.stack[:min(m.sp+stackStep, cap(m.stack))]
}

// Push adds a value to the stack.
func (m *Machine) Push(value goja.Value) {
	top := m.Reserve(1)
	m.stack[top] = value
}

// Pop removes the value on top.
func (m *Machine) Pop() goja.Value {
	m.sp--
	return m.stack[m.sp]
}

// Drop removes so many values.
func (m *Machine) Drop(count int) { m.sp -= count }

// Peek returns a value, counting from 0 at the top.
func (m *Machine) Peek(depth int) goja.Value { return m.stack[m.sp-1-depth] }

// Replace replaces so many values with one.
func (m *Machine) Replace(count int, value goja.Value) {
	m.sp -= count - 1
	m.stack[m.sp-1] = value
}

// At returns a value by its height.
func (m *Machine) At(height int) goja.Value { return m.stack[height] }

// SetAt replaces it.
func (m *Machine) SetAt(height int, value goja.Value) { m.stack[height] = value }

// Above returns the values from a height up. They stay readable while scripts run above them,
// but the stack may move, so they can be written only until then.
func (m *Machine) Above(height int) []goja.Value { return m.stack[height:m.sp:m.sp] }

// ClearUnused forgets the values that calls which have returned left above the top.
func (m *Machine) ClearUnused() {
	clear(m.stack[m.sp:])
	m.stack = m.stack[:min(m.sp+stackStep, len(m.stack))]
}

// Slot returns a slot of the frame. It is nil for a variable that has not been initialised.
func (m *Machine) Slot(index int) goja.Value { return m.stack[m.sb+index] }

// SetSlot replaces it.
func (m *Machine) SetSlot(index int, value goja.Value) { m.stack[m.sb+index] = value }

// Slots returns some of the frame, as Above does.
func (m *Machine) Slots(from, to int) []goja.Value { return m.stack[m.sb+from : m.sb+to] }

// CalleeSlot is where Callee is.
const CalleeSlot = -1

// Callee returns the running function, or undefined in a script.
func (m *Machine) Callee() goja.Value { return m.Slot(CalleeSlot) }

// NewTarget returns new.target, or nil.
func (m *Machine) NewTarget() goja.Value { return m.newTarget }

// ArgumentCount returns what SetArgumentCount was given.
func (m *Machine) ArgumentCount() int { return m.args }

// SetArgumentCount says how many arguments the frame has. The instructions
// marked AfterArguments count their slots from there.
func (m *Machine) SetArgumentCount(count int) { m.args = count }

// Result returns the completion value of a script, which also carries a function's
// result through its finally blocks.
func (m *Machine) Result() goja.Value { return m.result }

// SetResult sets it.
func (m *Machine) SetResult(value goja.Value) { m.result = value }

// Depth counts the frames on the call stack.
func (m *Machine) Depth() int { return len(m.callStack) }

// Enter starts a frame, whose callee is at a height of the stack. newTarget may be nil.
func (m *Machine) Enter(code *Program, callee int, scope *Scope, private *PrivateScope, newTarget goja.Value) {
	depth := len(m.callStack)
	if depth == cap(m.callStack) {
		m.callStack = slices.Grow(m.callStack, 1)
		m.Enter(code, callee, scope, private, newTarget) // Going on from here would have every call save its registers.
		return
	}
	m.callStack = m.callStack[:depth+1]
	caller := &m.callStack[depth]
	caller.pc, caller.sb, caller.args = m.pc, m.sb, m.args
	caller.prg, caller.stash, caller.privEnv, caller.newTarget, caller.result = m.prg, m.stash, m.privEnv, m.newTarget, m.result

	m.prg, m.stash, m.privEnv, m.newTarget = &code.program, scope, private, newTarget
	m.pc, m.sb = 0, callee+1
}

// Leave ends a frame, and removes it from the stack with its callee.
func (m *Machine) Leave() {
	depth := len(m.callStack) - 1
	caller := &m.callStack[depth]
	m.sp = m.sb - 1
	m.pc, m.sb, m.args = caller.pc, caller.sb, caller.args
	m.prg, m.stash, m.privEnv, m.newTarget, m.result = caller.prg, caller.stash, caller.privEnv, caller.newTarget, caller.result
	caller.stash = nil
	m.callStack = m.callStack[:depth]
}

// Hold runs body with a frame on the call stack. Whenever that is empty, goja runs its
// promise jobs and discards the operand stack.
func (m *Machine) Hold(body func()) {
	m.callStack = append(m.callStack, callFrame{})
	depth := len(m.callStack)
	defer func() { m.callStack = m.callStack[:min(depth-1, len(m.callStack))] }()
	body()
}

// Either value of the machine's flag stops goja's own loop. See CompileEval for the second.
const hostInterrupt, ourInterrupt = 1, 2

// The bits of a machine's requests.
const sampleRequest, inspectionRequest = 1, 2

// OnSample has a function called, in the middle of a script, soon after each RequestSample.
func (m *Machine) OnSample(sample func()) (remove func()) {
	m.samplers = append(m.samplers, &sample)
	return func() {
		m.samplers = slices.DeleteFunc(slices.Clone(m.samplers), func(other *func()) bool { return other == &sample })
	}
}

// RequestSample asks for a call of what OnSample was given. Any goroutine may call it.
func (m *Machine) RequestSample() { m.requests.Or(sampleRequest) }

// RequestInspection asks for a call of OnInspection. Any goroutine may call it.
func (m *Machine) RequestInspection() { m.requests.Or(inspectionRequest) }

// Poll lets an interrupt or a sample happen. Code that may run for long must call it regularly.
func (m *Machine) Poll() {
	if atomic.LoadUint32(&m.interrupted)|m.requests.Load() != 0 {
		m.attend()
	}
}

func (m *Machine) attend() {
	requests := m.requests.Swap(0)
	if requests&sampleRequest != 0 {
		for _, sample := range m.samplers {
			(*sample)()
		}
	}
	if requests&inspectionRequest != 0 {
		m.OnInspection()
	}
	if atomic.LoadUint32(&m.interrupted) == hostInterrupt {
		// Only goja's own loop can make the error.
		if _, err := m.r.RunProgram(emptyProgram()); err != nil {
			panic(err)
		}
	}
}

// BindThis consumes the reference that the instruction before a super call leaves.
func (m *Machine) BindThis(value goja.Value) {
	last := len(m.refStack) - 1
	target := m.refStack[last]
	m.refStack[last], m.refStack = nil, m.refStack[:last]
	target.Set(value)
}

// VariadicCount counts the values above the mark that a StartVariadic instruction left.
func (m *Machine) VariadicCount() (count int) {
	for mark := variadicMark(); !Identical(m.Peek(count), mark); {
		count++
	}
	return count
}
