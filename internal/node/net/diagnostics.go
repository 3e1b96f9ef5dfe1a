package net

import (
	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/jsbind"
)

func publishSocket(r *jsbind.Realm, name string, s *Socket) {
	diagnostics.Announce(r, name, diagnostics.Field{Name: "socket", Value: s.Object})
}

// publish traces a step of listen, with an optional detail.
func (s *Server) publish(step, key string, detail jsbind.Value) {
	diagnostics.Announce(s.Realm, "tracing:net.server.listen:"+step,
		diagnostics.Field{Name: "server", Value: s.Object}, diagnostics.Field{Name: key, Value: detail})
}
