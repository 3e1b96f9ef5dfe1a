package gojaabi

import (
	_ "embed"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// An Operation is an instruction, decoded.
type Operation struct {
	Opcode Opcode
	Flags  Flags
	PC     int

	// What these mean depends on the opcode.
	N, Level int
	Name     unistring.String

	raw  Instruction
	kind *instructionType
}

// Is reports whether the operation has any of the flags.
func (o *Operation) Is(flags Flags) bool { return o.Flags&flags != 0 }

// Target returns where a jump goes.
func (o *Operation) Target() int { return o.PC + o.N }

// Exec runs goja's own instruction, on the operands that are on the stack.
func (o *Operation) Exec(m *Machine) {
	m.pc = o.PC
	o.raw.Exec(m)
}

// Evaluate runs goja's own instruction on operands, above all else on the stack. It
// returns what that leaves on top, or nil, and throws by a panic.
func (o *Operation) Evaluate(m *Machine, operands ...goja.Value) goja.Value {
	return o.EvaluateWith(o.raw, m, operands...)
}

// EvaluateWith is Evaluate for an instruction that stands for goja's.
func (o *Operation) EvaluateWith(instruction Instruction, m *Machine, operands ...goja.Value) (result goja.Value) {
	if o.Is(Jumps) {
		defer m.PopBarrier(m.PushBarrier())
	}
	height := m.Reserve(len(operands))
	copy(m.stack[height:], operands)
	m.pc = o.PC
	instruction.Exec(m)
	if m.sp > height {
		result = m.Peek(0)
	}
	m.sp, m.pc = height, o.PC
	return result
}

// Effect is that of going on to the next instruction. For a Variadic one, N must first
// be set to the number of arguments, of which each spread is one.
func (o *Operation) Effect() Effect {
	effect := o.kind.effect
	switch o.Opcode {
	case Call, CallEval, New, CallSuper, Concatenate:
		effect.Pops += o.N
	case EnterBlock, LeaveBlock:
		layout := o.Layout()
		if o.Opcode == LeaveBlock {
			return Effect{Pops: layout.Slots}
		}
		effect.Pushes = layout.Slots
		if layout.TakesOperand {
			effect.Pops = 1
		}
	case Yield:
		if o.N == 0 { // The one at the start of a generator.
			return Effect{}
		}
	}
	if o.Is(Discard) {
		effect.Pushes = 0
	}
	if o.Is(Callee) && o.Opcode != JumpOverChain {
		effect.Pushes++
	}
	return effect
}

// OpcodeAt is a quick look at an instruction. It is Yield for YieldDelegate and Await too,
// and may be LoadGlobal for NewRegExp and GetProperty for Count.
func (p *program) OpcodeAt(pc int) Opcode { return typeOfInstruction(p.code[pc]).opcode }

// At decodes an instruction.
func (p *program) At(pc int) Operation {
	raw := p.code[pc]
	kind := typeOfInstruction(raw)
	o := Operation{Opcode: kind.opcode, Flags: kind.flags, PC: pc, raw: raw, kind: kind}
	if kind.operands != nil {
		o.readOperands()
	}
	return o
}

func (o *Operation) readOperands() {
	switch o.kind.operands {
	case signed:
		o.N = *operandsOf[int](o)
	case unsigned:
		o.N = int(*operandsOf[uint32](o))
	case offset:
		o.N = int(*operandsOf[int32](o))
	case identifier:
		o.Name = *operandsOf[unistring.String](o)
	}

	switch o.Opcode {
	case LoadSlot, StoreSlot:
		if o.N <= 0 { // A parameter, or this.
			o.N, o.Flags = -o.N, o.Flags&^AfterArguments
		}
	case LoadScoped, StoreScoped, ResolveThis, Return:
		o.splitLevel()
	case Plain:
		o.N = int(operandsOf[scopedReferenceOperands](o).idx)
		o.splitLevel()
	case LoadGlobal:
		o.Name = operandsOf[globalOperands](o).name
		if isLiteralText(o.Name) {
			o.Opcode, o.Flags = NewRegExp, 0
		}
	case GetProperty:
		o.readCounter()
	case NewRegExp:
		o.Name = operandsOf[regExpOperands](o).literalText()
	case DefineMethod:
		method := operandsOf[keyedMethodOperands](o)
		o.Name = method.key
		if method.enumerable {
			o.N = 1
		}
	case NewFunction:
		if o.Is(Method) {
			o.N = int(operandsOf[methodOperands](o).homeObjOffset)
		}
	case DefinePrivateMethod:
		method := operandsOf[privateMethodOperands](o)
		o.N, o.Level = method.idx, method.targetOffset
	case DefinePrivateField:
		o.N = *operandsOf[int](o)
	case Yield:
		o.readYield()
	}
}

func (o *Operation) splitLevel() {
	const indexBits = 24
	o.N, o.Level = o.N&(1<<indexBits-1), o.N>>indexBits
}

// readYield sets N to the number of operands.
func (o *Operation) readYield() {
	const yield, yieldForResult, delegate, delegateForResult, await = 1, 2, 3, 4, 5

	o.N = 1
	switch operandsOf[yieldOperands](o).resultType {
	case yield:
		o.Flags |= Discard
		if fmt.Sprint(o.raw) == "empty" {
			o.N = 0
		}
	case yieldForResult:
	case delegate:
		o.Opcode, o.Flags = YieldDelegate, o.Flags|Discard
	case delegateForResult:
		o.Opcode = YieldDelegate
	case await:
		o.Opcode = Await
	}
}

// knownTypes finds an instruction's type by the address of its method table. It is an
// open hash table, which only ever gains entries.
var knownTypes [1024]atomic.Pointer[knownType]

type knownType struct {
	table typeWord
	instructionType
}

var typesByName = sync.OnceValue(instructionTypes)

func typeOfInstruction(instruction Instruction) *instructionType {
	table := wordsOfInstruction(instruction).kind
	for i := uintptr(table) / 32; ; {
		place := &knownTypes[i%uintptr(len(knownTypes))]
		switch known := place.Load(); {
		case known == nil:
			place.CompareAndSwap(nil, &knownType{table, typesByName()[structOf(instruction).Name()]})
		case known.table == table:
			return &known.instructionType
		default:
			i++
		}
	}
}

func structOf(instruction Instruction) reflect.Type {
	actual := reflect.TypeOf(instruction)
	if actual.Kind() == reflect.Pointer {
		return actual.Elem()
	}
	return actual
}

// Children returns the code of the functions and initialisers that an operation makes. Any may be nil.
func (o *Operation) Children() [2]*Bytecode {
	switch o.Opcode {
	case NewFunction:
		return [2]*Bytecode{operandsOf[FunctionOperands](o).Prg}
	case NewClass:
		class := operandsOf[ClassOperands](o)
		return [2]*Bytecode{class.Ctor, class.InitFields}
	case NewStaticInitializer:
		return [2]*Bytecode{operandsOf[StaticOperands](o).InitFields}
	}
	return [2]*Bytecode{}
}

// walk visits every operation of a program, and of the functions within it.
func walk(p *Bytecode, visit func(*Operation)) {
	for pc := range p.code {
		o := p.At(pc)
		visit(&o)
		for _, child := range o.Children() {
			if child != nil {
				walk(child, visit)
			}
		}
	}
}

// sampleOf returns an instruction of goja's, for one that we need to run ourselves.
func sampleOf(source string, opcode Opcode) (sample Operation) {
	walk(BytecodeOf(goja.MustCompile("", source, false)), func(o *Operation) {
		if o.Opcode == opcode {
			sample = *o
		}
	})
	if sample.raw == nil {
		panic(mismatch("another instruction is compiled for " + source))
	}
	return sample
}

//go:embed every_instruction.js
var everyInstruction string

// checkInstructions decodes a program that has each instruction in the table, and no other.
func checkInstructions() {
	missing := maps.Clone(typesByName())
	checkCode(BytecodeOf(goja.MustCompile("", everyInstruction, false)), missing)
	if len(missing) > 0 {
		panic(mismatch(fmt.Sprint("these instructions are gone: ", slices.Sorted(maps.Keys(missing)))))
	}
}

// checkCode compares each instruction's operands before it reads them, and crosses its name off.
func checkCode(p *Bytecode, missing map[string]instructionType) {
	for pc, instruction := range p.code {
		actual := structOf(instruction)
		known, found := typesByName()[actual.Name()]
		if !found && !slices.Contains(leftToGoja, actual.Name()) {
			panic(mismatch("there is a new instruction " + actual.Name()))
		}
		if known.operands != nil {
			checkMirror(known.operands, actual)
		}
		delete(missing, actual.Name())

		o := p.At(pc)
		for _, child := range o.Children() {
			if child != nil {
				checkCode(child, missing)
			}
		}
	}
}

// leftToGoja is the instructions of that program that need no decoding.
var leftToGoja = []string{"loadMixed", "loadMixedLex"}
