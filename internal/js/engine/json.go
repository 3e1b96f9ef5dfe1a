package engine

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
)

// goja's JSON functions recurse without limit, lose lone surrogates and are
// slow, so json_parse.go and json_stringify.go replace them.

type jsonState struct {
	// idle is the encoder of the last stringify, kept for its buffers.
	idle *jsonEncoder
}

func (r *Realm) repairJSON() {
	json := r.global("JSON")
	r.wrap(json, "parse", func(call goja.FunctionCall, _ native) goja.Value {
		return r.parseJSON(toWTF8(toString(r.vm, call.Argument(0))), callable(call.Argument(1)))
	})
	r.wrap(json, "stringify", func(call goja.FunctionCall, _ native) goja.Value {
		return r.stringifyJSON(call.Argument(0), call.Argument(1), call.Argument(2))
	})
}

// isArray is Array.isArray, which looks through proxies.
func isArray(object *goja.Object) bool {
	for IsProxy(object) {
		if object = object.Export().(goja.Proxy).Target(); object == nil {
			return false
		}
	}
	return object.ClassName() == "Array"
}

// toWTF8 returns text as UTF-8, with each lone surrogate encoded like any other
// code point instead of being replaced.
func toWTF8(text goja.String) string {
	if ascii, ok := asciiOf(text); ok {
		return ascii
	}
	converted := text.String()
	if !strings.Contains(converted, "\uFFFD") {
		return converted
	}

	encoded := make([]byte, 0, len(converted))
	for i, length := 0, text.Length(); i < length; i++ {
		char := rune(text.CharAt(i))
		if i+1 < length {
			if pair := utf16.DecodeRune(char, rune(text.CharAt(i+1))); pair != utf8.RuneError {
				char = pair
				i++
			}
		}
		encoded = appendWTF8(encoded, char)
	}
	return string(encoded)
}

func appendWTF8(encoded []byte, char rune) []byte {
	if utf16.IsSurrogate(char) {
		return append(encoded, 0xED, 0x80|byte(char>>6)&0x3F, 0x80|byte(char)&0x3F)
	}
	return utf8.AppendRune(encoded, char)
}

// surrogateAt returns the surrogate that text starts with, or 0.
func surrogateAt(text string) uint16 {
	if len(text) < 3 || text[0] != 0xED || text[1] < 0xA0 {
		return 0
	}
	return 0xD000 | uint16(text[1]&0x3F)<<6 | uint16(text[2]&0x3F)
}

// decodeWTF8 appends the code units of text.
func decodeWTF8(units []uint16, text string) []uint16 {
	for text != "" {
		if surrogate := surrogateAt(text); surrogate != 0 {
			units, text = append(units, surrogate), text[3:]
			continue
		}
		char, size := utf8.DecodeRuneInString(text)
		units, text = utf16.AppendRune(units, char), text[size:]
	}
	return units
}
