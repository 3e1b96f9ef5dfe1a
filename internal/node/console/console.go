// Package console owns node:console.
package console

import (
	"strings"

	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
)

// Module builds node:console.
func Module(r *jsbind.Realm) jsbind.Value {
	console := r.VM.NewObject()
	for name, fd := range map[string]int{"log": process.Stdout, "error": process.Stderr} {
		r.Method(console, name, 0, func(c jsbind.Call) jsbind.Value {
			var words []string
			for _, arg := range c.Arguments {
				words = append(words, arg.String())
			}
			process.Print(r, fd, strings.Join(words, " ")+"\n")
			return jsbind.Undefined
		})
	}
	return console
}
