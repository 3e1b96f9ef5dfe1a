// Package jsbind is the one way into JavaScript. It runs callbacks from the
// loop, drains the nextTick and microtask queues between them, reports uncaught
// exceptions and unhandled rejections, and carries async context. It also holds
// the helpers that Node modules are written with: argument checks, coded
// errors, native classes, and the three forms of a blocking operation.
//
// A Realm and every value in it belong to the goroutine that calls [Realm.Run].
// As in goja, a JavaScript exception travels through Go code as a panic:
// panic(r.TypeError(...)) throws, and [Realm.Try] catches.
package jsbind

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/lib/ring"
	"github.com/gonode/gonode/uv"
)

// Short names for the goja types that every binding mentions.
type (
	// Value is any JavaScript value.
	Value = goja.Value
	// Object is a JavaScript object.
	Object = goja.Object
	// Call holds the receiver and arguments of a native function. Its Arguments
	// are part of the VM's stack: copy them to keep them after returning.
	Call = goja.FunctionCall
	// Native is a function that JavaScript can call. A nil result is undefined.
	Native = func(Call) Value
)

// A Realm is one JavaScript global scope on one loop.
type Realm struct {
	*agent
	VM    *goja.Runtime
	Loop  *uv.Loop
	Host  *Host
	Hooks Hooks

	// Engine is the language: its objects, interpreter, built-ins and stack traces.
	Engine *engine.Realm

	// ForbidsWebAssembly says that no module may be compiled here.
	ForbidsWebAssembly bool

	shared     sharedTable
	intrinsics map[string]*Object

	hiddenStateGetter *Object
}

// An agent is what a realm shares with its children: the state of the loop's callbacks, and the modules.
type agent struct {
	main *Realm

	jobs       *[]func() // goja's queue of promise jobs
	ticks      ring.Queue[tick]
	microtasks microtaskQueue
	rejections rejectionTracker
	context    *Context
	observer   Observer
	lifetimes  Lifetimes
	clock      Clock
	inCallback bool
	halted     error
	atEnd      []func()
	onProgress []func(running bool)
	requests   map[string]int
	holds      holdTable

	modules  map[string]Module
	provided map[string]Module
	exports  map[string]Value
}

// Hooks connect a realm to the Node modules, which this package does not know.
// All must be set before [Realm.Run].
type Hooks struct {
	// Uncaught receives an exception that reached the loop. It returns if the
	// script handled it, and calls [Realm.Halt] if not.
	Uncaught func(r *Realm, thrown Value)
	// Survive, which may be nil, receives an exception that the script has not handled, in
	// place of its ending the realm.
	Survive func(thrown Value)
	// UnhandledRejection receives a promise that was rejected and still had no
	// handler when the queues ran dry.
	UnhandledRejection func(r *Realm, promise *Object, reason Value)
	// RejectionHandled receives a promise that gained a handler after it was
	// passed to UnhandledRejection.
	RejectionHandled func(r *Realm, promise *Object)
	// Warn emits a process warning. The code may be empty.
	Warn func(r *Realm, message, kind, code string)
	// Inspect describes a value for an error message.
	Inspect func(r *Realm, value Value) string
	// After calls f when some milliseconds have passed, without keeping the loop alive.
	After func(r *Realm, milliseconds Value, f func())
}

// New takes over a fresh goja runtime and binds it to a loop.
// The modules are the built-ins that
// [Realm.Require] can load; the map is shared and never written.
func New(vm *goja.Runtime, loop *uv.Loop, host *Host, modules map[string]Module) *Realm {
	r := newRealm(engine.New(vm, host.Optimize), loop, host)
	r.agent = &agent{main: r, jobs: gojaabi.JobsOf(vm), modules: modules, requests: map[string]int{}, exports: map[string]Value{}}
	r.Engine.Promises.OnRejection = r.trackRejection
	return r
}

func newRealm(language *engine.Realm, loop *uv.Loop, host *Host) *Realm {
	language.Zone = host.Zone
	return &Realm{VM: language.VM, Loop: loop, Host: host, Engine: language, intrinsics: map[string]*Object{}}
}

// NewChild makes a realm with its own global object, built-ins and [Shared] state, as for a vm
// context. It has r's callbacks and modules, and each may use the other's values.
func (r *Realm) NewChild() *Realm {
	child := newRealm(r.Engine.NewChild(), r.Loop, r.Host)
	child.agent, child.Hooks = r.agent, r.Hooks
	return child
}

// Main returns the realm that [New] made, which is r unless that is a child.
func (r *Realm) Main() *Realm { return r.main }

// Warn emits a process warning of the given kind, such as "DeprecationWarning".
func (r *Realm) Warn(message, kind, code string) {
	r.Hooks.Warn(r.main, message, kind, code)
}

type deprecations struct{ seen map[string]bool }

// Deprecate emits a DeprecationWarning the first time it sees a code.
func (r *Realm) Deprecate(code, message string) {
	d := Shared(r, func(d *deprecations, _ *Realm) { d.seen = map[string]bool{} })
	if !d.seen[code] {
		d.seen[code] = true
		r.Warn(message, "DeprecationWarning", code)
	}
}

// Reserve comes before an allocation whose size a script chose. It ends a realm that has no room.
func (r *Realm) Reserve(bytes int) { r.Engine.Objects().Reserve(float64(bytes)) }
