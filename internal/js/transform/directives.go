package transform

import "github.com/dop251/goja/ast"

// directives counts the leading string statements, and looks for "use strict".
func directives(statements []ast.Statement) (count int, strict bool) {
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
