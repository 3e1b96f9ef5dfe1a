// Package engine closes the gaps between goja and the JavaScript that V8 runs:
// missing built-ins, V8's stack traces, and inputs that would kill the process. It
// also makes goja faster, with shortcuts through its built-ins and by folding hot
// bytecode, which hot_code.go explains. Only the files named private go past goja's
// public API, and they export a few cheap operations for bindings.
//
// Each repair has its own file. Repair installs only hooks and placeholders;
// anything costly is built on first use. The package knows nothing of Node or
// of the event loop, and all of it runs on the runtime's own goroutine.
package engine

import (
	"sync"

	"github.com/dop251/goja"
)

// The well-known symbols that goja lacks. Symbols are immutable, so every runtime
// shares these.
var (
	symDispose      = goja.NewSymbol("Symbol.dispose")
	symAsyncDispose = goja.NewSymbol("Symbol.asyncDispose")
)

// A Realm holds the state that the repairs keep for one goja runtime.
type Realm struct {
	// MapPosition, if set, has the last word on each position in a stack trace.
	MapPosition func(*Source, Position) Position

	vm       *goja.Runtime
	builtins builtins
	settled  settledPromise // Made on first use.

	errors  errorState
	sources map[string]*Source
	// sourcesLock is held to change sources, and by a Sampler to read it.
	sourcesLock sync.Mutex
	json        jsonState
	regExps     regExpState
	support     supportState

	asyncFunctionPrototype *goja.Object // Found on first use.

	// disposal holds the classes of disposable_stack.js once it has run.
	disposal *goja.Object

	// nesting counts the recursive built-ins in progress that goja's own call
	// stack limit does not see.
	nesting int
}

// Repair installs every repair in a new runtime. Call it once, before any
// script runs.
func Repair(vm *goja.Runtime) *Realm {
	checkEngine()
	r := &Realm{vm: vm}
	machineOf(r.vm).setRealm(r)
	*templateOf(vm.GlobalObject()) = repairedGlobals()
	r.findBuiltins()

	r.repairSymbols()
	r.repairErrors()
	r.repairJSON()
	r.repairArrays()
	r.repairArrayCopies()
	r.repairObjectCopies()
	r.repairStrings()
	r.repairLimits()
	r.repairInstanceof()
	r.repairAsyncMethods()
	r.repairRegExp()
	r.addMissingBuiltins()

	return r
}

func (r *Realm) repairSymbols() {
	symbol := r.global("Symbol")
	defineConstant(symbol, "dispose", symDispose)
	defineConstant(symbol, "asyncDispose", symAsyncDispose)
}
