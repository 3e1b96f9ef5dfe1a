package regex

import (
	"slices"
	"unicode/utf16"
)

// splitsPair reports whether a position is between the halves of a surrogate pair.
func splitsPair[U Unit](text []U, at int) bool {
	return at > 0 && at < len(text) && isTrail(rune(text[at])) && isLead(rune(text[at-1]))
}

// charAt returns the character that starts at a position, and the position after it.
func charAt[U Unit](text []U, at int, codePoints bool) (rune, int) {
	if codePoints && splitsPair(text, at+1) {
		return utf16.DecodeRune(rune(text[at]), rune(text[at+1])), at + 2
	}
	return rune(text[at]), at + 1
}

// charBefore returns the character that ends at a position, and the position before it.
func charBefore[U Unit](text []U, at int, codePoints bool) (rune, int) {
	if codePoints && splitsPair(text, at-1) {
		return utf16.DecodeRune(rune(text[at-2]), rune(text[at-1])), at - 2
	}
	return rune(text[at-1]), at - 1
}

// scan passes over at most limit characters of a class. It returns where it stopped
// and how many there were.
func scan[U Unit](class *charClass, text []U, at, limit int) (end, count int) {
	rest := text[at:]
	rest = rest[:min(limit, len(rest))]
	for i, unit := range rest {
		if unit >= 0x80 {
			end, count = scanOther(class, text, at+i, limit-i)
			return end, count + i
		}
		if !class.ascii[unit] {
			return at + i, i
		}
	}
	return at + len(rest), len(rest)
}

// scanOther is scan from the first character that is not ASCII.
func scanOther[U Unit](class *charClass, text []U, at, limit int) (end, count int) {
	for ; count < limit && at < len(text); count++ {
		char, after := rune(text[at]), at+1
		if char < 0x80 {
			if !class.ascii[char] {
				break
			}
		} else {
			char, after = charAt(text, at, class.wide)
			if !class.other.Contains(char) {
				break
			}
		}
		at = after
	}
	return at, count
}

// shorten returns the last end of a run, from end down to least, at which what follows
// could match. If there is none, it is below least.
func shorten[U Unit](run *instruction, text []U, end, least int) int {
	after := &run.next.guard
	for end >= least && (!after.allows(keyAt(text, end)) || run.class.wide && splitsPair(text, end)) {
		end--
	}
	return end
}

// lengthen takes from least to most more characters into a lazy run, until what follows
// could match. It returns the end, or -1, and how many it took.
func lengthen[U Unit](run *instruction, text []U, end, least, most int) (int, int) {
	after, class := &run.next.guard, run.class
	count := 0
	for ; count < least || !after.allows(keyAt(text, end)); count++ {
		if count == most || end == len(text) {
			return -1, count
		}
		char, next := rune(text[end]), end+1
		if isLead(char) {
			char, next = charAt(text, end, class.wide)
		}
		if !class.has(char) {
			return -1, count
		}
		end = next
	}
	return end, count
}

func hasUnits[U Unit](text []U, units []uint16) bool {
	if len(text) < len(units) {
		return false
	}
	for i, unit := range units {
		if uint16(text[i]) != unit {
			return false
		}
	}
	return true
}

func isBoundary[U Unit](word *charClass, text []U, at int) bool {
	before := at > 0 && word.has(rune(text[at-1]))
	after := at < len(text) && word.has(rune(text[at]))
	return before != after
}

// captured returns the text of whichever of the groups took part.
func captured[U Unit](text []U, registers []int32, groups []int) []U {
	for _, group := range groups {
		start := registers[2*group]
		end := registers[2*group+1]
		if start >= 0 && end >= 0 {
			return text[start:end]
		}
	}
	return nil
}

// repeatCapture matches a backreference, and returns the new position or -1.
func repeatCapture[U Unit](in *instruction, wanted, text []U, at int, codePoints bool) int {
	start, end, result := at, at+len(wanted), at+len(wanted)
	if in.backward {
		start, end, result = at-len(wanted), at, at-len(wanted)
	}
	if start < 0 || end > len(text) || codePoints && splitsPair(text, result) {
		return -1
	}

	found := text[start:end]
	if slices.Equal(wanted, found) {
		return result
	}
	if in.cases == nil {
		return -1
	}
	for i := 0; i < len(wanted); {
		a, next := charAt(wanted, i, codePoints)
		b, _ := charAt(found, i, codePoints)
		if a != b && in.cases.Canonical(a) != in.cases.Canonical(b) {
			return -1
		}
		i = next
	}
	return result
}
