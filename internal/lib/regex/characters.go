package regex

import "github.com/gonode/gonode/internal/lib/ucd"

var (
	everything      = ucd.Set{{First: 0, Last: 0x10FFFF}}
	digits          = ucd.Set{{First: '0', Last: '9'}}
	lineTerminators = setOf("\n\n\r\r\u2028\u2029")
	withinLine      = lineTerminators.Complement()
	wordCharacters  = setOf("09AZ__az")
	whiteSpace      = setOf("\t\r  \u00A0\u00A0\u1680\u1680\u2000\u200A\u2028\u2029\u202F\u202F\u205F\u205F\u3000\u3000\uFEFF\uFEFF")
)

// setOf makes a set from the first and last character of each range.
func setOf(bounds string) (set ucd.Set) {
	chars := []rune(bounds)
	for i := 0; i < len(chars); i += 2 {
		set = append(set, ucd.Range{First: chars[i], Last: chars[i+1]})
	}
	return set
}

func only(char rune) ucd.Set { return ucd.Set{{First: char, Last: char}} }

func isDigit(char rune) bool  { return '0' <= char && char <= '9' }
func isOctal(char rune) bool  { return '0' <= char && char <= '7' }
func isLetter(char rune) bool { return 'a' <= char|0x20 && char|0x20 <= 'z' }
func isLead(char rune) bool   { return char&^0x3FF == 0xD800 }
func isTrail(char rune) bool  { return char&^0x3FF == 0xDC00 }

func isLineTerminator(char rune) bool {
	return char == '\n' || char == '\r' || char == '\u2028' || char == '\u2029'
}

// casesOf returns the rule by which a pattern ignores case.
func casesOf(flags Flags) *ucd.Cases {
	if flags.CodePoints() {
		return ucd.Folded()
	}
	return ucd.Uppercased()
}

// wordCharactersOf returns \w. Case folding adds the long s and the Kelvin sign.
func wordCharactersOf(flags Flags) ucd.Set {
	if flags.Has(IgnoreCase) && flags.CodePoints() {
		return ucd.Folded().Close(wordCharacters)
	}
	return wordCharacters
}

// A charClass is a set in the form that is quickest to test.
type charClass struct {
	ascii [0x80]bool
	other ucd.Set

	// wide says that the class must be tested on code points, not on code units.
	wide  bool
	guard guard
}

func newCharClass(set ucd.Set, codePoints bool) *charClass {
	class := &charClass{guard: guardOf(set)}
	for i, span := range set {
		for char := span.First; char <= min(span.Last, 0x7F); char++ {
			class.ascii[char] = true
		}
		if span.Last > 0x7F && class.other == nil {
			class.other = set[i:]
		}
		if codePoints && (span.Last > 0xFFFF || span.First <= 0xDFFF && span.Last >= 0xD800) {
			class.wide = true
		}
	}
	return class
}

func (c *charClass) has(char rune) bool {
	if uint32(char) < 0x80 {
		return c.ascii[char]
	}
	return c.other.Contains(char)
}
