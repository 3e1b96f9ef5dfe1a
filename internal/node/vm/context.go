package vm

import (
	"strings"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/jsbind"
)

// A vmContext lives as long as its sandbox, or any of its own objects.
type vmContext struct {
	*jsbind.Realm
	hasOwnJobs bool
}

// realmOf takes the handle of a context, or undefined for the main context.
func (n natives) realmOf(handle jsbind.Value) *jsbind.Realm {
	if context := jsbind.StateOf[vmContext](handle); context != nil {
		return context.Realm
	}
	return n.Realm
}

func runOwnJobs(handle jsbind.Value) {
	if context := jsbind.StateOf[vmContext](handle); context != nil && context.hasOwnJobs {
		context.WithContext(context.CurrentContext(), context.Engine.RunJobs)
	}
}

func (n natives) addContexts(furnish func(*jsbind.Realm)) {
	n.add("newContext", func(c jsbind.Call) jsbind.Value {
		options := c.Argument(1)
		context := &vmContext{n.NewChild(), jsbind.Get(options, "hasOwnJobs").ToBoolean()}
		furnish(context.Realm)
		context.addConsole()
		module.CompileEvalsOf(context.Realm)
		if !jsbind.Get(options, "strings").ToBoolean() {
			context.forbidEval()
		}
		context.ForbidsWebAssembly = !jsbind.Get(options, "wasm").ToBoolean()
		if context.hasOwnJobs {
			context.Engine.SeparateJobs()
		}

		if sandbox, given := c.Argument(0).(*jsbind.Object); given {
			context.Engine.SetSandbox(sandbox)
		}
		handle := n.handleOf(context)
		jsbind.Define(handle, "global", context.VM.GlobalObject())
		return handle
	})
}

// addConsole gives the context V8's own console, which writes only to an inspector.
func (c *vmContext) addConsole() {
	const methods = `debug error info log warn dir dirxml table trace group groupCollapsed groupEnd clear count
		countReset assert profile profileEnd time timeLog timeEnd timeStamp`

	c.BuiltIn("console", func() jsbind.Value {
		console := c.NewObject()
		for name := range strings.FieldsSeq(methods) {
			c.Method(console, name, 0, func(jsbind.Call) jsbind.Value { return nil })
		}
		return console
	})
}

func (c *vmContext) forbidEval() {
	refusal := func() *jsbind.Object {
		return c.Engine.NewError(objects.EvalError, "Code generation from strings disallowed for this context")
	}
	c.Engine.OnEval(func(string, gojaabi.EvalSite) *engine.Script { panic(refusal()) })
	c.Engine.OnNewFunction(func(string) jsbind.Value { panic(refusal()) })
}
