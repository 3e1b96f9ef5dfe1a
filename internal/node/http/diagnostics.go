package http

import (
	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/jsbind"
)

// publish tells a diagnostics channel about a server's response.
func (m *module) publish(name string, res *response) {
	if channel := diagnostics.Active(m.realm, name); channel != nil {
		message := m.realm.VM.NewObject()
		jsbind.Set(message, "request", res.request)
		jsbind.Set(message, "response", res.Object)
		jsbind.Set(message, "socket", res.connection.wire.object)
		jsbind.Set(message, "server", res.connection.server.Object)
		channel.Publish(message)
	}
}

// publishRequest does the same for a client's request, with an optional detail.
func (m *module) publishRequest(name string, req *clientRequest, key string, detail jsbind.Value) {
	if channel := diagnostics.Active(m.realm, name); channel != nil {
		message := m.realm.VM.NewObject()
		jsbind.Set(message, "request", req.Object)
		if detail != nil {
			jsbind.Set(message, key, detail)
		}
		channel.Publish(message)
	}
}
