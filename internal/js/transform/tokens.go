package transform

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The tokenizer finds imports and exports without parsing. It knows just enough
// to step over comments, strings, templates and regular expressions, and it
// accepts any text: the parser reports what is wrong.

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	stringToken
	punctuationToken
	literalToken // a number, a regular expression or part of a template
)

type token struct {
	text  string
	start int

	// depth counts the brackets around the token. partner is the index of a
	// bracket's other half, or -1.
	depth, partner int32

	kind       tokenKind
	startsLine bool
}

type tokenizer struct {
	code   string
	at     int
	tokens []token
	open   []int32
}

// tokenize splits code into tokens, the last of which is an endToken.
func tokenize(code string) []token { return tokenizeInto(nil, code) }

// tokenizeInto is tokenize with memory to use again.
func tokenizeInto(spare []token, code string) []token {
	z := tokenizer{code: code, tokens: slices.Grow(spare[:0], len(code)/8+1)}
	for z.next() != endToken {
	}
	return z.tokens
}

func firstToken(code string) string {
	z := tokenizer{code: code}
	z.next()
	return z.tokens[0].text
}

func (z *tokenizer) next() tokenKind {
	t := token{startsLine: z.skipSpace(), partner: -1}
	t.start = z.at
	index := int32(len(z.tokens))

	if z.at < len(z.code) && strings.IndexByte(")]}", z.code[z.at]) >= 0 && len(z.open) > 0 {
		t.partner = z.open[len(z.open)-1]
		z.tokens[t.partner].partner = index
		z.open = z.open[:len(z.open)-1]
	}
	t.depth = int32(len(z.open))
	t.kind = z.scan(t.partner >= 0 && z.tokens[t.partner].kind == literalToken)
	t.text = z.code[t.start:z.at]

	if t.text == "(" || t.text == "[" || t.text == "{" || t.kind == literalToken && strings.HasSuffix(t.text, "${") {
		z.open = append(z.open, index)
	}
	z.tokens = append(z.tokens, t)
	return t.kind
}

// skipSpace steps over white space and comments, and reports a line break.
func (z *tokenizer) skipSpace() (lineBreak bool) {
	for z.at < len(z.code) {
		rest := z.code[z.at:]
		char, size := utf8.DecodeRuneInString(rest)
		switch {
		case char == '\n' || char == '\r' || char == '\u2028' || char == '\u2029':
			lineBreak = true
		case char == ' ' || unicode.IsSpace(char) || char == '\uFEFF':
		case strings.HasPrefix(rest, "//"):
			size = strings.IndexAny(rest, "\r\n")
			if size < 0 {
				size = len(rest)
			}
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest[2:], "*/")
			size = min(len(comment)+4, len(rest))
			lineBreak = lineBreak || strings.Contains(comment, "\n")
		default:
			return lineBreak
		}
		z.at += size
	}
	return lineBreak
}

func (z *tokenizer) scan(resumesTemplate bool) tokenKind {
	if z.at == len(z.code) {
		return endToken
	}

	switch c := z.code[z.at]; {
	case c == '`' || resumesTemplate:
		z.scanTemplate()
		return literalToken
	case c == '"' || c == '\'':
		z.scanString(c)
		return stringToken
	case c == '/' && z.expectsOperand() && z.scanRegExp():
		return literalToken
	case '0' <= c && c <= '9':
		z.scanWord()
		return literalToken
	case z.scanWord():
		return nameToken
	}

	for _, long := range [...]string{"...", "++", "--", "==", "=>"} {
		if strings.HasPrefix(z.code[z.at:], long) {
			z.at += len(long)
			return punctuationToken
		}
	}
	z.at++
	return punctuationToken
}

func (z *tokenizer) scanWord() bool {
	start := z.at
	for z.at < len(z.code) {
		char, size := utf8.DecodeRuneInString(z.code[z.at:])
		switch {
		case 'a' <= char|0x20 && char|0x20 <= 'z', '0' <= char && char <= '9':
		case char == '_', char == '$', char == '#', char == '\\':
		case char >= utf8.RuneSelf && !unicode.IsSpace(char) && char != '\uFEFF':
		default:
			return z.at > start
		}
		z.at += size
	}
	return z.at > start
}

func (z *tokenizer) scanString(quote byte) {
	for z.at++; z.at < len(z.code) && z.code[z.at] != '\n'; z.at++ {
		if z.code[z.at] == quote {
			z.at++
			return
		}
		if strings.HasPrefix(z.code[z.at:], "\\\r\n") {
			z.at += 2
		} else if z.code[z.at] == '\\' {
			z.at++
		}
	}
	z.at = min(z.at, len(z.code))
}

// scanTemplate reads up to the end of a template or its next substitution.
func (z *tokenizer) scanTemplate() {
	for z.at++; z.at < len(z.code); z.at++ {
		switch {
		case z.code[z.at] == '\\':
			z.at++
		case z.code[z.at] == '`':
			z.at++
			return
		case strings.HasPrefix(z.code[z.at:], "${"):
			z.at += 2
			return
		}
	}
	z.at = len(z.code)
}

func (z *tokenizer) scanRegExp() bool {
	inClass := false
	for i := z.at + 1; i < len(z.code) && z.code[i] != '\n'; i++ {
		switch c := z.code[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			z.at = i + 1
			z.scanWord()
			return true
		}
	}
	return false
}

// textAt returns the text of a token, or "" before the first.
func (z *tokenizer) textAt(index int) string {
	if index < 0 {
		return ""
	}
	return z.tokens[index].text
}

// expectsOperand reports whether a slash here starts a regular expression.
func (z *tokenizer) expectsOperand() bool {
	if len(z.tokens) == 0 {
		return true
	}
	last := z.tokens[len(z.tokens)-1]

	switch last.text {
	case ")":
		switch z.textAt(int(last.partner) - 1) {
		case "if", "while", "for", "with", "await":
			return z.textAt(int(last.partner)-2) != "."
		}
		return false
	case "}":
		switch z.textAt(int(last.partner) - 1) {
		case "(", "[", ",", "=", "?", "return":
			return false
		}
		return true
	case "]", "++", "--":
		return false
	case "return", "typeof", "instanceof", "in", "of", "new", "delete", "void", "throw", "case", "do", "else", "yield", "await", "default":
		return z.textAt(len(z.tokens)-2) != "."
	}
	return last.kind == punctuationToken || strings.HasSuffix(last.text, "${")
}
