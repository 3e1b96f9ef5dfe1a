package urlpattern

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const anything = ".*"

// A part is fixed text, or a group with the text that it takes along when it repeats or is left out.
type part struct {
	name           string // empty for fixed text
	value          string // the text, or the group's regular expression
	prefix, suffix string
	modifier       string
}

func (p part) isFixed() bool { return p.name == "" }
func (p part) isNamed() bool { return startsName(firstRune(p.name)) }

// A syntax is what differs between the components of a pattern.
type syntax struct {
	// delimiter ends a named group, and a group takes prefix along.
	delimiter, prefix string
	canonical         func(text string) (string, error)
}

// segment is the regular expression of a group that has only a name.
func (s syntax) segment() string {
	if s.delimiter == "" {
		return `[\s\S]+?`
	}
	return "[^" + escapeRegexp(s.delimiter) + "]+?"
}

type parser struct {
	syntax
	tokens  []token
	parts   []part
	pending strings.Builder // fixed text that is not yet a part
	names   map[string]bool
	unnamed int
	err     error
}

func (s syntax) parse(pattern string) ([]part, error) {
	p := &parser{syntax: s, tokens: tokenize(pattern), names: map[string]bool{}}
	for p.err == nil && p.tokens[0].kind != endToken {
		p.parseNext()
	}
	p.endFixedText()
	return p.parts, p.err
}

// take consumes the next token if it is of one of the kinds, and otherwise returns "".
func (p *parser) take(kinds ...tokenKind) string {
	for _, kind := range kinds {
		if next := p.tokens[0]; next.kind == kind {
			p.tokens = p.tokens[1:]
			return next.value
		}
	}
	return ""
}

func (p *parser) takeText() string {
	var text strings.Builder
	for p.tokens[0].kind == charToken || p.tokens[0].kind == escapedToken {
		text.WriteString(p.take(charToken, escapedToken))
	}
	return text.String()
}

// takeGroup returns a part with no value if no group comes next.
func (p *parser) takeGroup() part {
	group := part{name: p.take(nameToken), value: p.take(regexpToken)}
	switch {
	case group.value != "":
	case group.name != "":
		group.value = p.segment()
	case p.take(asteriskToken) != "":
		group.value = anything
	}
	return group
}

func (p *parser) parseNext() {
	char := p.take(charToken)
	group := p.takeGroup()
	switch {
	case group.value != "" && char == p.prefix:
		group.prefix = char
		p.add(group)
	case group.value != "":
		p.pending.WriteString(char)
		p.add(group)
	case char != "":
		p.pending.WriteString(char)
	case p.tokens[0].kind == escapedToken:
		p.pending.WriteString(p.take(escapedToken))
	case p.take(openToken) != "":
		p.parseBraces()
	default:
		p.err = fmt.Errorf("unexpected %q", p.tokens[0].value)
	}
}

func (p *parser) parseBraces() {
	prefix := p.takeText()
	group := p.takeGroup()
	group.prefix, group.suffix = prefix, p.takeText()
	if p.take(closeToken) == "" {
		p.err = errors.New(`expected "}"`)
		return
	}
	p.add(group)
}

func (p *parser) add(group part) {
	group.modifier = p.take(modifierToken, asteriskToken)
	if group.value == "" && group.modifier == "" {
		p.pending.WriteString(group.prefix)
		return
	}
	p.endFixedText()
	if group.value == "" {
		p.addFixed(group.prefix, group.modifier)
		return
	}
	if group.name == "" {
		group.name = strconv.Itoa(p.unnamed)
		p.unnamed++
	}
	if p.names[group.name] {
		p.err = fmt.Errorf("two groups are named %q", group.name)
	}
	p.names[group.name] = true
	group.prefix, group.suffix = p.encode(group.prefix), p.encode(group.suffix)
	p.parts = append(p.parts, group)
}

func (p *parser) endFixedText() {
	p.addFixed(p.pending.String(), "")
	p.pending.Reset()
}

func (p *parser) addFixed(text, modifier string) {
	if text != "" {
		p.parts = append(p.parts, part{value: p.encode(text), modifier: modifier})
	}
}

func (p *parser) encode(text string) string {
	if text == "" {
		return ""
	}
	encoded, err := p.canonical(text)
	if p.err == nil {
		p.err = err
	}
	return encoded
}
