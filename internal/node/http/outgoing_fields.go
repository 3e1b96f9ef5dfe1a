package http

import (
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/jsbind"
)

// fieldList holds the headers that a script has set, with their values as given.
type fieldList struct {
	entries []field
	used    bool           // whether any has ever been set
	index   map[string]int // by lower-case name, once there are many
	unique  []string       // the uniqueHeaders option
}

type field struct {
	name  string
	value jsbind.Value
}

const manyFields = 32

func (l *fieldList) find(name string) int {
	if len(l.entries) <= manyFields {
		return slices.IndexFunc(l.entries, func(f field) bool { return sameName(f.name, name) })
	}
	if l.index == nil {
		l.index = make(map[string]int, len(l.entries))
		for i, f := range l.entries {
			l.index[strings.ToLower(f.name)] = i
		}
	}
	if i, ok := l.index[strings.ToLower(name)]; ok {
		return i
	}
	return -1
}

func (l *fieldList) get(name string) jsbind.Value {
	if i := l.find(name); i >= 0 {
		return l.entries[i].value
	}
	return nil
}

func (l *fieldList) set(name string, value jsbind.Value) {
	if i := l.find(name); i >= 0 {
		l.entries[i] = field{name, value}
		return
	}
	if l.index != nil {
		l.index[strings.ToLower(name)] = len(l.entries)
	}
	l.entries, l.used = append(l.entries, field{name, value}), true
}

func (l *fieldList) remove(name string) {
	i := l.find(name)
	if i < 0 {
		return
	}
	if l.index == nil {
		l.entries = slices.Delete(l.entries, i, i+1)
		return
	}
	// Moving the rest up would spoil the index, so a gap stays until they are listed.
	delete(l.index, strings.ToLower(name))
	l.entries[i] = field{}
}

// list returns the fields in order.
func (l *fieldList) list() []field {
	if l.index != nil && len(l.index) < len(l.entries) {
		l.entries, l.index = slices.DeleteFunc(l.entries, func(f field) bool { return f.name == "" }), nil
	}
	return l.entries
}

// fieldTable marks an object that table has made.
type fieldTable struct{}

// table gives the fields as Node passes them to _storeHeader: [name, value] by lower-case name.
func (l *fieldList) table(r *jsbind.Realm) jsbind.Value {
	table := r.CreateObject(nil)
	for _, f := range l.list() {
		jsbind.Define(table, strings.ToLower(f.name), r.NewArray(r.String(f.name), f.value))
	}
	jsbind.Attach(table, new(fieldTable))
	return table
}

func (l *fieldList) isUnique(name string) bool {
	return slices.ContainsFunc(l.unique, func(other string) bool { return sameName(other, name) })
}

func uniqueNames(option jsbind.Value) (names []string) {
	if jsbind.IsArray(option) {
		for _, name := range jsbind.Items(option.(*jsbind.Object)) {
			names = append(names, name.String())
		}
	}
	return names
}

// checkHeadOpen throws if it is too late to do something to the headers.
func (o *outgoing) checkHeadOpen(verb string) {
	if o.head != nil {
		panic(o.Realm.Error("ERR_HTTP_HEADERS_SENT", "Cannot %s headers after they are sent to the client", verb))
	}
}

func (o *outgoing) checkField(verb string, name, value jsbind.Value) string {
	o.checkHeadOpen(verb)
	text := checkToken(o.Realm, name, "Header name")
	checkValue(o.Realm, text, value)
	return text
}

func (o *outgoing) setHeader(name, value jsbind.Value) {
	o.fields.set(o.checkField("set", name, value), value)
}

// callSetHeader goes through setHeader, which scripts wrap.
func (o *outgoing) callSetHeader(name, value jsbind.Value) {
	if !o.Replaced(&o.module.builtin.setHeader) {
		o.setHeader(name, value)
	} else {
		o.Realm.Invoke(o.Object, "setHeader", name, value)
	}
}

func (o *outgoing) appendHeader(name, value jsbind.Value) {
	r := o.Realm
	i := o.fields.find(o.checkField("append", name, value))
	if i < 0 {
		o.callSetHeader(name, value)
		return
	}
	entry := &o.fields.entries[i]
	if !jsbind.IsArray(entry.value) {
		entry.value = r.NewArray(entry.value)
	}
	list, added := entry.value.(*jsbind.Object), []jsbind.Value{value}
	if jsbind.IsArray(value) {
		added = jsbind.Items(value.(*jsbind.Object))
	}
	r.Invoke(list, "push", added...)
}

