package diagnostics

import "github.com/gonode/gonode/jsbind"

// A Field is a property of a message. One with a nil Value is left out.
type Field struct {
	Name  string
	Value jsbind.Value
}

// Announce publishes a plain object, which it makes only if there are subscribers.
func Announce(r *jsbind.Realm, name string, fields ...Field) {
	channel := Active(r, name)
	if channel == nil {
		return
	}
	message := r.VM.NewObject()
	for _, field := range fields {
		if field.Value != nil {
			jsbind.Set(message, field.Name, field.Value)
		}
	}
	channel.Publish(message)
}

// Loaded reports whether anything could have subscribed to a channel.
func Loaded(r *jsbind.Realm) bool { return jsbind.Existing[registry](r) != nil }
