package regex

import (
	"slices"
	"unicode/utf16"

	"github.com/gonode/gonode/internal/lib/ucd"
)

// minSwitch is the number of alternatives from which a table finds the first one to try.
const minSwitch = 5

// A compiler works from the end of a pattern to its start. So whatever follows a node is
// already compiled, and its guard is known.
type compiler struct {
	*program
	flags Flags

	backward          bool // Within a lookbehind.
	hasBackreferences bool
	letters           map[rune]*charClass // All the cases of one character.
}

func compile(pattern *Pattern, tree node) *program {
	c := compiler{
		program: &program{registers: 2 * pattern.Groups, codePoints: pattern.Flags.CodePoints()},
		flags:   pattern.Flags,
		letters: make(map[rune]*charClass),
	}
	c.entry = c.node(tree, c.emit(instruction{op: opMatch, guard: anything}))
	c.planSearch(tree)
	return c.program
}

func (c *compiler) planSearch(tree node) {
	c.anchored = isAnchored(tree)
	for key := range uint8(endKey + 1) {
		c.starts[key] = c.entry.guard.allows(key)
	}

	first := c.entry
	for first.op == opSave {
		first = first.next
	}
	switch first.op {
	case opRun:
		if first.max == unbounded && !c.hasBackreferences {
			c.leadingRun = first.class
		}
	case opUnits:
		for _, unit := range first.units {
			if unit >= 0x80 {
				break
			}
			c.prefix = append(c.prefix, byte(unit))
		}
	}

	if key := slices.Index(c.starts[:0x80], true); c.prefix == nil && key >= 0 {
		if !slices.Contains(c.starts[key+1:0x80], true) && !c.starts[endKey] {
			c.prefix = []byte{byte(key)}
		}
	}
}

func isAnchored(tree node) bool {
	switch tree := tree.(type) {
	case assertion:
		return tree.op == opTextStart
	case sequence:
		return len(tree) > 0 && isAnchored(tree[0])
	case alternation:
		return !slices.ContainsFunc(tree, func(choice node) bool { return !isAnchored(choice) })
	case *capture:
		return isAnchored(tree.body)
	case *repetition:
		return tree.min > 0 && isAnchored(tree.body)
	}
	return false
}

func (c *compiler) emit(in instruction) *instruction {
	in.index = int32(len(c.instructions))
	c.instructions = append(c.instructions, &in)
	return &in
}

// before emits an instruction that consumes nothing, and so shares the guard of next.
func (c *compiler) before(next *instruction, in instruction) *instruction {
	in.next, in.guard = next, next.guard
	return c.emit(in)
}

// newRegisters returns the first of two.
func (c *compiler) newRegisters() int32 {
	c.registers += 2
	return int32(c.registers - 2)
}

// node returns the first instruction of a tree, whose last ones lead to next.
func (c *compiler) node(tree node, next *instruction) *instruction {
	if class := c.classOf(tree); class != nil {
		return c.class(class, next)
	}

	switch tree := tree.(type) {
	case *literal:
		return c.literal(tree, next)
	case sequence:
		for i := range tree {
			next = c.node(tree[c.fromLast(i, len(tree))], next)
		}
		return next
	case alternation:
		return c.alternation(tree, next)
	case *capture:
		return c.capture(tree, next)
	case *repetition:
		return c.repetition(tree, next)
	case *lookaround:
		return c.lookaround(tree, next)
	case *backreference:
		return c.backreference(tree, next)
	default:
		return c.assertion(tree.(assertion), next)
	}
}

// fromLast returns the index of the item that is matched i places before the last.
func (c *compiler) fromLast(i, length int) int {
	if c.backward {
		return i
	}
	return length - 1 - i
}

func (c *compiler) formsOf(char rune, ignoreCase bool) ucd.Set {
	if ignoreCase {
		return casesOf(c.flags).Close(only(char))
	}
	return only(char)
}

// charactersOf returns the set of a node that matches exactly one character and captures nothing.
func (c *compiler) charactersOf(tree node) (ucd.Set, bool) {
	switch tree := tree.(type) {
	case anyOf:
		return ucd.Set(tree), true
	case *literal:
		if len(tree.chars) == 1 {
			return c.formsOf(tree.chars[0], tree.ignoreCase), true
		}
	case alternation:
		var all []ucd.Range
		for _, choice := range tree {
			set, ok := c.charactersOf(choice)
			if !ok {
				return nil, false
			}
			all = append(all, set...)
		}
		return ucd.NewSet(all...), true
	}
	return nil, false
}

// classOf returns the class of such a node, unless it is a literal, which needs none.
func (c *compiler) classOf(tree node) *charClass {
	if _, ok := tree.(*literal); ok {
		return nil
	}
	if set, ok := c.charactersOf(tree); ok {
		return newCharClass(set, c.codePoints)
	}
	return nil
}

