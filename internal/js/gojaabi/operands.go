package gojaabi

import (
	"math"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// The mirrors of instructions that have several operands.
//
//nolint:unused // A mirror needs every field, to have the same layout.
type (
	constantOperands struct{ v goja.Value }
	globalOperands   struct {
		name   unistring.String
		strict bool
	}
	scopedReferenceOperands struct {
		name   unistring.String
		idx    uint32
		typ    uint8
		strict bool
	}
	keyedMethodOperands struct {
		key        unistring.String
		enumerable bool
	}
	functionOperands = FunctionOperands
	arrowOperands    struct{ functionOperands }
	methodOperands   struct {
		functionOperands
		homeObjOffset uint32
	}
	privateMethodOperands struct{ idx, targetOffset int }
	yieldOperands         struct {
		valueNull
		resultType uint8
	}
	valueNull struct{}

	plainEntryOperands  struct{ stackSize, args uint32 }
	scopedEntryOperands struct {
		names                         Names
		stashSize, stackSize, numArgs uint32
		funcType                      uint8
		argsToStash, extensible       bool
	}
	checkedEntryOperands struct {
		names                          Names
		stashSize, numArgs, argsToCopy uint32
		funcType                       uint8
		extensible                     bool
	}
	blockOperands struct {
		names                Names
		stashSize, stackSize uint32
	}
	bodyOperands struct {
		blockOperands
		funcType                uint8
		extensible, adjustStack bool
	}
	leaveOperands struct {
		stackSize uint32
		popStash  bool
	}
)

// FunctionOperands is those of NewFunction. A method's home object is at depth N-1.
type FunctionOperands struct {
	Prg    *Bytecode
	Name   unistring.String
	Source string
	Length int
	Strict bool
}

// ClassOperands is those of NewClass, which leaves the prototype and then the class.
type ClassOperands struct {
	Ctor       *Bytecode // Nil if the class declares none.
	Name       unistring.String
	Source     string
	InitFields *Bytecode // Nil if it has none.

	PrivateFields, PrivateMethods       []unistring.String // Only if eval needs them.
	NumPrivateFields, NumPrivateMethods uint32

	Length        int
	HasPrivateEnv bool
}

// StaticOperands is those of NewStaticInitializer.
type StaticOperands struct {
	InitFields                          *Bytecode
	NumPrivateFields, NumPrivateMethods uint32
}

// StaticNames is the operands of RunStaticInitializer, which takes the initialiser,
// the prototype and the class, and leaves the class.
type StaticNames struct{ PrivateFields, PrivateMethods []unistring.String }

// PrivateOperands is those of GetPrivate and SetPrivate.
type PrivateOperands struct {
	Name               unistring.String
	Idx                uint32
	Level              uint8
	IsStatic, IsMethod bool
}

// TemplateOperands is those of NewTemplateObject. Each string is the entry of a Descriptor that runtimes share.
type TemplateOperands struct{ Raw, Cooked []goja.Value }

// TryOperands is those of Try. An offset is 0 if there is no such block.
type TryOperands struct{ CatchOffset, FinallyOffset int32 }

// Operands returns those of an operation whose type has several.
func Operands[T FunctionOperands | ClassOperands | StaticOperands | StaticNames | PrivateOperands | TemplateOperands | TryOperands](o *Operation) *T {
	return operandsOf[T](o)
}

func operandsOf[T any](o *Operation) *T { return (*T)(wordsOfInstruction(o.raw).data) }

// Constant returns the value that a Constant instruction loads. Runtimes may share it.
func (o *Operation) Constant() goja.Value {
	if o.kind == nil || o.kind.operands == nil {
		return Undefined
	}
	value := operandsOf[constantOperands](o).v
	if IsString(value) {
		value.SameAs(Undefined) // goja flattens a rope under its lock.
	}
	return KeepWhole(Flatten(value))
}

// NeedsConversion reports whether a Constant instruction has its value in another form than Constant gives.
func (o *Operation) NeedsConversion() bool {
	if o.kind.operands == nil {
		return false
	}
	value := operandsOf[constantOperands](o).v
	return kindOf(value) == kinds.rope || kindOf(value) != kindOf(KeepWhole(value))
}

// A ScopeLayout is what EnterFunction, EnterBlock or LeaveBlock adds or removes.
type ScopeLayout struct {
	Slots     int // Of the frame.
	HasScope  bool
	Variables int // In the scope.
	Names     Names

	// Parameters is for a function. They are its first slots or, with ParametersInScope, variables.
	Parameters        int
	ParametersInScope bool

	// TakesOperand is for a block whose first variable is the value on top of the stack.
	TakesOperand bool
	// DropsArguments is for the body of a function whose entry is Checked.
	DropsArguments bool

	function   uint8
	extensible bool
}

// IsNamed reports whether a new scope needs a call of its Name method.
func (l *ScopeLayout) IsNamed() bool { return len(l.Names) > 0 || l.extensible }

// Layout is for the three instructions above.
func (o *Operation) Layout() ScopeLayout {
	switch {
	case o.Opcode == LeaveBlock:
		leave := operandsOf[leaveOperands](o)
		return ScopeLayout{Slots: int(leave.stackSize), HasScope: leave.popStash}
	case o.Opcode == EnterBlock:
		return o.blockLayout()
	case o.Is(Checked):
		entry := operandsOf[checkedEntryOperands](o)
		return ScopeLayout{HasScope: true, Variables: int(entry.stashSize), Names: entry.names, Parameters: int(entry.numArgs), ParametersInScope: true}
	case o.Is(InScope):
		entry := operandsOf[scopedEntryOperands](o)
		return ScopeLayout{
			Slots: int(entry.stackSize), HasScope: true, Variables: int(entry.stashSize), Names: entry.names,
			Parameters: int(entry.numArgs), ParametersInScope: entry.argsToStash,
			function: entry.funcType, extensible: entry.extensible,
		}
	}
	entry := operandsOf[plainEntryOperands](o)
	return ScopeLayout{Slots: int(entry.stackSize), Parameters: int(entry.args)}
}

func (o *Operation) blockLayout() ScopeLayout {
	block := operandsOf[blockOperands](o)
	layout := ScopeLayout{Slots: int(block.stackSize), Variables: int(block.stashSize), Names: block.names, TakesOperand: o.Is(InScope)}

	// A switch that calls eval has all its variables in a scope. goja still counts the value
	// being switched on as one that is on the stack already, and asks for -1 more.
	if block.stackSize == math.MaxUint32 {
		layout.Slots, layout.TakesOperand = 0, true
	}
	if o.kind.operands.NumField() > 3 {
		body := operandsOf[bodyOperands](o)
		layout.function, layout.extensible, layout.DropsArguments = body.funcType, body.extensible, body.adjustStack
	}
	layout.HasScope = layout.Variables > 0 || layout.extensible
	return layout
}
