package engine

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

const maxJSONDepth = 100_000

type jsonParser struct {
	realm *Realm
	text  string
	at    int
	depth int

	// elements and names hold the members of the unfinished arrays and objects,
	// so that each gets storage of the right size in one allocation.
	elements []goja.Value
	names    []unistring.String

	// These let the objects of one shape share their keys.
	recentKeys   [64]string
	recentShapes [8][]unistring.String
	scratch      []byte

	// sources is kept only for a reviver.
	sources map[jsonSlot]jsonSource
}

// ParseJSON is JSON.parse for UTF-8 text. It throws as a native function does.
func (r *Realm) ParseJSON(text string) goja.Value {
	return r.parseJSON(text, nil)
}

func (r *Realm) parseJSON(text string, reviver native) goja.Value {
	p := jsonParser{realm: r, text: text}
	if reviver == nil {
		value := p.value()
		p.end()
		return value
	}

	p.sources = make(map[jsonSlot]jsonSource)
	root := r.vm.NewObject()
	throwIf(root.DefineDataProperty("", p.member(root, ""), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
	p.end()
	return p.revive(reviver, root, "")
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *jsonParser) peek() byte {
	for ; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (p *jsonParser) end() {
	if p.peek(); p.at < len(p.text) {
		p.fail("Unexpected non-whitespace character after JSON")
	}
}

func (p *jsonParser) value() goja.Value {
	switch c := p.peek(); {
	case c == '"':
		return p.stringValue()
	case c == '{':
		return p.object()
	case c == '[':
		return p.array()
	case c == '-' || isDigit(c):
		return p.number()
	case c == 't':
		return p.keyword("true", booleanValue(true))
	case c == 'f':
		return p.keyword("false", booleanValue(false))
	default:
		return p.keyword("null", goja.Null())
	}
}

func (p *jsonParser) keyword(word string, value goja.Value) goja.Value {
	for i := range len(word) {
		if p.at >= len(p.text) || p.text[p.at] != word[i] {
			p.failAtToken()
		}
		p.at++
	}
	return value
}

func (p *jsonParser) enter() {
	if p.depth++; p.depth > maxJSONDepth {
		panic(p.realm.newError("RangeError", "JSON is nested more than %d levels deep", maxJSONDepth))
	}
}

// more consumes what follows a member, and reports whether another comes.
func (p *jsonParser) more(closer byte, complaint string) bool {
	c := p.peek()
	if c != ',' && c != closer {
		p.fail(complaint)
	}
	p.at++
	return c == ','
}

// open consumes an opening bracket, and the closing one if nothing is between.
func (p *jsonParser) open(closer byte) (hasMembers bool) {
	p.enter()
	p.at++
	if p.peek() != closer {
		return true
	}
	p.at++
	return false
}

func (p *jsonParser) array() goja.Value {
	array := p.realm.newArray(nil)
	first := len(p.elements)

	for more := p.open(']'); more; more = p.more(']', "Expected ',' or ']' after array element in JSON") {
		var element goja.Value
		if p.sources == nil {
			element = p.value()
		} else {
			element = p.member(array, strconv.Itoa(len(p.elements)-first))
		}
		p.elements = append(p.elements, element)
	}

	arrayOf(array).setElements(slices.Clone(p.elements[first:]))
	p.elements = p.elements[:first]
	p.depth--
	return array
}

func (p *jsonParser) object() goja.Value {
	object, table := p.realm.newObject(nil)
	first := len(p.names)

	complaint := "Expected property name or '}' in JSON"
	for more := p.open('}'); more; more = p.more('}', "Expected ',' or '}' after property value in JSON") {
		if p.peek() != '"' {
			p.fail(complaint)
		}
		complaint = "Expected double-quoted property name in JSON"
		name := p.key()
		if p.peek() != ':' {
			p.fail("Expected ':' after property name in JSON")
		}
		p.at++

		count := len(table.entries)
		if p.sources == nil {
			table.entries[name] = p.value()
		} else {
			table.entries[name] = p.member(object, name.String())
		}
		if len(table.entries) > count {
			p.names = append(p.names, name)
		}
	}

	if len(p.names) > first {
		*table.names = p.shape(p.names[first:])
	}
	p.names = p.names[:first]
	p.depth--
	return object
}

// shape returns a list of names, which is shared with the last object like this one.
func (p *jsonParser) shape(names []unistring.String) []unistring.String {
	recent := &p.recentShapes[(len(names)+len(names[0])*3)%len(p.recentShapes)]
	if !slices.Equal(*recent, names) {
		*recent = sharedNames(names...)
	}
	return *recent
}

func (p *jsonParser) key() unistring.String {
	text, ascii := p.string()
	if !ascii {
		return unistring.FromUtf16(decodeWTF8([]uint16{unistring.BOM}, text))
	}
	if text == "" {
		return ""
	}

	recent := &p.recentKeys[(len(text)*7+int(text[0])*3+int(text[len(text)-1]))%len(p.recentKeys)]
	if *recent != text {
		*recent = strings.Clone(text)
	}
	return unistring.String(*recent)
}

func (p *jsonParser) stringValue() goja.Value {
	text, ascii := p.string()
	if ascii {
		// A copy, so that one kept string does not keep the whole document.
		return ASCII(strings.Clone(text))
	}
	var short [64]uint16
	return goja.StringFromUTF16(decodeWTF8(short[:0], text))
}

// string reads a string literal and returns its contents as WTF-8.
func (p *jsonParser) string() (text string, ascii bool) {
	p.at++
	p.scratch = p.scratch[:0]
	var bits rune

	for {
		start, end := p.at, p.at
		for ; end < len(p.text); end++ {
			c := p.text[end]
			if c == '"' || c == '\\' || c < ' ' {
				break
			}
			bits |= rune(c)
		}
		p.at = end

		switch {
		case end == len(p.text):
			p.fail("Unterminated string in JSON")
		case p.text[end] == '\\':
			char := p.escape()
			bits |= char
			p.scratch = appendWTF8(append(p.scratch, p.text[start:end]...), char)
		case p.text[end] == '"':
			p.at++
			if len(p.scratch) == 0 {
				return p.text[start:end], bits < utf8.RuneSelf
			}
			return string(append(p.scratch, p.text[start:end]...)), bits < utf8.RuneSelf
		default:
			p.fail("Bad control character in string literal in JSON")
		}
	}
}

func (p *jsonParser) escape() rune {
	p.at++
	if p.at == len(p.text) {
		p.failAtToken()
	}
	if i := strings.IndexByte(`"\/bfnrt`, p.text[p.at]); i >= 0 {
		p.at++
		return rune("\"\\/\b\f\n\r\t"[i])
	}
	if !p.accept("u") {
		p.fail("Bad escaped character in JSON")
	}

	start := p.at
	for range 4 {
		if !p.accept("0123456789abcdefABCDEF") {
			p.fail("Bad Unicode escape in JSON")
		}
	}
	unit, _ := strconv.ParseUint(p.text[start:p.at], 16, 16)
	return rune(unit)
}

// accept consumes the next byte if it is one of choices.
func (p *jsonParser) accept(choices string) bool {
	if p.at < len(p.text) && strings.IndexByte(choices, p.text[p.at]) >= 0 {
		p.at++
		return true
	}
	return false
}

func isDigit(c byte) bool {
	return '0' <= c && c <= '9'
}

// digits consumes one or more digits and returns their value, which is only
// meaningful for short runs.
func (p *jsonParser) digits(complaint string) (value int64) {
	start := p.at
	for ; p.at < len(p.text) && isDigit(p.text[p.at]); p.at++ {
		value = value*10 + int64(p.text[p.at]-'0')
	}
	if p.at == start {
		p.fail(complaint)
	}
	return value
}

func (p *jsonParser) number() goja.Value {
	start := p.at
	negative := p.accept("-")
	first := p.at
	whole := p.digits("No number after minus sign in JSON")
	if p.text[first] == '0' && p.at > first+1 {
		p.at = first + 1
		p.fail("Unexpected number in JSON")
	}

	end := p.at
	if p.accept(".") {
		p.digits("Unterminated fractional number in JSON")
	}
	if p.accept("eE") {
		p.accept("+-")
		p.digits("Exponent part is missing a number in JSON")
	}

	if p.at == end && end-first <= 15 && !negative {
		return integerValue(whole)
	}
	// The only possible error is overflow, and infinity is then the answer.
	number, _ := strconv.ParseFloat(p.text[start:p.at], 64)
	return numberValue(number)
}

func (p *jsonParser) fail(complaint string) {
	before := p.text[:p.at]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	panic(p.realm.newError("SyntaxError", "%s at position %d (line %d column %d)", complaint,
		len(decodeWTF8(nil, before)), strings.Count(before, "\n")+1, len(decodeWTF8(nil, line))+1))
}

func (p *jsonParser) failAtToken() {
	const context = 10

	switch {
	case p.at >= len(p.text):
		panic(p.realm.newError("SyntaxError", "Unexpected end of JSON input"))
	case slices.Contains([]string{"undefined", "NaN", "Infinity", "[object Object]"}, p.text):
		panic(p.realm.newError("SyntaxError", `"%s" is not valid JSON`, p.text))
	case p.text[p.at] == '"':
		p.fail("Unexpected string in JSON")
	case p.text[p.at] == '-' || isDigit(p.text[p.at]):
		p.fail("Unexpected number in JSON")
	}

	chars, at := []rune(p.text), utf8.RuneCountInString(p.text[:p.at])
	from, to, opening, closing := 0, len(chars), "", ""
	if len(chars) > 2*context {
		if at >= context {
			from, opening = at-context, "..."
		}
		if at < len(chars)-context {
			to, closing = at+context, "..."
		}
	}
	panic(p.realm.newError("SyntaxError", `Unexpected token '%c', %s"%s"%s is not valid JSON`,
		chars[at], opening, string(chars[from:to]), closing))
}
