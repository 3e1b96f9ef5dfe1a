package engine

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2"
)

// regexp2 shares equal classes and literal runs within a pattern, and compares
// them as UTF-8, in which all surrogates look alike. So it takes [\uDC00-\uDFFF]
// for an earlier [\uD800-\uDBFF], and one emoji for another.
//
// Without the u flag the input holds nothing above U+FFFF. Adding a different
// range from there to each class keeps the classes apart and changes no
// match, and a surrogate outside a class gets a class of its own.

// mentionsSurrogates reports whether a WTF-8 pattern may hold a surrogate, as
// an escape, alone, or as half of a character.
func mentionsSurrogates(pattern string) bool {
	for i := range len(pattern) {
		switch rest := pattern[i:]; rest[0] {
		case '\\':
			if len(rest) >= 6 && rest[1] == 'u' && rest[2]|0x20 == 'd' && rest[3] >= '8' {
				return true
			}
		case 0xED, 0xF0, 0xF1, 0xF2, 0xF3, 0xF4:
			if rest[0] != 0xED || surrogateAt(rest) != 0 {
				return true
			}
		}
	}
	return false
}

func compileWithSurrogates(pattern, flags string) (*regexp2.Regexp, error) {
	options := regexp2.ECMAScript
	for flag, option := range map[rune]regexp2.RegexOptions{'i': regexp2.IgnoreCase, 'm': regexp2.Multiline, 's': regexp2.Singleline} {
		if strings.ContainsRune(flags, flag) {
			options |= option
		}
	}
	return regexp2.Compile(separateSurrogates(decodeWTF8(nil, pattern)), options)
}

func separateSurrogates(units []uint16) string {
	var out strings.Builder
	marker := rune(0xF0000)
	writeMarker := func() {
		// A wide range, since regexp2 turns small classes back into strings.
		fmt.Fprintf(&out, "%c-%c", marker, unicode.MaxRune)
		marker++
	}

	inClass := false
	for i := 0; i < len(units); i++ {
		char, escaped := rune(units[i]), false
		if char == '\\' && i+1 < len(units) {
			i++
			char, escaped = rune(units[i]), true
			if unit, ok := escapedUnit(units[i:]); ok && utf16.IsSurrogate(unit) {
				char = unit
				i += 4
			}
		}

		switch {
		case utf16.IsSurrogate(char) && inClass:
			fmt.Fprintf(&out, `\u%04X`, char)
		case utf16.IsSurrogate(char):
			out.WriteByte('[')
			writeMarker()
			fmt.Fprintf(&out, `\u%04X]`, char)
		case escaped:
			out.WriteByte('\\')
			out.WriteRune(char)
		case char == '[' && !inClass:
			inClass = true
			out.WriteByte('[')
			if i+1 < len(units) && units[i+1] == '^' {
				out.WriteByte('^')
				i++
			}
			writeMarker()
		default:
			inClass = inClass && char != ']'
			out.WriteRune(char)
		}
	}
	return out.String()
}

// escapedUnit reads the uXXXX that units may start with.
func escapedUnit(units []uint16) (rune, bool) {
	if len(units) < 5 || units[0] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(utf16.Decode(units[1:5])), 16, 16)
	return rune(unit), err == nil
}
