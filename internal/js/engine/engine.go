// Package engine puts together the JavaScript that gonode runs: goja, with the objects,
// interpreter, optimiser and built-ins of the packages beside this one. It knows nothing of
// Node or of the event loop, and all of it runs on the runtime's own goroutine.
package engine

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/builtins"
	"github.com/gonode/gonode/internal/js/date"
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/json"
	"github.com/gonode/gonode/internal/js/limits"
	"github.com/gonode/gonode/internal/js/number"
	"github.com/gonode/gonode/internal/js/optimize"
	"github.com/gonode/gonode/internal/js/stack"
	"github.com/gonode/gonode/internal/lib/timezone"
)

// A Realm is the engine's state for one goja runtime.
type Realm struct {
	interpreter.Realm
	Stack    stack.Realm
	JSON     json.Realm
	Builtins builtins.Realm
	// Zone is that of local times. Set it before any script runs.
	Zone timezone.Local

	mode    optimize.Mode
	limits  limits.Realm
	hasCall bool // Whether CallName has been declared.
}

// Check reports whether the program was built with a goja that the engine can run on.
func Check() error { return gojaabi.Check() }

// New takes over a runtime that has run nothing yet. It panics if Check fails.
func New(vm *goja.Runtime, mode optimize.Mode) *Realm {
	if err := Check(); err != nil {
		panic(err)
	}
	r := &Realm{mode: mode}
	r.Realm.Init(vm, nil)
	r.Stack.Init(&r.Realm, nil)
	r.furnish()
	return r
}

// NewChild makes a realm with a global object and built-ins of its own. It runs on the same
// stack and queue of jobs as r, and each may use the other's values.
func (r *Realm) NewChild() *Realm {
	child := &Realm{mode: r.mode}
	child.Realm.Init(goja.New(), &r.Realm)
	child.Stack.Init(&child.Realm, &r.Stack)
	child.furnish()
	return child
}

func (r *Realm) furnish() {
	r.JSON.Init(r.Objects())
	r.Builtins.Init(&r.Realm)
	r.limits.Init(r.Objects())
	date.Repair(r.Objects(), &r.Zone)
	number.Repair(r.Objects())
	optimize.Attach(&r.Realm, r.mode)
}
