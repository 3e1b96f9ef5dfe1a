// Package querystring is node:querystring.
package querystring

import (
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

type module struct {
	*jsbind.Realm
	exports          *jsbind.Object
	escape, unescape *jsbind.Object // the originals, which scripts may replace
}

// Module builds node:querystring.
func Module(r *jsbind.Realm) jsbind.Value {
	m := &module{Realm: r, exports: r.NewObject()}
	decode := func(c jsbind.Call) []byte {
		text := r.ToString(c.Argument(0)).String()
		if c.Argument(1).ToBoolean() {
			text = strings.ReplaceAll(text, "+", " ")
		}
		return weburl.UnescapeBytes(text)
	}
	r.Method(m.exports, "unescapeBuffer", 2, func(c jsbind.Call) jsbind.Value { return buffer.New(r, decode(c)) })
	m.unescape = r.Method(m.exports, "unescape", 2, func(c jsbind.Call) jsbind.Value {
		return encoding.UTF8.Decode(r.VM, decode(c))
	})
	m.escape = r.Method(m.exports, "escape", 1, func(c jsbind.Call) jsbind.Value {
		return r.String(m.escapeText(r.ToString(c.Argument(0))))
	})
	jsbind.Define(m.exports, "encode", r.Method(m.exports, "stringify", 4, m.stringify))
	jsbind.Define(m.exports, "decode", r.Method(m.exports, "parse", 4, m.parse))
	return m.exports
}

// escapeText pairs a surrogate with whatever follows it, as Node does, and throws
// if nothing does.
func (m *module) escapeText(s goja.String) string {
	if text := s.String(); !strings.ContainsRune(text, utf8.RuneError) {
		return weburl.EscapeComponent(text)
	}
	var text []byte
	for i := 0; i < s.Length(); i++ {
		character := rune(s.CharAt(i))
		if utf16.IsSurrogate(character) {
			i++
			if i == s.Length() {
				panic(m.ErrorValue(&jsbind.CodedError{Kind: "URIError", Code: "ERR_INVALID_URI", Message: "URI malformed"}))
			}
			character = utf16.DecodeRune(0xd800|character&0x3ff, 0xdc00|rune(s.CharAt(i))&0x3ff)
		}
		text = utf8.AppendRune(text, character)
	}
	return weburl.EscapeComponent(string(text))
}

func textOr(v jsbind.Value, fallback string) string {
	if v.ToBoolean() {
		return v.String()
	}
	return fallback
}

// codec returns the function that options or a patch of the module puts in place
// of the original. It is the zero Func if there is none.
func (m *module) codec(options jsbind.Value, option, export string, original *jsbind.Object) jsbind.Func {
	custom, ok := jsbind.AsFunc(jsbind.Get(options, option))
	if !ok {
		custom, _ = jsbind.AsFunc(m.exports.Get(export))
	}
	if custom.Object == original {
		return jsbind.Func{}
	}
	return custom
}

func (m *module) stringify(c jsbind.Call) jsbind.Value {
	source, ok := c.Argument(0).(*jsbind.Object)
	if !ok || jsbind.IsFunction(source) {
		return m.String("")
	}
	custom := m.codec(c.Argument(3), "encodeURIComponent", "escape", m.escape)
	encode := func(v jsbind.Value) string {
		finite := goja.IsNumber(v) && !goja.IsNaN(v) && !goja.IsInfinity(v)
		if !finite && !goja.IsString(v) && !goja.IsBigInt(v) && !jsbind.IsBool(v) {
			v = m.String("")
		}
		if custom.Valid() {
			return custom.Call(jsbind.Undefined, m.ToString(v)).String()
		}
		return m.escapeText(m.ToString(v))
	}

	separator, equals := textOr(c.Argument(1), "&"), textOr(c.Argument(2), "=")
	query, before := make([]byte, 0, 128), ""
	for _, key := range objects.Keys(source) {
		name, values := encode(m.String(key)), []jsbind.Value{jsbind.Get(source, key)}
		if jsbind.IsArray(values[0]) {
			values = jsbind.Items(values[0].(*jsbind.Object))
		}
		for _, value := range values {
			for _, part := range [...]string{before, name, equals, encode(value)} {
				query = append(query, part...)
			}
			before = separator
		}
	}
	return m.String(string(query))
}

func (m *module) parse(c jsbind.Call) jsbind.Value {
	result := m.Engine.NewInstance(nil, objects.DefaultRoom)
	if !goja.IsString(c.Argument(0)) {
		return result.Value()
	}
	remaining := 1000.0
	if limit := jsbind.Get(c.Argument(3), "maxKeys"); goja.IsNumber(limit) {
		remaining = limit.ToFloat()
		if !(remaining > 0) {
			remaining = math.Inf(1)
		}
	}
	custom := m.codec(c.Argument(3), "decodeURIComponent", "unescape", m.unescape)
	separator, equals := textOr(c.Argument(1), "&"), textOr(c.Argument(2), "=")
	for rest, more := c.Argument(0).String(), true; more && remaining != 0; remaining-- {
		pair := rest
		more = separator != ""
		if more {
			pair, rest, more = strings.Cut(rest, separator)
		}
		if pair != "" {
			name, value, _ := strings.Cut(pair, equals)
			m.collect(result, objects.StringKey(m.decode(name, custom).String()), m.decode(value, custom))
		}
	}
	return result.Value()
}

func (m *module) decode(text string, custom jsbind.Func) (decoded jsbind.Value) {
	if custom.Valid() && text != "" {
		escaped := m.String(strings.ReplaceAll(text, "+", "%20"))
		if m.Try(func() { decoded = custom.Call(jsbind.Undefined, escaped) }) == nil {
			return decoded
		}
	}
	return m.String(weburl.Unescape(strings.ReplaceAll(text, "+", " ")))
}

// collect adds a value, turning a repeated name into an array.
func (m *module) collect(result *objects.Object, name objects.Key, value jsbind.Value) {
	switch existing := result.Own(name); {
	case existing == nil:
		result.Put(name, value)
	case jsbind.IsArray(existing):
		m.Invoke(existing.(*jsbind.Object), "push", value)
	default:
		result.Put(name, m.NewArray(existing, value))
	}
}
