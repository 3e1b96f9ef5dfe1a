package gojaabi

import (
	"errors"
	"sort"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// An Instruction is one step of a program. A type of ours with this method is one to
// goja. It must say which instruction runs next.
type Instruction interface{ Exec(*Machine) }

func wordsOfInstruction(instruction Instruction) words {
	return *(*words)(unsafe.Pointer(&instruction))
}

// Bytecode is a function or script as goja compiled it. It never changes, and runtimes may share it.
type Bytecode = program

// BytecodeOf returns the code of a script.
func BytecodeOf(compiled *goja.Program) *Bytecode { return (*program)(unsafe.Pointer(compiled)) }

// Len counts the instructions.
func (p *program) Len() int { return len(p.code) }

// Instructions is for reading.
func (p *program) Instructions() []Instruction { return p.code }

// SourceAt returns the compiled text from the position that goja recorded for an
// instruction, or "" if it recorded none for just that one.
func (p *program) SourceAt(pc int) string {
	after := sort.Search(len(p.srcMap), func(i int) bool { return p.srcMap[i].pc > pc })
	if after == 0 || p.srcMap[after-1].pc != pc || p.src == nil {
		return ""
	}
	text := p.src.Source()
	return text[min(max(p.srcMap[after-1].srcPos, 0), len(text)):]
}

// A Program is what a frame runs: bytecode, with some instructions replaced.
type Program struct {
	program
	Owner    any
	bytecode *Bytecode
}

// Init takes the name and positions of bytecode. code must have an instruction for each of its
// own, and then at least one of ours.
func (p *Program) Init(bytecode *Bytecode, code []Instruction, owner any) {
	p.program, p.Owner = *bytecode, owner
	p.code, p.bytecode = code, bytecode
}

// Running returns the current frame's program. The frame must be one that Enter started.
func (m *Machine) Running() *Program { return (*Program)(unsafe.Pointer(m.prg)) }

// RunsOurs reports whether Running may be called.
func (m *Machine) RunsOurs() bool { return m.prg.isEntered() }

// IsDeclaringGlobals reports whether the running instruction is the one that makes a script's variables and functions.
func (m *Machine) IsDeclaringGlobals() bool {
	return m.RunsOurs() && m.pc >= 0 && m.pc < m.Running().bytecode.Len() && m.Running().bytecode.OpcodeAt(m.pc) == DeclareGlobals
}

func (p *program) isEntered() bool {
	return p != nil && len(p.code) > 0 && isOurs(p.code[len(p.code)-1])
}

var emptyProgram = sync.OnceValue(func() *goja.Program { return goja.MustCompile("", "", true) })

// CompileEval compiles the code of an eval for the current scope, without running it.
// It throws a SyntaxError.
//
// goja has no call for this, and runs such code as soon as it has compiled it. So the
// machine is interrupted first, and the error's stack has the program.
func (m *Machine) CompileEval(eval *goja.Object, source goja.Value, direct, strict bool) (compiled *Bytecode) {
	for !atomic.CompareAndSwapUint32(&m.interrupted, 0, ourInterrupt) {
		m.Poll()
	}
	defer atomic.CompareAndSwapUint32(&m.interrupted, ourInterrupt, 0)

	thrown := m.r.Try(func() {
		defer func() {
			cause := recover()
			interrupt := new(goja.InterruptedError)
			if err, ok := cause.(error); !ok || !isOwnError(err, &interrupt) {
				panic(cause)
			}
			compiled = frameOf(&interrupt.Stack()[0]).prg
			panic(Undefined) // An exception, unlike an interrupt, restores the machine.
		}()
		m.evaluate(eval, source, direct, strict)
	})
	if compiled == nil {
		panic(thrown)
	}
	return compiled
}

// isOwnError is errors.As without unwrapping, which for an exception would run scripts.
func isOwnError(err error, interrupt **goja.InterruptedError) bool {
	_, isException := err.(*goja.Exception) //nolint:errorlint // As above.
	return !isException && errors.As(err, interrupt)
}

func (m *Machine) evaluate(eval *goja.Object, source goja.Value, direct, strict bool) {
	if !direct {
		m.stash, m.privEnv = m.GlobalScope(), nil
	}
	m.Push(Undefined)
	m.Push(eval)
	m.Push(source)
	if strict {
		strictEval().Exec(m)
	} else {
		sloppyEval().Exec(m)
	}
}

var (
	sloppyEval = sync.OnceValue(func() Instruction { return sampleOf("eval(a)", CallEval).raw })
	strictEval = sync.OnceValue(func() Instruction { return sampleOf("'use strict'; eval(a)", CallEval).raw })

	variadicMark = sync.OnceValue(func() goja.Value {
		var m Machine
		sampleOf("f(...a)", StartVariadic).raw.Exec(&m)
		return m.Pop()
	})
)

// VariadicMark returns what a StartVariadic instruction pushes.
func VariadicMark() goja.Value { return variadicMark() }

// The stack frames that follow are the ones in goja's errors.

func frameOf(frame *goja.StackFrame) *stackFrame { return (*stackFrame)(unsafe.Pointer(frame)) }

// awaitingMark is in the place of the name of a frame that awaits the one before it.
const awaitingMark unistring.String = "<awaiting>"

func newAwaitingFrame(code *Program, pc int) (frame goja.StackFrame) {
	*frameOf(&frame) = stackFrame{&code.program, awaitingMark, pc}
	return frame
}

// IsAwaiting reports whether a frame is not running, but awaits the one before it.
func IsAwaiting(frame *goja.StackFrame) bool { return frameOf(frame).funcName == awaitingMark }

// PlaceOf returns the bytecode that a frame runs, and the index of its instruction.
// The bytecode is nil unless the frame is one that [Machine.Enter] started.
func PlaceOf(frame *goja.StackFrame) (*Bytecode, int) {
	running := frameOf(frame).prg
	if !running.isEntered() {
		return nil, 0
	}
	return (*Program)(unsafe.Pointer(running)).bytecode, frameOf(frame).pc
}

func isOurs(instruction Instruction) bool { return structOf(instruction).PkgPath() != module }

// AtStart returns a frame that is at the start of the same function.
func AtStart(frame goja.StackFrame) goja.StackFrame {
	frameOf(&frame).pc = 0
	return frame
}

// IsScript reports whether a frame runs JavaScript.
func IsScript(frame *goja.StackFrame) bool { return frameOf(frame).prg != nil }

// FunctionName returns the name of the function that a script's frame runs, or "".
func FunctionName(frame *goja.StackFrame) string { return frameOf(frame).prg.funcName.String() }

// Runs reports whether a frame runs some bytecode.
func Runs(frame *goja.StackFrame, bytecode *Bytecode) bool {
	running := frameOf(frame).prg
	return running != nil && unsafe.SliceData(running.srcMap) == unsafe.SliceData(bytecode.srcMap)
}

// SourceOf returns the text of the script that a frame is running, which for
// eval and new Function exists nowhere else. It is "" for a native frame.
func SourceOf(frame *goja.StackFrame) string {
	if running := frameOf(frame).prg; running != nil && running.src != nil {
		return running.src.Source()
	}
	return ""
}

// ErrorFrames returns where an error keeps its stack, or nil for other objects.
func ErrorFrames(object *goja.Object) *[]goja.StackFrame {
	if failure := objectOfKind[errorObject](object, objectKinds.failure); failure != nil {
		return &failure.stack
	}
	return nil
}

// WithholdStack stops goja from formatting the stack of a new error.
func WithholdStack(failure *goja.Object) {
	objectOfKind[errorObject](failure, objectKinds.failure).stackPropAdded = true
}
