// Package module owns the loader: require, import and node:module.
package module

import (
	"os"

	"github.com/gonode/gonode/jsbind"
)

// RunMain runs the entry script. The path is as the user gave it.
func RunMain(r *jsbind.Realm, path string) {
	path = r.Host.Abs(path)
	source, err := os.ReadFile(path)
	r.Check(err)
	wrapper, err := r.VM.RunScript(path, "(function (require, __filename) {"+string(source)+"\n})")
	r.Check(err)
	main, _ := jsbind.AsFunc(wrapper)
	main.Call(jsbind.Undefined, requireFunction(r), r.String(path))
}

// RunSource runs the text of -e or of standard input, and returns its value. The
// name is "[eval]" or "[stdin]".
func RunSource(r *jsbind.Realm, name, source string) jsbind.Value {
	jsbind.DefineHidden(r.VM.GlobalObject(), "require", requireFunction(r))
	value, err := r.VM.RunScript(name, source)
	r.Check(err)
	return value
}

func requireFunction(r *jsbind.Realm) jsbind.Value {
	return r.NewFunction("require", 1, func(c jsbind.Call) jsbind.Value { return r.Require(c.Argument(0).String()) })
}
