package interpreter

import (
	"slices"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A prologue is how a call's arguments become a frame. It takes the place of goja's first
// instruction, and differs in one way: a frame has just as many arguments as the function has
// parameters, so that every variable has a fixed slot.
type prologue struct {
	gojaabi.ScopeLayout

	start      int // The position after the prologue. It is 0 if there is none.
	arguments  int // How many slots they take.
	firstLocal int
	height     int // Of the frame, after the prologue.

	isSimple       bool // It has no scope, and no rest parameter.
	hasRestSlot    bool // The rest parameter's array is made at once, as one more argument.
	keepsArguments bool // They follow the variables in the scope's memory, as they were given.

	// unused is the parameters in the scope that no closure mentions. goja puts all there if any is.
	unused []int
}

// Start returns the position at which a frame begins to run.
func (t *Template) Start() int { return t.start }

// ArgumentSlots returns how many slots come between `this` and the variables.
func (t *Template) ArgumentSlots() int { return t.arguments }

func (p *prologue) read(t *Template) {
	p.height = 1
	if t.bytecode.Len() == 0 || t.bytecode.OpcodeAt(0) != gojaabi.EnterFunction {
		return
	}
	entry := t.bytecode.At(0)
	if entry.Is(gojaabi.Checked) {
		return // Its parameters refer to one another, which is rare enough to leave to goja.
	}

	*p = layOut(t.bytecode)
	if p.ParametersInScope && p.Parameters > 1 && !p.IsNamed() && !t.isWrapper {
		p.unused = unusedParameters(t.bytecode, p.Parameters)
	}
}

// layOut is for a function whose entry is not Checked.
func layOut(bytecode *gojaabi.Bytecode) prologue {
	entry := bytecode.At(0)
	p := prologue{ScopeLayout: entry.Layout(), start: 1}
	for pc := range bytecode.Len() {
		if opcode := bytecode.OpcodeAt(pc); opcode == gojaabi.NewRest || opcode == gojaabi.NewArguments {
			p.keepsArguments, p.hasRestSlot = p.ParametersInScope, !p.ParametersInScope
		}
	}

	if !p.ParametersInScope {
		p.arguments = p.Parameters
	}
	if p.hasRestSlot {
		p.arguments++
	}
	p.firstLocal = 1 + p.arguments
	p.height = p.firstLocal + p.Slots
	p.isSimple = !p.HasScope && !p.hasRestSlot
	return p
}

// bindSimple fills in a frame that has been given its size.
func (p *prologue) bindSimple(m *Machine, count int) {
	for slot := count + 1; slot < p.firstLocal; slot++ {
		m.SetSlot(slot, gojaabi.Undefined)
	}
	for slot := p.firstLocal; slot < p.height; slot++ {
		m.SetSlot(slot, nil)
	}
	m.SetArgumentCount(p.arguments)
}

// bind is for any frame that has just been entered. It gives the frame a size, and returns the function's scope or nil.
func (p *prologue) bind(m *Machine, count, frameSize int) (scope *gojaabi.Scope) {
	if p.start == 0 {
		m.SetArgumentCount(count)
		m.SetFrameSize(max(frameSize, 1+count))
		return nil
	}

	given := m.Slots(1, 1+count)
	if p.HasScope {
		scope = p.newScope(m, given)
	}
	var rest Value
	if p.hasRestSlot {
		rest = realmOf(m).ArrayFrom(given[min(p.Parameters, count):]...)
	}

	m.SetFrameSize(frameSize)
	p.bindSimple(m, count)
	if p.hasRestSlot {
		m.SetSlot(p.arguments, rest)
	}
	if p.ParametersInScope {
		m.SetArgumentCount(count)
	}
	m.SetPC(p.start)
	return scope
}

func (p *prologue) newScope(m *Machine, given []Value) (scope *gojaabi.Scope) {
	if p.keepsArguments {
		scope = m.OpenScope(p.Variables + len(given))
		kept := scope.Values[p.Variables:]
		copy(kept, given)
		scope.Values, scope.ExtraArgs = scope.Values[:p.Variables], kept[min(p.Parameters, len(given)):]
		if p.IsNamed() {
			scope.ExtraArgs = slices.Clone(scope.ExtraArgs) // eval may add variables over them.
		}
	} else {
		scope = m.OpenScope(p.Variables)
	}
	if p.ParametersInScope {
		for i := range p.Parameters {
			scope.Values[i] = gojaabi.Undefined
			if i < len(given) {
				scope.Values[i] = given[i]
			}
		}
	}
	if p.IsNamed() {
		scope.Name(&p.ScopeLayout)
	}
	return scope
}

// release follows the end of a call. It leaves in the scope only what a closure can use.
func (c *Code) release(scope *gojaabi.Scope) {
	if c.optimized != nil && c.realm.Machine.Recycle(scope) {
		return
	}
	for _, parameter := range c.unused {
		scope.Values[parameter] = nil
	}
	if c.keepsArguments && !c.IsNamed() {
		clear(scope.Values[len(scope.Values):cap(scope.Values)])
	}
}

// GivenArguments returns those of the running function, if that mentions `arguments`. scope is
// its own, to which eval must have added nothing yet.
func GivenArguments(m *Machine, scope *gojaabi.Scope) []Value {
	return scope.Values[len(scope.Values):][:m.ArgumentCount()]
}

func unusedParameters(bytecode *gojaabi.Bytecode, parameters int) (unused []int) {
	captured := make([]bool, parameters)
	flow := NewFlow(bytecode)
	if flow == nil {
		return nil
	}
	for pc := range flow.Operations {
		o := &flow.Operations[pc]
		if o.Opcode == gojaabi.NewArguments && o.Is(gojaabi.Mapped) || !markCaptured(flow, o, flow.Depth(pc)-1, captured) {
			return nil
		}
	}
	for parameter, isCaptured := range captured {
		if !isCaptured {
			unused = append(unused, parameter)
		}
	}
	return unused
}

// markCaptured looks in the functions that an operation makes for uses of the scope that is
// so many levels out from it. It reports whether it could tell.
func markCaptured(outer *Flow, maker *gojaabi.Operation, level int, captured []bool) bool {
	for _, child := range maker.Children() {
		if child == nil || !outer.Reaches(maker.PC) {
			continue
		}
		flow := NewFlow(child)
		if flow == nil {
			return false
		}
		for pc := range flow.Operations {
			o, distance := &flow.Operations[pc], level+flow.Depth(pc)
			isVariable := o.Opcode == gojaabi.LoadScoped || o.Opcode == gojaabi.StoreScoped || o.Opcode == gojaabi.Plain && o.Is(gojaabi.InScope)
			if isVariable && o.Level == distance && o.N < len(captured) {
				captured[o.N] = true
			}
			if !markCaptured(flow, o, distance, captured) {
				return false
			}
		}
	}
	return true
}
