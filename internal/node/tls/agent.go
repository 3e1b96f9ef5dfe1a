package tls

import (
	_ "embed"
	"strings"

	"github.com/gonode/gonode/jsbind"
)

//go:embed agent.js
var agentSource string

var agentScript = jsbind.NewScript("node:https", agentSource)

// identity lists the settings in which connections that are shared must not differ.
var identity = [...]string{
	"ca", "cert", "clientCertEngine", "ciphers", "key", "pfx", "rejectUnauthorized", "servername", "minVersion", "maxVersion",
	"secureProtocol", "crl", "honorCipherOrder", "ecdhCurve", "dhparam", "secureOptions", "sessionIdContext", "sigalgs",
	"privateKeyIdentifier", "privateKeyEngine",
}

func loadAgent(r *jsbind.Realm) jsbind.Value {
	return agentScript.Run(r, r.NewFunc(func(c jsbind.Call) jsbind.Value {
		var name strings.Builder
		for _, setting := range identity {
			name.WriteByte(':')
			switch value := jsbind.Get(c.Argument(0), setting); {
			case jsbind.IsNullish(value):
			case setting == "servername" && (!value.ToBoolean() || value.StrictEquals(jsbind.Get(c.Argument(0), "host"))):
			case setting == "sigalgs":
				name.WriteString(r.Invoke(r.Intrinsic("JSON"), "stringify", value).String())
			case jsbind.IsArray(value):
				for i, item := range jsbind.Items(value.(*jsbind.Object)) {
					if i > 0 {
						name.WriteByte(',')
					}
					describeSetting(r, &name, item)
				}
			default:
				describeSetting(r, &name, value)
			}
		}
		return r.String(name.String())
	}).Object)
}

func describeSetting(r *jsbind.Realm, name *strings.Builder, value jsbind.Value) {
	for _, wrapper := range []string{"pem", "buf"} {
		if inner := jsbind.Get(value, wrapper); inner.ToBoolean() {
			value = inner
		}
	}
	if data, ok := r.Bytes(value); ok {
		name.WriteString(strings.ToValidUTF8(string(data), "\uFFFD"))
	} else {
		name.WriteString(value.String())
	}
}
