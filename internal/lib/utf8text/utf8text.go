// Package utf8text decodes UTF-8 as the web does.
package utf8text

import "unicode/utf8"

// Valid returns b as a string in which each maximal ill-formed subsequence
// is one U+FFFD. That is the WHATWG rule; Go's own replaces byte by byte.
func Valid(b []byte) string {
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
	return string(out)
}
