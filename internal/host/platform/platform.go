// Package platform assembles a Node.js realm: the engine and its repairs, the
// built-in modules and the globals.
package platform

import (
	"runtime"
	"sync"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/host/thread"
	"github.com/gonode/gonode/internal/js/intl"
	"github.com/gonode/gonode/internal/node/childprocess"
	"github.com/gonode/gonode/internal/node/cluster"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/internal/node/util/inspect"
	v8 "github.com/gonode/gonode/internal/node/v8"
	"github.com/gonode/gonode/internal/tools/cpuprofile"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

type catalogue struct {
	modules            map[string]jsbind.Module
	enumerable, hidden []global
}

var sharedCatalogue = sync.OnceValue(func() catalogue {
	return catalogue{builtins(), enumerableGlobals(), append(hiddenGlobals(), webGlobals()...)}
})

// NewThread makes a realm on a loop of its own.
func NewThread(host *jsbind.Host, options uv.Options) (*thread.Thread, error) {
	return thread.New(thread.Platform{NewRealm: NewRealm, Run: Run}, host, options)
}

// NewRealm makes a realm on the given loop.
func NewRealm(loop *uv.Loop, host *jsbind.Host) *jsbind.Realm {
	known := sharedCatalogue()
	vm := goja.New()
	r := jsbind.New(vm, loop, host, known.modules)
	r.Hooks = jsbind.Hooks{
		Uncaught:           process.Uncaught,
		UnhandledRejection: process.UnhandledRejection,
		RejectionHandled:   process.RejectionHandled,
		Warn:               process.Warn,
		Inspect:            inspect.Value,
		After:              timers.After,
	}

	r.Engine.Global.Reserve(len(known.enumerable) + len(known.hidden) + len(sharedLanguageGlobals()) + 1)
	completeLanguage(r)
	cpuprofile.Attach(r)

	object := vm.GlobalObject()
	jsbind.Define(object, "global", object)
	if limit, given := host.Flag("stack-trace-limit"); given {
		jsbind.Set(r.Intrinsic("Error"), "stackTraceLimit", r.String(limit).ToNumber())
	}
	for _, g := range known.enumerable {
		r.Lazy(object, g.name, func() jsbind.Value { return g.build(r) })
	}
	for _, g := range known.hidden {
		r.HiddenLazy(object, g.name, func() jsbind.Value { return g.build(r) })
	}
	return r
}

var sharedLanguageGlobals = sync.OnceValue(languageGlobals)

func completeLanguage(r *jsbind.Realm) {
	intl.InstallMethods(r)
	for _, g := range sharedLanguageGlobals() {
		r.BuiltIn(g.name, func() jsbind.Value { return g.build(r) })
	}
	if r.Host.HasFlag("expose-gc") {
		r.Method(r.Engine.Global.Value(), "gc", 0, func(jsbind.Call) jsbind.Value {
			runtime.GC()
			return jsbind.Undefined
		})
	}
}

// Run runs entry as a program's main script, then the loop, until the program
// exits. The result is a *process.Exit, unless the realm was interrupted.
func Run(r *jsbind.Realm, entry func()) error {
	defer r.Loop.RestoreModes()
	return r.Run(func() {
		r.Enter(r.Capture("script"), func() {
			v8.Start(r)
			childprocess.ConnectToParent(r)
			cluster.JoinPrimary(r)
			entry()
		})
		process.RunToExit(r)
	})
}
