package objects

import (
	"reflect"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A Proxy is a proxy that a script has made. This file has its traps for the object as a whole,
// and proxy_properties.go those for properties.
type Proxy struct {
	exotic
	target, handler *goja.Object // Nil once it is revoked.

	// These are nil unless the target has the like.
	call      gojaabi.Native
	construct gojaabi.Constructor
}

// NewProxy throws unless both are objects.
func (r *Realm) NewProxy(target, handler Value) *Proxy {
	if !IsObject(target) || !IsObject(handler) {
		panic(r.NewError(TypeError, "Cannot create proxy with a non-object as target or handler"))
	}
	p := &Proxy{target: target.(*goja.Object), handler: handler.(*goja.Object)}
	if IsCallable(target) {
		p.call = p.applyTrap
		if ConstructorOf(target) != nil {
			p.construct = p.constructTrap
		}
	}
	p.init(r, p)
	return p
}

// Revoke makes every later use throw.
func (p *Proxy) Revoke() { p.target, p.handler = nil, nil }

// IsProxy reports whether an object is a proxy, revoked or not. It may be one that Go has made through goja.
func IsProxy(object *goja.Object) bool {
	return As[Proxy](object) != nil || Of(object) == nil && object.ExportType() == reflect.TypeFor[goja.Proxy]()
}

// ProxyTarget gives nil if the proxy is revoked.
func ProxyTarget(proxy *goja.Object) *goja.Object {
	if p := As[Proxy](proxy); p != nil {
		return p.target
	}
	return proxy.Export().(goja.Proxy).Target()
}

// ProxyHandler is for a proxy that is not revoked.
func ProxyHandler(proxy *goja.Object) *goja.Object {
	if p := As[Proxy](proxy); p != nil {
		return p.handler
	}
	return proxy.Export().(goja.Proxy).Handler()
}

// A trap is one use of a proxy. It goes on even if the handler revokes that meanwhile.
type trap struct {
	name            unistring.String
	realm           *Realm // That of the running code.
	target, handler *goja.Object
	function        *goja.Object // Nil if the handler has none.
}

func (p *Proxy) trap(name unistring.String) trap {
	r := gojaabi.MachineOf(gojaabi.RuntimeOf(p.Value())).Owner.(Owner).Objects()
	if p.handler == nil {
		panic(r.NewError(TypeError, "Cannot perform '%s' on a proxy that has been revoked", name))
	}
	r.NoteAccess()

	t := trap{name: name, realm: r, target: p.target, handler: p.handler}
	switch found := gojaabi.OrUndefined(Key{name: name}.GetRemembered(t.handler)); {
	case IsCallable(found):
		t.function = found.(*goja.Object)
	case !gojaabi.IsNullish(found):
		panic(r.NewError(TypeError, "'%s' returned for property '%s' of object '%s' is not a function", Describe(found), name, Describe(t.handler)))
	}
	return t
}

func (t *trap) run(args ...Value) Value { return Invoke(t.function, t.handler, args...) }

func (t *trap) failure(format string, args ...any) *goja.Object {
	return t.realm.NewError(TypeError, "'"+string(t.name)+"' on proxy: "+format, args...)
}

// refuse throws, or returns false.
func (t *trap) refuse(throw bool, format string, args ...any) bool {
	if throw {
		panic(t.failure(format, args...))
	}
	return false
}

func (t *trap) targetIsExtensible() bool { return gojaabi.ImplementationOf(t.target).IsExtensible() }

func (p *Proxy) applyTrap(call Call) Value {
	t := p.trap("apply")
	if t.function == nil {
		return Invoke(t.target, call.This, call.Arguments...)
	}
	return t.run(t.target, call.This, t.realm.ArrayFrom(call.Arguments...))
}

func (p *Proxy) constructTrap(args []Value, newTarget *goja.Object) *goja.Object {
	t := p.trap("construct")
	if newTarget == nil {
		newTarget = p.Value()
	}
	if t.function == nil {
		return ConstructorOf(t.target)(args, newTarget)
	}
	result := t.run(t.target, t.realm.ArrayFrom(args...), newTarget)
	if !IsObject(result) {
		panic(t.failure("trap returned non-object ('%s')", Describe(result)))
	}
	return result.(*goja.Object)
}

// Proto is [[GetPrototypeOf]].
func (p *Proxy) Proto() *goja.Object {
	t := p.trap("getPrototypeOf")
	if t.function == nil {
		return t.target.Prototype()
	}
	result := t.run(t.target)
	prototype, isObject := result.(*goja.Object)
	if !isObject && !gojaabi.IsNull(result) {
		panic(t.failure("trap returned neither object nor null"))
	}
	if !t.targetIsExtensible() && t.target.Prototype() != prototype {
		panic(t.failure("proxy target is non-extensible but the trap did not return its actual prototype"))
	}
	return prototype
}

// SetProto is [[SetPrototypeOf]].
func (p *Proxy) SetProto(prototype *goja.Object, throw bool) bool {
	t := p.trap("setPrototypeOf")
	if t.function == nil {
		return gojaabi.ImplementationOf(t.target).SetProto(prototype, throw)
	}
	given := gojaabi.Null
	if prototype != nil {
		given = prototype
	}
	if !gojaabi.Truthy(t.run(t.target, given)) {
		return t.refuse(throw, "trap returned falsish for property 'undefined'")
	}
	if !t.targetIsExtensible() && t.target.Prototype() != prototype {
		panic(t.failure("trap returned truish for setting a new prototype on the non-extensible proxy target"))
	}
	return true
}

// IsExtensible is [[IsExtensible]].
func (p *Proxy) IsExtensible() bool {
	t := p.trap("isExtensible")
	if t.function == nil {
		return t.targetIsExtensible()
	}
	claimed := gojaabi.Truthy(t.run(t.target))
	if claimed != t.targetIsExtensible() {
		panic(t.failure("trap result does not reflect extensibility of proxy target (which is '%t')", !claimed))
	}
	return claimed
}

// PreventExtensions is [[PreventExtensions]].
func (p *Proxy) PreventExtensions(throw bool) bool {
	t := p.trap("preventExtensions")
	if t.function == nil {
		return gojaabi.ImplementationOf(t.target).PreventExtensions(throw)
	}
	if !gojaabi.Truthy(t.run(t.target)) {
		return t.refuse(throw, "trap returned falsish")
	}
	if t.targetIsExtensible() {
		panic(t.failure("trap returned truish but the proxy target is extensible"))
	}
	return true
}

// ClassName is how goja tells an array. It throws if the proxy is revoked.
func (p *Proxy) ClassName() string {
	switch {
	case IsArray(p.Value()):
		return "Array"
	case p.call != nil:
		return "Function"
	}
	return "Object"
}

// TypeOf is the typeof operator.
func (p *Proxy) TypeOf() goja.String {
	if p.call != nil {
		return functionType
	}
	return objectType
}

// AssertCallable returns [[Call]], if there is one.
func (p *Proxy) AssertCallable() (gojaabi.Native, bool) { return p.call, p.call != nil }

// AssertConstructor returns [[Construct]], or nil.
func (p *Proxy) AssertConstructor() gojaabi.Constructor { return p.construct }

// HasInstance is OrdinaryHasInstance.
func (p *Proxy) HasInstance(value Value) bool { return p.call != nil && HasInstance(p.Value(), value) }
