package transform

import (
	"slices"

	"github.com/dop251/goja/ast"
)

// functionBody instruments the statements of the current function.
func (in *instrumenter) functionBody(body []ast.Statement) []ast.Statement {
	prologue, _ := directives(body)
	return slices.Concat(body[:prologue], in.counting(in.current.Counter, in.statements(body[prologue:])))
}

// statements instruments a list. Nothing is counted after its last statement,
// where there is only a closing bracket.
func (in *instrumenter) statements(list []ast.Statement) (counted []ast.Statement) {
	final := len(list) - 1
	for final > 0 && isEmpty(list[final]) {
		final--
	}
	for i, statement := range list {
		counted = append(counted, statement)
		if !mayNotContinue(statement) {
			in.statement(statement)
			continue
		}
		last := in.statementEnd(statement)
		if in.claim(last) && (i != final || hasOwnScope(statement)) {
			counter := in.continuation(last)
			if !isJump(statement) {
				counted = append(counted, in.count(counter))
			}
		}
		in.statement(statement)
	}
	return counted
}

func isEmpty(statement ast.Statement) bool {
	switch statement.(type) {
	case *ast.EmptyStatement, *ast.FunctionDeclaration:
		return true
	}
	return false
}

func isJump(statement ast.Statement) bool {
	switch statement.(type) {
	case *ast.ReturnStatement, *ast.ThrowStatement, *ast.BranchStatement:
		return true
	}
	return false
}

// mayNotContinue reports whether what follows a statement may run less often than it does.
func mayNotContinue(statement ast.Statement) bool {
	switch s := statement.(type) {
	case *ast.BlockStatement, *ast.IfStatement, *ast.SwitchStatement, *ast.TryStatement,
		*ast.WhileStatement, *ast.DoWhileStatement, *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement:
		return true
	case *ast.LabelledStatement:
		return mayNotContinue(s.Statement)
	}
	return isJump(statement)
}

// hasOwnScope reports whether a loop or switch declares variables. V8 counts what follows
// one even at the end of a list.
func hasOwnScope(statement ast.Statement) (declares bool) {
	switch s := statement.(type) {
	case *ast.ForStatement:
		_, declares = s.Initializer.(*ast.ForLoopInitializerLexicalDecl)
	case *ast.ForInStatement:
		_, declares = s.Into.(*ast.ForDeclaration)
	case *ast.ForOfStatement:
		_, declares = s.Into.(*ast.ForDeclaration)
	case *ast.SwitchStatement:
		for _, clause := range s.Body {
			blockScope(clause.Consequent)(func(*ast.Identifier) { declares = true })
		}
	case *ast.LabelledStatement:
		return hasOwnScope(s.Statement)
	}
	return declares
}

func (in *instrumenter) statement(statement ast.Statement) {
	switch s := statement.(type) {
	case *ast.ExpressionStatement:
		in.visit(&s.Expression)
	case *ast.VariableStatement:
		in.bindings(s.List)
	case *ast.LexicalDeclaration:
		in.bindings(s.List)
	case *ast.FunctionDeclaration:
		in.function(s.Function, "")
	case *ast.ClassDeclaration:
		in.class(s.Class)
	case *ast.ReturnStatement:
		in.visit(&s.Argument)
	case *ast.ThrowStatement:
		in.visit(&s.Argument)
	case *ast.BlockStatement:
		s.List = in.statements(s.List)
	case *ast.LabelledStatement:
		in.statement(s.Statement)
	case *ast.WithStatement:
		in.visit(&s.Object)
		in.statement(s.Body)
	case *ast.IfStatement:
		in.ifStatement(s)
	case *ast.SwitchStatement:
		in.switchStatement(s)
	case *ast.TryStatement:
		in.tryStatement(s)
	case *ast.WhileStatement:
		in.visit(&s.Test)
		in.branch(&s.Body, in.afterHead(s.While))
	case *ast.DoWhileStatement:
		in.branch(&s.Body, in.at(s.Do)+1)
		in.visit(&s.Test)
	case *ast.ForStatement:
		in.forStatement(s)
	case *ast.ForInStatement:
		in.forEach(s.Into, &s.Source)
		in.branch(&s.Body, in.afterHead(s.For))
	case *ast.ForOfStatement:
		in.forEach(s.Into, &s.Source)
		in.branch(&s.Body, in.afterHead(s.For))
	}
}

