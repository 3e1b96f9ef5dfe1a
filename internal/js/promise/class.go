package promise

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// intrinsics is the Promise class as it started, and ways to see whether a script has changed it.
type intrinsics struct {
	class, prototype, then, resolve *goja.Object
	species                         Value // The entry.

	constructorProperty, thenProperty objects.ReadCache
}

var speciesKey = objects.SymbolKey(goja.SymSpecies)

// replaceClass keeps the class's objects, which goja also gives to the promises that a host makes.
func (r *Realm) replaceClass(class *goja.Object) {
	statics, prototype := r.objects.Adopt(class), r.objects.Adopt(objects.Member(class, "prototype"))
	r.intrinsic = &intrinsics{
		class:               class,
		prototype:           prototype.Value(),
		then:                objects.Member(prototype.Value(), "then"),
		resolve:             objects.Member(class, "resolve"),
		species:             statics.Own(speciesKey),
		constructorProperty: r.objects.NewReadCache(objects.NameKey("constructor")),
		thenProperty:        r.objects.NewReadCache(objects.NameKey("then")),
	}

	objects.BehaviourOf(class).Construct = r.construct
	prototype.Shortcut("then", r.then)
	prototype.Replace("finally", r.finally)
	statics.Replace("resolve", func(call goja.FunctionCall) Value {
		return r.resolveWith(r.requireClass(call.This, "resolve"), call.Argument(0))
	})
	statics.Replace("reject", r.reject)
	statics.Replace("withResolvers", r.withResolvers)
	statics.Replace("try", r.attempt)
	for name, kind := range map[string]combination{"all": all, "allSettled": allSettled, "any": anyOne, "race": race} {
		statics.Replace(name, func(call goja.FunctionCall) Value { return r.combine(kind, call) })
	}
}

func (r *Realm) construct(args []Value, newTarget *goja.Object) *goja.Object {
	executor := goja.FunctionCall{Arguments: args}.Argument(0)
	if !objects.IsCallable(executor) {
		panic(r.objects.NewError(objects.TypeError, "Promise resolver %s is not a function", objects.Describe(executor)))
	}

	prototype := r.intrinsic.prototype
	if newTarget != nil {
		prototype = objects.PrototypeFor(newTarget, prototype)
	}
	p := &Promise{realm: r}
	p.Object.Init(r.objects, p, prototype)

	resolve, reject := p.resolvingFunctions()
	if thrown := r.try(func() { objects.Invoke(executor.(*goja.Object), gojaabi.Undefined, resolve, reject) }); thrown != nil {
		objects.Invoke(reject, gojaabi.Undefined, thrown)
	}
	return p.Value()
}

func (r *Realm) requireClass(this Value, method string) *goja.Object {
	class, ok := this.(*goja.Object)
	if !ok {
		panic(r.objects.NewError(objects.TypeError, "Promise.%s called on non-object", method))
	}
	return class
}

// A capability is a promise of any class, and the means to settle it.
type capability struct {
	promise         *goja.Object
	native          *Promise // If the class is Promise itself.
	resolve, reject Value    // Otherwise.
	settled         bool
}

func (r *Realm) newCapability(class *goja.Object) *capability {
	if class == r.intrinsic.class {
		p := r.New()
		return &capability{promise: p.Value(), native: p}
	}
	construct := objects.ConstructorOf(class)
	if construct == nil {
		panic(r.objects.NewError(objects.TypeError, "%s is not a constructor", objects.Describe(class)))
	}

	c := &capability{resolve: gojaabi.Undefined, reject: gojaabi.Undefined}
	c.promise = construct([]Value{r.objects.NewFunction("", 2, func(call goja.FunctionCall) Value {
		if !gojaabi.IsUndefined(c.resolve) || !gojaabi.IsUndefined(c.reject) {
			panic(r.objects.NewError(objects.TypeError, "Promise executor has already been invoked with non-undefined arguments"))
		}
		c.resolve, c.reject = call.Argument(0), call.Argument(1)
		return gojaabi.Undefined
	})}, class)
	if !objects.IsCallable(c.resolve) || !objects.IsCallable(c.reject) {
		panic(r.objects.NewError(objects.TypeError, "Promise resolve or reject function is not callable"))
	}
	return c
}

// finish throws if a subclass's function does.
func (c *capability) finish(result Value, rejected bool) {
	switch {
	case c.native == nil && rejected:
		objects.Invoke(c.reject.(*goja.Object), gojaabi.Undefined, result)
	case c.native == nil:
		objects.Invoke(c.resolve.(*goja.Object), gojaabi.Undefined, result)
	case !c.settled:
		c.settled = true
		c.native.finish(result, rejected)
	}
}

// functions returns the capability's two functions, for a script to see.
func (c *capability) functions() (resolve, reject Value) {
	if c.resolve == nil {
		settler := func(rejects bool) Value {
			return c.native.Realm().NewFunction("", 1, func(call goja.FunctionCall) Value {
				c.finish(call.Argument(0), rejects)
				return gojaabi.Undefined
			})
		}
		c.resolve, c.reject = settler(false), settler(true)
	}
	return c.resolve, c.reject
}

