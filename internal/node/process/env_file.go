package process

import (
	"maps"
	"slices"

	"github.com/gonode/gonode/internal/lib/dotenv"
	"github.com/gonode/gonode/internal/node/fs"
	"github.com/gonode/gonode/jsbind"
)

// loadEnvFile reads through node:fs, which knows the forms of a path and asks permission.
func (e environment) loadEnvFile(c jsbind.Call) jsbind.Value {
	r, path := e.realm, c.Argument(0)
	if jsbind.IsNullish(path) {
		path = r.String(".env")
	}
	variables, err := dotenv.ParseFile(fs.ReadFile(r, path))
	if err != nil {
		panic(r.TypeError("ERR_ENCODING_INVALID_ENCODED_DATA", "%s: %v", path, err))
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !e.Has(name) {
			e.Set(name, r.String(variables[name]))
		}
	}
	return jsbind.Undefined
}
