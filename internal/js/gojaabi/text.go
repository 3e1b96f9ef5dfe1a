package gojaabi

import (
	"math"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
	"github.com/segmentio/asm/ascii"
)

// goja keeps a string in one of four forms: ASCII; UTF-16 that is not all ASCII, after a
// byte order mark; UTF-8 that has not been looked at yet; and a rope of two strings.

func stringWords(text goja.String) words { return *(*words)(unsafe.Pointer(&text)) }

func stringOf(kind typeWord, data unsafe.Pointer) goja.String {
	return *(*goja.String)(unsafe.Pointer(&words{kind, data}))
}

// toString and toValue convert between the two interfaces without a search for the method table.
func toString(value goja.Value) goja.String {
	switch w := wordsOf(value); w.kind {
	case kinds.ascii:
		return stringOf(kinds.asciiString, w.data)
	case kinds.rope:
		return stringOf(kinds.ropeString, w.data)
	}
	return value.(goja.String)
}

func toValue(text goja.String) goja.Value {
	switch w := stringWords(text); w.kind {
	case kinds.asciiString:
		return valueOf(kinds.ascii, w.data)
	case kinds.ropeString:
		return valueOf(kinds.rope, w.data)
	}
	return text
}

// IsString reports whether value is a string.
func IsString(value goja.Value) bool {
	kind := kindOf(value)
	return kind == kinds.ascii || kind == kinds.rope || kind == kinds.utf16 || kind == kinds.imported
}

// AsString is a quicker assertion to goja.String.
func AsString(value goja.Value) (goja.String, bool) {
	if !IsString(value) {
		return nil, false
	}
	return toString(value), true
}

// ASCII converts a string that is known to have only ASCII characters.
func ASCII(text string) goja.Value { return valueOf(kinds.ascii, unsafe.Pointer(&text)) }

// Character returns the string of one code unit.
func Character(unit uint16) goja.Value {
	if unit < utf8.RuneSelf {
		return valueOf(kinds.ascii, unsafe.Pointer(&characters[unit]))
	}
	return markedUnits([]uint16{unistring.BOM, unit})
}

func markedUnits(units []uint16) goja.Value { return valueOf(kinds.utf16, unsafe.Pointer(&units)) }

// NameValue converts the name of a property.
func NameValue(name unistring.String) goja.Value {
	if units := name.AsUtf16(); units != nil {
		return markedUnits(units)
	}
	return ASCII(string(name))
}

// NameOf returns the name of the property that a string denotes.
func NameOf(text goja.Value) unistring.String {
	if name, ok := AsASCII(text); ok {
		return unistring.String(name)
	}
	flat := Flatten(text)
	if name, ok := AsASCII(flat); ok {
		return unistring.String(name)
	}
	return unistring.FromUtf16(*(*[]uint16)(wordsOf(flat).data))
}

// AsASCII returns a string that is in ASCII form. TextOf also reads the other forms.
func AsASCII(value goja.Value) (string, bool) {
	if w := wordsOf(value); w.kind == kinds.ascii {
		return *(*string)(w.data), true
	}
	return "", false
}

// A Text is the storage of a string, for reading. Units is nil unless some of it is not ASCII.
type Text struct {
	ASCII string
	Units []uint16
}

// Len counts code units.
func (t Text) Len() int { return len(t.ASCII) + len(t.Units) }

// At returns a code unit.
func (t Text) At(index int) uint16 {
	if t.Units != nil {
		return t.Units[index]
	}
	return uint16(t.ASCII[index])
}

// TextOf returns the storage of a string, and false for any other value.
func TextOf(value goja.Value) (Text, bool) {
	switch w := wordsOf(value); w.kind {
	case kinds.ascii:
		return Text{ASCII: *(*string)(w.data)}, true
	case kinds.utf16:
		return Text{Units: (*(*[]uint16)(w.data))[1:]}, true
	case kinds.imported:
		imported := (*importedString)(w.data)
		if !imported.scanned {
			imported.u, imported.scanned = wideForm(imported.s), true
		}
		if imported.u != nil {
			return Text{Units: imported.u[1:]}, true
		}
		return Text{ASCII: imported.s}, true
	case kinds.rope:
		if view := (*rope)(w.data).asView(); view != nil {
			return Text{Units: view.units[1:]}, true
		}
		return TextOf(Flatten(value))
	}
	return Text{}, false
}

