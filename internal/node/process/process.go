// Package process owns the process object, and with it the start and end of a
// script's life: warnings, uncaught errors, signals and exit.
package process

import (
	"os"
	"runtime"
	"slices"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/internal/lib/version"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/unsupported"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

type process struct {
	events.Emitter

	exitCode   jsbind.Value // undefined or an integer
	exiting    bool
	onUncaught jsbind.Func // from setUncaughtExceptionCaptureCallback
	rejections int
	hinted     bool // whether a warning has mentioned --trace-warnings
	signals    map[string]*uv.Signal
	stdio      [3]jsbind.Value

	onFatal     func(thrown jsbind.Value) // set in a worker
	onChangeDir func()
}

func of(r *jsbind.Realm) *process { return jsbind.Shared(r, (*process).setup) }

// Module builds node:process.
func Module(r *jsbind.Realm) jsbind.Value { return Object(r) }

// Object returns the process object.
func Object(r *jsbind.Realm) *jsbind.Object { return of(r).Object }

func (p *process) setup(r *jsbind.Realm) {
	class := jsbind.NewClass[process](r, jsbind.ClassSpec{
		Name: "process",
		Init: func(*jsbind.Object, jsbind.Call) {}, // Test runners call it on their copy of the object.
	})
	r.Check(class.Prototype.SetPrototype(events.Constructor(r).Get("prototype").(*jsbind.Object)))
	object := r.CreateObject(class.Prototype)
	jsbind.DefineSymbol(object, goja.SymToStringTag, r.String("process"))
	p.Init(r, object)
	p.Watcher, p.exitCode = p, jsbind.Undefined
	jsbind.Attach(object, &p.Emitter)

	p.addIdentity()
	p.addBuild()
	p.addEnvironment()
	p.addExit()
	p.addUncaught()
	p.addWarnings()
	p.addSignals()
	p.addUsage()
	p.addCredentials()
	p.addStdio()
	p.addPermission()

	p.method("nextTick", 1, func(c jsbind.Call) jsbind.Value {
		callback := r.CheckFunc(c.Argument(0), "callback")
		if !p.exiting {
			r.NextTickCall(callback, slices.Clone(jsbind.Rest(c, 1))...)
		}
		return jsbind.Undefined
	})
	p.method("getBuiltinModule", 1, func(c jsbind.Call) jsbind.Value {
		if name := r.CheckString(c.Argument(0), "id"); r.IsBuiltin(name) {
			return r.Require(name)
		}
		return jsbind.Undefined
	})
	p.method("_rawDebug", 0, func(c jsbind.Call) jsbind.Value {
		_ = stdio.Write(r, Stderr, []byte(r.Invoke(r.Require("util").(*jsbind.Object), "format", c.Arguments...).String()+"\n"))
		return jsbind.Undefined
	})
	p.method("_getActiveHandles", 0, func(jsbind.Call) jsbind.Value { return activeHandles(r) })
	p.method("_getActiveRequests", 0, func(jsbind.Call) jsbind.Value { return activeRequests(r) })
	p.method("getActiveResourcesInfo", 0, func(jsbind.Call) jsbind.Value { return r.Strings(activeResources(r)) })
	for _, name := range []string{"ref", "unref"} {
		p.method(name, 1, func(c jsbind.Call) jsbind.Value {
			if target, ok := c.Argument(0).(*jsbind.Object); ok {
				if fn, ok := jsbind.AsFunc(target.GetSymbol(r.SymbolFor("nodejs." + name))); ok {
					fn.Call(target)
				} else if fn, ok := jsbind.AsFunc(target.Get(name)); ok {
					fn.Call(target)
				}
			}
			return jsbind.Undefined
		})
	}
	p.addBinding()
	p.method("dlopen", 1, unsupported.LoadAddon(r))
}

func (p *process) method(name string, length int, native jsbind.Native) *jsbind.Object {
	return p.Realm.Method(p.Object, name, length, native)
}

func (p *process) define(name string, value jsbind.Value) { jsbind.Define(p.Object, name, value) }

// requireOwnership guards what would affect other runtimes in the process.
func (p *process) requireOwnership(what string) {
	if host := p.Realm.Host; !host.IsMainScript() {
		panic(p.Realm.TypeError("ERR_WORKER_UNSUPPORTED_OPERATION", "process.%s() is not supported in workers or embedded runtimes", what))
	}
}

// callError is the error of a failed system call that has no path.
func (p *process) callError(call string, err error) *jsbind.Object {
	errno := uv.ErrnoOf(err)
	return p.Realm.SystemError(errno, call, call+" "+uv.ErrnoName(errno))
}

func (p *process) addIdentity() {
	r, host := p.Realm, p.Realm.Host
	p.define("title", r.String("gonode"))
	if title, given := host.Flag("title"); given {
		p.define("title", r.String(title))
	}
	p.define("argv", r.Strings(append([]string{host.ExecPath}, host.Args...)))
	p.define("argv0", r.String(os.Args[0]))
	p.define("execArgv", r.Strings(host.ExecArgs))
	p.define("execPath", r.String(host.ExecPath))
	p.define("pid", r.Int(os.Getpid()))
	r.Accessor(p.Object, "ppid", func(jsbind.Value) jsbind.Value { return r.Int(syscall.Getppid()) }, nil)
	p.define("platform", r.String(runtime.GOOS))
	p.define("arch", r.String(version.Arch()))
	p.define("version", r.String("v"+version.Node))
}
