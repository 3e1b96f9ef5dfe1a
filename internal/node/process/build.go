package process

import (
	_ "embed"
	"runtime"
	"strings"

	"github.com/gonode/gonode/internal/lib/version"
	"github.com/gonode/gonode/jsbind"
)

//go:embed build.js
var buildSource string

//go:embed allowed_flags.js
var allowedFlagsSource string

//go:embed report.js
var reportSource string

var (
	reportScript       = jsbind.NewScript("node:internal/process/report", reportSource)
	buildScript        = jsbind.NewScript("node:internal/process/build", buildSource)
	allowedFlagsScript = jsbind.NewScript("node:internal/process/allowed_flags", allowedFlagsSource)
)

// defaultDebugPort is what tools count up from, to give each child a port of its own.
const defaultDebugPort = 9229

// addBuild adds the properties that describe the runtime itself.
func (p *process) addBuild() {
	r := p.Realm
	r.LazyExports(p.Object, func() jsbind.Value {
		return buildScript.Run(r, r.Strings([]string{
			version.Node, version.Gonode(), strings.TrimPrefix(runtime.Version(), "go"), version.Arch(),
		}))
	}, "versions", "release", "config", "features")
	r.Lazy(p.Object, "allowedNodeEnvironmentFlags", func() jsbind.Value {
		var spellings []string
		if r.Host.AllowedFlags != nil {
			spellings = r.Host.AllowedFlags()
		}
		return allowedFlagsScript.Run(r, r.Strings(spellings))
	})
	r.Lazy(p.Object, "report", func() jsbind.Value {
		return reportScript.Run(r, r.NewFunc(func(jsbind.Call) jsbind.Value { return p.userLimits() }).Object)
	})
	p.define("debugPort", r.Int(defaultDebugPort))
	modules := func() *jsbind.Object { return r.Require("module").ToObject(r.VM) }
	r.Accessor(p.Object, "sourceMapsEnabled", func(jsbind.Value) jsbind.Value {
		return jsbind.Get(r.Invoke(modules(), "getSourceMapsSupport"), "enabled")
	}, nil)
	p.method("setSourceMapsEnabled", 1, func(c jsbind.Call) jsbind.Value {
		r.CheckBool(c.Argument(0), "enabled")
		everywhere := r.NewObject()
		jsbind.Define(everywhere, "nodeModules", c.Argument(0))
		jsbind.Define(everywhere, "generatedCode", c.Argument(0))
		r.Invoke(modules(), "setSourceMapsSupport", c.Argument(0), everywhere)
		return jsbind.Undefined
	})
}
