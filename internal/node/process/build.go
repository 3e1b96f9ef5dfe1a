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

var (
	buildScript        = jsbind.NewScript("node:internal/process/build", buildSource)
	allowedFlagsScript = jsbind.NewScript("node:internal/process/allowed_flags", allowedFlagsSource)
)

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
	// Stack traces always show original positions, so this switch only remembers itself.
	sourceMaps := r.Host.HasFlag("enable-source-maps")
	r.Accessor(p.Object, "sourceMapsEnabled", func(jsbind.Value) jsbind.Value { return r.Bool(sourceMaps) }, nil)
	p.method("setSourceMapsEnabled", 1, func(c jsbind.Call) jsbind.Value {
		sourceMaps = r.CheckBool(c.Argument(0), "enabled")
		return jsbind.Undefined
	})
}
