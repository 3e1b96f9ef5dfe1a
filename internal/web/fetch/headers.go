package fetch

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/jsbind"
)

type field = httpparser.Field

// headers is a header list. Names keep their case, and values are Latin-1 bytes.
type headers struct {
	fields    []field
	sorted    []field             // as iteration shows them; nil after a change
	index     map[string][]string // values by lower-case name, once there are many
	immutable bool
	object    *jsbind.Object
}

func (h *headers) clone() *headers {
	return &headers{fields: slices.Clone(h.fields), immutable: h.immutable}
}

// manyFields is the number of fields above which hashing beats searching.
const manyFields = 32

func (h *headers) addToIndex(f field) {
	key := strings.ToLower(f.Name)
	h.index[key] = append(h.index[key], f.Value)
}

func (h *headers) all(name string) (values []string) {
	if h.index == nil && len(h.fields) > manyFields {
		h.index = make(map[string][]string, len(h.fields))
		for _, f := range h.fields {
			h.addToIndex(f)
		}
	}
	if h.index != nil {
		return h.index[strings.ToLower(name)]
	}
	for _, f := range h.fields {
		if strings.EqualFold(f.Name, name) {
			values = append(values, f.Value)
		}
	}
	return values
}

func (h *headers) has(name string) bool { return len(h.all(name)) > 0 }

func (h *headers) get(name string) string { return joinValues(name, h.all(name)) }

func joinValues(name string, values []string) string {
	if strings.EqualFold(name, "cookie") {
		return strings.Join(values, "; ")
	}
	return strings.Join(values, ", ")
}

func (h *headers) add(name, value string) {
	h.fields, h.sorted = append(h.fields, field{Name: name, Value: value}), nil
	if h.index != nil {
		h.addToIndex(h.fields[len(h.fields)-1])
	}
}

func (h *headers) addDefault(name, value string) {
	if value != "" && !h.has(name) {
		h.add(name, value)
	}
}

func (h *headers) remove(names ...string) {
	for _, name := range names {
		if h.has(name) {
			h.fields = slices.DeleteFunc(h.fields, func(f field) bool { return strings.EqualFold(f.Name, name) })
			delete(h.index, strings.ToLower(name))
		}
	}
	h.sorted = nil
}

// combined returns one field for each name, in order of first use. Cookies that are set stay apart.
func (h *headers) combined() []field {
	result := make([]field, 0, len(h.fields))
	places := make(map[string]int, len(h.fields))
	for _, f := range h.fields {
		key := strings.ToLower(f.Name)
		if place, seen := places[key]; seen && key != "set-cookie" {
			result[place].Value = joinValues(key, []string{result[place].Value, f.Value})
		} else {
			places[key] = len(result)
			result = append(result, f)
		}
	}
	return result
}

func (h *headers) inOrder() []field {
	if h.sorted == nil {
		h.sorted = h.combined()
		for i := range h.sorted {
			h.sorted[i].Name = strings.ToLower(h.sorted[i].Name)
		}
		slices.SortStableFunc(h.sorted, func(a, b field) int { return strings.Compare(a.Name, b.Name) })
	}
	return h.sorted
}

func (m *module) headersValue(h *headers) jsbind.Value {
	if h.object == nil {
		h.object = m.headers.Wrap(h)
	}
	return h.object
}

func (m *module) latin1(text string) jsbind.Value { return encoding.Latin1.Decode(m.VM, []byte(text)) }

func (m *module) byteString(v jsbind.Value) string {
	text := m.ToString(v)
	if plain := text.String(); len(plain) == text.Length() {
		return plain
	}
	for i := range text.Length() {
		if unit := text.CharAt(i); unit > 0xff {
			panic(m.typeError("Cannot convert argument to a ByteString because the character at index %d "+
				"has a value of %d which is greater than 255.", i, unit))
		}
	}
	return string(encoding.Latin1.Encode(text))
}

