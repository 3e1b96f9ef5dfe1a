package jsbind

// A Resource is a [Lifetimes]' own record of some deferred work. It travels in the
// async context that the work has saved.
type Resource any

// Lifetimes follows deferred work for async_hooks. Unlike an [Observer], it may run JavaScript.
type Lifetimes interface {
	// Create is told that the running code is deferring work of a kind, as given to
	// [Realm.Capture]. It returns nil for work that it does not follow.
	Create(kind string) Resource
	// Wait is told that the work has joined its queue, or left it.
	Wait(resource Resource, waiting bool)
	// Switch is told that whatever was running has ended, and that a callback of the
	// resource starts, unless that is nil.
	Switch(resource Resource)
	// Push is told that a callback of the resource starts inside the current one, and Pop, with
	// what Push returned, that it has ended.
	Push(resource Resource) (depth int)
	Pop(depth int)
}

// RunResource runs a callback of a resource inside the current one. It is no method of
// the interface, through which every callback given to [Realm.Enter] would escape to the heap.
func (r *Realm) RunResource(lifetimes Lifetimes, resource Resource, callback func()) {
	depth := lifetimes.Push(resource)
	thrown := r.Try(callback)
	lifetimes.Pop(depth)
	if thrown != nil {
		panic(thrown)
	}
}

// FollowLifetimes installs the realm's one Lifetimes.
func (r *Realm) FollowLifetimes(lifetimes Lifetimes) { r.lifetimes = lifetimes }

// Resource returns the record of the work that saved this context, or nil.
func (c *Context) Resource() Resource {
	if c == nil {
		return nil
	}
	return c.resource
}

// endStep ends a callback or a tick.
func (r *Realm) endStep() {
	if r.lifetimes != nil {
		r.lifetimes.Switch(nil)
	}
}

func (r *Realm) enterNested(context *Context, callback func()) {
	if resource := context.Resource(); resource != nil {
		r.WithContext(context, func() { r.RunResource(r.lifetimes, resource, callback) })
	} else {
		r.WithContext(context, callback)
	}
}

func (r *Realm) followed(f func()) func() {
	resource := r.lifetimes.Create("microtask")
	if resource == nil {
		return f
	}
	return func() { r.RunResource(r.lifetimes, resource, f) }
}
