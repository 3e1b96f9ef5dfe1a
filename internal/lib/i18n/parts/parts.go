// Package parts holds formatted text as a list of labelled pieces.
package parts

import (
	"strings"
	"unicode"
)

// Literal is the type of text that stands for no field.
const Literal = "literal"

// The values of [Part.Source].
const (
	Shared     = "shared"
	StartRange = "startRange"
	EndRange   = "endRange"
)

// A Part is one piece of formatted text.
type Part struct {
	Type, Value string
	// Source says which end of a range it comes from, and Unit what it measures. Both may be empty.
	Source, Unit string
}

// A List is formatted text.
type List []Part

// Add appends a part unless it is empty.
func (l List) Add(kind, value string) List {
	if kind == Literal || value == "" {
		return l.Append(Part{Type: kind, Value: value})
	}
	return append(l, Part{Type: kind, Value: value})
}

// Append leaves out empty parts, and joins adjacent literals.
func (l List) Append(more ...Part) List {
	for _, part := range more {
		last := len(l) - 1
		switch {
		case part.Value == "":
		case part.Type == Literal && last >= 0 && l[last].Type == Literal && l[last].Source == part.Source && l[last].Unit == part.Unit:
			l[last].Value += part.Value
		default:
			l = append(l, part)
		}
	}
	return l
}

// AddTrimmed is Add, except that spaces and direction marks around the value are literals.
func (l List) AddTrimmed(kind, value string) List {
	rest := strings.TrimLeftFunc(value, isPadding)
	core := strings.TrimRightFunc(rest, isPadding)
	return l.Add(Literal, value[:len(value)-len(rest)]).Add(kind, core).Add(Literal, rest[len(core):])
}

func isPadding(char rune) bool { return unicode.In(char, unicode.Zs, unicode.Bidi_Control) }

// From returns a copy with the given source.
func (l List) From(source string) List {
	labelled := make(List, len(l))
	for i, part := range l {
		part.Source = source
		labelled[i] = part
	}
	return labelled
}

// Measuring labels the parts with a unit, in place.
func (l List) Measuring(unit string) List {
	for i := range l {
		l[i].Unit = unit
	}
	return l
}

func (l List) String() string {
	size := 0
	for i := range l {
		size += len(l[i].Value)
	}
	var text strings.Builder
	text.Grow(size)
	for i := range l {
		text.WriteString(l[i].Value)
	}
	return text.String()
}

// Substitute puts its arguments in place of {0}, {1} and so on.
func Substitute(pattern string, args ...List) List {
	var result List
	for {
		before, after, found := strings.Cut(pattern, "{")
		result = result.Add(Literal, before)
		if !found {
			return result
		}
		result = result.Append(args[after[0]-'0']...)
		pattern = after[2:]
	}
}

// Fill is Substitute for plain text.
func Fill(pattern string, args ...string) string {
	lists := make([]List, len(args))
	for i, arg := range args {
		lists[i] = List{{Type: Literal, Value: arg}}
	}
	return Substitute(pattern, lists...).String()
}
