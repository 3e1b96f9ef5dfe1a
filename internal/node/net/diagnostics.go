package net

import (
	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/internal/node/perf"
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

// recordTiming tells performance observers how long a TCP connect took.
func (d *dial) recordTiming() {
	if r := d.socket.Realm; perf.Observed(r, "net") && d.socket.PeerAddr().IsValid() {
		detail, peer := r.NewObject(), d.socket.PeerAddr()
		jsbind.Set(detail, "host", r.String(peer.Addr().String()))
		jsbind.Set(detail, "port", r.Int(int(peer.Port())))
		perf.Record(r, "connect", "net", d.began, detail)
	}
}
