// Package promise implements promises in place of goja's, each of which comes with two
// functions and a map. Here a function is made only when a script can see it. Jobs go
// into goja's queue, in the order that the language prescribes.
package promise

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// Value is any JavaScript value.
type Value = goja.Value

// A Realm is the promises of one runtime.
type Realm struct {
	*Agent

	objects   *objects.Realm
	jobs      *jobQueue
	class     func() *goja.Object
	intrinsic *intrinsics // Nil until the class is first used.
}

// An Agent is what the realms on one machine share.
type Agent struct {
	// Contexts, if set, carries an async context from where a reaction is added to where it runs.
	Contexts goja.AsyncContextTracker
	// OnRejection is told of a promise that is rejected with no handler, and of one that then gains one.
	OnRejection func(promise *goja.Object, operation goja.PromiseRejectionOperation)
	// Hooks is nil unless a script is following promises.
	Hooks Hooks

	// running is set once a realm has a queue of its own. It gives the realm whose code is running.
	running func() *Realm
}

// Init is for a runtime that has run nothing yet. With a parent, which may be nil, the two share a queue of jobs.
func (r *Realm) Init(realm *objects.Realm, parent *Realm) {
	r.objects = realm
	if parent == nil {
		r.Agent = new(Agent)
		r.jobs = newJobQueue(r)
	} else {
		r.Agent, r.jobs = parent.Agent, parent.jobs
	}

	key := objects.NameKey("Promise")
	realm.Global.Amend(key, func(class Value) { r.replaceClass(class.(*goja.Object)) })
	r.class = realm.Global.Keep(key)
	realm.VM.SetPromiseRejectionTracker(func(foreign *goja.Promise, operation goja.PromiseRejectionOperation) {
		r.noteRejection(realm.VM.ToValue(foreign).(*goja.Object), operation)
	})
}

func (r *Realm) intrinsics() *intrinsics {
	if r.intrinsic == nil {
		r.class()
	}
	return r.intrinsic
}

func (r *Realm) noteRejection(promise *goja.Object, operation goja.PromiseRejectionOperation) {
	if r.OnRejection != nil {
		r.OnRejection(promise, operation)
	}
}

// A Reaction is what waits for a promise.
type Reaction interface {
	// React runs as a job. It must not throw.
	React(result Value, rejected bool)
}

// ReactionFunc makes a function a Reaction.
type ReactionFunc func(result Value, rejected bool)

// React calls the function.
func (f ReactionFunc) React(result Value, rejected bool) { f(result, rejected) }

type subscription struct {
	reaction Reaction
	context  any
}

// A Promise is a promise object.
type Promise struct {
	objects.Object
	realm  *Realm
	result Value
	first  subscription
	others *[]subscription

	state   uint8 // A goja.PromiseState.
	handled bool
}

// New makes a pending promise. It is a native one even if a script has replaced the global.
func (r *Realm) New() *Promise {
	p := new(Promise)
	p.Init(r)
	return p
}

// Init is New for a promise that is part of something else.
func (p *Promise) Init(r *Realm) {
	p.initUnannounced(r)
	if r.Hooks != nil {
		r.Hooks.Init(p, nil)
	}
}

func (p *Promise) initUnannounced(r *Realm) {
	p.realm = r
	p.Object.Init(r.objects, p, r.intrinsics().prototype)
}

// Of returns nil unless value is a promise of ours.
func Of(value Value) *Promise { return objects.As[Promise](value) }

// Inspect returns the state and result of a promise, ours or one that a host made through goja.
func Inspect(value Value) (state goja.PromiseState, result Value, isPromise bool) {
	if p := Of(value); p != nil {
		return p.State(), p.result, true
	}
	if object, ok := value.(*goja.Object); ok && gojaabi.TypeName(object) == "Promise" {
		foreign := object.Export().(*goja.Promise)
		return foreign.State(), foreign.Result(), true
	}
	return state, nil, false
}

// State says whether the promise has settled, and how.
func (p *Promise) State() goja.PromiseState { return goja.PromiseState(p.state) }

// Waiter returns the reaction of a pending promise that has just one, or else nil.
func (p *Promise) Waiter() Reaction {
	if p.others != nil {
		return nil
	}
	if hooked, ok := p.first.reaction.(*hookedReaction); ok {
		return hooked.Reaction
	}
	return p.first.reaction
}

// Fulfil fulfils a pending promise with a value, which is not taken for a thenable.
func (p *Promise) Fulfil(value Value) { p.settle(goja.PromiseStateFulfilled, value) }

// Reject rejects a pending promise.
func (p *Promise) Reject(reason Value) { p.settle(goja.PromiseStateRejected, reason) }

