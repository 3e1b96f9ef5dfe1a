package process

import (
	"strings"

	"github.com/gonode/gonode/internal/version"
	"github.com/gonode/gonode/jsbind"
)

// fatalReport is the text printed for the exception that ends a script.
func fatalReport(r *jsbind.Realm, thrown jsbind.Value) string {
	description := "Uncaught exception"
	if r.Try(func() { description = describeFatal(r, thrown) }) != nil {
		r.Try(func() { description = thrown.String() })
	}
	return excerpt(r, thrown) + description + "\n\nNode.js v" + version.Node + " (gonode " + version.Gonode() + ")\n"
}

func describeFatal(r *jsbind.Realm, thrown jsbind.Value) string {
	if _, isObject := thrown.(*jsbind.Object); !isObject {
		return "Uncaught " + r.Hooks.Inspect(r, thrown)
	}
	return r.Hooks.Inspect(r, thrown)
}

// excerpt shows the line of the script's own code at which an error was made.
func excerpt(r *jsbind.Realm, thrown jsbind.Value) string {
	for _, frame := range r.Engine.Frames(thrown) {
		at := r.Engine.Position(frame)
		if at.Text == "" {
			continue
		}
		if before := at.Text[:min(at.Column-1, len(at.Text))]; strings.HasSuffix(before, "throw ") {
			at.Column -= len("throw ")
		}
		return at.Excerpt(1) + "\n"
	}
	return ""
}
