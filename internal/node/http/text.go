package http

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/jsbind"
)

// A message head is Latin-1: one byte on the wire is one character in a script.

// FromWire converts the bytes of a field.
func FromWire(r *jsbind.Realm, text string) jsbind.Value {
	if jsbind.IsASCII(text) {
		return r.String(text)
	}
	return encoding.Latin1.Decode(r.VM, []byte(text))
}

// toWire converts a value to its bytes, and reports whether it is fit for a field.
func toWire(value jsbind.Value) (string, bool) {
	text := value.String()
	if jsbind.IsASCII(text) {
		return text, httpparser.IsFieldValue(text)
	}
	narrow := make([]byte, 0, len(text))
	for _, c := range text {
		if c > 0xff {
			return "", false
		}
		narrow = append(narrow, byte(c))
	}
	return string(narrow), httpparser.IsFieldValue(narrow)
}

func checkToken(r *jsbind.Realm, name jsbind.Value, label string) string {
	if !goja.IsString(name) || !httpparser.IsToken(name.String()) {
		panic(r.TypeError("ERR_INVALID_HTTP_TOKEN", "%s must be a valid HTTP token [\"%s\"]", label, name))
	}
	return name.String()
}

// CheckHeaderName returns a name that is a token, and else throws.
func CheckHeaderName(r *jsbind.Realm, name string) string {
	if httpparser.IsToken(name) {
		return name
	}
	return checkToken(r, r.String(name), "Header name")
}

// checkValue returns a field's value as it goes on the wire, or throws.
func checkValue(r *jsbind.Realm, name string, value jsbind.Value) string {
	if jsbind.IsUndefined(value) {
		panic(r.TypeError("ERR_HTTP_INVALID_HEADER_VALUE", "Invalid value \"undefined\" for header \"%s\"", name))
	}
	text, ok := toWire(value)
	if !ok {
		panic(r.TypeError("ERR_INVALID_CHAR", "Invalid character in header content [\"%s\"]", name))
	}
	return text
}

func sameName(a, b string) bool { return len(a) == len(b) && strings.EqualFold(a, b) }

// hasToken reports whether a comma-separated list has the given token.
func hasToken(list, token string) bool {
	for item := range strings.SplitSeq(list, ",") {
		if sameName(strings.TrimSpace(item), token) {
			return true
		}
	}
	return false
}
