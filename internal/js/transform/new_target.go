package transform

import (
	"slices"

	"github.com/dop251/goja/ast"
	gojatoken "github.com/dop251/goja/token"

	"github.com/gonode/gonode/internal/js/engine"
)

// goja does not clear new.target for a plain call, so a function that a constructor
// calls sees the constructor's. A function that reads it therefore asks the engine
// on entry, and keeps the answer for its arrow functions too.
const newTargetName = "$$newTarget"

// A targetScope is the function that new.target refers to.
type targetScope struct {
	literal *ast.FunctionLiteral
	read    bool
}

// withNewTarget runs walk, which walks a function, and then declares the copy if it is needed.
func (w *walker) withNewTarget(literal *ast.FunctionLiteral, walk func()) {
	outer, own := w.targetScope, &targetScope{literal: literal}
	w.targetScope = own
	walk()
	w.targetScope = outer
	if !own.read {
		return
	}
	b := builder{literal.Body.LeftBrace}
	prologue, _ := engine.Directives(literal.Body.List)
	literal.Body.List = slices.Insert(literal.Body.List, prologue, b.declare(gojatoken.CONST, b.name(newTargetName), b.support("newTarget")))
}

// newTarget returns what stands for new.target.
func (w *walker) newTarget(e *ast.MetaProperty) ast.Expression {
	b, owner := builder{e.Property.Idx}, w.targetScope
	if owner == nil {
		return e
	}
	if owner.literal.Async || owner.literal.Generator {
		return b.undefined()
	}

	w.needs |= engine.NewTarget
	if b.at < owner.literal.Body.LeftBrace { // Parameters cannot see the copy.
		return b.support("newTarget")
	}
	owner.read = true
	return b.opaque(b.name(newTargetName))
}
