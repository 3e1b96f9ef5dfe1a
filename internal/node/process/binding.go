package process

import (
	_ "embed"

	"github.com/gonode/gonode/jsbind"
)

//go:embed binding.js
var bindingSource string

var bindingScript = jsbind.NewScript("node:internal/process/binding", bindingSource)

func (p *process) addBinding() {
	r := p.Realm
	var load jsbind.Func
	p.method("binding", 1, func(c jsbind.Call) jsbind.Value {
		if r.Host.HasFlag("pending-deprecation") {
			r.Deprecate("DEP0111", "process.binding() is deprecated. Please use public APIs instead.")
		}
		if !load.Valid() {
			load, _ = jsbind.AsFunc(bindingScript.Run(r, r.Strings(r.Builtins())))
		}
		return load.Call(jsbind.Undefined, r.ToString(c.Argument(0)))
	})
}
