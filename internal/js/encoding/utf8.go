package encoding

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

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

// CopyUTF8 copies as many whole characters as fit, and returns their size.
func CopyUTF8(room []byte, text string) int {
	size := min(len(text), len(room))
	for size < len(text) && size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return copy(room, text[:size])
}

// utf8Length is the size of UTF-16 text as UTF-8.
func utf8Length(units []uint16) int {
	size := len(units)
	for len(units) > 0 {
		if len(units) >= 4 && units[0]|units[1]|units[2]|units[3] < utf8.RuneSelf {
			units = units[4:]
			continue
		}
		character, width := decodeUTF16(units)
		size += utf8.RuneLen(character) - width
		units = units[width:]
	}
	return size
}

// appendUTF8 appends UTF-16 text as UTF-8.
func appendUTF8(dst []byte, units []uint16) []byte {
	size, at := utf8Length(units), len(dst)
	dst = slices.Grow(dst, size)[:at+size]
	for i := 0; i < len(units); i++ {
		if unit := units[i]; unit < utf8.RuneSelf {
			dst[at] = byte(unit)
			at++
		} else {
			character, width := decodeUTF16(units[i:])
			at += utf8.EncodeRune(dst[at:], character)
			i += width - 1
		}
	}
	return dst
}

// decodeUTF16 returns the first character and how many units it takes. A lone
// surrogate is U+FFFD.
func decodeUTF16(units []uint16) (character rune, width int) {
	character = rune(units[0])
	if !utf16.IsSurrogate(character) {
		return character, 1
	}
	if len(units) > 1 {
		character = utf16.DecodeRune(character, rune(units[1]))
		if character != utf8.RuneError {
			return character, 2
		}
	}
	return utf8.RuneError, 1
}
