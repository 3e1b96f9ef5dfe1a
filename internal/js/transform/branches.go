package transform

import (
	"cmp"

	"github.com/dop251/goja/ast"
	gojatoken "github.com/dop251/goja/token"
)

// goja compiles code that it knows to be dead into a program that it throws away. But it
// patches the jump of a break or continue there into the real program, over whatever
// instruction has the same position. So no such statement may be in code that it sees is dead.

// guarded walks the statements that a test guards. If they have a break or continue, it keeps
// goja from knowing the test's value.
func (w *walker) guarded(test *ast.Expression, walk func()) {
	before := w.current.branches
	walk()
	if *test != nil && w.current.branches != before {
		*test = builder{(*test).Idx0()}.opaque(*test)
	}
}

// loopBody walks the body of a loop that tests first.
func (w *walker) loopBody(test *ast.Expression, body *ast.Statement) {
	walk := func() { *body = w.substatement(*body) }
	if isTrue(*test) {
		walk()
	} else {
		w.guarded(test, walk)
	}
}

func isTrue(e ast.Expression) bool {
	if literal, ok := e.(*ast.BooleanLiteral); ok {
		return literal.Value
	}
	number, _ := numberIn(e)
	return number > 0
}

// each walks a list of statements. Where the list has a completion value, goja also sees
// that what follows a break or continue is dead.
func (w *walker) each(statements []ast.Statement) {
	f := w.current
	wasDead := f.isDead
	for i, statement := range statements {
		statements[i] = w.statement(statement)
		if _, isBranch := statement.(*ast.BranchStatement); isBranch && (f.kind == scriptBody || f.kind == evalBody) {
			f.isDead = true
		}
	}
	f.isDead = wasDead
}

// tryStatement hides a finally block's break, if the rest of the statement has a continue. goja
// would give that the break's target, and leave a hole in the code if the target is no loop.
func (w *walker) tryStatement(s *ast.TryStatement) {
	before := w.current.continues
	w.block(s.Body)
	if s.Catch != nil {
		w.catch(s.Catch)
	}
	hasContinue := w.current.continues != before

	w.block(s.Finally)
	if s.Finally == nil || !hasContinue {
		return
	}
	for i, statement := range s.Finally.List {
		if branch, ok := statement.(*ast.BranchStatement); ok && branch.Token == gojatoken.BREAK {
			s.Finally.List[i] = builder{branch.Idx}.block(branch)
		}
	}
}

func (w *walker) branch(s *ast.BranchStatement) ast.Statement {
	if w.current.isDead {
		return &ast.EmptyStatement{Semicolon: s.Idx}
	}
	w.current.branches++
	if s.Token != gojatoken.CONTINUE {
		return s
	}
	w.current.continues++
	if s.Label != nil {
		s.Label.Name = cmp.Or(w.current.innerLabels[s.Label.Name], s.Label.Name)
	}
	return s
}
