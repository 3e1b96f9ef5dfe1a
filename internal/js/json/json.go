// Package json replaces JSON.parse and JSON.stringify. goja's recurse without limit, lose
// lone surrogates and are slow.
package json

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// A Realm is the JSON object of one runtime.
type Realm struct {
	*objects.Realm

	// idle is the encoder of the last stringify, kept for its buffers.
	idle *encoder
}

// Init is for a runtime that has run nothing yet.
func (r *Realm) Init(realm *objects.Realm) {
	r.Realm = realm
	r.Global.Amend(objects.NameKey("JSON"), func(namespace goja.Value) {
		json := r.Adopt(namespace.(*goja.Object))
		json.Replace("parse", func(call goja.FunctionCall) goja.Value {
			return r.parse(toWTF8(r.ToString(call.Argument(0))), functionOrNil(call.Argument(1)))
		})
		json.Replace("stringify", func(call goja.FunctionCall) goja.Value {
			return r.stringify(call.Argument(0), call.Argument(1), call.Argument(2))
		})
	})
}

func functionOrNil(value goja.Value) *goja.Object {
	if objects.IsCallable(value) {
		return value.(*goja.Object)
	}
	return nil
}

// toWTF8 returns text as UTF-8, with each lone surrogate encoded like any other
// code point instead of being replaced.
func toWTF8(value goja.Value) string {
	text, _ := gojaabi.TextOf(value)
	if text.Units == nil {
		return text.ASCII
	}

	encoded := make([]byte, 0, len(text.Units)+len(text.Units)/4)
	for i := 0; i < len(text.Units); i++ {
		char := rune(text.Units[i])
		if utf16.IsSurrogate(char) && i+1 < len(text.Units) {
			if pair := utf16.DecodeRune(char, rune(text.Units[i+1])); pair != utf8.RuneError {
				char = pair
				i++
			}
		}
		encoded = appendWTF8(encoded, char)
	}
	return gojaabi.BorrowString(encoded)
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
