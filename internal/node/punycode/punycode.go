// Package punycode is the deprecated node:punycode.
package punycode

import (
	_ "embed"

	"github.com/gonode/gonode/jsbind"
)

//go:embed punycode.js
var source string

var script = jsbind.NewScript("node:punycode", source)

// Module builds node:punycode.
func Module(r *jsbind.Realm) jsbind.Value {
	if !r.CalledFromPackage() {
		r.Deprecate("DEP0040", "The `punycode` module is deprecated. Please use a userland alternative instead.")
	}
	return script.Run(r, nil)
}
