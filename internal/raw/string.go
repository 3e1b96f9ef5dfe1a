package raw

import (
	"github.com/dop251/goja"
)

// UTF16 returns the code units of a string that goja keeps in that form, for
// reading. For any other it returns nil, and the string's String method is cheap.
func UTF16(s goja.String) []uint16 {
	k, parts := known(), partsOf(s)
	if parts.kind != k.ascii && parts.kind != k.utf16 {
		// The result of a concatenation is a rope, which a comparison makes flat.
		s.SameAs(goja.Undefined())
		parts = partsOf(s.ToString())
	}
	if parts.kind != k.utf16 {
		return nil
	}
	return (*(*[]uint16)(parts.data))[1:] // after a byte order mark
}
