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
	message := r.NewObject()
	for _, field := range fields {
		if field.Value != nil {
			jsbind.Set(message, field.Name, field.Value)
		}
	}
	channel.Publish(message)
}

// Traced reports whether any stage of a TracingChannel has subscribers.
func Traced(r *jsbind.Realm, name string) bool {
	if jsbind.Existing[registry](r) == nil {
		return false
	}
	for _, stage := range [...]string{"start", "end", "asyncStart", "asyncEnd", "error"} {
		if Active(r, "tracing:"+name+":"+stage) != nil {
			return true
		}
	}
	return false
}
