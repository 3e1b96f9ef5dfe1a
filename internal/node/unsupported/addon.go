package unsupported

import (
	"strings"

	"github.com/gonode/gonode/jsbind"
)

// Addon explains why a native addon cannot be used. The path is the addon's, or that of its user.
func Addon(path string) string {
	const problem, folder = "gonode does not support native addons", "/node_modules/"
	start := strings.LastIndex(path, folder)
	if start < 0 {
		return problem
	}
	name, rest, _ := strings.Cut(path[start+len(folder):], "/")
	if strings.HasPrefix(name, "@") {
		scoped, _, _ := strings.Cut(rest, "/")
		name += "/" + scoped
	}
	return problem + ", and the package '" + name + "' needs one. Look for a WebAssembly or JavaScript build of it"
}

// LoadAddon stands in for a function that takes a module and an addon's path, as process.dlopen does.
func LoadAddon(r *jsbind.Realm) jsbind.Native {
	return func(c jsbind.Call) jsbind.Value {
		path := c.Argument(1).String()
		panic(r.Error("ERR_DLOPEN_FAILED", "Cannot load %s: %s", path, Addon(path)))
	}
}
