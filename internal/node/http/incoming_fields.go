package http

import (
	"strings"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/jsbind"
)

// fieldViews holds received fields, and the three forms in which scripts see
// them, each made on first use.
type fieldViews struct {
	fields                 []httpparser.Field
	flat, merged, distinct jsbind.Value
}

func (m *module) addIncomingFields() {
	r := m.realm
	view := func(name string, slot func(*incoming) *jsbind.Value, build func(*incoming) jsbind.Value) {
		m.incoming.Accessor(name, func(in *incoming) jsbind.Value {
			if *slot(in) == nil {
				*slot(in) = build(in)
			}
			return *slot(in)
		}, func(in *incoming, v jsbind.Value) { *slot(in) = v })
	}
	section := func(name, rawName string, of func(*incoming) *fieldViews) {
		view(rawName, func(in *incoming) *jsbind.Value { return &of(in).flat },
			func(in *incoming) jsbind.Value { return rawFields(r, of(in).fields) })
		view(name, func(in *incoming) *jsbind.Value { return &of(in).merged },
			func(in *incoming) jsbind.Value { return mergedFields(r, of(in).fields, in.joinDuplicates) })
		view(name+"Distinct", func(in *incoming) *jsbind.Value { return &of(in).distinct },
			func(in *incoming) jsbind.Value { return distinctFields(r, of(in).fields) })
	}
	section("headers", "rawHeaders", func(in *incoming) *fieldViews { return &in.headers })
	section("trailers", "rawTrailers", func(in *incoming) *fieldViews {
		if in.trailers == nil {
			in.trailers = new(fieldViews)
		}
		return in.trailers
	})
}

func rawFields(r *jsbind.Realm, fields []httpparser.Field) jsbind.Value {
	values := make([]jsbind.Value, 0, 2*len(fields))
	for _, f := range fields {
		values = append(values, r.String(f.Name), FromWire(r, f.Value))
	}
	return r.NewArray(values...)
}

// A fieldGroup is every value of one name.
type fieldGroup struct {
	name  string
	first string
	more  []string
}

// usualFields is more than most messages have.
const usualFields = 16

// lowerCaseNames joins all the names, which are ASCII, so that they share one allocation.
func lowerCaseNames(fields []httpparser.Field) string {
	names := make([]byte, 0, 16*usualFields)
	for _, f := range fields {
		names = append(names, f.Name...)
	}
	for i, c := range names {
		if 'A' <= c && c <= 'Z' {
			names[i] = c - 'A' + 'a'
		}
	}
	return string(names)
}

// groupFields appends to groups, in order of first appearance.
func groupFields(groups []fieldGroup, fields []httpparser.Field) []fieldGroup {
	// Searching is faster than hashing for the usual handful.
	var index map[string]int
	if len(fields) > 32 {
		index = make(map[string]int, len(fields))
	}
	names := lowerCaseNames(fields)
	for _, f := range fields {
		name := names[:len(f.Name)]
		names = names[len(name):]
		i, seen := index[name]
		for j := 0; index == nil && !seen && j < len(groups); j++ {
			i, seen = j, groups[j].name == name
		}
		if seen {
			groups[i].more = append(groups[i].more, f.Value)
			continue
		}
		if index != nil {
			index[name] = len(groups)
		}
		groups = append(groups, fieldGroup{name: name, first: f.Value})
	}
	return groups
}

func (g fieldGroup) values() []string { return append([]string{g.first}, g.more...) }

func (g fieldGroup) array(r *jsbind.Realm) jsbind.Value {
	var values []jsbind.Value
	for _, value := range g.values() {
		values = append(values, FromWire(r, value))
	}
	return r.NewArray(values...)
}

func mergedFields(r *jsbind.Realm, fields []httpparser.Field, joinAll bool) jsbind.Value {
	names, values := make([]string, 0, usualFields), make([]jsbind.Value, 0, usualFields)
	for _, g := range groupFields(make([]fieldGroup, 0, usualFields), fields) {
		var value jsbind.Value
		switch {
		case g.name == "set-cookie":
			value = g.array(r)
		case g.more == nil || !joinAll && isSingleValued(g.name):
			value = FromWire(r, g.first)
		case g.name == "cookie":
			value = FromWire(r, strings.Join(g.values(), "; "))
		default:
			value = FromWire(r, strings.Join(g.values(), ", "))
		}
		names, values = append(names, g.name), append(values, value)
	}
	return objects.Fill(r.NewObject(), names, values...)
}

// isSingleValued lists the fields whose repeats Node's documentation says are dropped.
func isSingleValued(name string) bool {
	switch name {
	case "age", "authorization", "content-length", "content-type", "etag", "expires", "from", "host",
		"if-modified-since", "if-unmodified-since", "last-modified", "location", "max-forwards",
		"proxy-authorization", "referer", "retry-after", "server", "user-agent":
		return true
	}
	return false
}

func distinctFields(r *jsbind.Realm, fields []httpparser.Field) jsbind.Value {
	object := r.CreateObject(nil)
	for _, g := range groupFields(nil, fields) {
		jsbind.Define(object, g.name, g.array(r))
	}
	return object
}
