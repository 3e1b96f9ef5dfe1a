package regex

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/gonode/gonode/internal/lib/ucd"
)

// atomEscape takes what follows a backslash outside a class, as atom does.
func (p *parser) atomEscape() (node, rune) {
	ignoreCase := p.flags.Has(IgnoreCase)
	switch char := p.peek(0); {
	case p.accept("b"):
		return assertion{opBoundary, ignoreCase}, 0
	case p.accept("B"):
		return assertion{opNoBoundary, ignoreCase}, 0

	case isDigit(char) && char != '0':
		start := p.at
		if group := p.decimal(); group <= p.totalGroups {
			return &backreference{[]int{group}, ignoreCase}, 0
		}
		if p.strict {
			panic(SyntaxError("Invalid escape"))
		}
		p.at = start

	case char == 'k' && (p.strict || p.hasNames):
		if !p.accept("k<") {
			panic(SyntaxError("Invalid named reference"))
		}
		reference := &backreference{ignoreCase: ignoreCase}
		p.references = append(p.references, namedReference{p.groupName(), reference})
		return reference, 0
	}

	if set, ok := p.setEscape(); ok {
		return p.nodeOf(set), 0
	}
	return nil, p.characterEscape()
}

// setEscape takes the rest of \d, \p{…} or one of their kin, if that is what follows.
func (p *parser) setEscape() (classSet, bool) {
	letter := p.peek(0)
	var chars ucd.Set
	switch letter {
	case 'd', 'D':
		chars = digits
	case 's', 'S':
		chars = whiteSpace
	case 'w', 'W':
		chars = wordCharactersOf(p.flags)
	case 'p', 'P':
		if !p.strict {
			return classSet{}, false
		}
		return p.propertyEscape(), true
	default:
		return classSet{}, false
	}

	p.at++
	if letter < 'a' {
		chars = chars.Complement()
	}
	return classSet{chars: chars}, true
}

func (p *parser) propertyEscape() classSet {
	negated := p.next() == 'P'
	property := p.property()
	if property == nil || property.Strings != nil && (negated || !p.flags.Has(UnicodeSets)) {
		if p.classDepth > 0 {
			panic(SyntaxError("Invalid property name in character class"))
		}
		panic(SyntaxError("Invalid property name"))
	}

	switch {
	case !negated:
		set := classSet{chars: p.withCases(property.Chars), mayHaveStrings: property.Strings != nil}
		for _, text := range property.Strings {
			p.addString(&set, text)
		}
		return set
	case p.flags.Has(UnicodeSets):
		return classSet{chars: p.withCases(property.Chars).Complement()}
	default:
		return classSet{chars: p.withCases(property.Chars.Complement())}
	}
}

// property takes {name=value} or {value}. It returns nil if that is malformed or unknown.
func (p *parser) property() *ucd.Property {
	if !p.accept("{") {
		return nil
	}
	name, value := "", p.propertyWord()
	if value != "" && p.accept("=") {
		name, value = value, p.propertyWord()
	}
	if !p.accept("}") {
		return nil
	}
	return ucd.Lookup(name, value)
}

func (p *parser) propertyWord() string {
	var word []byte
	for wordCharacters.Contains(p.peek(0)) {
		word = append(word, byte(p.next()))
	}
	return string(word)
}

// characterEscape takes what follows a backslash, and returns the character it stands for.
func (p *parser) characterEscape() rune {
	char := p.next()
	if control := strings.IndexRune("tnvfr", char); control >= 0 {
		return '\t' + rune(control)
	}

	switch {
	case char == endOfPattern:
		panic(SyntaxError(`\ at end of pattern`))
	case char == 'c':
		return p.controlEscape()
	case char == '0' && !isDigit(p.peek(0)):
		return 0
	case isOctal(char):
		return p.octalEscape(char)
	case char == 'x':
		if value, ok := p.hex(2); ok {
			return value
		}
	case char == 'u':
		if value, ok := p.unicodeEscape(p.strict); ok {
			return value
		}
		if p.strict {
			panic(SyntaxError("Invalid Unicode escape"))
		}
	}

	if !p.standsForItself(char) {
		panic(SyntaxError("Invalid escape"))
	}
	return char
}

func (p *parser) standsForItself(char rune) bool {
	switch {
	case !p.strict:
		return char != 'k' || !p.hasNames
	case strings.ContainsRune(`^$\.*+?()[]{}|/`, char):
		return true
	case p.classDepth == 0:
		return false
	}
	return char == '-' || p.flags.Has(UnicodeSets) && strings.ContainsRune("&!#%,:;<=>@`~", char)
}

func (p *parser) controlEscape() rune {
	char := p.peek(0)
	if isLetter(char) || !p.strict && p.classDepth > 0 && (isDigit(char) || char == '_') {
		return p.next() % 32
	}
	if p.strict {
		panic(SyntaxError("Invalid Unicode escape"))
	}
	// The backslash stands for itself, and so will the c.
	p.at--
	return '\\'
}

func (p *parser) octalEscape(first rune) rune {
	if p.strict {
		panic(SyntaxError("Invalid decimal escape"))
	}
	value := first - '0'
	for length := 1; length < 3 && value < 0o40 && isOctal(p.peek(0)); length++ {
		value = value*8 + p.next() - '0'
	}
	return value
}

// unicodeEscape takes what follows \u. Braces and surrogate pairs are for code points only.
func (p *parser) unicodeEscape(codePoints bool) (rune, bool) {
	if codePoints && p.accept("{") {
		value, start := rune(0), p.at
		for hexValue(p.peek(0)) >= 0 && value <= unicode.MaxRune {
			value = value*16 + hexValue(p.next())
		}
		return value, p.at > start && value <= unicode.MaxRune && p.accept("}")
	}

	value, ok := p.hex(4)
	afterLead := p.at
	if ok && codePoints && isLead(value) && p.accept(`\u`) {
		if trail, _ := p.hex(4); isTrail(trail) {
			return utf16.DecodeRune(value, trail), true
		}
		p.at = afterLead
	}
	return value, ok
}

// hex takes exactly so many digits, or none.
func (p *parser) hex(length int) (value rune, ok bool) {
	for i := range length {
		digit := hexValue(p.peek(i))
		if digit < 0 {
			return 0, false
		}
		value = value*16 + digit
	}
	p.at += length
	return value, true
}

func hexValue(char rune) rune {
	switch {
	case isDigit(char):
		return char - '0'
	case 'a' <= char|0x20 && char|0x20 <= 'f':
		return char | 0x20 - 'a' + 10
	}
	return -1
}