func (c *compiler) class(class *charClass, next *instruction) *instruction {
	switch {
	case c.backward:
		return c.emit(instruction{op: opClassBack, class: class, guard: anything, next: next})
	case class.wide:
		return c.emit(instruction{op: opWideClass, class: class, guard: class.guard, next: next})
	}
	return c.emit(instruction{op: opClass, class: class, guard: class.guard, next: next})
}

func (c *compiler) literal(tree *literal, next *instruction) *instruction {
	var reversed []uint16 // Characters that can be compared directly, and are not yet emitted.
	for i := range tree.chars {
		char := tree.chars[c.fromLast(i, len(tree.chars))]
		switch class := c.letter(char, tree.ignoreCase); {
		case class != nil:
			next = c.class(class, c.units(reversed, next))
			reversed = nil
		case char > 0xFFFF:
			lead, trail := utf16.EncodeRune(char)
			reversed = append(reversed, uint16(trail), uint16(lead))
		default:
			reversed = append(reversed, uint16(char))
		}
	}
	return c.units(reversed, next)
}

// letter returns a class for a literal's character, or nil if comparing code units will do.
func (c *compiler) letter(char rune, ignoreCase bool) *charClass {
	needsClass := c.backward || c.codePoints && utf16.IsSurrogate(char)
	if !ignoreCase {
		if needsClass {
			return newCharClass(only(char), c.codePoints)
		}
		return nil
	}

	class := c.letters[char]
	if class == nil {
		set := c.formsOf(char, true)
		if !needsClass && slices.Equal(set, only(char)) {
			return nil
		}
		class = newCharClass(set, c.codePoints)
		c.letters[char] = class
	}
	return class
}

func (c *compiler) units(reversed []uint16, next *instruction) *instruction {
	if len(reversed) == 0 {
		return next
	}
	slices.Reverse(reversed)
	in := instruction{op: opUnits, units: reversed, unit: reversed[0], next: next}
	if len(reversed) == 1 {
		in.op = opUnit
	}
	in.guard.add(keyOf(rune(in.unit)))
	return c.emit(in)
}

func (c *compiler) branch(first, second *instruction) *instruction {
	return c.emit(instruction{op: opBranch, next: first, other: second, guard: first.guard.or(second.guard)})
}

func (c *compiler) alternation(choices alternation, next *instruction) *instruction {
	var table *[endKey + 1]*instruction
	if len(choices) >= minSwitch {
		table = new([endKey + 1]*instruction)
	}

	var rest *instruction
	for _, choice := range slices.Backward(choices) {
		first := c.node(choice, next)
		if rest == nil {
			rest = first
		} else {
			rest = c.branch(first, rest)
		}
		if table != nil {
			for key := range first.guard.keys {
				table[key] = rest
			}
		}
	}

	if table == nil {
		return rest
	}
	return c.emit(instruction{op: opSwitch, table: table, guard: rest.guard})
}

func (c *compiler) capture(tree *capture, next *instruction) *instruction {
	entered, left := int32(2*tree.group), int32(2*tree.group+1)
	if c.backward {
		entered, left = left, entered
	}
	body := c.node(tree.body, c.before(next, instruction{op: opSave, register: left}))
	return c.before(body, instruction{op: opSave, register: entered})
}

func (c *compiler) lookaround(tree *lookaround, next *instruction) *instruction {
	register := c.newRegisters()
	end := instruction{op: opLookPassed, register: register, next: next, guard: anything}
	if tree.negated {
		end.op = opLookFailed
	}

	outer := c.backward
	c.backward = tree.behind
	body := c.node(tree.body, c.emit(end))
	c.backward = outer

	look := instruction{
		op: opLook, register: register, negated: tree.negated, next: body, other: next, guard: next.guard,
		min: int32(2 * tree.groups.first), max: int32(2 * tree.groups.end),
	}
	if !tree.negated {
		look.guard = next.guard.and(body.guard)
	}
	return c.emit(look)
}

func (c *compiler) backreference(tree *backreference, next *instruction) *instruction {
	c.hasBackreferences = true
	in := instruction{op: opBackreference, groups: tree.groups, backward: c.backward, next: next, guard: anything}
	if tree.ignoreCase {
		in.cases = casesOf(c.flags)
	}
	return c.emit(in)
}

func (c *compiler) assertion(tree assertion, next *instruction) *instruction {
	in := c.before(next, instruction{op: tree.op})
	switch tree.op {
	case opTextEnd:
		in.guard = in.guard.and(atEnd)
	case opLineEnd:
		in.guard = in.guard.and(atEnd.or(guardOf(lineTerminators)))
	case opBoundary, opNoBoundary:
		flags := c.flags &^ IgnoreCase
		if tree.ignoreCase {
			flags |= IgnoreCase
		}
		in.class = newCharClass(wordCharactersOf(flags), false)
	}
	return in
}
