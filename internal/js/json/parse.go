package json

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

const maxDepth = 100_000

type parser struct {
	realm *Realm
	text  string
	at    int
	depth int

	// elements holds the members of the unfinished arrays, so that each gets storage of the right size.
	elements []goja.Value
	// room is how many properties the last object at each depth had.
	room    [8]int
	scratch []byte

	// sources is kept only for a reviver.
	sources map[slot]source
}

// Parse is JSON.parse for UTF-8 text. It throws as a native function does.
func (r *Realm) Parse(text string) goja.Value {
	return r.parse(text, nil)
}

func (r *Realm) parse(text string, reviver *goja.Object) goja.Value {
	p := parser{realm: r, text: text}
	if reviver == nil {
		value := p.value()
		p.end()
		return value
	}

	p.sources = make(map[slot]source)
	root, key := r.NewObject(), objects.NameKey("")
	root.Put(key, p.member(root.Value(), key))
	p.end()
	return p.revive(reviver, root.Value(), key)
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (p *parser) end() {
	p.peek()
	if p.at < len(p.text) {
		p.fail("Unexpected non-whitespace character after JSON")
	}
}

func (p *parser) value() goja.Value {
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
		return p.keyword("true", gojaabi.Boolean(true))
	case c == 'f':
		return p.keyword("false", gojaabi.Boolean(false))
	default:
		return p.keyword("null", goja.Null())
	}
}

func (p *parser) keyword(word string, value goja.Value) goja.Value {
	for i := range len(word) {
		if p.at >= len(p.text) || p.text[p.at] != word[i] {
			p.failAtToken()
		}
		p.at++
	}
	return value
}

func (p *parser) enter() {
	p.depth++
	if p.depth > maxDepth {
		panic(p.realm.NewError(objects.RangeError, "JSON is nested more than %d levels deep", maxDepth))
	}
}

// more consumes what follows a member, and reports whether another comes.
func (p *parser) more(closer byte, complaint string) bool {
	c := p.peek()
	if c != ',' && c != closer {
		p.fail(complaint)
	}
	p.at++
	return c == ','
}

// open consumes an opening bracket, and the closing one if nothing is between.
func (p *parser) open(closer byte) (hasMembers bool) {
	p.enter()
	p.at++
	if p.peek() != closer {
		return true
	}
	p.at++
	return false
}

func (p *parser) array() goja.Value {
	const complaint = "Expected ',' or ']' after array element in JSON"

	if p.sources != nil {
		array := p.realm.NewBlankArray(0, 0)
		for more := p.open(']'); more; more = p.more(']', complaint) {
			array.Append(p.member(array.Value(), objects.IndexKey(int64(array.Len()))))
		}
		p.depth--
		return array.Value()
	}

	first := len(p.elements)
	for more := p.open(']'); more; more = p.more(']', complaint) {
		element := p.value()
		p.elements = append(p.elements, element)
	}
	array := p.realm.ArrayFrom(p.elements[first:]...)
	p.elements = p.elements[:first]
	p.depth--
	return array
}

func (p *parser) object() goja.Value {
	const maxRoom = 32

	room := &p.room[p.depth%len(p.room)]
	object, count := p.realm.NewInstance(p.realm.ObjectPrototype.Value(), max(*room, objects.DefaultRoom)), 0

	complaint := "Expected property name or '}' in JSON"
	for more := p.open('}'); more; more = p.more('}', "Expected ',' or '}' after property value in JSON") {
		if p.peek() != '"' {
			p.fail(complaint)
		}
		complaint = "Expected double-quoted property name in JSON"
		key := p.key(object)
		if p.peek() != ':' {
			p.fail("Expected ':' after property name in JSON")
		}
		p.at++

		if p.sources == nil {
			object.Put(key, p.value())
		} else {
			object.Put(key, p.member(object.Value(), key))
		}
		count++
	}
	*room = min(count, maxRoom)
	p.depth--
	return object.Value()
}

// key reads the name of an object's next property.
func (p *parser) key(object *objects.Object) objects.Key {
	text, ascii := p.string()
	if !ascii {
		return objects.NameKey(unistring.FromUtf16(decodeWTF8([]uint16{unistring.BOM}, text)))
	}
	if key := objects.NameKey(unistring.String(text)); object.Expects(key) {
		return key
	}
	return objects.NameKey(unistring.String(strings.Clone(text))) // So that it does not keep the whole document.
}

func (p *parser) stringValue() goja.Value {
	text, ascii := p.string()
	if ascii {
		// A copy, so that one kept string does not keep the whole document.
		return gojaabi.CopyASCII(text)
	}
	var short [64]uint16
	return gojaabi.FromUnits(decodeWTF8(short[:0], text))
}

// string reads a string literal and returns its contents as WTF-8.
func (p *parser) string() (text string, ascii bool) {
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

func (p *parser) escape() rune {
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
func (p *parser) accept(choices string) bool {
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
func (p *parser) digits(complaint string) (value int64) {
	start := p.at
	for ; p.at < len(p.text) && isDigit(p.text[p.at]); p.at++ {
		value = value*10 + int64(p.text[p.at]-'0')
	}
	if p.at == start {
		p.fail(complaint)
	}
	return value
}

func (p *parser) number() goja.Value {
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
		return p.realm.Machine.Integer(whole)
	}
	// The only possible error is overflow, and infinity is then the answer.
	number, _ := strconv.ParseFloat(p.text[start:p.at], 64)
	return p.realm.Machine.Number(number)
}

func (p *parser) fail(complaint string) {
	before := p.text[:p.at]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	panic(p.realm.NewError(objects.SyntaxError, "%s at position %d (line %d column %d)", complaint,
		len(decodeWTF8(nil, before)), strings.Count(before, "\n")+1, len(decodeWTF8(nil, line))+1))
}

func (p *parser) failAtToken() {
	const context = 10

	switch {
	case p.at >= len(p.text):
		panic(p.realm.NewError(objects.SyntaxError, "Unexpected end of JSON input"))
	case slices.Contains([]string{"undefined", "NaN", "Infinity", "[object Object]"}, p.text):
		panic(p.realm.NewError(objects.SyntaxError, `"%s" is not valid JSON`, p.text))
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
	panic(p.realm.NewError(objects.SyntaxError, `Unexpected token '%c', %s"%s"%s is not valid JSON`,
		chars[at], opening, string(chars[from:to]), closing))
}
