package engine

import (
	"reflect"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// An operation is an instruction at its place in a program.
type operation struct {
	instruction
	name string // Of the instruction's type, such as "getProp".
	pc   int
}

func operationAt(code []instruction, pc int) operation {
	found := code[pc]
	if counted, ok := found.(*counter); ok {
		found = counted.instruction
	}
	named := found
	if whole, ok := found.(*wholeResult); ok {
		named = whole.instruction
	}
	name := reflect.TypeOf(named).String()
	return operation{found, name[strings.IndexByte(name, '.')+1:], pc}
}

// number returns the operand of an instruction that is itself an integer.
func (o operation) number() int {
	operand := reflect.ValueOf(o.instruction)
	if operand.CanInt() {
		return int(operand.Int())
	}
	return int(operand.Uint())
}

// text returns the operand of an instruction that is itself a name, or else "".
func (o operation) text() unistring.String {
	if operand := reflect.ValueOf(o.instruction); operand.Kind() == reflect.String {
		return unistring.String(operand.String())
	}
	return ""
}

// evaluate runs the instruction on operands, and returns what it leaves on top.
func (o *operation) evaluate(m *machine, operands ...goja.Value) goja.Value {
	height := len(m.operands())
	for _, operand := range operands {
		m.push(operand)
	}
	m.goTo(o.pc)
	o.exec(m)
	result := *m.peek(0)
	m.drop(len(m.operands()) - height)
	return result
}

// evaluateOrThrow is evaluate for an instruction that may throw by jumping straight
// to a catch block, which would leave our Go callers running.
func (o *operation) evaluateOrThrow(m *machine, operands ...goja.Value) (result goja.Value) {
	if exception := m.realm().vm.Try(func() { result = o.evaluate(m, operands...) }); exception != nil {
		panic(exception)
	}
	return result
}

// operationOf returns the instruction of goja's that a frame is running. Its name is
// empty for a native function.
func operationOf(frame *goja.StackFrame) operation {
	code, pc := placeOf(frame)
	if code == nil || *pc < 0 || *pc >= len(code.instructions()) {
		return operation{}
	}
	return operationAt(compiledForm(code).instructions(), *pc)
}

// A step is an instruction of ours. It must say which instruction runs next.
type step func(*machine)

func (s step) exec(m *machine) { s(m) }

// Prepare repairs the bytecode of a new program, and lets its functions be
// optimised once they are hot. The program can then run only in a repaired runtime.
func Prepare(compiled *goja.Program) *goja.Program { return PrepareRenamed(compiled, nil) }

// PrepareRenamed is Prepare for generated code. originalName gives the name that a
// function or class had in the source.
func PrepareRenamed(compiled *goja.Program, originalName func(string) string) *goja.Program {
	checkEngine()
	c := &compilation{originalName: originalName}
	c.prepare(programOf(compiled))
	return compiled
}

// A compilation is what the functions that were compiled together have in common.
type compilation struct {
	// dynamicNames is set by `with` or a direct eval, either of which can hide a global.
	dynamicNames bool

	originalName func(string) string // May be nil.
}

func (c *compilation) prepare(p *program) {
	if p == nil || len(p.instructions()) == 0 {
		return
	}
	code, usage := p.instructions(), newUsage(c, p)
	for pc := range code {
		switch o := operationAt(code, pc); o.name {
		case "newFunc", "newAsyncFunc", "newGeneratorFunc", "newArrowFunc", "newAsyncArrowFunc",
			"newMethod", "newAsyncMethod", "newGeneratorMethod":
			c.prepareFunction(o, "prg")
		case "newClass", "newDerivedClass":
			c.prepareFunction(o, "ctor")
			c.prepare(*operandOf[*program](o, "initFields"))
		case "newStaticFieldInit":
			c.prepare(*operandOf[*program](o, "initFields"))
		case "callEval", "callEvalStrict":
			c.dynamicNames, code[pc] = true, repairDirectEval(o)
		case "_enterWith", "_callEvalVariadic", "_callEvalVariadicStrict":
			c.dynamicNames = true
		case "jump", "jeqP":
			if o.number() < 0 {
				code[pc] = &counter{o.instruction, usage}
			}
		case "_inc", "_dec", "_neg":
			code[pc] = &wholeResult{o.instruction}
		case "enterBlock":
			code[pc] = repairSwitchScope(o)
		case "_enumerate":
			code[pc] = beginLoop(o, 1, (*Realm).keysOf)
		case "enumNext":
			code[pc] = advanceLoop(o)
		}
	}
	code[0] = &counter{code[0], usage}
}

func (c *compilation) prepareFunction(o operation, code string) {
	c.prepare(*operandOf[*program](o, code))
	if c.originalName != nil {
		name := operandOf[unistring.String](o, "name")
		*name = unistring.NewFromString(c.originalName(name.String()))
	}
}

// A wholeResult wraps an instruction that can leave a whole number as a float, as
// ++ does with "1". A Map would take that for another key than the integer.
type wholeResult struct{ instruction }

func (w *wholeResult) exec(m *machine) {
	w.instruction.exec(m)
	if number, isFloat := payloadOf[float64](*m.peek(0), kinds.float); isFloat {
		*m.peek(0) = numberValue(number)
	}
}
