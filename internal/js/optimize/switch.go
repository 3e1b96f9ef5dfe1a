package optimize

import (
	"cmp"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A jumpTable stands for a run of tests of one variable against constants, as in a switch statement.
type jumpTable struct {
	tested    operand
	integers  []*block // For 0 and up.
	strings   map[string]*block
	otherwise *block
}

func (t *jumpTable) leave(m *machine) (*block, value) {
	tested := t.tested.get(m)
	var found *block
	if integer, ok := gojaabi.AsInteger(tested); ok {
		if uint64(integer) < uint64(len(t.integers)) {
			found = t.integers[integer]
		}
	} else if text, ok := gojaabi.TextOf(tested); ok && text.Units == nil {
		found = t.strings[text.ASCII]
	} else if number, ok := gojaabi.AsNumber(tested); ok && number == 0 && len(t.integers) > 0 {
		found = t.integers[0] // -0
	}

	if found == nil {
		return t.otherwise, nil
	}
	return found, nil
}

func (c *compiler) findSwitches() {
	const fewestCases = 4

	for _, first := range c.function.blocks {
		if first == nil {
			continue
		}
		variable, _ := c.caseOf(first)
		if variable == nil {
			continue
		}
		table, cases := &jumpTable{tested: c.operand(variable), otherwise: first}, 0
		for b := first; b == first || c.isBare(b); b = b.other {
			tested, constant := c.caseOf(b)
			if tested == nil || c.slotOf(tested) != c.slotOf(variable) || !table.add(constant, b.next) {
				break
			}
			c.draftOf(b).tested = nil
			table.otherwise = b.other
			cases++
		}
		if cases >= fewestCases {
			first.test, first.next, first.other, first.exit = nil, nil, nil, table
		}
	}
}

// caseOf returns nil unless a block ends by testing whether a variable is a constant.
func (c *compiler) caseOf(b *block) (variable *tree, constant value) {
	test := c.draftOf(b).tested
	if test == nil || !test.is(gojaabi.StrictlyEqual) || test.op.Is(gojaabi.Negated) || c.slotOf(test.operands[0]) < 0 {
		return nil, nil
	}
	return test.operands[0], test.operands[1].constant()
}

// add reports whether the table can hold a constant, which may be nil. The first case for one wins.
func (t *jumpTable) add(constant value, target *block) bool {
	const maxInteger = 1024

	if integer, ok := gojaabi.AsInteger(constant); ok && uint64(integer) < maxInteger {
		t.integers = append(t.integers, make([]*block, max(int(integer)+1-len(t.integers), 0))...)
		t.integers[integer] = cmp.Or(t.integers[integer], target)
		return true
	}
	text, ok := gojaabi.AsASCII(constant)
	if ok && t.strings == nil {
		t.strings = map[string]*block{}
	}
	if ok {
		t.strings[text] = cmp.Or(t.strings[text], target)
	}
	return ok
}
