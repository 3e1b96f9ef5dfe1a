package jsbind

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/dop251/goja"
)

// Halted is the panic with which [Realm.Halt] unwinds the JavaScript stack.
// goja runs no catch or finally block for a
// panic of a type that it does not know.
type Halted struct{}

// Run calls body, which is expected to run the loop, and returns the reason the
// realm halted, or nil. All JavaScript must run inside it.
func (r *Realm) Run(body func()) error {
	// goja would run promise jobs whenever its call stack emptied, which is before ticks could run.
	if thrown := r.guard(func() { r.Engine.Machine.Hold(body) }); thrown != nil && r.halted == nil {
		r.halted = fmt.Errorf("uncaught outside any callback: %s", thrown)
	}
	for _, f := range r.atEnd {
		f()
	}
	return r.halted
}

// AtEnd calls f, which may not run JavaScript, just before Run returns.
func (r *Realm) AtEnd(f func()) { r.atEnd = append(r.atEnd, f) }

// Halt ends the realm for the given reason. It does not return, and no more
// JavaScript runs: not even finally blocks.
func (r *Realm) Halt(reason error) {
	r.stop(reason)
	panic(Halted{})
}

func (r *Realm) stop(reason error) {
	if r.halted == nil {
		r.halted = reason
	}
	r.Loop.Stop()
}

// Halted returns the reason the realm ended, or nil while it is alive.
func (r *Realm) Halted() error { return r.halted }

// Enter runs a callback from the loop in an async context, then drains the tick
// and microtask queues. If the callback throws, Enter reports the exception as
// uncaught, leaves the queues for the next callback and returns false.
//
// Inside another callback, Enter only switches the context: the drain and any
// exception belong to the outermost one.
func (r *Realm) Enter(context *Context, callback func()) (completed bool) {
	if r.inCallback {
		r.enterNested(context, callback)
		return true
	}
	if r.halted != nil {
		return true
	}
	r.inCallback = true
	r.noteProgress(true)
	thrown := r.guard(func() {
		r.Begin(context)
		callback()
		completed = true
		r.drain()
	})
	for thrown != nil && r.halted == nil {
		thrown = r.guard(func() {
			r.Hooks.Uncaught(r.main, thrown)
			r.endStep()
		})
	}
	r.SetContext(nil)
	r.inCallback = false
	r.Engine.Machine.ClearUnused()
	r.Engine.ReleaseWeakValues()
	if r.observer != nil {
		r.observer.End()
	}
	r.noteProgress(false)
	return completed || r.halted != nil
}

// guard is Try for the outermost frame, where nothing may escape.
func (r *Realm) guard(f func()) (thrown Value) {
	defer func() {
		switch cause := recover().(type) {
		case nil, Halted:
		case *goja.InterruptedError:
			r.stop(cause)
		case *goja.StackOverflowError:
			thrown = r.NewError("RangeError", "Maximum call stack size exceeded")
		case runtime.Error:
			// A bug in a binding ends this script, not the process that hosts it.
			thrown = r.Error("ERR_INTERNAL_ASSERTION", "This is a bug in gonode: %v\n%s", cause, debug.Stack())
		default:
			thrown = r.Error("ERR_INTERNAL_ASSERTION", "Go panic: %v", cause)
		}
	}()
	return r.Try(f)
}

// Try runs f and returns what it threw, or nil.
func (r *Realm) Try(f func()) (thrown Value) { return r.Engine.Machine.Try(f) }

// Isolate runs f and reports what it throws as uncaught, without disturbing the
// caller.
func (r *Realm) Isolate(f func()) {
	if thrown := r.Try(f); thrown != nil {
		r.Hooks.Uncaught(r.main, thrown)
	}
}

// Drain runs all ticks, then all microtasks, again while ticks remain, and then
// reports rejections. Only code that runs several callbacks in one Enter needs
// to call it. An exception from a tick passes through.
func (r *Realm) Drain() {
	r.drain()
	r.noteProgress(true)
}

// OnProgress tells f true when a callback from the loop starts, and false when the
// last of a run of them has ended, its ticks and microtasks included.
func (r *Realm) OnProgress(f func(running bool)) { r.onProgress = append(r.onProgress, f) }

func (r *Realm) noteProgress(running bool) {
	for _, f := range r.onProgress {
		f(running)
	}
}

func (r *Realm) drain() {
	r.endStep()
	for r.HasQueuedWork() {
		r.runTicks()
		r.RunMicrotasks()
		if r.ticks.Len() == 0 {
			r.reportRejections()
		}
	}
}

// HasQueuedWork reports whether Drain has anything to do.
func (r *Realm) HasQueuedWork() bool {
	return r.ticks.Len() > 0 || len(*r.jobs) > 0 || r.rejections.waiting()
}