// hasPlainSpecies reports, without running a script, whether `then` would make a plain promise.
func (r *Realm) hasPlainSpecies(p *Promise) bool {
	class := r.intrinsic.class
	return gojaabi.Identical(r.intrinsic.constructorProperty.Data(&p.Object), class) &&
		gojaabi.Identical(objects.Of(class).Own(speciesKey), r.intrinsic.species)
}

func (r *Realm) speciesOf(promise *goja.Object) *goja.Object {
	found := objects.Property(promise, "constructor")
	if gojaabi.IsUndefined(found) {
		return r.intrinsic.class
	}
	class, ok := found.(*goja.Object)
	if !ok {
		panic(r.objects.NewError(objects.TypeError, "The .constructor property is not an object"))
	}
	species := gojaabi.OrUndefined(speciesKey.Get(class, nil))
	if gojaabi.IsNullish(species) {
		return r.intrinsic.class
	}
	if objects.ConstructorOf(species) == nil {
		panic(r.objects.NewError(objects.TypeError, "object.constructor[Symbol.species] is not a constructor"))
	}
	return species.(*goja.Object)
}

// handlers is the arguments of `then`. Either is nil if it is no function.
type handlers struct{ onFulfilled, onRejected *goja.Object }

func handlersOf(call goja.FunctionCall) handlers {
	function := func(value Value) *goja.Object {
		if objects.IsCallable(value) {
			return value.(*goja.Object)
		}
		return nil
	}
	return handlers{function(call.Argument(0)), function(call.Argument(1))}
}

// run lets go of the handlers, which a settled promise must not keep alive.
func (h *handlers) run(r *Realm, result Value, rejected bool) (Value, bool) {
	handler := h.onFulfilled
	if rejected {
		handler = h.onRejected
	}
	*h = handlers{}
	if handler == nil {
		return result, rejected
	}
	if thrown := r.try(func() { result = objects.Invoke(handler, gojaabi.Undefined, result) }); thrown != nil {
		return thrown, true
	}
	return result, false
}

// A derived promise is what `then` returns, and is its own reaction.
type derived struct {
	Promise
	handlers
}

func (d *derived) React(result Value, rejected bool) { d.finish(d.run(d.realm, result, rejected)) }

func (r *Realm) then(call goja.FunctionCall) Value {
	p := Of(call.This)
	if p == nil {
		return nil
	}
	given := handlersOf(call)
	if r.hasPlainSpecies(p) {
		next := &derived{handlers: given}
		next.initUnannounced(r)
		p.Subscribe(next)
		return next.Value()
	}
	return r.thenOfSubclass(p, given)
}

func (r *Realm) thenOfSubclass(p *Promise, given handlers) Value {
	next := r.newCapability(r.speciesOf(p.Value()))
	p.Subscribe(ReactionFunc(func(result Value, rejected bool) {
		r.try(func() { next.finish(given.run(r, result, rejected)) })
	}))
	return next.promise
}

func (r *Realm) invokeThen(thenable Value, args ...Value) Value {
	return r.objects.CallMethod(r.objects.GetProperty(thenable, objects.NameKey("then")), thenable, args...)
}

func (r *Realm) finally(call goja.FunctionCall) Value {
	promise := r.requireClass(call.This, "prototype.finally")
	class, callback := r.speciesOf(promise), call.Argument(0)
	if !objects.IsCallable(callback) {
		return r.invokeThen(promise, callback, callback)
	}

	handler := func(rejected bool) Value {
		return r.objects.NewHolder(1, callback, func(call goja.FunctionCall) Value {
			result := call.Argument(0)
			cleanUp := r.resolveWith(class, objects.Invoke(callback.(*goja.Object), gojaabi.Undefined))
			return r.invokeThen(cleanUp, r.objects.NewHolder(0, result, func(goja.FunctionCall) Value {
				if rejected {
					panic(result)
				}
				return result
			}))
		})
	}
	return r.invokeThen(promise, handler(false), handler(true))
}

func (r *Realm) resolveWith(class *goja.Object, value Value) Value {
	if class == r.intrinsic.class {
		return r.Resolved(value).Value()
	}
	if p := Of(value); p != nil && objects.Property(p.Value(), "constructor") == class {
		return value
	}
	c := r.newCapability(class)
	c.finish(value, false)
	return c.promise
}

func (r *Realm) reject(call goja.FunctionCall) Value {
	c := r.newCapability(r.requireClass(call.This, "reject"))
	c.finish(call.Argument(0), true)
	return c.promise
}

func (r *Realm) withResolvers(call goja.FunctionCall) Value {
	c := r.newCapability(r.requireClass(call.This, "withResolvers"))
	resolve, reject := c.functions()
	return objects.Fill(r.objects.NewObject().Value(), []string{"promise", "resolve", "reject"}, c.promise, resolve, reject)
}

// attempt is Promise.try.
func (r *Realm) attempt(call goja.FunctionCall) Value {
	c := r.newCapability(r.requireClass(call.This, "try"))
	var result Value
	args := call.Arguments[min(1, len(call.Arguments)):]
	if thrown := r.try(func() { result = r.objects.CallMethod(call.Argument(0), gojaabi.Undefined, args...) }); thrown != nil {
		c.finish(thrown, true)
	} else {
		c.finish(result, false)
	}
	return c.promise
}
