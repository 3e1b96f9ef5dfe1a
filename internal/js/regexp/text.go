package regexp

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/lib/regex"
)

// A subject is a string with its storage.
type subject struct {
	value value
	gojaabi.Text
}

func (c *class) subjectOf(input value) subject {
	text, isString := gojaabi.TextOf(input)
	if !isString {
		input = c.ToString(input)
		text, _ = gojaabi.TextOf(input)
	}
	return subject{input, text}
}

func (s subject) slice(start, end int) value { return gojaabi.Substring(s.value, start, end) }

// group returns what a group captured, or undefined.
func (s subject) group(captures []int32, number int) value {
	if captures[2*number] < 0 {
		return gojaabi.Undefined
	}
	return s.slice(int(captures[2*number]), int(captures[2*number+1]))
}

// advance returns the index of the next character.
func (s subject) advance(index int64, flags regex.Flags) int64 {
	if flags.CodePoints() && index+1 < int64(len(s.Units)) &&
		utf16.DecodeRune(rune(s.Units[index]), rune(s.Units[index+1])) != utf8.RuneError {
		return index + 2
	}
	return index + 1
}

// unitsOf returns a string as UTF-16, for reading.
func unitsOf(text gojaabi.Text) []uint16 {
	if text.Units != nil {
		return text.Units
	}
	return appendASCII(nil, text.ASCII)
}

func appendASCII(units []uint16, text string) []uint16 {
	units = slices.Grow(units, len(text))
	for i := range len(text) {
		units = append(units, uint16(text[i]))
	}
	return units
}

// A builder makes a string. It keeps bytes until it is given UTF-16.
type builder struct {
	ascii []byte
	units []uint16
	wide  bool
}

func (b *builder) len() int { return len(b.ascii) + len(b.units) }

func (b *builder) write(text gojaabi.Text, start, end int) {
	if text.Units != nil && !b.wide {
		b.units = appendASCII(make([]uint16, 0, cap(b.ascii)), gojaabi.BorrowString(b.ascii))
		b.ascii, b.wide = nil, true
	}
	switch {
	case !b.wide:
		b.ascii = append(b.ascii, text.ASCII[start:end]...)
	case text.Units == nil:
		b.units = appendASCII(b.units, text.ASCII[start:end])
	default:
		b.units = append(b.units, text.Units[start:end]...)
	}
}

func (b *builder) writeString(whole value) {
	text, _ := gojaabi.TextOf(whole)
	b.write(text, 0, text.Len())
}

// finish ends the use of the builder.
func (b *builder) finish() value {
	switch {
	case b.wide:
		return gojaabi.FromUnits(b.units)
	case len(b.ascii) < cap(b.ascii)/2:
		return gojaabi.CopyASCII(gojaabi.BorrowString(b.ascii))
	}
	return gojaabi.ASCII(gojaabi.BorrowString(b.ascii))
}
