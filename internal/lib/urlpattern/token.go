package urlpattern

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	charToken
	escapedToken
	invalidToken
	nameToken
	regexpToken
	asteriskToken
	modifierToken
	openToken
	closeToken
)

type token struct {
	kind   tokenKind
	offset int
	value  string
}

// tokenize ends with an endToken. A mistake is an invalidToken of one character.
func tokenize(input string) (tokens []token) {
	for offset := 0; offset < len(input); {
		kind, value, size := readToken(input[offset:])
		tokens = append(tokens, token{kind, offset, value})
		offset += size
	}
	return append(tokens, token{endToken, len(input), ""})
}

func readToken(text string) (kind tokenKind, value string, size int) {
	first, size := utf8.DecodeRuneInString(text)
	switch first {
	case '*':
		kind = asteriskToken
	case '+', '?':
		kind = modifierToken
	case '{':
		kind = openToken
	case '}':
		kind = closeToken
	case '\\':
		return enclosed(escapedToken, text, escapedLength(text[1:]), 0)
	case ':':
		return enclosed(nameToken, text, nameLength(text[1:]), 0)
	case '(':
		return enclosed(regexpToken, text, regexpLength(text[1:]), len(")"))
	default:
		kind = charToken
	}
	return kind, text[:size], size
}

// enclosed describes a token whose value follows its first character, and may not be empty.
func enclosed(kind tokenKind, text string, length, closing int) (tokenKind, string, int) {
	if length == 0 {
		return invalidToken, text[:1], 1
	}
	return kind, text[1 : 1+length], 1 + length + closing
}

func escapedLength(text string) int {
	_, size := utf8.DecodeRuneInString(text)
	return size
}

func startsName(c rune) bool {
	return c == '$' || c == '_' || unicode.In(c, unicode.L, unicode.Nl, unicode.Other_ID_Start)
}

func continuesName(c rune) bool {
	return startsName(c) || c == '\u200c' || c == '\u200d' ||
		unicode.In(c, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
}

func firstRune(text string) rune {
	first, _ := utf8.DecodeRuneInString(text)
	return first
}

func nameLength(text string) int {
	if !startsName(firstRune(text)) {
		return 0
	}
	return len(text) - len(strings.TrimLeftFunc(text, continuesName))
}

// regexpLength returns the offset of the closing parenthesis, or 0. A regular expression
// is ASCII, and its own groups do not capture by position.
func regexpLength(text string) int {
	if strings.HasPrefix(text, "?") {
		return 0
	}
	depth, escaped := 1, false
	for i, c := range text {
		switch {
		case c >= utf8.RuneSelf:
			return 0
		case escaped, c == '\\':
			escaped = !escaped
		case c == '(' && !strings.HasPrefix(text[i:], "(?"):
			return 0
		case c == '(':
			depth++
		case c == ')' && depth == 1:
			return i
		case c == ')':
			depth--
		}
	}
	return 0
}
