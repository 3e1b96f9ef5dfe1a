package encoding

import "unicode/utf8"

// ValidUTF8 returns b as a string in which each maximal ill-formed subsequence
// is one U+FFFD. That is the WHATWG rule; Go's own replaces byte by byte.
func ValidUTF8(b []byte) string {
	if utf8.Valid(b) {
		return string(b)
	}
	out := make([]byte, 0, len(b)+8)
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		if r == utf8.RuneError && size == 1 {
			// FullRune is false exactly for the proper prefixes of a well-formed sequence.
			for size < len(b) && !utf8.FullRune(b[:size+1]) {
				size++
			}
		}
		out = utf8.AppendRune(out, r)
		b = b[size:]
	}
	return ownedString(out)
}

// IncompleteUTF8 returns how many bytes at the end of b begin a character that
// later bytes could complete.
func IncompleteUTF8(b []byte) int {
	for n := 1; n < utf8.UTFMax && n <= len(b); n++ {
		if tail := b[len(b)-n:]; utf8.RuneStart(tail[0]) {
			if utf8.FullRune(tail) {
				return 0
			}
			return n
		}
	}
	return 0
}
