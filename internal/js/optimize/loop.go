package optimize

import (
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
)

// loop is for the operations of loops and patterns that iterate.
func (c *compiler) loop(t *tree) expression {
	r, pc := c.realm, t.op.PC
	switch t.op.Opcode {
	case gojaabi.BeginForOf:
		iterable := c.operand(t.operands[0])
		return expressionFunc(func(m *machine) value {
			source := iterable.get(m)
			m.SetPC(pc)
			r.BeginForOf(source)
			return source
		})
	case gojaabi.LoadLoopValue:
		return loopValue{}
	case gojaabi.NextOrUndefined:
		return expressionFunc(func(m *machine) value {
			m.SetPC(pc)
			return gojaabi.OrUndefined(m.Cursor().Next())
		})
	case gojaabi.EndIteration:
		return expressionFunc(func(m *machine) value {
			m.EndIteration()
			return nil
		})
	case gojaabi.CloseIteration:
		return expressionFunc(func(m *machine) value {
			m.SetPC(pc)
			r.CloseIteration()
			return nil
		})
	}
	return nil
}

type loopValue struct{}

func (loopValue) eval(m *machine) value { return m.LoopValue() }

type nextInLoop struct{ pc int }

func (n *nextInLoop) test(m *machine) bool {
	m.SetPC(n.pc)
	return interpreter.NextInLoop(m)
}

// askForNext and beginTurn come before and after the await of a `for await` loop.
type askForNext struct {
	realm *realm
	pc    int
}

func (n *askForNext) eval(m *machine) value {
	m.SetPC(n.pc)
	return n.realm.AskForNext()
}

type beginTurn struct {
	realm  *realm
	result operand
	pc     int
}

func (n *beginTurn) test(m *machine) bool {
	result := n.result.get(m)
	m.SetPC(n.pc)
	return n.realm.BeginTurn(result)
}
