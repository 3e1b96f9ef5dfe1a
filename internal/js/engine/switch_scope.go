package engine

import (
	"math"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// When a switch declares variables and calls eval, the variables are on the heap. goja
// still counts the value being switched on as one that is on the stack already, asks
// for -1 more, and runs out of memory.

func repairSwitchScope(o operation) instruction {
	size := operandOf[uint32](o, "stackSize")
	if *size != math.MaxUint32 {
		return o.instruction
	}
	*size = 0
	return step(func(m *machine) {
		o.exec(m)
		*m.scopeSlot(0, 0) = *m.peek(0)
		m.drop(1)
	})
}

// goja runs the code of an eval as soon as it has compiled it. So code that may have
// such a switch starts with a call that prepares it.

func (r *Realm) repairEval(eval *goja.Object) {
	r.builtins.eval = eval
	r.wrapFunction(eval, func(call goja.FunctionCall, original native) goja.Value {
		return invoke(original, call.This, r.selfPreparing(call.Argument(0)))
	})
}

func repairDirectEval(o operation) step {
	count := o.number()
	return func(m *machine) {
		if r := m.realm(); count > 0 && *m.peek(count) == r.builtins.eval {
			code := r.selfPreparing(*m.peek(count - 1))
			*m.peek(count - 1) = code
		}
		o.exec(m)
	}
}

func (r *Realm) selfPreparing(value goja.Value) goja.Value {
	code, ok := value.(goja.String)
	if !ok || !strings.Contains(code.String(), "switch") || !strings.Contains(code.String(), "eval") {
		return value
	}

	// A declaration, so that the completion value is not changed.
	prefix := "var {} = " + SupportName + ".prepare();"
	if tree, err := goja.Parse("", code.String(), parser.WithDisableSourceMaps); err != nil {
		return value
	} else if _, strict := Directives(tree.Body); strict {
		prefix = `"use strict";` + prefix
	}
	r.declareSupport()
	return ASCII(prefix).(goja.String).Concat(code)
}

// prepareCaller prepares the program that calls it.
func (r *Realm) prepareCaller(goja.FunctionCall) goja.Value {
	frames := r.vm.CaptureCallStack(2, nil)
	code, _ := placeOf(&frames[1])
	(&compilation{dynamicNames: true}).prepare(code)
	return booleanValue(true)
}

// Directives counts the leading string statements, and looks for "use strict".
func Directives(statements []ast.Statement) (count int, strict bool) {
	for _, statement := range statements {
		expression, ok := statement.(*ast.ExpressionStatement)
		if !ok {
			break
		}
		text, ok := expression.Expression.(*ast.StringLiteral)
		if !ok {
			break
		}
		count++
		strict = strict || text.Value == "use strict"
	}
	return count, strict
}
