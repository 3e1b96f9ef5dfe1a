package datetext

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	end tokenKind = iota
	number
	word
	space
	other // One character, or a comment in parentheses.
)

type token struct {
	kind  tokenKind
	text  string
	value int // Of a number.
}

const (
	// maxDigits is how many significant digits of a number count.
	maxDigits  = 9
	fullNumber = 1e8
)

// milliseconds reads a number as the digits after a decimal point.
func (t token) milliseconds() int {
	value := t.value
	for length := min(len(t.text), maxDigits); length > 3; length-- {
		value /= 10
	}
	for length := len(t.text); length < 3; length++ {
		value *= 10
	}
	return value
}

// is compares ASCII letters without regard to case.
func (t token) is(text string) bool {
	return len(t.text) == len(text) && strings.EqualFold(t.text, text)
}

func (t token) hasDigits(count int) bool { return t.kind == number && len(t.text) == count }

// sign returns 1 for a plus, -1 for a minus, and else 0.
func (t token) sign() int {
	switch t.text {
	case "+":
		return 1
	case "-":
		return -1
	}
	return 0
}

// A scanner holds the next token, and the text after it.
type scanner struct {
	next token
	rest string
}

func (s *scanner) take() token {
	taken := s.next
	kind := number
	value, length := leadingNumber(s.rest)
	if length == 0 {
		kind, length = measure(s.rest)
	}
	s.next, s.rest = token{kind, s.rest[:length], value}, s.rest[length:]
	return taken
}

func leadingNumber(text string) (value, length int) {
	for ; length < len(text) && '0' <= text[length] && text[length] <= '9'; length++ {
		if value < fullNumber {
			value = value*10 + int(text[length]-'0')
		}
	}
	return value, length
}

func (s *scanner) accept(text string) bool {
	if !s.next.is(text) {
		return false
	}
	s.take()
	return true
}

// field takes a number of exactly two digits, if it is within bounds.
func (s *scanner) field(least, most int) (int, bool) {
	if !s.next.hasDigits(2) || s.next.value < least || s.next.value > most {
		return 0, false
	}
	return s.take().value, true
}

// measure finds the first token of a text that does not start with a digit.
func measure(text string) (tokenKind, int) {
	char, size := utf8.DecodeRuneInString(text)
	switch {
	case text == "" || char == 0:
		return end, 0
	case isWordCharacter(char):
		return word, len(text) - len(strings.TrimLeftFunc(text, isWordCharacter))
	case isSpace(char) || char == '\n' || char == '\r':
		return space, size
	case char == '(':
		return other, commentLength(text)
	}
	return other, size
}

func commentLength(text string) int {
	depth := 0
	for i, char := range text {
		switch char {
		case 0:
			return i
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(text)
}

func isWordCharacter(char rune) bool { return char >= 'A' && !isSpace(char) }

func isSpace(char rune) bool {
	if char < utf8.RuneSelf {
		return char == ' ' || char == '\t' || char == '\v' || char == '\f'
	}
	return char == '\uFEFF' || unicode.Is(unicode.Zs, char)
}
