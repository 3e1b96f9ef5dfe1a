package http

import (
	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/jsbind"
)

// publish tells a diagnostics channel about a server's response.
func (m *module) publish(name string, res *response) {
	diagnostics.Announce(m.realm, name,
		diagnostics.Field{Name: "request", Value: res.request},
		diagnostics.Field{Name: "response", Value: res.Object},
		diagnostics.Field{Name: "socket", Value: res.connection.wire.object},
		diagnostics.Field{Name: "server", Value: res.connection.server.Object})
}

// publishRequest does the same for a client's request, with an optional detail.
func (m *module) publishRequest(name string, req *clientRequest, key string, detail jsbind.Value) {
	diagnostics.Announce(m.realm, name,
		diagnostics.Field{Name: "request", Value: req.Object}, diagnostics.Field{Name: key, Value: detail})
}
