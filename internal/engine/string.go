package engine

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dop251/goja"
)

// goja's string methods allocate a copy of their receiver, and of each character that
// they return. These are the ones that parsers call in a loop, for ASCII strings.

func (r *Realm) repairStrings() {
	texts := r.builtins.stringPrototype
	r.shortcut(texts, "charCodeAt", func(call goja.FunctionCall) goja.Value {
		if char, ok := asciiAt(call.This, call.Argument(0)); ok {
			return integerValue(int64(char))
		}
		return nil
	})
	r.shortcut(texts, "charAt", func(call goja.FunctionCall) goja.Value {
		if char, ok := asciiAt(call.This, call.Argument(0)); ok {
			return characters()[char]
		}
		return nil
	})
	r.shortcut(texts, "slice", sliceString)
	r.shortcut(texts, "indexOf", indexInString)
}

var characters = sync.OnceValue(func() (values *[utf8.RuneSelf]goja.Value) {
	values = new([utf8.RuneSelf]goja.Value)
	for char := range values {
		values[char] = ASCII(string(rune(char)))
	}
	return values
})

func asciiAt(value, position goja.Value) (char byte, ok bool) {
	text, _ := asciiOf(value)
	if index, ok := integerOf(position); ok && uint64(index) < uint64(len(text)) {
		return text[index], true
	}
	return 0, false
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
