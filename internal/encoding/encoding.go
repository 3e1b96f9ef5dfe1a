// Package encoding converts between JavaScript strings and bytes in the
// encodings that Buffer knows. JavaScript strings are UTF-16 and may hold lone
// surrogates; each encoding treats those as Node does.
package encoding

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"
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
		return []byte(s.String())
	}
	return e.Append(make([]byte, 0, e.ByteLength(s)), s)
}

// Append appends the bytes of s to dst. Malformed hex and base64 yield the
// bytes that can be read from them, as in Buffer.from.
func (e Encoding) Append(dst []byte, s goja.String) []byte {
	switch e {
	case UTF8:
		return append(dst, s.String()...)
	case UTF16LE:
		for i := range s.Length() {
			dst = binary.LittleEndian.AppendUint16(dst, s.CharAt(i))
		}
		return dst
	case Base64, Base64URL:
		return appendBase64(dst, lowBytes(s))
	case Hex:
		dst, _ = hex.AppendDecode(dst, readOnlyBytes(lowBytes(s))) // keeps the pairs before a bad one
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
	var text string
	switch e {
	case UTF8:
		text = ValidUTF8(b)
	case UTF16LE:
		units := make([]uint16, len(b)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(b[2*i:])
		}
		return goja.StringFromUTF16(units)
	case Latin1:
		if !IsASCII(b) {
			units := make([]uint16, len(b))
			for i, c := range b {
				units[i] = uint16(c)
			}
			return goja.StringFromUTF16(units)
		}
		text = string(b)
	case ASCII:
		low := make([]byte, len(b))
		for i, c := range b {
			low[i] = c & 0x7f
		}
		text = ownedString(low)
	case Base64:
		text = ownedString(base64.StdEncoding.AppendEncode(nil, b))
	case Base64URL:
		text = ownedString(base64.RawURLEncoding.AppendEncode(nil, b))
	case Hex:
		text = ownedString(hex.AppendEncode(nil, b))
	}
	return vm.ToValue(text).(goja.String)
}

// IsASCII reports whether every byte of b is below 0x80.
func IsASCII(b []byte) bool {
	for ; len(b) >= 8; b = b[8:] {
		if binary.LittleEndian.Uint64(b)&0x8080808080808080 != 0 {
			return false
		}
	}
	for _, c := range b {
		if c >= utf8.RuneSelf {
			return false
		}
	}
	return true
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
	return ownedString(low)
}

// appendBase64 decodes either alphabet, skips foreign characters and stops at
// the first "=".
func appendBase64(dst []byte, text string) []byte {
	text, _, _ = strings.Cut(text, "=")
	if out, err := base64.RawStdEncoding.AppendDecode(dst, readOnlyBytes(text)); err == nil {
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
	dst, _ = base64.RawStdEncoding.AppendDecode(dst, clean) // clean is well formed
	return dst
}

// ownedString turns b, which nothing else refers to, into a string without a copy.
func ownedString(b []byte) string {
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// readOnlyBytes views s as bytes that must not be written.
func readOnlyBytes(s string) []byte {
	return unsafe.Slice(unsafe.StringData(s), len(s))
}
