package engine

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dop251/goja"
)

// goja's string methods allocate a copy of their receiver, and of each character that
// they return. These are the ones that parsers call in a loop.

func (r *Realm) repairStrings() {
	texts := r.builtins.stringPrototype
	r.shortcut(texts, "charCodeAt", func(call goja.FunctionCall) goja.Value {
		if unit, ok := codeUnitAt(call.This, call.Argument(0)); ok {
			return integerValue(int64(unit))
		}
		return nil
	})
	r.shortcut(texts, "charAt", func(call goja.FunctionCall) goja.Value {
		return characterAt(call.This, call.Argument(0))
	})
	r.shortcut(texts, "slice", sliceString)
	r.shortcut(texts, "indexOf", indexInString)
}

func codeUnitAt(value, position goja.Value) (unit uint16, ok bool) {
	index, ok := integerOf(position)
	if ascii, isASCII := asciiOf(value); ok && isASCII && uint64(index) < uint64(len(ascii)) {
		return uint16(ascii[index]), true
	}
	if text, isText := value.(goja.String); ok && isText && uint64(index) < uint64(text.Length()) {
		return text.CharAt(int(index)), true
	}
	return 0, false
}

var characters = sync.OnceValue(func() *[utf8.RuneSelf]goja.Value {
	var values [utf8.RuneSelf]goja.Value
	for char := range values {
		values[char] = ASCII(string(rune(char)))
	}
	return &values
})

// characterAt gives nil unless there is an ASCII character at that position.
func characterAt(value, position goja.Value) goja.Value {
	if unit, ok := codeUnitAt(value, position); ok && unit < utf8.RuneSelf {
		return characters()[unit]
	}
	return nil
}

func sliceString(call goja.FunctionCall) goja.Value {
	text, isASCII := asciiOf(call.This)
	start, hasStart := relativeIndex(call.Argument(0), len(text), 0)
	end, hasEnd := relativeIndex(call.Argument(1), len(text), len(text))
	if !isASCII || !hasStart || !hasEnd {
		return nil
	}
	return ASCII(text[start:max(start, end)])
}

func indexInString(call goja.FunctionCall) goja.Value {
	text, isASCII := asciiOf(call.This)
	sought, isASCIIToo := asciiOf(call.Argument(0))
	if !isASCII || !isASCIIToo || len(call.Arguments) > 1 {
		return nil
	}
	return integerValue(int64(strings.Index(text, sought)))
}
