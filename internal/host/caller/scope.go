// Package caller carries the context of a Go call, or of an HTTP request, through the script
// that serves it and into the host functions that the script calls.
package caller

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// A Scope is the context that a call gives its host functions. It has the caller's values and
// deadline, and ends if the caller gives up or the runtime ends. It does not end when a caller
// that has its answer cancels, so work that a script leaves behind can finish.
type Scope struct {
	caller   context.Context
	lifetime context.Context
	ending   atomic.Pointer[ending] // Most scopes never need one.
	finished atomic.Bool
	overdue  atomic.Bool
	linking  sync.Once
}

type ending struct {
	once sync.Once
	done chan struct{}
	err  error
}

func (e *ending) end(err error) {
	e.once.Do(func() {
		e.err = err
		close(e.done)
	})
}

// New returns nil, which is a valid Scope for all but Context's methods, if ctx says nothing.
// That spares the script the cost of tracking async context.
func New(ctx, lifetime context.Context) *Scope {
	if ctx == context.Background() {
		return nil
	}
	return &Scope{caller: ctx, lifetime: lifetime}
}

func (s *Scope) needEnding() *ending {
	if s.ending.Load() == nil {
		s.ending.CompareAndSwap(nil, &ending{done: make(chan struct{})})
	}
	return s.ending.Load()
}

// Of returns the scope of the running code, or nil.
func Of(r *jsbind.Realm) *Scope {
	s, _ := r.Caller().(*Scope)
	return s
}

// Async returns the async context in which the call's code runs.
func (s *Scope) Async() *jsbind.Context {
	if s == nil {
		return nil
	}
	return jsbind.ContextFor(s)
}

// Abandon says that the caller has given up, and whether the call's code must be stopped.
func (s *Scope) Abandon(err error, stop bool) {
	if s != nil && !s.finished.Load() {
		s.needEnding().end(err)
		s.overdue.Store(stop)
	}
}

// Finish says that the script has given its answer.
func (s *Scope) Finish() {
	if s != nil {
		s.finished.Store(true)
	}
}

// Overdue reports whether code that runs in the scope must be stopped.
func (s *Scope) Overdue() bool { return s != nil && s.overdue.Load() && !s.finished.Load() }

// ForHost returns the context for a host function that starts now.
func (s *Scope) ForHost(lifetime context.Context) context.Context {
	switch {
	case s == nil:
		return lifetime
	case s.finished.Load():
		return withValues{lifetime, s}
	}
	return s
}

type withValues struct {
	context.Context
	values context.Context
}

func (c withValues) Value(key any) any { return c.values.Value(key) }

// Deadline implements context.Context.
func (s *Scope) Deadline() (time.Time, bool) { return s.caller.Deadline() }

// Value implements context.Context. Package context must not find the caller's end through it.
func (s *Scope) Value(key any) any { return context.WithoutCancel(s.caller).Value(key) }

// Done implements context.Context.
func (s *Scope) Done() <-chan struct{} {
	s.linking.Do(func() {
		ending := s.needEnding()
		unlink := context.AfterFunc(s.lifetime, func() { ending.end(context.Canceled) })
		// Most scopes never end, and the runtime must not keep one for each call it has served.
		runtime.AddCleanup(s, func(unlink func() bool) { unlink() }, unlink)
	})
	return s.needEnding().done
}

// Err implements context.Context.
func (s *Scope) Err() error {
	if err := s.lifetime.Err(); err != nil {
		s.needEnding().end(err)
	}
	ending := s.needEnding()
	select {
	case <-ending.done:
		return ending.err
	default:
		return nil
	}
}
