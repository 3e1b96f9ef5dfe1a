package glob

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxNesting bounds the depth of extended groups. Deeper ones are plain text.
const maxNesting = 8

// A Segment matches one name of a path.
type Segment struct {
	// Literal is the only name that matches, if the segment has no wildcards.
	Literal string
	// Globstar marks **, which stands for any number of names.
	Globstar bool

	terms []term
}

// A term is a run of text, a wildcard, a class or an extended group.
type term struct {
	// kind is 0 for text, or else the term's first character.
	kind  byte
	text  string
	class *regexp.Regexp
	// alternatives is set for a group.
	alternatives [][]term
}

func parseSegment(text string) Segment {
	if text == "**" {
		return Segment{Globstar: true}
	}
	terms := parseTerms(text, 0)
	if len(terms) == 1 && terms[0].kind == 0 {
		return Segment{Literal: text}
	}
	return Segment{terms: terms}
}

func parseTerms(text string, nesting int) (terms []term) {
	for text != "" {
		next, size := parseTerm(text, nesting)
		text = text[size:]
		if last := len(terms) - 1; last >= 0 && next.kind == 0 && terms[last].kind == 0 {
			terms[last].text += next.text
		} else {
			terms = append(terms, next)
		}
	}
	return terms
}

func parseTerm(text string, nesting int) (t term, size int) {
	if len(text) > 1 && text[1] == '(' && strings.IndexByte("?*+@!", text[0]) >= 0 && nesting < maxNesting {
		if choices, size := splitGroup(text[1:], '(', ')', '|'); choices != nil {
			t.kind = text[0]
			for _, choice := range choices {
				t.alternatives = append(t.alternatives, parseTerms(choice, nesting+1))
			}
			return t, size + 1
		}
	}

	switch text[0] {
	case '*', '?':
		return term{kind: text[0]}, 1
	case '[':
		if class, size := parseClass(text); class != nil {
			return term{kind: '[', class: class}, size
		}
	}
	return term{text: text[:1]}, 1
}

// parseClass returns nil for a class that is malformed, and so is plain text.
func parseClass(text string) (class *regexp.Regexp, size int) {
	opening, first := "^[", 1
	if strings.HasPrefix(text, "[!") || strings.HasPrefix(text, "[^") {
		opening, first = "^[^", 2
	}
	for i := first; i < len(text); i++ {
		if end := strings.Index(text[i:], ":]"); end > 0 && strings.HasPrefix(text[i:], "[:") {
			i += end + 1
		} else if text[i] == ']' && i > first {
			class, _ = regexp.Compile(opening + text[first:i+1])
			return class, i + 1
		}
	}
	return nil, 0
}

// Match reports whether one name matches.
func (s *Segment) Match(name string) bool {
	hidden := strings.HasPrefix(name, ".")
	switch {
	case s.Globstar:
		return !hidden
	case s.terms == nil:
		return name == s.Literal
	case name == "." || name == ".." || hidden && !spellsDot(s.terms):
		return false
	case !strings.HasPrefix(name, s.terms[0].text) || !strings.HasSuffix(name, s.terms[len(s.terms)-1].text):
		return false
	}
	m := matcher{name: name}
	return m.after(s.terms, 0)[len(name)]
}

// spellsDot reports whether terms can start with a dot that is written out.
func spellsDot(terms []term) bool {
	if len(terms) == 0 {
		return false
	}
	first := &terms[0]
	return strings.HasPrefix(first.text, ".") || first.class != nil && first.class.String() == "^[.]" ||
		first.kind != '!' && slices.ContainsFunc(first.alternatives, spellsDot)
}

// positions is a set of offsets into a name.
type positions []bool

// A matcher follows every way of matching at once, instead of backtracking.
type matcher struct {
	name   string
	groups map[groupStart]positions
}

type groupStart struct {
	group *term
	start int
}

func (m *matcher) newPositions() positions { return make(positions, len(m.name)+1) }

// after returns where terms can end if they begin at start.
func (m *matcher) after(terms []term, start int) positions {
	current, next := m.newPositions(), m.newPositions()
	current[start] = true
	for i := range terms {
		for at, reached := range current {
			if reached {
				m.step(&terms[i], at, next)
			}
		}
		current, next = next, current
		clear(next)
	}
	return current
}

// step adds to ends where t can end if it begins at start.
func (m *matcher) step(t *term, start int, ends positions) {
	rest := m.name[start:]
	switch {
	case t.alternatives != nil:
		m.stepGroup(t, start, ends)
	case t.kind == 0:
		if strings.HasPrefix(rest, t.text) {
			ends[start+len(t.text)] = true
		}
	case t.kind == '*':
		for end := start; end < len(ends); end++ {
			ends[end] = m.isBoundary(end)
		}
	case rest != "" && (t.class == nil || t.class.MatchString(rest)):
		_, size := utf8.DecodeRuneInString(rest)
		ends[start+size] = true
	}
}

func (m *matcher) isBoundary(at int) bool { return at == len(m.name) || utf8.RuneStart(m.name[at]) }

func (m *matcher) stepGroup(t *term, start int, ends positions) {
	matched := slices.Clone(m.once(t, start))
	if t.kind == '*' || t.kind == '+' {
		for at := start + 1; at < len(matched); at++ {
			if matched[at] {
				matched.add(m.once(t, at))
			}
		}
	}

	switch t.kind {
	case '?', '*':
		matched[start] = true
	case '!':
		for at := start; at < len(matched); at++ {
			matched[at] = !matched[at] && m.isBoundary(at)
		}
	}
	ends.add(matched)
}

// once returns where one of a group's alternatives can end.
func (m *matcher) once(group *term, start int) positions {
	key := groupStart{group, start}
	if m.groups == nil {
		m.groups = map[groupStart]positions{}
	}
	if m.groups[key] == nil {
		ends := m.newPositions()
		for _, alternative := range group.alternatives {
			ends.add(m.after(alternative, start))
		}
		m.groups[key] = ends
	}
	return m.groups[key]
}

func (p positions) add(other positions) {
	for at, reached := range other {
		p[at] = p[at] || reached
	}
}
