package process

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/version"
	"github.com/gonode/gonode/jsbind"
)

// fatalReport is the text printed for the exception that ends a script.
func fatalReport(r *jsbind.Realm, thrown jsbind.Value) string {
	description := "Uncaught exception"
	if r.Try(func() { description = describeFatal(r, thrown) }) != nil {
		r.Try(func() { description = thrown.String() })
	}
	if at, known := r.Engine.Stack.ThrowSite(thrown); known {
		description = at.Excerpt(1) + "\n" + description
	}
	return description + "\n\nNode.js v" + version.Node + " (gonode " + version.Gonode() + ")\n"
}

func describeFatal(r *jsbind.Realm, thrown jsbind.Value) string {
	if goja.IsString(thrown) {
		return thrown.String()
	}
	description := r.Hooks.Inspect(r, thrown)
	if frames := r.Engine.Stack.Frames(thrown); frames != nil && len(frames) == 0 {
		// Inspect brackets a stack that has no frames. In Node, the loader's own are on it.
		stack := jsbind.Get(thrown, "stack").String()
		if rest, isBracketed := strings.CutPrefix(description, "["+stack+"]"); isBracketed && strings.Contains(stack, "^\n") {
			return stack + rest
		}
	}
	return description
}
