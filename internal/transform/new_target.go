package transform

import (
	"slices"

	"github.com/dop251/goja/ast"
	gojatoken "github.com/dop251/goja/token"

	"github.com/gonode/gonode/internal/engine"
)

// goja does not clear new.target for a plain call, so a function that a constructor
// calls sees the constructor's. A function that reads it therefore checks, on entry,
// that it belongs with this.
const newTargetName = "$$newTarget"

// A targetScope is the function that new.target refers to. It is nil in a class's
// constructor, which cannot be called plainly.
type targetScope struct {
	body *ast.BlockStatement
	read bool
}

// withNewTarget runs walk, which walks a function, and then adds the check if it is needed.
func (w *walker) withNewTarget(literal *ast.FunctionLiteral, walk func()) {
	outer, own := w.targetScope, &targetScope{body: literal.Body}
	w.targetScope = own
	if literal == w.constructor {
		w.targetScope = nil
	}
	walk()
	w.targetScope = outer
	if !own.read {
		return
	}
	b := builder{literal.Body.LeftBrace}
	checked := b.support("newTarget", &ast.MetaProperty{Meta: b.name("new"), Property: b.name("target"), Idx: b.at}, b.this())
	prologue, _ := directives(literal.Body.List)
	literal.Body.List = slices.Insert(literal.Body.List, prologue, b.declare(gojatoken.CONST, b.name(newTargetName), checked))
	w.needs |= engine.NewTarget
}

// newTarget returns what stands for new.target. Parameters cannot see the checked copy.
func (w *walker) newTarget(e *ast.MetaProperty) ast.Expression {
	at := e.Property.Idx
	if w.targetScope == nil || at < w.targetScope.body.LeftBrace {
		return e
	}
	w.targetScope.read = true
	return builder{at}.name(newTargetName)
}
