package collation

import (
	"bytes"
	"cmp"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
)

// asciiWeights are the primary weights of the characters that can be compared one at a time,
// and 0 for the rest. Most comparisons are settled by the first such letter that differs.
type asciiWeights [256]uint16

func (c *Collator) weighASCII() (weights asciiWeights) {
	var buffer collate.Buffer
	primary := func(text ...byte) []byte {
		buffer.Reset()
		key := c.letters.Key(&buffer, text)
		end := 0
		for end+1 < len(key) && (key[end] != 0 || key[end+1] != 0) {
			end += 2
		}
		return key[:end]
	}

	for char := byte(' '); char <= '~'; char++ {
		rewritten := c.options.Numeric && unicode.IsDigit(rune(char)) || c.options.IgnorePunctuation && dropPunctuation(rune(char)) < 0
		if key := primary(char); len(key) == 2 && !rewritten {
			weights[char] = uint16(key[0])<<8 | uint16(key[1])
		}
	}

	// A letter that starts a pair with a weight of its own, as in Czech's "ch", must be left out.
	alone := weights
	for first := byte('a'); first <= 'z'; first++ {
		for second := byte('a'); second <= 'z'; second++ {
			x, y := alone[first], alone[second]
			if !bytes.Equal(primary(first, second), []byte{byte(x >> 8), byte(x), byte(y >> 8), byte(y)}) {
				weights[first], weights[unicode.ToUpper(rune(first))] = 0, 0
			}
		}
	}
	return weights
}

// compare returns 0 if it cannot tell.
func (w *asciiWeights) compare(a, b string) int {
	for i := range min(len(a), len(b)) {
		x, y := w[a[i]], w[b[i]]
		switch {
		case x == 0 || y == 0:
			return 0
		case x == y:
		case mayCombine(a, i+1) || mayCombine(b, i+1):
			return 0
		default:
			return cmp.Compare(x, y)
		}
	}
	return 0
}

// mayCombine reports whether an accent may follow, and make another letter of the one before.
func mayCombine(text string, i int) bool { return i < len(text) && text[i] >= utf8.RuneSelf }
