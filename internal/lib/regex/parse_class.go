package regex

import (
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/ucd"
)

// class takes what follows an opening bracket.
func (p *parser) class() node {
	return p.nodeOf(p.classContents())
}

func (p *parser) classContents() classSet {
	p.classDepth++
	if p.classDepth > maxNesting {
		panic(SyntaxError("Regular expression too large"))
	}
	negated := p.accept("^")

	var set classSet
	if p.flags.Has(UnicodeSets) {
		set = p.setExpression()
	} else {
		set.chars = p.classRanges()
	}
	p.classDepth--

	if negated {
		if set.mayHaveStrings {
			panic(SyntaxError("Negated character class may contain strings"))
		}
		set.chars = set.chars.Complement()
	}
	return set
}

// withCases adds the other cases of a set's characters, if case is ignored.
func (p *parser) withCases(set ucd.Set) ucd.Set {
	if p.checkOnly || !p.flags.Has(IgnoreCase) {
		return set
	}
	return casesOf(p.flags).Close(set)
}

// closesClass takes the closing bracket, if it is next.
func (p *parser) closesClass() bool {
	if p.peek(0) == endOfPattern {
		panic(SyntaxError("Unterminated character class"))
	}
	return p.accept("]")
}

// A member is what a class is made of: one character, or else a set that has its cases.
type member struct {
	char rune
	set  *classSet
}

// A union gathers the members of a class.
type union struct {
	written []ucd.Range // Still without their other cases.
	rest    classSet
}

func (u *union) add(m member) {
	if m.set == nil {
		u.written = append(u.written, ucd.Range{First: m.char, Last: m.char})
		return
	}
	u.rest.chars = append(u.rest.chars, m.set.chars...)
	u.rest.strings = append(u.rest.strings, m.set.strings...)
	u.rest.mayHaveStrings = u.rest.mayHaveStrings || m.set.mayHaveStrings
}

func (u *union) addRange(first, last member) {
	if first.set != nil || last.set != nil {
		panic(SyntaxError("Invalid character class"))
	}
	if first.char > last.char {
		panic(SyntaxError("Range out of order in character class"))
	}
	u.written = append(u.written, ucd.Range{First: first.char, Last: last.char})
}

func (p *parser) finish(u *union) classSet {
	set := u.rest
	if p.checkOnly {
		return classSet{mayHaveStrings: set.mayHaveStrings}
	}
	set.chars = p.withCases(ucd.NewSet(u.written...)).Union(set.chars)
	slices.SortFunc(set.strings, slices.Compare)
	set.strings = slices.CompactFunc(set.strings, slices.Equal)
	return set
}

// classRanges takes the contents of a class without the v flag.
func (p *parser) classRanges() ucd.Set {
	var all union
	for !p.closesClass() {
		first := p.classAtom()
		if !p.sees("-") || p.peek(1) == ']' || p.peek(1) == endOfPattern {
			all.add(first)
			continue
		}

		dash := member{char: p.next()}
		last := p.classAtom()
		if !p.strict && (first.set != nil || last.set != nil) {
			all.add(first)
			all.add(dash)
			all.add(last)
		} else {
			all.addRange(first, last)
		}
	}
	return p.finish(&all).chars
}

func (p *parser) classAtom() member {
	if !p.accept(`\`) {
		return member{char: p.next()}
	}
	if set, ok := p.setEscape(); ok {
		return member{set: &set}
	}
	return member{char: p.classEscape()}
}

func (p *parser) classEscape() rune {
	if p.accept("b") {
		return '\b'
	}
	return p.characterEscape()
}

const errSetOperation = SyntaxError("Invalid set operation in character class")

// setExpression takes the contents of a class with the v flag.
func (p *parser) setExpression() classSet {
	var all union
	for count := 0; !p.closesClass(); count++ {
		if count > 0 && (p.sees("--") || p.sees("&&")) {
			panic(errSetOperation)
		}
		first := p.setOperand()
		switch {
		case count == 0 && p.sees("--"):
			return p.setOperation(first, "--", classSet.subtract)
		case count == 0 && p.sees("&&"):
			return p.setOperation(first, "&&", classSet.intersect)
		case !p.sees("--") && p.accept("-"):
			if first.set != nil || p.peek(0) == endOfPattern {
				panic(SyntaxError("Invalid character class"))
			}
			all.addRange(first, p.setOperand())
		default:
			all.add(first)
		}
	}
	return p.finish(&all)
}

func (p *parser) setOperation(first member, operator string, apply func(a, b classSet) classSet) classSet {
	asSet := func(operand member) classSet {
		var alone union
		alone.add(operand)
		return p.finish(&alone)
	}

	result := asSet(first)
	for !p.closesClass() {
		if !p.accept(operator) {
			panic(errSetOperation)
		}
		if operator == "&&" && p.sees("&") {
			panic(SyntaxError("Invalid character in character class"))
		}
		result = apply(result, asSet(p.setOperand()))
	}
	return result
}

func (p *parser) setOperand() member {
	switch {
	case p.accept("["):
		set := p.classContents()
		return member{set: &set}
	case p.accept(`\q{`):
		return member{set: p.stringDisjunction()}
	case p.sees(`\`):
		return p.classAtom()
	}
	return member{char: p.setCharacter()}
}

func (p *parser) setCharacter() rune {
	switch char := p.next(); {
	case char == '\\':
		return p.classEscape()
	case char == endOfPattern:
		panic(SyntaxError("Unterminated character class"))
	case strings.ContainsRune("()[]{}/-|", char):
		panic(SyntaxError("Invalid character in character class"))
	case char == p.peek(0) && strings.ContainsRune("&!#$%*+,.:;<=>?@^`~", char):
		panic(errSetOperation)
	default:
		return char
	}
}

// stringDisjunction takes what follows \q{.
func (p *parser) stringDisjunction() *classSet {
	var all union
	for more := true; more; more = p.next() == '|' {
		var text []rune
		for !p.sees("|") && !p.sees("}") {
			text = append(text, p.setCharacter())
		}
		if len(text) == 1 {
			all.add(member{char: text[0]})
		} else {
			all.rest.mayHaveStrings = true
			p.addString(&all.rest, text)
		}
	}
	set := p.finish(&all)
	return &set
}
