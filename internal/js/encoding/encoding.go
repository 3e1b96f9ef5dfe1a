// Package encoding converts between JavaScript strings and bytes in the
// encodings that Buffer knows. JavaScript strings are UTF-16 and may hold lone
// surrogates; each encoding treats those as Node does.
package encoding

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/segmentio/asm/ascii"
	"github.com/segmentio/asm/base64"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/lib/utf8text"
)

// Encoding is one of Node's character encodings. The zero value is UTF8.
type Encoding uint8

// The encodings. "ucs2" and "binary" are aliases of UTF16LE and Latin1.
const (
	UTF8 Encoding = iota
	UTF16LE
	Latin1
	ASCII
	Base64
	Base64URL
	Hex
)

// MaxStringLength is the longest string that Node can make, in UTF-16 units.
const MaxStringLength = 1<<29 - 24

// Parse finds an encoding by any of its names, in any letter case.
func Parse(name string) (Encoding, bool) {
	switch strings.ToLower(name) {
	case "utf8", "utf-8":
		return UTF8, true
	case "utf16le", "utf-16le", "ucs2", "ucs-2":
		return UTF16LE, true
	case "latin1", "binary":
		return Latin1, true
	case "ascii":
		return ASCII, true
	case "base64":
		return Base64, true
	case "base64url":
		return Base64URL, true
	case "hex":
		return Hex, true
	}
	return UTF8, false
}

// String returns the canonical name.
func (e Encoding) String() string {
	return [...]string{"utf8", "utf16le", "latin1", "ascii", "base64", "base64url", "hex"}[e]
}

// Encode returns the bytes of s in a new slice.
func (e Encoding) Encode(s goja.String) []byte {
	if e == UTF8 {
		return e.Append([]byte{}, s)
	}
	return e.Append(make([]byte, 0, e.ByteLength(s)), s)
}

// View is Encode for bytes that will only be read. They may be the string's own memory.
func (e Encoding) View(s goja.String) []byte {
	if e == UTF8 && gojaabi.UTF16(s) == nil {
		return gojaabi.BorrowBytes(s.String())
	}
	return e.Encode(s)
}

// Append appends the bytes of s to dst. Malformed hex and base64 yield the
// bytes that can be read from them, as in Buffer.from.
func (e Encoding) Append(dst []byte, s goja.String) []byte {
	switch e {
	case UTF8:
		if units := gojaabi.UTF16(s); units != nil {
			return appendUTF8(dst, units)
		}
		return append(dst, s.String()...)
	case UTF16LE:
		for i := range s.Length() {
			dst = binary.LittleEndian.AppendUint16(dst, s.CharAt(i))
		}
		return dst
	case Base64, Base64URL:
		return appendBase64(dst, lowBytes(s))
	case Hex:
		dst, _ = hex.AppendDecode(dst, gojaabi.BorrowBytes(lowBytes(s))) // keeps the pairs before a bad one
		return dst
	default:
		return append(dst, lowBytes(s)...)
	}
}

// ByteLength returns what Buffer.byteLength does. That is the length of
// Encode(s), except that hex and base64 are assumed to be well formed, which
// makes it an upper bound for them.
func (e Encoding) ByteLength(s goja.String) int {
	switch e {
	case UTF8:
		if units := gojaabi.UTF16(s); units != nil {
			return utf8Length(units)
		}
		return len(s.String())
	case UTF16LE:
		return 2 * s.Length()
	case Base64, Base64URL:
		n := s.Length()
		if n > 0 && s.CharAt(n-1) == '=' {
			n--
		}
		if n > 1 && s.CharAt(n-1) == '=' {
			n--
		}
		return n * 3 / 4
	case Hex:
		return s.Length() / 2
	default:
		return s.Length()
	}
}

// Decode returns b as a string. It keeps no reference to b.
func (e Encoding) Decode(vm *goja.Runtime, b []byte) goja.String {
	switch e {
	case UTF16LE:
		units := make([]uint16, len(b)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(b[2*i:])
		}
		return goja.StringFromUTF16(units)
	case Base64:
		return encodeBase64(base64.StdEncoding, b)
	case Base64URL:
		return encodeBase64(base64.RawURLEncoding, b)
	case Hex:
		return ownedASCII(hex.AppendEncode(nil, b))
	}
	if IsASCII(b) {
		return asString(gojaabi.CopyASCII(gojaabi.BorrowString(b)))
	}
	return e.Adopt(vm, bytes.Clone(b))
}

// Adopt is Decode for bytes that nothing else will use. They may become the string's
// own memory.
func (e Encoding) Adopt(vm *goja.Runtime, b []byte) goja.String {
	switch {
	case e != UTF8 && e != Latin1 && e != ASCII:
		return e.Decode(vm, b)
	case IsASCII(b):
		return ownedASCII(b)
	case e == ASCII:
		for i := range b {
			b[i] &= 0x7f
		}
		return ownedASCII(b)
	case e == Latin1:
		units := make([]uint16, len(b))
		for i, c := range b {
			units[i] = uint16(c)
		}
		return goja.StringFromUTF16(units)
	case utf8.Valid(b):
		return vm.ToValue(gojaabi.BorrowString(b)).(goja.String)
	}
	return vm.ToValue(utf8text.Valid(b)).(goja.String)
}

// IsASCII reports whether every byte of b is below 0x80.
func IsASCII(b []byte) bool { return ascii.Valid(b) }

func encodeBase64(alphabet *base64.Encoding, b []byte) goja.String {
	text := make([]byte, alphabet.EncodedLen(len(b)))
	alphabet.Encode(text, b)
	return ownedASCII(text)
}

// lowBytes returns the low byte of each UTF-16 unit of s.
func lowBytes(s goja.String) string {
	n := s.Length()
	if text := s.String(); len(text) == n {
		return text
	}
	low := make([]byte, n)
	for i := range low {
		low[i] = byte(s.CharAt(i))
	}
	return gojaabi.BorrowString(low)
}

// appendBase64 decodes either alphabet, skips foreign characters and stops at
// the first "=".
func appendBase64(dst []byte, text string) []byte {
	text, _, _ = strings.Cut(text, "=")
	if out, ok := appendCleanBase64(dst, gojaabi.BorrowBytes(text)); ok {
		return out
	}
	clean := make([]byte, 0, len(text))
	for _, c := range []byte(text) {
		switch {
		case c == '-':
			clean = append(clean, '+')
		case c == '_':
			clean = append(clean, '/')
		case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9', c == '+', c == '/':
			clean = append(clean, c)
		}
	}
	if len(clean)%4 == 1 {
		clean = clean[:len(clean)-1]
	}
	dst, _ = appendCleanBase64(dst, clean)
	return dst
}

// appendCleanBase64 decodes the standard alphabet, without padding.
func appendCleanBase64(dst, text []byte) (out []byte, ok bool) {
	size := base64.RawStdEncoding.DecodedLen(len(text))
	dst = slices.Grow(dst, size)
	count, err := base64.RawStdEncoding.Decode(dst[len(dst):][:size], text)
	return dst[:len(dst)+count], err == nil
}

func ownedASCII(b []byte) goja.String { return asString(gojaabi.ASCII(gojaabi.BorrowString(b))) }

func asString(value goja.Value) goja.String {
	text, _ := gojaabi.AsString(value)
	return text
}
