package http2

import (
	"strconv"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/jsbind"
)

// receivedHeaders holds a block, and the two forms in which scripts see it, each made
// on first use.
type receivedHeaders struct {
	fields       []h2.Field
	merged, flat jsbind.Value
}

// A recentText remembers its last conversion. Most of a block is the same as the one before.
type recentText struct {
	text  string
	value jsbind.Value
}

func (t *recentText) of(r *jsbind.Realm, text string) jsbind.Value {
	if t.text != text || t.value == nil {
		t.text, t.value = text, http.FromWire(r, text)
	}
	return t.value
}

// value returns the first value of a header, or "".
func (h *receivedHeaders) value(name string) string {
	for i := range h.fields {
		if h.fields[i].Name == name {
			return h.fields[i].Value
		}
	}
	return ""
}

func (h *receivedHeaders) array(m *module) jsbind.Value {
	if h.flat == nil {
		items := make([]jsbind.Value, 0, 2*len(h.fields))
		for i, field := range h.fields {
			recent := &m.recentFields[i%len(m.recentFields)]
			items = append(items, recent.name.of(m.realm, field.Name), recent.value.of(m.realm, field.Value))
		}
		h.flat = m.realm.Engine.NewArray(items)
	}
	return h.flat
}

func (h *receivedHeaders) object(m *module) jsbind.Value {
	if h.merged != nil {
		return h.merged
	}
	r := m.realm
	object := r.Engine.NewInstance(nil, len(h.fields)+1)
	var sensitive []jsbind.Value
	for i, field := range h.fields {
		key, value := objects.StringKey(field.Name), m.recentFields[i%len(m.recentFields)].value.of(r, field.Value)
		object.Put(key, mergeValue(r, field, value, object.Own(key)))
		if field.Sensitive {
			sensitive = append(sensitive, r.String(field.Name))
		}
	}
	object.Put(objects.SymbolKey(m.sensitive), r.Engine.NewArray(sensitive))
	h.merged = object.Value()
	return h.merged
}

// mergeValue joins a field to the earlier value of its name, which may be nil.
func mergeValue(r *jsbind.Realm, field h2.Field, value, earlier jsbind.Value) jsbind.Value {
	switch {
	case field.Name == ":status":
		status, _ := strconv.Atoi(field.Value) // The protocol has checked it.
		return r.Int(status)
	case field.Name == "set-cookie" && earlier == nil:
		return r.NewArray(value)
	case field.Name == "set-cookie":
		return r.NewArray(append(valuesOf(earlier), value)...)
	case earlier == nil:
		return value
	case isSingle(field.Name):
		return earlier
	case field.Name == "cookie":
		return r.String(earlier.String() + "; " + value.String())
	}
	return r.String(earlier.String() + ", " + value.String())
}
