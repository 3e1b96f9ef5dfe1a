package http2

import (
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/jsbind"
)

// A header is a name and its value or array of values, as a script gave them.
type header struct {
	name  string
	value jsbind.Value
}

// A headerList is a block that a script wants to send.
type headerList struct {
	items     []header
	sensitive jsbind.Value // the array of names that must not be indexed, or nil
}

// usualHeaders leaves room for what is added to a short list.
const usualHeaders = 4

// readHeaders copies an object, or an array of names and values in turn.
func (m *module) readHeaders(given jsbind.Value) headerList {
	r := m.realm
	if jsbind.IsUndefined(given) {
		return headerList{items: make([]header, 0, usualHeaders)}
	}
	var list headerList
	if jsbind.IsArray(given) {
		items := jsbind.Items(given.(*jsbind.Object))
		if len(items)%2 != 0 {
			panic(r.InvalidArgValue("headers", given, "is invalid"))
		}
		for pair := range slices.Chunk(items, 2) {
			list.items = append(list.items, header{pair[0].String(), pair[1]})
		}
	} else {
		entries := objects.EntriesOf(r.CheckObject(given, "headers"), false)
		list.items = make([]header, 0, entries.Size()+2)
		for key, entry := entries.Next(); key != nil; key, entry = entries.Next() {
			list.items = append(list.items, header{key.String(), entries.Value(key, entry)})
		}
	}
	if names := objects.SymbolKey(m.sensitive).GetRemembered(given.(*jsbind.Object)); !jsbind.IsUndefined(names) {
		if !jsbind.IsArray(names) {
			panic(r.InvalidArgValue("headers[http2.neverIndex]", names, "is invalid"))
		}
		list.sensitive = names
	}
	return list
}

func (l *headerList) index(name string) int {
	for i := range l.items {
		if other := l.items[i].name; len(other) == len(name) && strings.EqualFold(other, name) {
			return i
		}
	}
	return -1
}

// get gives undefined for a missing header.
func (l *headerList) get(name string) jsbind.Value {
	if i := l.index(name); i >= 0 {
		return l.items[i].value
	}
	return jsbind.Undefined
}

func (l *headerList) has(name string) bool { return !jsbind.IsUndefined(l.get(name)) }

func (l *headerList) set(name string, value jsbind.Value) {
	if i := l.index(name); i >= 0 {
		l.items[i].value = value
		return
	}
	if l.items == nil {
		l.items = make([]header, 0, usualHeaders)
	}
	l.items = append(l.items, header{name, value})
}

func (l *headerList) setDefault(name string, value jsbind.Value) {
	if !l.has(name) {
		l.set(name, value)
	}
}

func (l *headerList) remove(name string) {
	if i := l.index(name); i >= 0 {
		l.items = slices.Delete(l.items, i, i+1)
	}
}

// valuesOf returns the items of an array, or else the one value.
func valuesOf(value jsbind.Value) []jsbind.Value {
	if jsbind.IsArray(value) {
		return jsbind.Items(value.(*jsbind.Object))
	}
	return []jsbind.Value{value}
}

// headersObject shows a list as sentHeaders does.
func (m *module) headersObject(list headerList) *jsbind.Object {
	r := m.realm
	object := r.CreateObject(nil)
	for _, h := range list.items {
		value := h.value
		if earlier := object.Get(h.name); earlier != nil {
			value = r.NewArray(append(valuesOf(earlier), valuesOf(value)...)...)
		}
		jsbind.Define(object, h.name, value)
	}
	if list.sensitive != nil {
		objects.SymbolKey(m.sensitive).Create(object, list.sensitive)
	}
	return object
}

// The pseudo-headers that each kind of block may have.
var (
	requestPseudoHeaders  = []string{":method", ":authority", ":scheme", ":path", ":protocol", ":status"}
	responsePseudoHeaders = []string{":status"}
)

// appendFields checks a list and converts it, with its pseudo-headers first.
func (m *module) appendFields(fields []h2.Field, list headerList, pseudoHeaders []string) []h2.Field {
	r := m.realm
	for _, h := range list.items {
		if strings.HasPrefix(h.name, ":") && !jsbind.IsUndefined(h.value) {
			name := strings.ToLower(h.name)
			if !slices.Contains(pseudoHeaders, name) {
				panic(r.TypeError("ERR_HTTP2_INVALID_PSEUDOHEADER", "\"%s\" is an invalid pseudoheader or is used incorrectly", name))
			}
			fields = m.appendValues(fields, name, h.value)
		}
	}
	for _, h := range list.items {
		if h.name != "" && h.name[0] != ':' && !jsbind.IsUndefined(h.value) {
			fields = m.appendValues(fields, strings.ToLower(http.CheckHeaderName(r, h.name)), h.value)
		}
	}
	if list.sensitive != nil {
		for _, name := range valuesOf(list.sensitive) {
			for i := range fields {
				fields[i].Sensitive = fields[i].Sensitive || strings.EqualFold(fields[i].Name, name.String())
			}
		}
	}
	return fields
}

func (m *module) appendValues(fields []h2.Field, name string, value jsbind.Value) []h2.Field {
	if !jsbind.IsArray(value) {
		return m.appendField(fields, name, value)
	}
	for _, item := range valuesOf(value) {
		fields = m.appendField(fields, name, item)
	}
	return fields
}

// shortCookie is the length below which a cookie could be guessed through compression.
const shortCookie = 20

func (m *module) appendField(fields []h2.Field, name string, value jsbind.Value) []h2.Field {
	r, text := m.realm, latin1(value.String())
	if isSingle(name) && slices.ContainsFunc(fields, func(f h2.Field) bool { return f.Name == name }) {
		panic(r.TypeError("ERR_HTTP2_HEADER_SINGLE_VALUE", "Header field \"%s\" must only have a single value", name))
	}
	if h2.IsConnectionField(name, text) || name == "http2-settings" {
		panic(r.TypeError("ERR_HTTP2_INVALID_CONNECTION_HEADERS", "HTTP/1 Connection specific headers are forbidden: \"%s\"", name))
	}
	// Node's peers drop such a header. A proxy to HTTP/1 might take the rest for another one.
	if name[0] != ':' && !httpparser.IsFieldValue(text) {
		return fields
	}
	secret := name == "authorization" || name == "cookie" && len(text) < shortCookie
	return append(fields, h2.Field{Name: name, Value: text, Sensitive: secret})
}

// latin1 keeps the low byte of each character.
func latin1(text string) string {
	if jsbind.IsASCII(text) {
		return text
	}
	narrow := make([]byte, 0, len(text))
	for _, c := range text {
		narrow = append(narrow, byte(c))
	}
	return string(narrow)
}

// isSingle reports whether a message may have a header only once.
func isSingle(name string) bool {
	switch name {
	case "access-control-allow-credentials", "access-control-max-age", "access-control-request-method", "age",
		"authorization", "content-encoding", "content-language", "content-length", "content-location", "content-md5",
		"content-range", "content-type", "date", "dnt", "etag", "expires", "from", "host", "if-match",
		"if-modified-since", "if-none-match", "if-range", "if-unmodified-since", "last-modified", "location",
		"max-forwards", "proxy-authorization", "range", "referer", "retry-after", "tk", "upgrade-insecure-requests",
		"user-agent", "x-content-type-options":
		return true
	}
	return name[0] == ':'
}
