package jsbind

import (
	"context"
)

// A Context is an immutable set of async-local values. Code that defers a
// callback saves [Realm.Context] and hands it to [Realm.Enter]. Nil is empty.
type Context struct {
	entries  []contextEntry
	cause    Cause
	caller   context.Context
	resource Resource
}

// ContextFor returns an empty async context for work that Go code has asked for.
func ContextFor(caller context.Context) *Context { return &Context{caller: caller} }

// Caller returns what ContextFor was given for the work that led to the running code, or nil.
func (r *Realm) Caller() context.Context {
	if r.context == nil {
		return nil
	}
	return r.context.caller
}

type contextEntry struct {
	key   *Object
	value Value
}

// Get returns the value stored under key, or nil.
func (c *Context) Get(key *Object) Value {
	if c != nil {
		for _, entry := range c.entries {
			if entry.key == key {
				return entry.value
			}
		}
	}
	return nil
}

// With returns a copy in which key has the given value. A nil value removes it.
func (c *Context) With(key *Object, value Value) *Context {
	var entries []contextEntry
	var caller context.Context
	if c != nil {
		caller = c.caller
		for _, entry := range c.entries {
			if entry.key != key {
				entries = append(entries, entry)
			}
		}
	}
	if value != nil {
		entries = append(entries, contextEntry{key, value})
	}
	return &Context{entries: entries, caller: caller}
}

// Context returns the current async context, for deferred work to save.
func (r *Realm) Context() *Context { return r.Capture("") }

// CurrentContext is [Realm.Context] for code that defers nothing.
func (r *Realm) CurrentContext() *Context { return r.context }

// SetContext changes the async context for the rest of the current callback.
func (r *Realm) SetContext(context *Context) {
	if context != r.context {
		r.switchContext(context)
	}
}

func (r *Realm) switchContext(context *Context) {
	if context != nil {
		// Promises pay for tracking only once a script uses a context.
		r.trackPromises()
	}
	r.stampQueuedJobs()
	r.context = context
}

// WithContext runs f in another async context.
func (r *Realm) WithContext(context *Context, f func()) {
	defer r.SetContext(r.context)
	r.SetContext(context)
	f()
}

func (r *Realm) trackPromises() {
	r.Engine.Promises.Contexts = (*promiseContext)(r.main)
	r.VM.SetAsyncContextTracker((*promiseContext)(r.main)) // For the promises that a host makes through goja.
}

// promiseContext runs each reaction in the context in which it was registered.
type promiseContext Realm

func (p *promiseContext) Grab() any { return (*Realm)(p).Capture("promise") }

func (p *promiseContext) Resumed(saved any) {
	context, _ := saved.(*Context)
	if p.observer != nil {
		p.observer.Identify(context.Cause())
	}
	(*Realm)(p).SetContext(context)
}

// Exited has nothing to restore: every job starts by setting its own context.
func (p *promiseContext) Exited() {}
