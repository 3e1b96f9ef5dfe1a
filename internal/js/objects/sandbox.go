package objects

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A sandboxedGlobal is the global object of a context that Node's vm module makes. The
// properties of a sandbox come before the realm's own, and a change goes to both.
type sandboxedGlobal struct {
	exotic
	real    *Object
	sandbox *goja.Object
}

// SetSandbox is for a realm that has run no script yet.
func (r *Realm) SetSandbox(sandbox *goja.Object) {
	g := &sandboxedGlobal{real: r.Global, sandbox: sandbox}
	r.VM.SetGlobalObject(g.init(r, g))
	r.Global.PutHidden(NameKey("globalThis"), g.Value())
	r.IsSandboxed = true
}

// Realm serves RealmOf.
func (g *sandboxedGlobal) Realm() *Realm { return g.real.Realm() }

func (g *sandboxedGlobal) get(key Key, receiver Value) Value {
	found := key.Get(g.sandbox, nil)
	switch {
	case gojaabi.Identical(found, g.sandbox):
		return g.Value()
	case !gojaabi.IsUndefined(gojaabi.OrUndefined(found)) || key.In(g.sandbox):
		return gojaabi.OrUndefined(found)
	case receiver == nil:
		receiver = g.Value()
	}
	return g.real.Get(key, receiver)
}

func (g *sandboxedGlobal) own(key Key) Value {
	g.Realm().NoteAccess() // A sandbox may inherit from its own global.
	if entry := key.Own(g.sandbox); entry != nil {
		return entry
	}
	return g.real.Own(key)
}

func (g *sandboxedGlobal) has(key Key) bool {
	g.Realm().NoteAccess()
	return key.In(g.sandbox) || g.real.Has(key)
}

func isReadOnly(entry Value) bool {
	d := gojaabi.DescriptorOf(entry)
	return d != nil && !d.Writable && d.SetterFunc == nil
}

func (g *sandboxedGlobal) set(key Key, value Value, throw bool) bool {
	builtIn := g.real.Own(key)
	if isReadOnly(builtIn) {
		return g.real.Set(key, value, throw)
	}
	if !key.Set(g.sandbox, value, throw && key.In(g.sandbox)) {
		return !key.In(g.sandbox) && g.real.Set(key, value, throw) // The sandbox takes no new keys.
	}
	if gojaabi.DataOf(builtIn) != nil {
		g.real.Set(key, value, false)
	}
	return true
}

func (g *sandboxedGlobal) setThrough(key Key, value, receiver Value, throw bool) (done, handled bool) {
	if key.In(g.sandbox) {
		return key.SetThrough(g.sandbox, value, receiver, throw)
	}
	return g.real.setThrough(key, value, receiver, throw)
}

func (g *sandboxedGlobal) define(key Key, change goja.PropertyDescriptor, throw bool) bool {
	if g.Realm().Machine.IsDeclaringGlobals() {
		return g.real.Define(key, change, throw) && (!IsObject(change.Value) || g.set(key, change.Value, false))
	}
	if g.real.HasOwn(key) && !g.real.Define(key, change, throw) {
		return false
	}
	if builtIn := g.real.Own(key); builtIn != nil && !key.IsOwn(g.sandbox) && !change.IsAccessor() && change.Value == nil {
		return true // Only an attribute of a built-in has changed.
	}
	return key.Define(g.sandbox, change, throw)
}

func (g *sandboxedGlobal) delete(key Key, throw bool) bool {
	return key.Delete(g.sandbox, throw) && g.real.Delete(key, throw)
}

// keys adds those that list gives for the realm's own global, and then for the sandbox.
func (g *sandboxedGlobal) keys(all bool, known []Value, list func(gojaabi.Implementation, bool, []Value) []Value) []Value {
	isHidden := func(key Value) bool { return KeyOf(key).IsOwn(g.sandbox) }
	builtIn := slices.DeleteFunc(list(g.real, all, nil), isHidden)
	return slices.Concat(known, builtIn, list(gojaabi.ImplementationOf(g.sandbox), all, nil))
}

// The rest makes it a [gojaabi.Implementation], which documents them.

func (g *sandboxedGlobal) ClassName() string                      { return g.real.ClassName() }
func (g *sandboxedGlobal) TypeOf() goja.String                    { return objectType }
func (g *sandboxedGlobal) AssertCallable() (gojaabi.Native, bool) { return nil, false }
func (g *sandboxedGlobal) AssertConstructor() gojaabi.Constructor { return nil }
func (g *sandboxedGlobal) Proto() *goja.Object                    { return g.real.Proto() }
func (g *sandboxedGlobal) IsExtensible() bool                     { return true }

func (g *sandboxedGlobal) SetProto(prototype *goja.Object, throw bool) bool {
	if prototype == g.Value() || InheritsFrom(prototype, g.Value()) {
		return g.real.refuse(throw, "Cyclic __proto__ value")
	}
	return g.real.SetProto(prototype, throw)
}

func (g *sandboxedGlobal) PreventExtensions(throw bool) bool {
	return g.real.refuse(throw, "Cannot prevent extensions")
}

func (g *sandboxedGlobal) StringKeys(all bool, list []Value) []Value {
	return g.keys(all, list, gojaabi.Implementation.StringKeys)
}

func (g *sandboxedGlobal) Symbols(all bool, list []Value) []Value {
	return g.keys(all, list, gojaabi.Implementation.Symbols)
}

func (g *sandboxedGlobal) HasAndGetStr(name unistring.String, receiver Value) (Value, bool) {
	found := g.get(NameKey(name), receiver)
	return found, found != nil
}
