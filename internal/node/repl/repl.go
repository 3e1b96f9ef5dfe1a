// Package repl is node:repl, and the prompt of the gonode command. Lines are edited
// by node:readline, which reads on the loop, so that timers run while it waits.
package repl

import (
	_ "embed"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed repl.js
	serverSource string
	//go:embed evaluate.js
	evaluateSource string
	//go:embed complete.js
	completeSource string

	serverScript   = jsbind.NewScript("node:repl", serverSource)
	evaluateScript = jsbind.NewScript("node:internal/repl/evaluate", evaluateSource)
	completeScript = jsbind.NewScript("node:internal/repl/complete", completeSource)
)

type parts struct{ *jsbind.Object }

func (p *parts) setup(r *jsbind.Realm) {
	native := r.NewObject()
	r.Method(native, "wrapAwait", 1, func(c jsbind.Call) jsbind.Value {
		if wrapped, ok := transform.WrapAwait(c.Argument(0).String()); ok {
			return r.String(wrapped)
		}
		return nil
	})
	r.Method(native, "isUnfinished", 1, func(c jsbind.Call) jsbind.Value {
		return r.Bool(transform.IsUnfinished(c.Argument(0).String()))
	})
	r.Method(native, "declaredNames", 1, func(c jsbind.Call) jsbind.Value {
		return r.Strings(transform.LexicalNames(c.Argument(0).String()))
	})
	jsbind.Define(native, "evaluation", evaluateScript.Run(r, native))
	jsbind.Define(native, "complete", completeScript.Run(r, nil))
	p.Object = serverScript.Run(r, native).(*jsbind.Object)
}

// Module builds node:repl.
func Module(r *jsbind.Realm) jsbind.Value {
	return jsbind.Shared(r, (*parts).setup).Get("exports")
}

// RunMain runs source as -e does, and then prompts in the same scope.
func RunMain(r *jsbind.Realm, source string) {
	module.RunSource(r, "<repl>", source, func(jsbind.Value) {
		r.Invoke(jsbind.Shared(r, (*parts).setup).Object, "main")
	})
}
