package process

import "github.com/gonode/gonode/jsbind"

// fatalReport is the text printed for the exception that ends a script.
func fatalReport(r *jsbind.Realm, thrown jsbind.Value) string {
	report := "Uncaught exception"
	r.Try(func() { report = r.Hooks.Inspect(r, thrown) })
	return report + "\n"
}
