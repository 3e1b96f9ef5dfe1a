package regexp

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/regex"
)

// flagNames is in the order of the flags' bits.
var flagNames = [...]string{"hasIndices", "global", "ignoreCase", "multiline", "dotAll", "unicode", "unicodeSets", "sticky"}

func (c *class) defineAccessors(prototype *objects.Object) {
	watched := []objects.Key{flagsKey}
	prototype.Getter("flags", c.flags)
	for bit, name := range flagNames {
		watched = append(watched, objects.StringKey(name))
		c.defineGetter(prototype, name, gojaabi.Undefined, func(e *expression) value { return gojaabi.Boolean(e.Flags.Has(1 << bit)) })
	}
	c.defineGetter(prototype, "source", emptySource(), (*expression).escapedSource)
	c.flagGetters = prototype.Watch(watched...)
}

// defineGetter takes what the getter gives for the prototype itself.
func (c *class) defineGetter(prototype *objects.Object, name string, ofPrototype value, read func(*expression) value) {
	prototype.Getter(name, func(in call) value {
		switch re := instanceOf(in.This); {
		case re != nil:
			return read(re.expression)
		case in.This == value(c.prototype):
			return ofPrototype
		case objects.IsObject(in.This):
			panic(c.NewError(objects.TypeError, "RegExp.prototype.%s getter called on non-RegExp object", name))
		}
		panic(c.NewError(objects.TypeError, "RegExp.prototype.%s getter called on non-object %s", name, objects.Describe(in.This)))
	})
}

func (c *class) flags(in call) value {
	if re := c.untouched(in.This); re != nil {
		return gojaabi.ASCII(re.expression.Flags.String())
	}
	object := c.receiver(in.This, "flags")
	var flags regex.Flags
	for bit, name := range flagNames {
		if gojaabi.Truthy(get(object, objects.StringKey(name))) {
			flags |= 1 << bit
		}
	}
	return gojaabi.ASCII(flags.String())
}

func (c *class) toString(in call) value {
	object, slash := c.receiver(in.This, "toString"), gojaabi.Character('/')
	return gojaabi.Join([]value{slash, c.ToString(get(object, sourceKey)), slash, c.flagsOf(object)}, nil)
}

func emptySource() value { return gojaabi.ASCII("(?:)") }

var lineEscapes = map[uint16]string{'\n': "n", '\r': "r", '\u2028': "u2028", '\u2029': "u2029"}

// escapedSource returns the pattern as it could stand between the slashes of a literal.
func (e *expression) escapedSource() value {
	text, _ := gojaabi.TextOf(e.source)
	if text.Len() == 0 {
		return emptySource()
	}
	if text.Units == nil && !strings.ContainsAny(text.ASCII, "/\n\r") {
		return e.source
	}

	var result []uint16
	inClass, escaped := false, false
	for _, unit := range unitsOf(text) {
		letters := lineEscapes[unit]
		if !escaped && (letters != "" || unit == '/' && !inClass) {
			result = append(result, '\\')
		}
		if letters != "" {
			result = appendASCII(result, letters)
		} else {
			result = append(result, unit)
		}

		if !escaped && (unit == '[' || unit == ']') {
			inClass = unit == '['
		}
		escaped = !escaped && unit == '\\'
	}
	return gojaabi.FromUnits(result)
}

// escape is RegExp.escape.
func (c *class) escape(in call) value {
	if !gojaabi.IsString(in.Argument(0)) {
		panic(c.NewError(objects.TypeError, "input argument must be a string"))
	}

	var result []uint16
	text := c.subjectOf(in.Argument(0))
	for at, end := 0, 0; at < text.Len(); at = end {
		end = int(text.advance(int64(at), regex.Unicode))
		if end == at+2 {
			result = append(result, text.Units[at:end]...)
		} else if escaped := escapeUnit(rune(text.At(at)), at == 0); escaped != "" {
			result = appendASCII(result, escaped)
		} else {
			result = append(result, text.At(at))
		}
	}
	return gojaabi.FromUnits(result)
}

// escapeUnit returns "" for a character that can stay as it is. A letter or digit that comes
// first could become part of an escape before it.
func escapeUnit(char rune, first bool) string {
	isAlphanumeric := char < 0x80 && (unicode.IsLetter(char) || unicode.IsDigit(char))
	isSpace := unicode.Is(unicode.Zs, char) || slices.Contains([]rune{'\u2028', '\u2029', '\uFEFF'}, char)

	switch {
	case '\t' <= char && char <= '\r':
		return `\` + string("tnvfr"[char-'\t'])
	case strings.ContainsRune(`^$\.*+?()[]{}|/`, char):
		return `\` + string(char)
	case !(first && isAlphanumeric || isSpace || utf16.IsSurrogate(char) || strings.ContainsRune(",-=<>#&!%:;@~'`\"", char)):
		return ""
	case char <= 0xFF:
		return fmt.Sprintf(`\x%02x`, char)
	}
	return fmt.Sprintf(`\u%04x`, char)
}
