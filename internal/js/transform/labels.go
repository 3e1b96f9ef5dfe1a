package transform

import (
	"github.com/dop251/goja/ast"

	"github.com/gonode/gonode/internal/js/stack"
)

// V8 names a frame after its receiver's class. goja does not record receivers, so
// a frame is named after where its function is written, which is mostly the same.

func (w *walker) label(function ast.Node, label stack.Function) {
	source := w.unit.source
	label.Start = int32(int(function.Idx0()) - 1 - source.Prefix)
	label.End = int32(int(function.Idx1()) - 1 - source.Prefix)
	source.Functions = append(source.Functions, label)
}

func methodLabel(class *ast.ClassLiteral, method *ast.MethodDefinition) stack.Function {
	name := ""
	if class.Name != nil {
		name = class.Name.Name.String()
	}
	if key, ok := method.Key.(*ast.StringLiteral); ok && key.Value == "constructor" && !method.Computed && !method.Static {
		return stack.Function{Name: name, Constructor: true}
	}
	return stack.Function{Owner: name}
}

// assignedLabel names a function that is assigned to a.b or a.prototype.b, or that
// is the value of a property.
func assignedLabel(target ast.Expression) stack.Function {
	if _, isKey := target.(*ast.StringLiteral); isKey {
		return stack.Function{Owner: "Object"}
	}
	member, ok := target.(*ast.DotExpression)
	if !ok {
		return stack.Function{}
	}

	label, owner := stack.Function{Name: member.Identifier.Name.String()}, member.Left
	if inner, ok := owner.(*ast.DotExpression); ok && inner.Identifier.Name == "prototype" {
		owner = inner.Left
	}
	if name, ok := owner.(*ast.Identifier); ok {
		label.Owner = name.Name.String()
	}
	return label
}
