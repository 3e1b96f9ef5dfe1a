package webstream

import "github.com/gonode/gonode/jsbind"

type promiseState uint8

const (
	pending promiseState = iota
	fulfilled
	rejected
)

// A Promise takes the same microtask ticks as a script's promise. Most of those in
// the Streams Standard never reach a script, so it makes a real one only on demand.
type Promise struct {
	realm     *jsbind.Realm
	state     promiseState
	handled   bool
	value     jsbind.Value
	explain   func() jsbind.Value // makes the reason of a rejection, when that is first wanted
	reactions []reaction
	exposed   *jsbind.Promise
}

type reaction struct {
	fulfilled, rejected func(jsbind.Value)
	context             *jsbind.Context
}

// NewPromise makes a pending promise.
func NewPromise(r *jsbind.Realm) *Promise { return &Promise{realm: r} }

func (m *module) pending() *Promise { return NewPromise(m.Realm) }

func (m *module) resolved() *Promise {
	return &Promise{realm: m.Realm, state: fulfilled, value: jsbind.Undefined}
}

func (m *module) rejected(reason jsbind.Value) *Promise {
	return &Promise{realm: m.Realm, state: rejected, value: reason}
}

// attempt is an async function: the promise follows what f returns or throws.
func (m *module) attempt(f func() jsbind.Value) *Promise {
	p := m.pending()
	if thrown := m.Try(func() { p.follow(f()) }); thrown != nil {
		p.Reject(thrown)
	}
	return p
}

// follow resolves the promise with a value that may be a thenable.
func (p *Promise) follow(value jsbind.Value) {
	if jsbind.IsThenable(value) {
		p.realm.QueueMicrotask(func() { p.realm.Await(value, p.Fulfil, p.Reject) })
	} else {
		p.Fulfil(value)
	}
}

// Fulfil fulfils a pending promise. A nil value is undefined, and a thenable is not followed.
func (p *Promise) Fulfil(value jsbind.Value) { p.settle(fulfilled, jsbind.OrUndefined(value)) }

// Reject rejects a pending promise.
func (p *Promise) Reject(reason jsbind.Value) { p.settle(rejected, reason) }

func (p *Promise) settle(state promiseState, value jsbind.Value) {
	if p.state != pending {
		return
	}
	p.state, p.value = state, value
	for _, each := range p.reactions {
		p.schedule(each)
	}
	p.reactions = nil
	if p.exposed != nil {
		p.publish()
	}
}

// then calls one of the functions, which may be nil, in a microtask.
func (p *Promise) then(onFulfilled, onRejected func(jsbind.Value)) {
	each := reaction{onFulfilled, onRejected, p.realm.Context()}
	if p.state == pending {
		p.reactions = append(p.reactions, each)
	} else {
		p.schedule(each)
	}
}

// thenUndefined derives a promise that drops the value.
func (p *Promise) thenUndefined() *Promise {
	derived := NewPromise(p.realm)
	p.then(func(jsbind.Value) { derived.Fulfil(nil) }, derived.Reject)
	return derived
}

func (p *Promise) schedule(each reaction) {
	f := each.fulfilled
	if p.state == rejected {
		f = each.rejected
	}
	if f != nil {
		p.realm.QueueMicrotask(func() { p.realm.WithContext(each.context, func() { f(p.outcome()) }) })
	}
}

// quietly rejects the promise, or a new one if it has settled, without the
// rejection ever counting as unhandled.
func (p *Promise) quietly(reason jsbind.Value) *Promise {
	if p.state != pending {
		p = NewPromise(p.realm)
	}
	p.handled = true
	p.Reject(reason)
	return p
}

// quietlyBecause is quietly for a reason that is dear to make and seldom read.
func (p *Promise) quietlyBecause(explain func() jsbind.Value) *Promise {
	if p.state != pending {
		p = NewPromise(p.realm)
	}
	p.explain = explain
	return p.quietly(nil)
}

func (p *Promise) outcome() jsbind.Value {
	if p.explain != nil {
		p.value, p.explain = p.explain(), nil
	}
	return p.value
}

// Value returns the promise as scripts see it.
func (p *Promise) Value() jsbind.Value {
	if p.exposed == nil {
		p.exposed = p.realm.NewPromise()
		p.publish()
	}
	return p.exposed.Value()
}

func (p *Promise) publish() {
	switch p.state {
	case fulfilled:
		p.exposed.Fulfil(p.value)
	case rejected:
		if p.handled {
			ignore := func(jsbind.Value) {}
			p.realm.Await(p.exposed.Value(), ignore, ignore)
		}
		p.exposed.Reject(p.outcome())
	}
}
