package transform

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	gojatoken "github.com/dop251/goja/token"

	"github.com/gonode/gonode/internal/js/engine"
)

// An async generator is compiled as a plain one that yields where it awaited.
// The function is then marked, which gives it the prototype whose methods, in
// the engine's async_generator.js, drive it. Parameters, `arguments`, `super`
// and the function's text are untouched. A module's top level awaits likewise.

// lowersAwait reports whether the current function was made a plain generator.
func (w *walker) lowersAwait() bool {
	return w.current.kind == asyncGenerator || w.current.kind == moduleBody
}

func (w *walker) lowerAwait(at file.Idx, value ast.Expression) ast.Expression {
	w.current.awaits = true
	w.needs |= engine.AsyncGenerators
	b := builder{at}
	return b.yield(b.support("await", value))
}

// lowerForAwait rewrites a `for await` loop as follows. label, if not nil, puts
// the loop's labels back.
//
//	const loop = support.iterate(source);
//	try {
//		while (loop.step(await loop.next())) { target = loop.value; body }
//	} catch (error) {
//		yield* loop.abort(error);
//	} finally {
//		yield* loop.close();
//	}
func (w *walker) lowerForAwait(s *ast.ForOfStatement, label func(ast.Statement) ast.Statement) ast.Statement {
	b := builder{s.For}
	state, failure := b.name("async loop"), b.name("loop error")
	method := func(name string, args ...ast.Expression) ast.Expression {
		return b.call(b.member(state, name), args...)
	}

	var loop ast.Statement = &ast.WhileStatement{
		While: b.at,
		Test:  method("step", w.lowerAwait(b.at, method("next"))),
		Body:  b.block(bindLoopValue(b, s.Into, b.member(state, "value")), s.Body),
	}
	if label != nil {
		loop = label(loop)
	}

	return b.block(
		b.declare(gojatoken.CONST, state, b.support("iterate", s.Source)),
		&ast.TryStatement{
			Try:     b.at,
			Body:    b.block(loop),
			Catch:   &ast.CatchStatement{Catch: b.at, Parameter: failure, Body: b.block(b.statement(b.yieldAll(method("abort", failure))))},
			Finally: b.block(b.statement(b.yieldAll(method("close")))),
		},
	)
}

func bindLoopValue(b builder, into ast.ForInto, value ast.Expression) ast.Statement {
	switch into := into.(type) {
	case *ast.ForDeclaration:
		if into.IsConst {
			return b.declare(gojatoken.CONST, into.Target, value)
		}
		return b.declare(gojatoken.LET, into.Target, value)
	case *ast.ForIntoVar:
		return b.variable(into.Binding.Target, value)
	default:
		return b.statement(b.assign(into.(*ast.ForIntoExpression).Expression, value))
	}
}

// markDeclarations returns the statements that mark the async generators which
// a block declares. It runs before the walker changes them.
func markDeclarations(statements []ast.Statement) (marks []ast.Statement) {
	for _, statement := range statements {
		if d, ok := statement.(*ast.FunctionDeclaration); ok && d.Function.Async && d.Function.Generator {
			b := builder{d.Function.Function}
			// A declaration, so that a script's completion value is not changed.
			empty := &ast.ObjectPattern{LeftBrace: b.at, RightBrace: b.at}
			marks = append(marks, b.declare(gojatoken.CONST, empty, b.support("mark", d.Function.Name)))
		}
	}
	return marks
}

func markExpression(literal *ast.FunctionLiteral, name ast.Expression) ast.Expression {
	b := builder{literal.Function}
	if literal.Name == nil {
		switch name := name.(type) {
		case *ast.Identifier:
			return b.support("mark", literal, b.text(name.Name.String()))
		case *ast.StringLiteral:
			return b.support("mark", literal, b.text(name.Value.String()))
		}
	}
	return b.support("mark", literal)
}

// markClass adds the elements that mark a class's async generator methods. A
// private method can only be reached through an instance, so a field marks it.
func markClass(class *ast.ClassLiteral, methods []*ast.MethodDefinition) {
	if len(methods) == 0 {
		return
	}

	b := builder{class.Class}
	marks := []ast.ClassElement{&ast.ClassStaticBlock{Static: b.at, Block: b.block(
		b.statement(b.support("markMethods", b.this())),
		b.statement(b.support("markMethods", b.member(b.this(), "prototype"))),
	)}}
	for _, method := range methods {
		if name, ok := method.Key.(*ast.PrivateIdentifier); ok {
			marks = append(marks, &ast.FieldDefinition{
				Idx:         b.at,
				Key:         &ast.PrivateIdentifier{Identifier: *b.name("marked " + name.Name.String())},
				Initializer: b.support("mark", &ast.PrivateDotExpression{Left: b.this(), Identifier: *name}),
				Static:      method.Static,
			})
		}
	}
	class.Body = slices.Concat(marks, class.Body)
}
