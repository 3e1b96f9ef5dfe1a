package gonode

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/host/caller"
)

// This file stops the code of a call whose caller has given up.

const (
	// unwindAfter is how long such code may run on in one callback, if the runtime can outlive
	// stopping it. endAfter is for when it cannot.
	unwindAfter = 50 * time.Millisecond
	endAfter    = 250 * time.Millisecond
	// leastSightings tells code that is running from code that is waiting for a processor.
	leastSightings = 3
)

var errOverdue = fmt.Errorf("%w: the context of its call had ended", ErrTimeout)

// An overrun is a callback that has been seen running overdue code.
type overrun struct {
	callback  uint64
	since     time.Time
	sightings int
}

// stopIfOverdue runs in the middle of a long callback.
func (rt *Runtime) stopIfOverdue(callback uint64) {
	scope, seen := caller.Of(rt.realm), &rt.overrun
	if !scope.Overdue() {
		return
	}
	if seen.callback != callback {
		*seen = overrun{callback: callback, since: time.Now()}
	}
	seen.sightings++
	switch elapsed := time.Since(seen.since); {
	case seen.sightings < leastSightings || elapsed < unwindAfter:
	case rt.starting != nil && rt.starting.scope == scope && rt.canUnwind():
		rt.realm.VM.Interrupt(rt.starting)
	case elapsed >= endAfter:
		rt.thread.Abort(errOverdue)
	}
}

// canUnwind reports whether only the script and the language are on the stack. A host function,
// a stream or the module loader would be left halfway through a change.
func (rt *Runtime) canUnwind() bool {
	isBuiltIn := func(frame goja.StackFrame) bool { return strings.HasPrefix(frame.SrcName(), "node:") }
	if rt.hostCall.Load() != nil || slices.ContainsFunc(rt.realm.VM.CaptureCallStack(0, nil), isBuiltIn) {
		return false
	}
	const deepest = 4096
	counters := make([]uintptr, deepest)
	frames := runtime.CallersFrames(counters[:runtime.Callers(0, counters)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch name := frame.Function; {
		case strings.HasSuffix(name, "gonode.(*call).runUnwindable"):
			return true
		case strings.Contains(name, "gonode/internal/node/"), strings.Contains(name, "gonode/internal/web/"):
			return false
		}
	}
	return false
}

// runUnwindable is run for a call that stopIfOverdue may interrupt.
func (c *call) runUnwindable() {
	rt := c.rt
	rt.starting = c
	defer func() {
		rt.starting = nil
		cause := recover()
		if interrupt, ok := cause.(*goja.InterruptedError); ok && interrupt.Value() == c {
			rt.realm.VM.ClearInterrupt()
			if reason := rt.Err(); reason != nil { // That may have cleared Close's interrupt too.
				rt.realm.Halt(reason)
			}
		} else if cause != nil {
			panic(cause)
		}
	}()
	c.run()
}
