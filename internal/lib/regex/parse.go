package regex

import (
	"slices"
	"unicode/utf16"

	"github.com/gonode/gonode/internal/lib/ucd"
)

const (
	maxGroups  = 32767
	maxNesting = 10000

	// endOfPattern is what the parser reads past the last character.
	endOfPattern = -1
)

// A parser panics with a SyntaxError.
type parser struct {
	source []uint16
	at     int

	// flags are those in force here, after any modifiers.
	flags Flags

	// strict is set by the flags u and v, which do without Annex B's leniency.
	strict bool

	// checkOnly says that the tree will be thrown away, so costly sets may be left wrong.
	checkOnly bool

	groups      int // Those opened so far, and group 0.
	totalGroups int
	hasNames    bool
	names       []Name
	nameIndex   map[string]int
	references  []namedReference

	// open has an entry for each disjunction that encloses the position.
	open       []openDisjunction
	classDepth int
}

// An openDisjunction records how many groups had been opened when it began, and when
// its current alternative did.
type openDisjunction struct{ start, alternative int }

type namedReference struct {
	name string
	node *backreference
}

func newParser(source []uint16, flags Flags) *parser {
	p := &parser{source: source, flags: flags, strict: flags.CodePoints(), groups: 1}
	p.countGroups()
	return p
}

// countGroups looks ahead, because groups that come later decide what \2 and \k mean.
func (p *parser) countGroups() {
	depth := 0
	for ; p.at < len(p.source); p.at++ {
		switch char := p.source[p.at]; {
		case char == '\\':
			p.at++
		case char == '[' && (depth == 0 || p.flags.Has(UnicodeSets)):
			depth++
		case char == ']' && depth > 0:
			depth--
		case char == '(' && depth == 0:
			named := p.sees("(?<") && !p.sees("(?<=") && !p.sees("(?<!")
			if named || !p.sees("(?") {
				p.totalGroups++
			}
			p.hasNames = p.hasNames || named
		}
	}
	p.at = 0
}

// peek returns the code unit at an offset from the position.
func (p *parser) peek(offset int) rune {
	if p.at+offset >= len(p.source) {
		return endOfPattern
	}
	return rune(p.source[p.at+offset])
}

func (p *parser) sees(text string) bool {
	for i := range len(text) {
		if p.peek(i) != rune(text[i]) {
			return false
		}
	}
	return true
}

func (p *parser) accept(text string) bool {
	if !p.sees(text) {
		return false
	}
	p.at += len(text)
	return true
}

// next takes one character of the pattern.
func (p *parser) next() rune {
	if p.strict {
		return p.nextCodePoint()
	}
	p.at++
	return p.peek(-1)
}

func (p *parser) nextCodePoint() rune {
	char := p.peek(0)
	p.at++
	if isLead(char) && isTrail(p.peek(0)) {
		char = utf16.DecodeRune(char, p.peek(0))
		p.at++
	}
	return char
}

func (p *parser) pattern() node {
	tree := p.disjunction()
	if p.sees(")") {
		panic(SyntaxError("Unmatched ')'"))
	}
	for _, reference := range p.references {
		index, ok := p.nameIndex[reference.name]
		if !ok {
			panic(SyntaxError("Invalid named capture referenced"))
		}
		reference.node.groups = p.names[index].Groups
	}
	return tree
}

func (p *parser) disjunction() node {
	depth := len(p.open)
	if depth > maxNesting {
		panic(SyntaxError("Regular expression too large"))
	}
	p.open = append(p.open, openDisjunction{p.groups, p.groups})

	result := p.alternative()
	if p.sees("|") {
		choices := alternation{result}
		for p.accept("|") {
			p.open[depth].alternative = p.groups
			choices = append(choices, p.alternative())
		}
		result = choices
	}
	p.open = p.open[:depth]
	return result
}

func (p *parser) alternative() node {
	var terms sequence
	var run []rune // The plain characters since the last term.
	endRun := func() {
		if len(run) > 0 {
			terms = append(terms, p.literal(run...))
			run = nil
		}
	}

	for p.peek(0) != endOfPattern && p.peek(0) != '|' && p.peek(0) != ')' {
		firstGroup := p.groups
		term, char := p.atom()
		if repeat := p.quantifierOf(term); repeat != nil {
			if term == nil {
				term = p.literal(char)
			}
			repeat.body, repeat.groups = term, groupRange{firstGroup, p.groups}
			repeat.nullableBody = term.nullable()
			term = repeat
		}

		if term != nil {
			endRun()
			terms = append(terms, term)
		} else if !p.checkOnly {
			run = append(run, char)
		}
	}
	endRun()

	if len(terms) == 1 {
		return terms[0]
	}
	return terms
}

func (p *parser) literal(chars ...rune) node {
	return &literal{chars, p.flags.Has(IgnoreCase)}
}

// atom takes what a quantifier may follow. For a plain character it makes no node.
func (p *parser) atom() (node, rune) {
	start := p.at
	switch char := p.next(); char {
	case '^':
		return p.anchor(opTextStart, opLineStart), 0
	case '$':
		return p.anchor(opTextEnd, opLineEnd), 0
	case '.':
		if p.flags.Has(DotAll) {
			return anyOf(everything), 0
		}
		return anyOf(withinLine), 0
	case '(':
		return p.group(), 0
	case '[':
		return p.class(), 0
	case '\\':
		return p.atomEscape()
	case '*', '+', '?':
		panic(SyntaxError("Nothing to repeat"))
	case '{', '}', ']':
		p.at = start
		if p.braces() != nil {
			panic(SyntaxError("Nothing to repeat"))
		}
		if p.strict {
			panic(SyntaxError("Lone quantifier brackets"))
		}
		return nil, p.next()
	default:
		return nil, char
	}
}

