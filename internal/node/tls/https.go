package tls

import (
	_ "embed"

	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/internal/node/http/proxy"
	"github.com/gonode/gonode/jsbind"
)

//go:embed https.js
var httpsSource string

var httpsScript = jsbind.NewScript("node:https", httpsSource)

// HTTPS builds node:https.
func HTTPS(r *jsbind.Realm) jsbind.Value {
	exports := r.NewObject()
	http.AddClientFunctions(r, exports, true)
	client := httpsScript.Run(r, exports)
	for _, name := range []string{"request", "get"} {
		jsbind.Define(exports, name, jsbind.Get(client, name))
	}
	r.LazyExports(exports, func() jsbind.Value { return proxy.WithGlobalSettings(r, loadAgent(r)) }, "Agent", "globalAgent")
	r.Lazy(exports, "Server", func() jsbind.Value { return httpsServer(r) })
	r.Method(exports, "createServer", 2, func(c jsbind.Call) jsbind.Value { return r.Construct(exports.Get("Server"), c.Arguments...) })
	return exports
}

func httpsServer(r *jsbind.Realm) jsbind.Value {
	parent := r.CheckFunc(jsbind.Export("tls", "Server")(r), "Server")
	class := jsbind.NewClass[struct{}](r, jsbind.ClassSpec{
		Name: "Server", Length: 2, Parent: parent.Object,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			given, listener := http.ServerArguments(r, c)
			options := r.Invoke(r.Intrinsic("Object"), "assign", r.NewObject(), given).(*jsbind.Object)
			if options.Get("ALPNProtocols") == nil && options.Get("ALPNCallback") == nil {
				jsbind.Set(options, "ALPNProtocols", r.Strings([]string{"http/1.1"}))
			}
			parent.Call(this, options)
			http.ConfigureServer(r, this, options, listener, "secureConnection")
			r.Invoke(this, "on", r.String("tlsClientError"), r.NewFunc(func(c jsbind.Call) jsbind.Value {
				return r.Invoke(this, "emit", r.String("clientError"), c.Argument(0), c.Argument(1))
			}).Object)
		},
	})
	http.AddServerMethods(r, class.Prototype)
	return class.Constructor
}
