package module

import (
	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/jsbind"
)

// traced runs load through a method of a diagnostics TracingChannel, if the channel
// has subscribers. The context has the parent and the request, under the given keys.
func (l *loader) traced(channel, method string, keys [2]string, parent, request jsbind.Value, load func() jsbind.Value) jsbind.Value {
	if !diagnostics.Traced(l.Realm, channel) {
		return load()
	}
	tracer := l.Invoke(l.Realm.Require("diagnostics_channel").(*jsbind.Object), "tracingChannel", l.String(channel)).(*jsbind.Object)
	context := l.NewObject()
	jsbind.Set(context, keys[0], parent)
	jsbind.Set(context, keys[1], request)
	return l.Invoke(tracer, method, l.NewFunc(func(jsbind.Call) jsbind.Value { return load() }).Object, context)
}
