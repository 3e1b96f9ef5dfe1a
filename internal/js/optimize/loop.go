package optimize

import "github.com/gonode/gonode/internal/js/gojaabi"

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