// wideForm returns UTF-8 text as marked code units, or nil if it is ASCII. It takes half the time of goja's two passes.
func wideForm(text string) []uint16 {
	if ascii.ValidString(text) {
		return nil
	}
	units, count := make([]uint16, len(text)+1), 1
	units[0] = unistring.BOM
	for _, character := range text {
		if character > math.MaxUint16 {
			count = len(utf16.AppendRune(units[:count], character))
		} else {
			units[count] = uint16(character)
			count++
		}
	}
	if count < len(units)*3/4 {
		return slices.Clone(units[:count])
	}
	return units[:count:count]
}

// UTF16 returns the code units of a string that is not all ASCII, for reading. For any
// other it returns nil, and the string's String method is cheap.
func UTF16(s goja.String) []uint16 {
	text, _ := TextOf(s)
	return text.Units
}

// LengthOf returns the length of a string without flattening it, and false for any other value.
func LengthOf(value goja.Value) (int, bool) {
	switch w := wordsOf(value); w.kind {
	case kinds.ascii:
		return len(*(*string)(w.data)), true
	case kinds.rope:
		return (*rope)(w.data).length, true
	case kinds.utf16, kinds.imported:
		text, _ := TextOf(value)
		return text.Len(), true
	}
	return 0, false
}

// EqualStrings compares two strings.
func EqualStrings(a, b goja.Value) bool {
	lengthA, _ := LengthOf(a)
	if lengthB, _ := LengthOf(b); lengthA != lengthB {
		return false
	}
	textA, _ := TextOf(a)
	textB, _ := TextOf(b)
	return textA.ASCII == textB.ASCII && slices.Equal(textA.Units, textB.Units)
}

// FromUnits makes a string of a copy of units.
func FromUnits(units []uint16) goja.Value {
	if firstWide(units) >= 0 {
		marked := make([]uint16, len(units)+1)
		marked[0] = unistring.BOM
		copy(marked[1:], units)
		return markedUnits(marked)
	}
	if len(units) == 1 {
		return Character(units[0])
	}
	result, room := newASCII(len(units))
	for i, unit := range units {
		room[i] = byte(unit)
	}
	return result
}

// firstWide returns the index of the first unit that is not ASCII, or -1.
func firstWide(units []uint16) int {
	return slices.IndexFunc(units, func(unit uint16) bool { return unit >= utf8.RuneSelf })
}

// CopyASCII is ASCII for text whose memory the string must not keep.
func CopyASCII(text string) goja.Value {
	if len(text) == 1 {
		return Character(uint16(text[0]))
	}
	result, room := newASCII(len(text))
	copy(room, text)
	return result
}

// CopyUTF8 makes a string of a copy of valid UTF-8.
func CopyUTF8(vm *goja.Runtime, text []byte) goja.Value {
	if ascii.Valid(text) {
		return CopyASCII(BorrowString(text))
	}
	return vm.ToValue(string(text))
}

// Decimal returns the string of an integer.
func Decimal(integer int64) goja.Value {
	var room [20]byte
	return CopyASCII(string(strconv.AppendInt(room[:0], integer, 10)))
}

// newASCII returns a string and its storage, which the caller must fill at once. A
// short one takes a single allocation.
func newASCII(length int) (goja.Value, []byte) {
	var header *string
	var room []byte
	switch {
	case length == 0:
		return EmptyString, nil
	case length <= 16:
		block := new(struct {
			header string
			room   [16]byte
		})
		header, room = &block.header, block.room[:length]
	case length <= 48:
		block := new(struct {
			header string
			room   [48]byte
		})
		header, room = &block.header, block.room[:length]
	default:
		header, room = new(string), make([]byte, length)
	}
	*header = unsafe.String(&room[0], length)
	return valueOf(kinds.ascii, unsafe.Pointer(header)), room
}
