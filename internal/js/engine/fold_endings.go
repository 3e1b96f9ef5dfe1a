package engine

import (
	"slices"

	"github.com/dop251/goja"
)

// A run ends at an instruction that does more than compute a value, such as a store,
// a jump or a call.

// finish returns the instruction that does the whole run and then last, or nil if
// there is nothing to gain.
func (r *run) finish(last *operation) instruction {
	end := r.consumer(last)
	if len(r.pending) == 0 {
		if end == nil {
			return nil
		}
		return end
	}

	values := make([]computation, len(r.pending))
	for i := range slices.Backward(values) {
		values[i] = r.takeOperand().compute
	}
	var next instruction = end
	if end == nil {
		next = r.code[last.pc]
	}
	pc := last.pc
	return step(func(m *machine) {
		for _, compute := range values {
			m.push(compute(m))
		}
		m.goTo(pc)
		next.exec(m)
	})
}

// takeOperand is take for what ends a run. The expression that it returns also drops
// the values that it has used from the stack.
func (r *run) takeOperand() expression {
	e := r.take()
	taken := r.taken
	if len(r.pending) > 0 || taken == 0 {
		return e
	}
	r.taken = 0
	compute, test := e.compute, e.condition()
	return expression{
		compute: func(m *machine) goja.Value {
			value := compute(m)
			m.drop(taken)
			return value
		},
		test: func(m *machine) bool {
			truth := test(m)
			m.drop(taken)
			return truth
		},
	}
}

// consumer returns a step that does what the last instruction of a run does, or nil.
// It takes from the run the operands that need not pass through the stack.
func (r *run) consumer(o *operation) step {
	available := len(r.pending) - r.pushed
	if v, ok := variableOf(o); ok && v.access != reading && v.pops && available > 0 {
		return write(o, v, r.takeOperand().compute, r.destination(o.pc+1))
	}

	switch o.name {
	case "jneP", "jeqP":
		if available > 0 {
			return r.branch(o)
		}
	case "setPropP", "setPropStrictP":
		if available >= 2 {
			value := r.takeOperand()
			return r.writeProperty(o, r.takeOperand(), value.compute)
		}
	case "_setElemP", "_setElemStrictP":
		if available >= 3 {
			value, key := r.takeOperand(), r.takeOperand()
			return writeElement(o, r.takeOperand().compute, key.compute, value.compute)
		}
	case "call":
		if r.forwards {
			return r.forwardingCall(o)
		}
	case "_copySpread":
		return spreadProperties(o)
	case "yieldMarker":
		if o.isAwait() {
			return await(o)
		}
	}
	return nil
}

func (r *run) branch(o *operation) step {
	test := r.takeOperand().condition()
	ifTrue, ifFalse := r.destination(o.pc+1), r.destination(o.pc+o.number())
	if o.name == "jeqP" {
		ifTrue, ifFalse = ifFalse, ifTrue
	}
	return func(m *machine) {
		if test(m) {
			m.goTo(ifTrue)
		} else {
			m.goTo(ifFalse)
		}
	}
}
