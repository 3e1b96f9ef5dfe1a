// Package vm owns node:vm. A context here is a separate global scope over the
// realm's own built-in classes, since goja's objects cannot cross runtimes.
package vm

import (
	_ "embed"
	"strings"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed vm.js
	moduleSource string
	moduleScript = jsbind.NewScript("node:vm", moduleSource)

	//go:embed context.js
	contextSource string
	contextScript = jsbind.NewScript("node:internal/vm/context", contextSource)
)

// Module builds node:vm.
func Module(r *jsbind.Realm) jsbind.Value {
	native := r.NewObject()
	jsbind.Define(native, "contextName", r.String(transform.ContextName))
	jsbind.Define(native, "engineNames", r.Strings([]string{engine.SupportName, transform.ImportName}))

	r.Method(native, "declareGlobal", 2, func(c jsbind.Call) jsbind.Value {
		r.Engine.DeclareGlobal(c.Argument(0).String(), c.Argument(1))
		return nil
	})
	r.Method(native, "compile", 2, func(c jsbind.Call) jsbind.Value {
		return runner(r, module.CompileScript(r, fileOf(c)))
	})
	r.Method(native, "compileForContext", 2, func(c jsbind.Call) jsbind.Value {
		script := module.CompileWith(r, fileOf(c), transform.InContext)
		result := r.NewObject()
		jsbind.Define(result, "run", runner(r, script.Script))
		jsbind.Define(result, "strict", r.Bool(script.Strict))
		jsbind.Define(result, "variables", r.Strings(script.Variables))
		jsbind.Define(result, "lexicals", r.Strings(script.Lexicals))
		jsbind.Define(result, "constants", r.Strings(script.Constants))
		return result
	})
	r.Method(native, "checkFunctionBody", 3, func(c jsbind.Call) jsbind.Value {
		module.CompileWith(r, fileOf(c), func(file transform.File) (*transform.Body, error) {
			return transform.Function(file, strings.Split(c.Argument(2).String(), ",")...)
		})
		return nil
	})
	r.Method(native, "withTimeout", 2, func(c jsbind.Call) jsbind.Value {
		return withTimeout(r, c.Argument(0).ToInteger(), r.CheckFunc(c.Argument(1), "run"))
	})
	r.Method(native, "withBreakOnSigint", 1, func(c jsbind.Call) jsbind.Value {
		return withBreakOnSigint(r, r.CheckFunc(c.Argument(0), "run"))
	})
	r.Method(native, "showThrowSite", 1, func(c jsbind.Call) jsbind.Value {
		if at, known := r.Engine.Stack.ThrowSite(c.Argument(0)); known {
			r.Engine.Stack.PrependExcerpt(c.Argument(0).(*jsbind.Object), at.Excerpt(1))
		}
		return nil
	})

	jsbind.Define(native, "Context", contextScript.Run(r, native))
	return moduleScript.Run(r, native)
}

// fileOf reads the code and the checked options that the compilers start with.
func fileOf(c jsbind.Call) transform.File {
	return transform.File{
		Text:         c.Argument(0).String(),
		Name:         jsbind.Get(c.Argument(1), "filename").String(),
		LineOffset:   int(jsbind.Get(c.Argument(1), "lineOffset").ToInteger()),
		ColumnOffset: int(jsbind.Get(c.Argument(1), "columnOffset").ToInteger()),
	}
}

func runner(r *jsbind.Realm, script *engine.Script) jsbind.Value {
	return r.NewFunction("", 0, func(jsbind.Call) jsbind.Value { return r.Engine.RunScript(script) })
}