func (p *Promise) settle(state goja.PromiseState, result Value) {
	if p.State() != goja.PromiseStatePending {
		return
	}
	p.state, p.result = uint8(state), result
	if p.realm.Hooks != nil {
		p.realm.Hooks.Settled(p)
	}
	rejected := state == goja.PromiseStateRejected
	if rejected && !p.handled {
		p.realm.noteRejection(p.Value(), goja.PromiseRejectionReject)
	}

	if p.first.reaction != nil {
		p.realm.jobs.add(p.first, result, rejected)
	}
	if p.others != nil {
		for _, other := range *p.others {
			p.realm.jobs.add(other, result, rejected)
		}
	}
	p.first, p.others = subscription{}, nil
}

// Subscribe is `then` for Go.
func (p *Promise) Subscribe(reaction Reaction) {
	if p.realm.Hooks != nil {
		reaction = p.realm.hooked(reaction, p)
	}
	if p.realm.running != nil {
		reaction = &queuedReaction{reaction, p.realm.running().jobs}
	}
	added := p.realm.subscriptionOf(reaction)
	switch {
	case p.State() != goja.PromiseStatePending:
		rejected := p.State() == goja.PromiseStateRejected
		if rejected && !p.handled {
			p.realm.noteRejection(p.Value(), goja.PromiseRejectionHandle)
		}
		p.realm.jobs.add(added, p.result, rejected)
	case p.first.reaction == nil:
		p.first = added
	case p.others == nil:
		p.others = &[]subscription{added}
	default:
		*p.others = append(*p.others, added)
	}
	p.handled = true
}

func (r *Realm) subscriptionOf(reaction Reaction) subscription {
	if r.Contexts == nil {
		return subscription{reaction: reaction}
	}
	return subscription{reaction, r.Contexts.Grab()}
}

// Await is `await` for Go. It throws if reading a promise's constructor does.
func (r *Realm) Await(value Value, reaction Reaction) {
	if objects.IsObject(value) || r.Hooks != nil {
		r.Resolved(value).Subscribe(reaction)
	} else {
		r.jobs.add(r.subscriptionOf(reaction), value, false)
	}
}

// Resolved is Promise.resolve.
func (r *Realm) Resolved(value Value) *Promise {
	if p := Of(value); p != nil && gojaabi.Identical(r.intrinsics().constructorProperty.GetFrom(&p.Object, value), r.intrinsic.class) {
		return p
	}
	p := r.New()
	p.Resolve(value)
	return p
}

// Resolve makes a pending promise follow a thenable, or fulfils it with any other value. Call it once.
func (p *Promise) Resolve(value Value) {
	object, ok := value.(*goja.Object)
	if !ok {
		p.Fulfil(value)
		return
	}
	if object == p.Value() {
		p.Reject(p.Realm().NewError(objects.TypeError, "Chaining cycle detected for promise #<Promise>"))
		return
	}

	then, thrown := p.realm.thenOf(object)
	switch {
	case thrown != nil:
		p.Reject(thrown)
	case objects.IsCallable(then):
		var follow Reaction = &following{p, then.(*goja.Object)}
		if p.realm.Hooks != nil {
			follow = &hookedReaction{follow, p}
		}
		jobs := p.realm.jobs
		if source := Of(object); source != nil {
			jobs = source.realm.jobs // As in V8, it goes by the realm of `then`.
		}
		jobs.addUntracked(follow, object)
	default:
		p.Fulfil(value)
	}
}

func (r *Realm) thenOf(object *goja.Object) (then, thrown Value) {
	if o := objects.Of(object); o != nil {
		then = r.intrinsic.thenProperty.Data(o)
		if then != nil {
			return then, nil
		}
	}
	thrown = r.try(func() { then = r.intrinsic.thenProperty.Get(object) })
	return then, thrown
}

// try returns what f throws, or nil.
func (r *Realm) try(f func()) Value { return r.objects.Machine.Try(f) }

// following is the job that lets a thenable settle a promise.
type following struct {
	promise *Promise
	then    *goja.Object
}

func (f *following) React(thenable Value, _ bool) {
	r := f.promise.realm
	if source := Of(thenable); source != nil && f.then == r.intrinsic.then && r.hasPlainSpecies(source) {
		source.Subscribe((*follower)(f.promise))
		return
	}
	resolve, reject := f.promise.resolvingFunctions()
	if thrown := r.try(func() { objects.Invoke(f.then, thenable, resolve, reject) }); thrown != nil {
		objects.Invoke(reject, gojaabi.Undefined, thrown)
	}
}

// A follower is a promise that settles as another has.
type follower Promise

func (f *follower) React(result Value, rejected bool) { (*Promise)(f).finish(result, rejected) }

func (p *Promise) finish(result Value, rejected bool) {
	if rejected {
		p.Reject(result)
	} else {
		p.Resolve(result)
	}
}