func (o *outgoing) removeHeader(name string) {
	o.checkHeadOpen("remove")
	switch f := &o.framing; strings.ToLower(name) {
	case "connection":
		f.noConnection = true
	case "content-length":
		f.noLength = true
	case "transfer-encoding":
		f.noEncoding = true
	case "date":
		f.sendDate = false
	}
	o.fields.remove(name)
}

func (o *outgoing) setHeaders(headers jsbind.Value) {
	r := o.Realm
	o.checkHeadOpen("set")
	if jsbind.IsArray(headers) || !jsbind.IsFunction(jsbind.Get(headers, "keys")) || !jsbind.IsFunction(jsbind.Get(headers, "get")) {
		panic(r.InvalidArgType("headers", headers, "Headers", "Map"))
	}
	// Headers yields each cookie apart.
	cookies := jsbind.Value(nil)
	r.VM.ForOf(headers, func(entry jsbind.Value) bool {
		name, value := jsbind.Get(entry, "0"), jsbind.Get(entry, "1")
		if name.String() != "set-cookie" {
			o.callSetHeader(name, value)
			return true
		}
		if cookies == nil {
			cookies = r.NewArray()
		}
		cookies = r.Invoke(cookies.(*jsbind.Object), "concat", value)
		return true
	})
	if cookies != nil {
		o.callSetHeader(r.String("set-cookie"), cookies)
	}
}

func (o *outgoing) setTrailers(fields jsbind.Value) {
	r := o.Realm
	o.trailers = nil
	eachField(r, fields.ToObject(r.VM), func(name, value jsbind.Value) {
		token, values := checkToken(r, name, "Trailer name"), []jsbind.Value{value}
		if list, ok := value.(*jsbind.Object); ok && jsbind.IsArray(list) {
			values = jsbind.Items(list)
			if o.fields.isUnique(token) {
				values = []jsbind.Value{r.Invoke(list, "join", r.String("; "))}
			}
		}
		for _, value := range values {
			text, ok := toWire(value)
			if !ok {
				panic(r.TypeError("ERR_INVALID_CHAR", "Invalid character in trailer content [\"%s\"]", token))
			}
			o.trailers = httpparser.AppendField(o.trailers, token, text)
		}
	})
}

func (m *module) addOutgoingFields() {
	r, class := m.realm, m.outgoing
	chained(class, "setHeader", 2, func(o *outgoing, c jsbind.Call) { o.setHeader(c.Argument(0), c.Argument(1)) })
	chained(class, "appendHeader", 2, func(o *outgoing, c jsbind.Call) { o.appendHeader(c.Argument(0), c.Argument(1)) })
	chained(class, "setHeaders", 1, func(o *outgoing, c jsbind.Call) { o.setHeaders(c.Argument(0)) })
	action(class, "removeHeader", 1, func(o *outgoing, c jsbind.Call) { o.removeHeader(r.CheckString(c.Argument(0), "name")) })
	action(class, "addTrailers", 1, func(o *outgoing, c jsbind.Call) { o.setTrailers(c.Argument(0)) })
	class.Method("getHeader", 1, func(o *outgoing, c jsbind.Call) jsbind.Value {
		return o.fields.get(r.CheckString(c.Argument(0), "name"))
	})
	class.Method("hasHeader", 1, func(o *outgoing, c jsbind.Call) jsbind.Value {
		return r.Bool(o.fields.find(r.CheckString(c.Argument(0), "name")) >= 0)
	})
	class.Method("getHeaders", 0, func(o *outgoing, _ jsbind.Call) jsbind.Value {
		headers := r.CreateObject(nil)
		for _, f := range o.fields.list() {
			jsbind.Define(headers, strings.ToLower(f.name), f.value)
		}
		return headers
	})
	names := func(method string, spell func(string) string) {
		class.Method(method, 0, func(o *outgoing, _ jsbind.Call) jsbind.Value {
			list := make([]string, len(o.fields.list()))
			for i, f := range o.fields.list() {
				list[i] = spell(f.name)
			}
			return r.Strings(list)
		})
	}
	names("getHeaderNames", strings.ToLower)
	names("getRawHeaderNames", strings.Clone)
}
