// Package vm owns node:vm. A context is a child of the realm: it has its own global object and
// built-ins, and runs on the same stack and loop.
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
	vmSource string
	vmScript = jsbind.NewScript("node:vm", vmSource)
)

// Module returns what builds node:vm. furnish gives a new context the parts of the language that
// the engine does not have by itself.
func Module(furnish func(context *jsbind.Realm)) jsbind.Module {
	return func(r *jsbind.Realm) jsbind.Value {
		n := natives{r, r.NewObject()}
		n.addContexts(furnish)
		n.addScripts()
		n.addGuards()
		if r.Host.HasFlag("experimental-vm-modules") {
			n.addModules()
		}
		return vmScript.Run(r, n.object)
	}
}

// natives is what the package's JavaScript calls. Go's state travels there in handles.
type natives struct {
	*jsbind.Realm
	object *jsbind.Object
}

func (n natives) add(name string, native jsbind.Native) { n.Method(n.object, name, 0, native) }

func (n natives) handleOf(state any) *jsbind.Object {
	handle := n.CreateObject(nil)
	jsbind.Attach(handle, state)
	return handle
}

func (n natives) addScripts() {
	cache := jsbind.Shared(n.Realm, func(c *scriptCache, _ *jsbind.Realm) { c.reset() })
	n.add("compile", func(c jsbind.Call) jsbind.Value {
		file := fileOf(c)
		compile := func() *engine.Script { return module.CompileScript(n.realmOf(c.Argument(2)), file) }
		if module.RecordsCoverage(n.Realm) { // Each script has counters of its own.
			return n.handleOf(compile())
		}
		return n.handleOf(cache.get(file, compile))
	})
	n.add("checkFunctionBody", func(c jsbind.Call) jsbind.Value {
		module.CompileWith(n.realmOf(c.Argument(2)), fileOf(c), func(file transform.File) (*transform.Body, error) {
			return transform.Function(file, strings.Split(c.Argument(3).String(), ",")...)
		})
		return nil
	})
	n.add("run", func(c jsbind.Call) jsbind.Value {
		script, importFunction := jsbind.StateOf[engine.Script](c.Argument(0)), c.Argument(2).(*jsbind.Object)
		result := n.realmOf(c.Argument(1)).Engine.RunScriptAs(script, importFunction)
		runOwnJobs(c.Argument(1))
		return result
	})
	n.add("importFrom", func(c jsbind.Call) jsbind.Value {
		return module.ImportFrom(n.Realm, c.Argument(0).String(), jsbind.Call{Arguments: c.Arguments[1:]})
	})
}

func (n natives) addGuards() {
	n.add("withTimeout", func(c jsbind.Call) jsbind.Value {
		return withTimeout(n.Realm, c.Argument(0).ToInteger(), n.CheckFunc(c.Argument(1), "run"))
	})
	n.add("withBreakOnSigint", func(c jsbind.Call) jsbind.Value {
		return withBreakOnSigint(n.Realm, n.CheckFunc(c.Argument(0), "run"))
	})
	n.add("showThrowSite", func(c jsbind.Call) jsbind.Value {
		if at, known := n.Engine.Stack.ThrowSite(c.Argument(0)); known {
			n.Engine.Stack.PrependExcerpt(c.Argument(0).(*jsbind.Object), at.Excerpt(1))
		}
		return nil
	})
}

// bodyOf returns the code of a function that compileFunction has wrapped, or "".
func bodyOf(options jsbind.Value) string {
	if body := jsbind.Get(options, "body"); !jsbind.IsUndefined(body) {
		return body.String()
	}
	return ""
}

// fileOf reads the code and the checked options that the compilers start with.
func fileOf(c jsbind.Call) transform.File {
	return transform.File{
		Body:         bodyOf(c.Argument(1)),
		Text:         c.Argument(0).String(),
		Name:         jsbind.Get(c.Argument(1), "filename").String(),
		LineOffset:   int(jsbind.Get(c.Argument(1), "lineOffset").ToInteger()),
		ColumnOffset: int(jsbind.Get(c.Argument(1), "columnOffset").ToInteger()),
	}
}
