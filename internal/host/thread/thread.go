// Package thread owns the life of a realm on its own loop and goroutine: starting
// it, stopping it from outside, and ending the threads that it started along with
// it. An embedded runtime and a Worker are each one Thread.
package thread

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A Platform says how realms are made and run. It is given, not imported, since
// the modules that it lists start threads themselves.
type Platform struct {
	NewRealm func(*uv.Loop, *jsbind.Host) *jsbind.Realm
	Run      func(r *jsbind.Realm, entry func()) error
}

// A Thread is a realm, its loop and the goroutine that runs them. Any goroutine may
// call its methods, unless they say otherwise.
type Thread struct {
	Realm *jsbind.Realm
	// Explain, if set before the first Enter, converts the reason that the realm
	// halted. It runs on the thread's goroutine.
	Explain func(reason error) error

	// Prepare, if set before the first Enter, runs at the start of the first callback.
	Prepare func(*jsbind.Realm)

	platform Platform
	end      context.CancelCauseFunc
	finished chan struct{}
	starting sync.Once
	started  atomic.Bool
	children sync.WaitGroup

	callbackLimit time.Duration
	limitReason   error

	watched
}

// New makes a thread that has not started, and sets host.Lifetime. Stop releases it.
func New(platform Platform, host *jsbind.Host, options uv.Options) (*Thread, error) {
	options.Descriptors = host.Descriptors
	loop, err := uv.NewLoop(options)
	if err != nil {
		return nil, err
	}
	host.Origin = time.Now()
	t := &Thread{platform: platform, finished: make(chan struct{})}
	host.Lifetime, t.end = context.WithCancelCause(context.Background())
	t.Realm = platform.NewRealm(loop, host)
	jsbind.Shared(t.Realm, func(own **Thread, _ *jsbind.Realm) { *own = t })
	return t, nil
}

// Spawn makes a thread that ends with the calling realm's, and has its module
// source, compiled code and limits. Finished is called on another
// goroutine once the new thread is over.
func Spawn(r *jsbind.Realm, host *jsbind.Host, finished func()) (*Thread, error) {
	own := jsbind.Existing[*Thread](r)
	if own == nil {
		return nil, errors.New("this realm cannot start threads")
	}
	parent := *own
	child, err := New(parent.platform, host, uv.Options{})
	if err != nil {
		return nil, err
	}
	host.Origin = r.Host.Origin
	module.Inherit(child.Realm, r)
	if parent.callbackLimit > 0 {
		child.LimitCallbacks(parent.callbackLimit, parent.limitReason)
	}
	if parent.memoryLimit > 0 {
		child.LimitMemory(parent.memoryLimit)
	}
	parent.children.Go(func() {
		select {
		case <-child.finished:
		case <-r.Host.Lifetime.Done():
			child.Stop(parent.Err())
			<-child.finished
		}
		finished()
	})
	return child, nil
}

// LimitCallbacks stops the thread for the given reason when one callback runs for
// longer than limit. Call it before the first Enter.
func (t *Thread) LimitCallbacks(limit time.Duration, reason error) {
	t.callbackLimit, t.limitReason = limit, reason
	watchdog := time.AfterFunc(limit, func() { t.Stop(reason) })
	watchdog.Stop()
	t.Realm.OnProgress(func(running bool) {
		if running {
			watchdog.Reset(limit)
		} else {
			watchdog.Stop()
		}
	})
}

// Enter runs f as a callback of the loop. The first one starts the loop, and so
// runs ahead of its first turn as a main script does.
func (t *Thread) Enter(f func()) {
	first := false
	t.starting.Do(func() {
		first = true
		t.started.Store(true)
		go t.run(f)
	})
	if !first {
		t.Realm.Loop.Post(func() { t.Realm.Enter(nil, f) })
	}
}

// HasStarted reports whether Enter has been called, after which it only posts to the loop.
func (t *Thread) HasStarted() bool { return t.started.Load() }

func (t *Thread) run(entry func()) {
	outcome := t.platform.Run(t.Realm, func() {
		if t.Prepare != nil {
			t.Prepare(t.Realm)
		}
		entry()
	})
	if t.Explain != nil {
		outcome = t.Explain(outcome)
	}
	t.finish(outcome)
}

func (t *Thread) finish(outcome error) {
	t.end(outcome)
	// A command's process is about to end, and its children may be meant to outlive it.
	if !t.Realm.Host.OwnsProcess() {
		_ = t.Realm.Loop.Close() // Closing the poller is all that can fail, to no effect.
		t.children.Wait()
	} else if module.RecordsCoverage(t.Realm) {
		t.children.Wait() // Each saves its own as it ends.
	}
	close(t.finished)
}

// Stop ends the thread, whatever it is doing, and does not wait for that.
func (t *Thread) Stop(reason error) {
	r := t.Realm
	t.end(reason)
	t.starting.Do(func() { t.finish(reason) })
	r.VM.Interrupt(reason)
	r.Loop.Post(func() { r.Enter(nil, func() { r.Halt(reason) }) })
}

// Err returns why the thread is over or ending, or nil while it is alive.
func (t *Thread) Err() error { return context.Cause(t.Realm.Host.Lifetime) }

// Finished is closed once the loop has stopped and been released, as have those
// of the threads that it spawned.
func (t *Thread) Finished() <-chan struct{} { return t.finished }
