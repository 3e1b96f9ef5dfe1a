package engine

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

type (
	computation = func(*machine) goja.Value
	condition   = func(*machine) bool
)

// An expression is a run of instructions that leaves one value on the stack.
type expression struct {
	compute computation

	// The rest is what the instruction that takes the value may want to know.
	test     condition  // Set if its truth is cheaper to find than its value.
	constant goja.Value // Set if the value is always the same.
	literal  *literal   // Set if the value is an unfinished object or array.

	isThis, isArguments bool
}

func constantExpression(value goja.Value) expression {
	return expression{constant: value, compute: func(*machine) goja.Value { return value }}
}

func booleanExpression(test condition) expression {
	return expression{test: test, compute: func(m *machine) goja.Value { return booleanValue(test(m)) }}
}

func stackExpression(depth int) expression {
	return expression{compute: func(m *machine) goja.Value { return *m.peek(depth) }}
}

func (e expression) condition() condition {
	if e.test != nil {
		return e.test
	}
	compute := e.compute
	return func(m *machine) bool { return isTruthy(compute(m)) }
}

// A folder folds one function.
type folder struct {
	*compilation
	source []operation
	code   []instruction

	arguments *argumentsSlot // Set if the arguments object is made on demand.
	fields    *int           // How many assignments the function makes to properties of this.
	forwards  bool           // Set if the function mentions a call or apply method.
}

func (f *folder) foldAll() {
	f.fields = new(int)
	f.deferArguments()
	f.forwards = slices.ContainsFunc(f.source, func(o operation) bool {
		return o.name == "getPropCallee" && (o.text() == "call" || o.text() == "apply")
	})

	for start := 1; start < len(f.source); {
		r := run{folder: f}
		end := r.absorb(start, len(f.source)-1)
		if folded := r.finish(&f.source[end]); folded != nil {
			f.code[start] = folded
		}
		start = end + 1
	}
}

// destination returns where control ends up after going to pc.
func (f *folder) destination(pc int) int {
	if pc < len(f.source) && f.source[pc].name == "jump" {
		return pc + f.source[pc].number()
	}
	return pc
}

// A run follows goja's stack through instructions that are folded together.
type run struct {
	*folder

	// pending is the values that would be on top of the stack. Only the first can
	// use what was there before, and it uses up as many values as taken says.
	pending []expression
	taken   int

	// pushed is how many of pending must really be pushed, since the next one looks at them.
	pushed int

	depth  int
	nested bool // Set within an operand, where the stack is not as goja would have it.
}

// maxFoldDepth bounds the Go stack that one expression needs.
const maxFoldDepth = 200

// absorb folds instructions from pc on, and returns the index of the first that it cannot.
func (r *run) absorb(pc, limit int) int {
	for ; pc < limit && r.depth < maxFoldDepth; r.depth++ {
		o := &r.source[pc]
		if next, ok := r.choose(o, limit); ok {
			pc = next
		} else if r.load(o) || r.operate(o) {
			pc++
		} else {
			break
		}
	}
	return pc
}

func (r *run) add(e expression) { r.pending = append(r.pending, e) }

// canTake reports whether an instruction can have count values as its operands.
func (r *run) canTake(count int) bool { return r.pushed == 0 || len(r.pending)-r.pushed >= count }

// take removes an operand. The last is taken first.
func (r *run) take() expression {
	if len(r.pending) == 0 {
		r.taken++
		return stackExpression(r.taken - 1)
	}
	last := r.pending[len(r.pending)-1]
	r.pending = r.pending[:len(r.pending)-1]
	if last.literal != nil {
		last.compute = last.literal.computation()
	}
	return last
}

// load folds an instruction that adds a value and removes none.
func (r *run) load(o *operation) bool {
	if v, ok := variableOf(o); ok && v.access == reading {
		r.add(r.read(o, v))
		return true
	}

	switch o.name {
	case "loadVal":
		r.add(constantExpression(*operandOf[goja.Value](*o, "v")))
	case "createArgsRestStack":
		r.add(expression{compute: restParameter(o.number())})
	case "_enumGet":
		r.add(expression{compute: (*machine).loopValue})
	case "_loadUndef":
		r.add(constantExpression(goja.Undefined()))
	case "loadDynamic", "loadDynamicRef", "loadDynamicCallee":
		if r.dynamicNames {
			return false
		}
		if o.name == "loadDynamicCallee" {
			r.add(constantExpression(goja.Undefined()))
		}
		r.add(readGlobal(o, *operandOf[unistring.String](*o, "name")))
	case "newFunc", "newArrowFunc":
		r.add(expression{compute: o.closureMaker()})
	case "_newObject", "newArray":
		r.add(expression{literal: &literal{isArray: o.name == "newArray"}})
	case "_dup":
		if r.nested {
			return false
		}
		r.pushed = len(r.pending)
		r.add(stackExpression(0))
	case "getPropCallee":
		if r.nested {
			return false
		}
		r.add(expression{compute: readMethod(o)})
		r.pushed = len(r.pending)
	default:
		return false
	}
	return true
}

// operate folds an instruction that replaces its operands with one value.
func (r *run) operate(o *operation) bool {
	if o.name == "putProp" || o.name == "_pushArrayItem" {
		return r.extendLiteral(o)
	}
	if fold := r.unaryOperator(o); fold != nil && r.canTake(1) {
		r.add(fold(r.take()))
		return true
	}
	if fold := r.binaryOperator(o); fold != nil && r.canTake(2) {
		right := r.take()
		r.add(fold(r.take(), right))
		return true
	}
	return false
}

// choose folds &&, ||, ?? or ?: if each operand that it can skip folds into one
// expression. It returns the index of the instruction that follows.
func (r *run) choose(o *operation, limit int) (next int, ok bool) {
	isLogical := o.name == "jne" || o.name == "jeq" || o.name == "jcoalesc"
	if !isLogical && o.name != "jneP" || !r.canTake(1) {
		return 0, false
	}

	next = o.pc + o.number()
	if isLogical {
		right, ok := r.operand(o.pc+1, next, limit)
		if ok {
			r.add(logicalOperator(o.name, r.take(), right))
		}
		return next, ok
	}

	if next <= o.pc+1 || next > limit || r.source[next-1].name != "jump" {
		return 0, false
	}
	end := r.destination(next - 1)
	ifTrue, ok := r.operand(o.pc+1, next-1, limit)
	if !ok {
		return 0, false
	}
	ifFalse, ok := r.operand(next, end, limit)
	if ok {
		r.add(conditionalOperator(r.take().condition(), ifTrue.compute, ifFalse.compute))
	}
	return end, ok
}

// operand folds the instructions from start to end, if they make one whole expression.
func (r *run) operand(start, end, limit int) (expression, bool) {
	inner := run{folder: r.folder, depth: r.depth + 1, nested: true}
	if end > limit || inner.absorb(start, end) != end || len(inner.pending) != 1 || inner.taken > 0 {
		return expression{}, false
	}
	return inner.take(), true
}
