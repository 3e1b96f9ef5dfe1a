package http

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/gonode/gonode/internal/lib/ipaddr"
	"github.com/gonode/gonode/internal/node/http/proxy"
	"github.com/gonode/gonode/jsbind"
)

// Agent is JavaScript because its state is public, and packages subclass and patch all of it.
//
//go:embed agent.js
var agentSource string

var agentScript = jsbind.NewScript("node:_http_agent", agentSource)

func (m *module) loadAgent() jsbind.Value {
	r, helpers := m.realm, m.realm.NewObject()
	r.Method(helpers, "serverName", 2, func(c jsbind.Call) jsbind.Value {
		name := c.Argument(1)
		if header := c.Argument(0); header.ToBoolean() {
			name = r.String(hostWithoutPort(r.CheckString(header, "options.headers.host")))
		}
		if _, isAddress := ipaddr.Parse(name.String()); isAddress {
			return r.String("")
		}
		return name
	})
	r.Method(helpers, "keepAliveHint", 1, func(c jsbind.Call) jsbind.Value {
		if in := jsbind.StateOf[incoming](c.Argument(0)); in != nil {
			if seconds, given := in.keepAliveSeconds(); given {
				return r.Int(seconds)
			}
		}
		return jsbind.Undefined
	})
	proxy.AddAgentHooks(r, helpers)
	return proxy.WithGlobalSettings(r, agentScript.Run(r, helpers))
}

func hostWithoutPort(header string) string {
	end := ":"
	if strings.HasPrefix(header, "[") {
		header, end = header[1:], "]"
	}
	host, _, _ := strings.Cut(header, end)
	return host
}

// keepAliveSeconds returns how long a server says that it keeps an idle connection.
func (in *incoming) keepAliveSeconds() (seconds int, given bool) {
	hint, _ := in.field("keep-alive")
	hint, given = strings.CutPrefix(hint, "timeout=")
	if !given {
		return 0, false
	}
	seconds, err := strconv.Atoi(strings.TrimSuffix(hint, strings.TrimLeft(hint, "0123456789")))
	return seconds, err == nil
}