func (p *parser) anchor(ofText, ofLine opcode) node {
	if p.flags.Has(Multiline) {
		return assertion{op: ofLine}
	}
	return assertion{op: ofText}
}

// quantifierOf takes the quantifier after an atom, if there is one.
func (p *parser) quantifierOf(atom node) *repetition {
	if _, ok := atom.(assertion); ok {
		return nil
	}

	var repeat *repetition
	switch {
	case p.accept("*"):
		repeat = &repetition{min: 0, max: unbounded}
	case p.accept("+"):
		repeat = &repetition{min: 1, max: unbounded}
	case p.accept("?"):
		repeat = &repetition{min: 0, max: 1}
	case p.sees("{"):
		repeat = p.braces()
		if repeat == nil && p.strict {
			panic(SyntaxError("Incomplete quantifier"))
		}
	}
	if repeat == nil {
		return nil
	}

	if repeat.min > repeat.max {
		panic(SyntaxError("numbers out of order in {} quantifier"))
	}
	if look, ok := atom.(*lookaround); ok && (p.strict || look.behind) {
		panic(SyntaxError("Invalid quantifier"))
	}
	repeat.lazy = p.accept("?")
	return repeat
}

// braces takes {n}, {n,} or {n,m}, or else takes nothing and returns nil.
func (p *parser) braces() *repetition {
	if !p.sees("{") || !isDigit(p.peek(1)) {
		return nil
	}
	start := p.at
	p.at++

	least := p.decimal()
	most := least
	if p.accept(",") {
		most = unbounded
		if isDigit(p.peek(0)) {
			most = p.decimal()
		}
	}
	if !p.accept("}") {
		p.at = start
		return nil
	}
	return &repetition{min: least, max: most}
}

func (p *parser) decimal() int {
	value := int64(0)
	for isDigit(p.peek(0)) {
		value = min(value*10+int64(p.next()-'0'), unbounded)
	}
	return int(value)
}

// group takes what follows an opening parenthesis.
func (p *parser) group() node {
	switch {
	case !p.accept("?"):
		return p.capture()
	case p.accept("="):
		return p.lookaround(&lookaround{})
	case p.accept("!"):
		return p.lookaround(&lookaround{negated: true})
	case p.accept("<="):
		return p.lookaround(&lookaround{behind: true})
	case p.accept("<!"):
		return p.lookaround(&lookaround{behind: true, negated: true})
	case p.accept("<"):
		p.nameNextGroup(p.groupName())
		return p.capture()
	}

	outer := p.flags
	p.modifiers()
	body := p.groupBody()
	p.flags = outer

	switch body.(type) {
	case assertion, *lookaround:
		// In a group, these can take a quantifier.
		return sequence{body}
	}
	return body
}

func (p *parser) groupBody() node {
	body := p.disjunction()
	if !p.accept(")") {
		panic(SyntaxError("Unterminated group"))
	}
	return body
}

func (p *parser) capture() node {
	group := p.groups
	if group > maxGroups {
		panic(SyntaxError("Too many captures"))
	}
	p.groups++
	return &capture{group, p.groupBody()}
}

func (p *parser) lookaround(look *lookaround) node {
	look.groups.first = p.groups
	look.body = p.groupBody()
	look.groups.end = p.groups
	return look
}

// modifiers takes the "i-m:" of a group, or its bare colon, and applies it.
func (p *parser) modifiers() {
	var seen Flags
	removing := false
	for !p.accept(":") {
		var flag Flags
		switch p.next() {
		case 'i':
			flag = IgnoreCase
		case 'm':
			flag = Multiline
		case 's':
			flag = DotAll
		case '-':
			if removing {
				panic(SyntaxError("Multiple dashes in flag group"))
			}
			removing = true
		default:
			panic(SyntaxError("Invalid group"))
		}

		if seen.Has(flag) {
			panic(SyntaxError("Repeated flag in flag group"))
		}
		seen |= flag
		if removing {
			p.flags &^= flag
		} else {
			p.flags |= flag
		}
	}
	if removing && seen == 0 {
		panic(SyntaxError("Invalid flag group"))
	}
}

// groupName takes a name and the > after it.
func (p *parser) groupName() string {
	var name []rune
	for len(name) == 0 || !p.accept(">") {
		char := p.nextCodePoint()
		if char == '\\' && p.accept("u") {
			var ok bool
			char, ok = p.unicodeEscape(true)
			if !ok {
				panic(SyntaxError("Invalid Unicode escape"))
			}
		}
		if !isNameCharacter(char, len(name) == 0) {
			panic(SyntaxError("Invalid capture group name"))
		}
		name = append(name, char)
	}
	return string(name)
}

func isNameCharacter(char rune, first bool) bool {
	switch {
	case char < 0x80:
		return isLetter(char) || char == '$' || char == '_' || !first && isDigit(char)
	case first:
		return ucd.Lookup("", "ID_Start").Chars.Contains(char)
	}
	return ucd.Lookup("", "ID_Continue").Chars.Contains(char)
}

func (p *parser) nameNextGroup(text string) {
	index, known := p.nameIndex[text]
	if !known {
		if p.nameIndex == nil {
			p.nameIndex = make(map[string]int)
		}
		p.nameIndex[text] = len(p.names)
		p.names = append(p.names, Name{text, []int{p.groups}})
		return
	}

	// The last group of this name must be in an earlier alternative. The others
	// have been checked against that one.
	name := &p.names[index]
	last := name.Groups[len(name.Groups)-1]
	if !slices.ContainsFunc(p.open, func(d openDisjunction) bool { return d.start <= last && last < d.alternative }) {
		panic(SyntaxError("Duplicate capture group name"))
	}
	name.Groups = append(name.Groups, p.groups)
}