func (m *module) headerName(v jsbind.Value, where string) string {
	name := m.byteString(v)
	if !httpparser.IsToken(name) {
		panic(m.typeError("%s: \"%s\" is an invalid header name.", where, name))
	}
	return name
}

func (m *module) headerValue(v jsbind.Value, where string) string {
	value := strings.Trim(m.byteString(v), " \t\r\n")
	if strings.ContainsAny(value, "\x00\r\n") {
		panic(m.typeError("%s: \"%s\" is an invalid header value.", where, value))
	}
	return value
}

func (m *module) newHeaders(init jsbind.Value) *headers {
	h := new(headers)
	if jsbind.IsUndefined(init) {
		return h
	}
	object, ok := init.(*jsbind.Object)
	if !ok {
		panic(m.typeError("Headers constructor: init could not be converted to one of: sequence<sequence<ByteString>>, record<ByteString, ByteString>."))
	}
	add := func(name, value jsbind.Value) {
		h.add(m.headerName(name, "Headers.append"), m.headerValue(value, "Headers.append"))
	}
	switch other := jsbind.OwnStateOf[headers](object); {
	case other != nil && object.Prototype() == m.headers.Prototype:
		h.fields = slices.Clone(other.fields)
	case jsbind.IsFunction(object.GetSymbol(goja.SymIterator)):
		m.VM.ForOf(object, func(entry jsbind.Value) bool {
			var items []jsbind.Value
			if _, ok := entry.(*jsbind.Object); ok {
				m.VM.ForOf(entry, func(item jsbind.Value) bool {
					items = append(items, item)
					return true
				})
			}
			if len(items) != 2 {
				panic(m.typeError("Headers constructor: expected name/value pair to be length 2, found %d.", len(items)))
			}
			add(items[0], items[1])
			return true
		})
	default:
		for _, key := range object.Keys() {
			add(m.String(key), jsbind.Get(object, key))
		}
	}
	return h
}

func (m *module) defineHeaders() {
	class := exportClass(m, "Headers", 0, func(c jsbind.Call) *headers { return m.newHeaders(c.Argument(0)) })
	m.headers = class
	method := func(name string, length int, changes bool, run func(h *headers, name, value string) jsbind.Value) {
		where := "Headers." + name
		class.Method(name, length, func(h *headers, c jsbind.Call) jsbind.Value {
			m.needArguments(c, where, length)
			name, value := m.headerName(c.Argument(0), where), ""
			if length == 2 {
				value = m.headerValue(c.Argument(1), where)
			}
			if changes && h.immutable {
				panic(m.typeError("immutable"))
			}
			return run(h, name, value)
		})
	}
	method("append", 2, true, func(h *headers, name, value string) jsbind.Value {
		h.add(name, value)
		return nil
	})
	method("delete", 1, true, func(h *headers, name, _ string) jsbind.Value {
		h.remove(name)
		return nil
	})
	method("get", 1, false, func(h *headers, name, _ string) jsbind.Value {
		if !h.has(name) {
			return jsbind.Null
		}
		return m.latin1(h.get(name))
	})
	method("has", 1, false, func(h *headers, name, _ string) jsbind.Value { return m.Bool(h.has(name)) })
	method("set", 2, true, func(h *headers, name, value string) jsbind.Value {
		h.remove(name)
		h.add(name, value)
		return nil
	})
	class.Method("getSetCookie", 0, func(h *headers, _ jsbind.Call) jsbind.Value {
		var cookies []jsbind.Value
		for _, value := range h.all("set-cookie") {
			cookies = append(cookies, m.latin1(value))
		}
		return m.NewArray(cookies...)
	})
	definePairs(m, class, "Headers", func(h *headers, index int) (pair, bool) {
		if fields := h.inOrder(); index < len(fields) {
			return pair{m.String(fields[index].Name), m.latin1(fields[index].Value)}, true
		}
		return pair{}, false
	})
}
