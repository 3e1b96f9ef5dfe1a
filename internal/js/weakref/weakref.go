// Package weakref owns WeakRef and FinalizationRegistry, which rest on Go's weak
// pointers and cleanups.
package weakref

import (
	"runtime"
	"slices"
	"weak"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// A reference points weakly to an object or a symbol. Two references to one
// target are equal.
type reference struct {
	object weak.Pointer[goja.Object]
	symbol weak.Pointer[goja.Symbol]
}

// newReference throws a TypeError with complaint if target cannot be held weakly.
func newReference(r *jsbind.Realm, target jsbind.Value, complaint string) reference {
	switch target := target.(type) {
	case *goja.Object:
		return reference{object: weak.Make(target)}
	case *goja.Symbol:
		if jsbind.IsUndefined(r.Invoke(r.Intrinsic("Symbol"), "keyFor", target)) {
			return reference{symbol: weak.Make(target)}
		}
	}
	panic(r.NewError("TypeError", complaint+": "+target.String()))
}

func (w reference) target() jsbind.Value {
	if object := w.object.Value(); object != nil {
		return object
	}
	if symbol := w.symbol.Value(); symbol != nil {
		return symbol
	}
	return jsbind.Undefined
}

// keeper keeps the targets that a script has just seen alive until its current
// callback is over, so that two reads in a row agree.
type keeper struct {
	realm *jsbind.Realm
	kept  map[jsbind.Value]struct{}
}

func (k *keeper) keep(target jsbind.Value) jsbind.Value {
	if k.kept == nil {
		k.kept = make(map[jsbind.Value]struct{})
		k.realm.Loop.Post(k.release)
	}
	k.kept[target] = struct{}{}
	return target
}

func (k *keeper) release() {
	k.kept = nil

	// goja leaves dead values above the top of its stack until a Callable returns.
	doNothing, _ := goja.AssertFunction(k.realm.Intrinsic("Function.prototype"))
	_, _ = doNothing(jsbind.Undefined)
}

func tag(r *jsbind.Realm, prototype *jsbind.Object, name string) {
	jsbind.DefineSymbol(prototype, goja.SymToStringTag, r.String(name))
}

// WeakRef builds the global class of that name.
func WeakRef(r *jsbind.Realm) jsbind.Value {
	recent := &keeper{realm: r}
	class := jsbind.NewClass[reference](r, jsbind.ClassSpec{Name: "WeakRef", Length: 1, Style: jsbind.Modern, Init: func(this *jsbind.Object, c jsbind.Call) {
		w := newReference(r, c.Argument(0), "Invalid WeakRef constructor: invalid target")
		recent.keep(c.Argument(0))
		jsbind.Attach(this, &w)
	}})
	class.Method("deref", 0, func(w *reference, _ jsbind.Call) jsbind.Value { return recent.keep(w.target()) })
	tag(r, class.Prototype, "WeakRef")
	return class.Constructor
}

type registry struct {
	realm   *jsbind.Realm
	cleanup jsbind.Func

	// The held values stay here, and the collector gets only numbers: whatever a
	// cleanup holds can never be freed, and a held value leads to the whole realm.
	entries map[int]entry
	byToken map[reference][]int
	lastID  int
}

type entry struct {
	held    jsbind.Value
	token   reference
	cleanup runtime.Cleanup
}

// FinalizationRegistry builds the global class of that name.
func FinalizationRegistry(r *jsbind.Realm) jsbind.Value {
	class := jsbind.NewClass[registry](r, jsbind.ClassSpec{Name: "FinalizationRegistry", Length: 1, Style: jsbind.Modern, Init: func(this *jsbind.Object, c jsbind.Call) {
		cleanup, ok := jsbind.AsFunc(c.Argument(0))
		if !ok {
			panic(r.NewError("TypeError", "FinalizationRegistry: cleanup must be callable"))
		}
		jsbind.Attach(this, &registry{realm: r, cleanup: cleanup, entries: map[int]entry{}, byToken: map[reference][]int{}})
	}})
	class.Method("register", 2, (*registry).register)
	class.Method("unregister", 1, (*registry).unregister)
	tag(r, class.Prototype, "FinalizationRegistry")
	return class.Constructor
}

func (g *registry) register(c jsbind.Call) jsbind.Value {
	r, added := g.realm, entry{held: c.Argument(1)}
	newReference(r, c.Argument(0), "FinalizationRegistry.prototype.register: invalid target")
	if c.Argument(0).SameAs(added.held) {
		panic(r.NewError("TypeError", "FinalizationRegistry.prototype.register: target and holdings must not be same"))
	}

	g.lastID++
	if !jsbind.IsUndefined(c.Argument(2)) {
		added.token = newReference(r, c.Argument(2), "Invalid unregisterToken")
		g.byToken[added.token] = append(g.byToken[added.token], g.lastID)
	}

	self := weak.Make(g)
	collected := func(id int) {
		if g := self.Value(); g != nil {
			g.realm.Loop.Post(func() { g.finalize(id) })
		}
	}
	if object, ok := c.Argument(0).(*goja.Object); ok {
		added.cleanup = runtime.AddCleanup(object, collected, g.lastID)
	} else {
		added.cleanup = runtime.AddCleanup(c.Argument(0).(*goja.Symbol), collected, g.lastID)
	}
	g.entries[g.lastID] = added
	return nil
}

func (g *registry) unregister(c jsbind.Call) jsbind.Value {
	token := newReference(g.realm, c.Argument(0), "Invalid unregisterToken")
	ids := g.byToken[token]
	for _, id := range ids {
		g.entries[id].cleanup.Stop()
		delete(g.entries, id)
	}
	delete(g.byToken, token)
	return g.realm.Bool(len(ids) > 0)
}

func (g *registry) finalize(id int) {
	finished, registered := g.entries[id]
	if !registered {
		return
	}
	delete(g.entries, id)

	g.byToken[finished.token] = slices.DeleteFunc(g.byToken[finished.token], func(other int) bool { return other == id })
	if len(g.byToken[finished.token]) == 0 {
		delete(g.byToken, finished.token)
	}
	g.realm.Enter(nil, func() { g.cleanup.Call(jsbind.Undefined, finished.held) })
}