// branch instruments the body of an if statement or a loop, which starts at a token.
func (in *instrumenter) branch(body *ast.Statement, first int) {
	counter := in.block(first, in.statementEnd(*body))
	in.countBranch(body, counter)
}

func (in *instrumenter) countBranch(body *ast.Statement, counter int) {
	if isDeclaration(*body) {
		in.statement(*body) // A block would hide the syntax error that this may be.
		return
	}
	*body = builder{}.block(in.counting(counter, in.statements([]ast.Statement{*body}))...)
}

func isDeclaration(statement ast.Statement) bool {
	switch s := statement.(type) {
	case *ast.FunctionDeclaration, *ast.LexicalDeclaration, *ast.ClassDeclaration:
		return true
	case *ast.LabelledStatement:
		return isDeclaration(s.Statement)
	}
	return false
}

func (in *instrumenter) ifStatement(s *ast.IfStatement) {
	in.visit(&s.Test)
	thenEnd := in.statementEnd(s.Consequent)
	in.branch(&s.Consequent, in.afterHead(s.If))
	if s.Alternate != nil {
		in.countBranch(&s.Alternate, in.elseBlock(thenEnd, in.statementEnd(s.Alternate)))
	}
}

// elseBlock is block for code that starts straight after a token.
func (in *instrumenter) elseBlock(previous, last int) int {
	known := len(in.current.Blocks)
	counter := in.block(previous+1, last)
	if start, written := in.originalEnd(previous); written && len(in.current.Blocks) > known {
		in.current.Blocks[known].Start = start
	}
	return counter
}

func (in *instrumenter) switchStatement(s *ast.SwitchStatement) {
	in.visit(&s.Discriminant)
	for i, clause := range s.Body {
		next := s.RightBrace
		if i+1 < len(s.Body) {
			next = s.Body[i+1].Case
		}
		counter := in.block(in.at(clause.Case), in.at(next)-1)
		in.visit(&clause.Test)
		clause.Consequent = in.counting(counter, in.statements(clause.Consequent))
	}
}

func (in *instrumenter) tryStatement(s *ast.TryStatement) {
	in.statement(s.Body)
	if clause := s.Catch; clause != nil {
		last := in.at(clause.Body.RightBrace)
		counter := in.block(in.at(clause.Catch), last)
		in.target(clause.Parameter)
		clause.Body.List = in.counting(counter, in.statements(clause.Body.List))
		if s.Finally != nil {
			between := in.continuation(last)
			s.Body.List = append(s.Body.List, in.count(between))
			clause.Body.List = append(clause.Body.List, in.count(between))
		}
	}
	if s.Finally != nil {
		counter := in.block(in.at(s.Finally.LeftBrace)-1, in.at(s.Finally.RightBrace))
		s.Finally.List = in.counting(counter, in.statements(s.Finally.List))
	}
}

func (in *instrumenter) forStatement(s *ast.ForStatement) {
	switch initializer := s.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		in.visit(&initializer.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		in.bindings(initializer.List)
	case *ast.ForLoopInitializerLexicalDecl:
		in.bindings(initializer.LexicalDeclaration.List)
	}
	in.visit(&s.Test)
	in.visit(&s.Update)
	in.branch(&s.Body, in.afterHead(s.For))
}

func (in *instrumenter) forEach(into ast.ForInto, source *ast.Expression) {
	switch into := into.(type) {
	case *ast.ForIntoVar:
		in.bindings([]*ast.Binding{into.Binding})
	case *ast.ForIntoExpression:
		in.target(into.Expression)
	case *ast.ForDeclaration:
		in.target(into.Target)
	}
	in.visit(source)
}

func (in *instrumenter) bindings(bindings []*ast.Binding) {
	for _, binding := range bindings {
		in.target(binding.Target)
		in.visitAs(pathOf(binding.Target), &binding.Initializer)
	}
}
