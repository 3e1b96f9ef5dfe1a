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
	real    *Object
	sandbox *goja.Object

	// It must not come first, or this would pass for an Object.
	gojaabi.Handle
}

// SetSandbox is for a realm that has run no script yet.
func (r *Realm) SetSandbox(sandbox *goja.Object) {
	g := &sandboxedGlobal{real: r.Global, sandbox: sandbox}
	r.VM.SetGlobalObject(g.Bind(r.VM, g))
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

func (g *sandboxedGlobal) hasOwn(key Key) bool { return key.IsOwn(g.sandbox) || g.real.HasOwn(key) }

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
	if dataOf(builtIn) != nil {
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

func (g *sandboxedGlobal) GetPrivateEnv(brand *gojaabi.PrivateBrand, create bool) *gojaabi.PrivateElements {
	return g.real.GetPrivateEnv(brand, create)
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

func (g *sandboxedGlobal) AddProp(name unistring.String, value Value, writable, enumerable, configurable bool) Value {
	return g.real.AddProp(name, value, writable, enumerable, configurable)
}

func (g *sandboxedGlobal) AddSym(symbol *goja.Symbol, entry Value) { g.real.AddSym(symbol, entry) }

func (g *sandboxedGlobal) GetStr(name unistring.String, receiver Value) Value {
	return g.get(NameKey(name), receiver)
}

func (g *sandboxedGlobal) GetIdx(index int64, receiver Value) Value {
	return g.get(IndexKey(index), receiver)
}

func (g *sandboxedGlobal) GetSym(symbol *goja.Symbol, receiver Value) Value {
	return g.get(SymbolKey(symbol), receiver)
}

func (g *sandboxedGlobal) GetOwnPropStr(name unistring.String) Value {
	return g.own(NameKey(name))
}

func (g *sandboxedGlobal) GetOwnPropIdx(index int64) Value {
	return g.own(IndexKey(index))
}

func (g *sandboxedGlobal) GetOwnPropSym(symbol *goja.Symbol) Value {
	return g.own(SymbolKey(symbol))
}

func (g *sandboxedGlobal) HasPropertyStr(name unistring.String) bool {
	return g.has(NameKey(name))
}

func (g *sandboxedGlobal) HasPropertyIdx(index int64) bool {
	return g.has(IndexKey(index))
}

func (g *sandboxedGlobal) HasPropertySym(symbol *goja.Symbol) bool {
	return g.has(SymbolKey(symbol))
}

func (g *sandboxedGlobal) HasOwnPropertyStr(name unistring.String) bool {
	return g.hasOwn(NameKey(name))
}

func (g *sandboxedGlobal) HasOwnPropertyIdx(index int64) bool {
	return g.hasOwn(IndexKey(index))
}

func (g *sandboxedGlobal) HasOwnPropertySym(symbol *goja.Symbol) bool {
	return g.hasOwn(SymbolKey(symbol))
}

func (g *sandboxedGlobal) SetOwnStr(name unistring.String, value Value, throw bool) bool {
	return g.set(NameKey(name), value, throw)
}

func (g *sandboxedGlobal) SetOwnIdx(index int64, value Value, throw bool) bool {
	return g.set(IndexKey(index), value, throw)
}

func (g *sandboxedGlobal) SetOwnSym(symbol *goja.Symbol, value Value, throw bool) bool {
	return g.set(SymbolKey(symbol), value, throw)
}

func (g *sandboxedGlobal) SetForeignStr(name unistring.String, value, receiver Value, throw bool) (done, handled bool) {
	return g.setThrough(NameKey(name), value, receiver, throw)
}

func (g *sandboxedGlobal) SetForeignIdx(index int64, value, receiver Value, throw bool) (done, handled bool) {
	return g.setThrough(IndexKey(index), value, receiver, throw)
}

func (g *sandboxedGlobal) SetForeignSym(symbol *goja.Symbol, value, receiver Value, throw bool) (done, handled bool) {
	return g.setThrough(SymbolKey(symbol), value, receiver, throw)
}

func (g *sandboxedGlobal) DefineOwnPropertyStr(name unistring.String, change goja.PropertyDescriptor, throw bool) bool {
	return g.define(NameKey(name), change, throw)
}

func (g *sandboxedGlobal) DefineOwnPropertyIdx(index int64, change goja.PropertyDescriptor, throw bool) bool {
	return g.define(IndexKey(index), change, throw)
}

func (g *sandboxedGlobal) DefineOwnPropertySym(symbol *goja.Symbol, change goja.PropertyDescriptor, throw bool) bool {
	return g.define(SymbolKey(symbol), change, throw)
}

func (g *sandboxedGlobal) DeleteStr(name unistring.String, throw bool) bool {
	return g.delete(NameKey(name), throw)
}

func (g *sandboxedGlobal) DeleteIdx(index int64, throw bool) bool {
	return g.delete(IndexKey(index), throw)
}

func (g *sandboxedGlobal) DeleteSym(symbol *goja.Symbol, throw bool) bool {
	return g.delete(SymbolKey(symbol), throw)
}
