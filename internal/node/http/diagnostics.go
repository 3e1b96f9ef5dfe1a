package http

import (
	"time"

	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/internal/node/perf"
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

func (o *outgoing) startTiming() {
	if perf.Observed(o.Realm, "http") {
		o.timedFrom = new(time.Now())
	}
}

// record gives performance observers an exchange, as its two messages' first lines and headers.
func (o *outgoing) record(name string, request, response [3]jsbind.Value) {
	r, detail := o.Realm, o.Realm.NewObject()
	describe := func(side string, names [3]string, values [3]jsbind.Value) {
		message := r.NewObject()
		for i, name := range names {
			jsbind.Set(message, name, values[i])
		}
		jsbind.Set(detail, side, message)
	}
	describe("req", [3]string{"method", "url", "headers"}, request)
	describe("res", [3]string{"statusCode", "statusMessage", "headers"}, response)
	perf.Record(r, name, "http", *o.timedFrom, detail)
}

func (res *response) recordTiming() {
	if in := res.incoming.Object; res.timedFrom != nil {
		res.record("HttpRequest", [3]jsbind.Value{in.Get("method"), in.Get("url"), in.Get("headers")},
			[3]jsbind.Value{res.Lookup("statusCode"), res.Lookup("statusMessage"), res.Realm.Invoke(res.Object, "getHeaders")})
	}
}

func (req *clientRequest) recordTiming() {
	r := req.Realm
	in := req.response.Object
	if req.timedFrom != nil {
		url := r.String(req.protocol.String() + "//" + req.host.String() + req.path)
		req.record("HttpClient", [3]jsbind.Value{r.String(req.method), url, r.Invoke(req.Object, "getHeaders")},
			[3]jsbind.Value{in.Get("statusCode"), in.Get("statusMessage"), in.Get("headers")})
	}
}
