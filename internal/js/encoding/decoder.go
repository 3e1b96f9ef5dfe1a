package encoding

import (
	"math/bits"
	"unicode/utf8"

	"github.com/dop251/goja"
)

// Decoder decodes a stream of chunks, holding back the bytes of a character
// that a chunk boundary has split.
type Decoder struct {
	encoding Encoding
	held     [4]byte
	count    int
}

// NewDecoder returns a Decoder for e.
func NewDecoder(e Encoding) *Decoder {
	return &Decoder{encoding: e}
}

// Encoding returns the encoding that d reads.
func (d *Decoder) Encoding() Encoding { return d.encoding }

// Write returns the characters that b completes. It keeps no reference to b.
func (d *Decoder) Write(vm *goja.Runtime, b []byte) goja.String {
	if d.count > 0 {
		b = append(d.held[:d.count:d.count], b...)
	}
	complete := len(b) - d.incomplete(b)
	text := d.encoding.Decode(vm, b[:complete])
	d.count = copy(d.held[:], b[complete:])
	return text
}

// End returns what is held back, and readies d for a new stream.
func (d *Decoder) End(vm *goja.Runtime) goja.String {
	rest := d.held[:d.count]
	d.count = 0
	return d.encoding.Decode(vm, rest)
}

// Pending returns the bytes held back, valid until the next call, and the size
// of the character that they begin.
func (d *Decoder) Pending() (held []byte, size int) {
	held = d.held[:d.count]
	switch {
	case d.count == 0:
		return held, 0
	case d.encoding == UTF8:
		return held, bits.LeadingZeros8(^held[0])
	case d.encoding == UTF16LE:
		return held, d.count&^1 + 2
	default:
		return held, 3
	}
}

// incomplete returns how many bytes at the end of b must wait for more.
func (d *Decoder) incomplete(b []byte) int {
	switch d.encoding {
	case UTF8:
		// Only the lead byte decides, as in Node: an ill-formed tail waits too.
		for n := 1; n < utf8.UTFMax && n <= len(b); n++ {
			if lead := b[len(b)-n]; utf8.RuneStart(lead) {
				if size := bits.LeadingZeros8(^lead); n < size && size <= utf8.UTFMax {
					return n
				}
				break
			}
		}
	case UTF16LE:
		odd := len(b) % 2
		// As in Node, a high surrogate waits beside an odd byte only if it was waiting already.
		if end := len(b) - odd; end >= 2 && b[end-1]&0xfc == 0xd8 && (odd == 0 || d.count > 0 && end == 2) {
			return odd + 2
		}
		return odd
	case Base64, Base64URL:
		return len(b) % 3
	}
	return 0
}
