package engine

import (
	"unsafe"

	"github.com/dop251/goja"
)

func wordsOf(value goja.Value) words { return *(*words)(unsafe.Pointer(&value)) }

func kindOf(value goja.Value) unsafe.Pointer { return wordsOf(value).kind }

func valueOfKind[T any](kind unsafe.Pointer, payload T) goja.Value {
	boxed := any(payload)
	(*words)(unsafe.Pointer(&boxed)).kind = kind
	return *(*goja.Value)(unsafe.Pointer(&boxed))
}

func payloadOf[T any](value goja.Value, kind unsafe.Pointer) (payload T, ok bool) {
	if w := wordsOf(value); w.kind == kind {
		return *(*T)(w.data), true
	}
	return payload, false
}

// descriptorOf returns nil if an entry of a property table is plain data.
func descriptorOf(entry goja.Value) *descriptor {
	if w := wordsOf(entry); w.kind == kinds.descriptor {
		return (*descriptor)(w.data)
	}
	return nil
}

func (d *descriptor) entry() goja.Value { return valueOfKind(kinds.descriptor, d) }

// ASCII converts a string that is known to have only ASCII characters.
func ASCII(text string) goja.Value { return valueOfKind(kinds.ascii, text) }

// UTF16 returns the code units of a string that goja keeps in that form, for
// reading. For any other it returns nil, and the string's String method is cheap.
func UTF16(s goja.String) []uint16 {
	checkEngine()
	flat := goja.Value(s)
	if kind := kindOf(s); kind != kinds.ascii && kind != kinds.utf16 {
		// The result of a concatenation is a rope, which a comparison makes flat.
		s.SameAs(goja.Undefined())
		flat = s.ToString()
	}
	if units, ok := payloadOf[[]uint16](flat, kinds.utf16); ok {
		return units[1:] // after a byte order mark
	}
	return nil
}
