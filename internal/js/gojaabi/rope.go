package gojaabi

import (
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// A rope is changed when it is flattened, and here without goja's lock. So runtimes
// must share only flat strings: see Flatten.

// shortString is the length up to which copying beats a rope or a view.
const shortString = 48

// Concat joins two strings in constant time.
func Concat(left, right goja.Value) goja.Value {
	leftLength, _ := LengthOf(left)
	rightLength, _ := LengthOf(right)
	switch length := leftLength + rightLength; {
	case leftLength == 0:
		return right
	case rightLength == 0:
		return left
	case length > shortString:
		return valueOf(kinds.rope, unsafe.Pointer(&rope{left: toString(left), right: toString(right), length: length}))
	}
	return Join([]goja.Value{left, right}, nil)
}

// Join makes one flat string of parts. separator may be nil.
func Join(parts []goja.Value, separator goja.Value) goja.Value {
	if separator == nil {
		if joined := joinASCII(parts); joined != nil {
			return joined
		}
	}

	between, _ := TextOf(separator)
	length, wide := 0, false
	for i, part := range parts {
		text, _ := TextOf(part)
		length, wide = length+text.Len(), wide || text.Units != nil
		if i > 0 {
			length, wide = length+between.Len(), wide || between.Units != nil
		}
	}

	buffer := newTextBuffer(length, wide)
	for i := len(parts) - 1; i >= 0; i-- {
		text, _ := TextOf(parts[i])
		buffer.prepend(text)
		if i > 0 && separator != nil {
			buffer.prepend(between)
		}
	}
	return buffer.result
}

// joinASCII gives nil unless every part is in ASCII form.
func joinASCII(parts []goja.Value) goja.Value {
	length := 0
	for _, part := range parts {
		text, ok := AsASCII(part)
		if !ok {
			return nil
		}
		length += len(text)
	}
	joined, room := newASCII(length)
	for _, part := range parts {
		text, _ := AsASCII(part)
		room = room[copy(room, text):]
	}
	return joined
}

// A textBuffer is the storage of a new string, which is filled from its end.
type textBuffer struct {
	result goja.Value
	bytes  []byte
	units  []uint16
	free   int
}

func newTextBuffer(length int, wide bool) textBuffer {
	if !wide {
		result, room := newASCII(length)
		return textBuffer{result: result, bytes: room, free: length}
	}
	marked := make([]uint16, length+1)
	marked[0] = unistring.BOM
	return textBuffer{result: markedUnits(marked), units: marked[1:], free: length}
}

func (b *textBuffer) prepend(text Text) {
	if text.Units != nil && b.units == nil {
		b.widen()
	}
	b.free -= text.Len()
	switch {
	case b.units == nil:
		copy(b.bytes[b.free:], text.ASCII)
	case text.Units != nil:
		copy(b.units[b.free:], text.Units)
	default:
		for i := range len(text.ASCII) {
			b.units[b.free+i] = uint16(text.ASCII[i])
		}
	}
}

func (b *textBuffer) widen() {
	filled := b.bytes[b.free:]
	*b = newTextBuffer(len(b.bytes), true)
	b.prepend(Text{ASCII: unsafe.String(unsafe.SliceData(filled), len(filled))})
}

// Flatten returns a string in ASCII or UTF-16 form, which never changes and which
// runtimes may share. It returns other values as they are.
func Flatten(value goja.Value) goja.Value {
	switch w := wordsOf(value); w.kind {
	case kinds.rope:
		joined := (*rope)(w.data)
		if joined.right != nil {
			joined.flatten()
		}
		return toValue(joined.left)
	case kinds.imported:
		imported := (*importedString)(w.data)
		if text, _ := TextOf(value); text.Units != nil {
			return valueOf(kinds.utf16, unsafe.Pointer(&imported.u))
		}
		return valueOf(kinds.ascii, unsafe.Pointer(&imported.s))
	}
	return value
}

func (r *rope) flatten() {
	buffer := newTextBuffer(r.length, false)
	pending := append(make([]goja.String, 0, 16), r.left, r.right)
	for len(pending) > 0 {
		part := pending[len(pending)-1]
		pending = pending[:len(pending)-1]

		if inner := unflattened(part); inner != nil {
			pending = append(pending, inner.left, inner.right)
			continue
		}
		text, _ := TextOf(toValue(part))
		buffer.prepend(text)
	}

	if view := r.asView(); view != nil {
		view.units = nil
	}
	r.left, r.right = toString(buffer.result), nil
}

// unflattened returns nil unless text is a rope that still has two halves.
func unflattened(text goja.String) *rope {
	if w := stringWords(text); w.kind == kinds.ropeString && (*rope)(w.data).right != nil {
		return (*rope)(w.data)
	}
	return nil
}

// A view is part of a UTF-16 string. It cannot have that form itself, having no byte order
// mark before it. So goja sees it as the right half of a rope, whose mark is never read.
type view struct {
	rope
	units []uint16 // The first is not part of the string.
	wide  int      // The index in the string of a unit that is not ASCII.
}

// viewMark is the left half of every view.
var viewMark = new(string)

func (r *rope) asView() *view {
	if stringWords(r.left).data != unsafe.Pointer(viewMark) {
		return nil
	}
	return (*view)(unsafe.Pointer(r))
}

// Substring returns part of a string. A long part shares the storage of the whole, and
// a short one does not keep a long whole alive.
func Substring(value goja.Value, start, end int) goja.Value {
	const longWhole = 1024

	text, _ := TextOf(value)
	length := end - start
	switch {
	case length == text.Len():
		return value
	case text.Units == nil && (length <= 16 || length <= shortString && text.Len() > longWhole):
		return CopyASCII(text.ASCII[start:end])
	case text.Units == nil:
		return ASCII(text.ASCII[start:end])
	case length <= 4*shortString:
		return FromUnits(text.Units[start:end])
	}

	// The unit before the first is the mark, or that of the view that this is part of.
	marked := unsafe.Slice((*uint16)(unsafe.Add(unsafe.Pointer(&text.Units[start]), -2)), length+1)
	part := &view{units: marked, wide: wideUnitIn(value, text.Units, start, end)}
	if part.wide < 0 {
		return FromUnits(text.Units[start:end])
	}
	part.left = stringOf(kinds.asciiString, unsafe.Pointer(viewMark))
	part.right, part.length = stringOf(kinds.utf16String, unsafe.Pointer(&part.units)), length
	return valueOf(kinds.rope, unsafe.Pointer(part))
}

// wideUnitIn returns the index, from start, of some unit that is not ASCII, or -1. A view
// remembers one, so that taking parts off it does not search the same text again.
func wideUnitIn(whole goja.Value, units []uint16, start, end int) int {
	if w := wordsOf(whole); w.kind == kinds.rope {
		if view := (*rope)(w.data).asView(); view != nil && start <= view.wide && view.wide < end {
			return view.wide - start
		}
	}
	for low, high := start, end-1; low <= high; low, high = low+1, high-1 {
		if units[high] >= utf8.RuneSelf {
			return high - start
		}
		if units[low] >= utf8.RuneSelf {
			return low - start
		}
	}
	return -1
}

// BorrowString returns bytes as a string, without a copy. They must not change while it is in use.
func BorrowString(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// BorrowBytes returns the storage of a string, for reading.
func BorrowBytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
