package vm

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// withTimeout calls run, and stops it with a catchable error if it takes too long.
func withTimeout(r *jsbind.Realm, milliseconds int64, run jsbind.Func) jsbind.Value {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(milliseconds)*time.Millisecond)
	defer cancel()
	result, stopped := runUntilDone(ctx, r, run)
	if stopped {
		panic(r.Error("ERR_SCRIPT_EXECUTION_TIMEOUT", "Script execution timed out after %dms", milliseconds))
	}
	return result
}

// withBreakOnSigint calls run, and stops it with a catchable error on SIGINT. A realm
// that shares its process has no signals.
func withBreakOnSigint(r *jsbind.Realm, run jsbind.Func) jsbind.Value {
	if !r.Host.OwnsProcess() {
		return run.Call(jsbind.Undefined)
	}
	defer uv.Subscribe(make(chan os.Signal, 1), syscall.SIGINT)() // It must not end the process meanwhile.
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	defer cancel()
	defer suspendListeners(r, r.String("SIGINT"))()
	result, stopped := runUntilDone(ctx, r, run)
	if stopped {
		panic(r.Error("ERR_SCRIPT_EXECUTION_INTERRUPTED", "Script execution was interrupted by `SIGINT`"))
	}
	return result
}

// suspendListeners keeps the signal that stops a script from also reaching the process's listeners.
func suspendListeners(r *jsbind.Realm, signalName jsbind.Value) (resume func()) {
	process := r.Require("process").(*jsbind.Object)
	listeners := jsbind.Items(r.Invoke(process, "rawListeners", signalName).ToObject(r.VM))
	r.Invoke(process, "removeAllListeners", signalName)
	return func() {
		for _, listener := range listeners {
			r.Invoke(process, "on", signalName, listener)
		}
	}
}

// An expiry is the interruption of one call, as distinct from that of an outer
// call or of the whole runtime.
type expiry struct {
	fired chan struct{}
}

// runUntilDone calls run, and interrupts it when ctx is done.
func runUntilDone(ctx context.Context, r *jsbind.Realm, run jsbind.Func) (result jsbind.Value, stopped bool) {
	own := &expiry{make(chan struct{})}
	disarm := context.AfterFunc(ctx, func() {
		r.VM.Interrupt(own)
		close(own.fired)
	})
	defer disarm()

	call, _ := goja.AssertFunction(run.Object) // Only goja's Callable catches an interruption.
	result, err := call(jsbind.Undefined)
	interruption, interrupted := errors.AsType[*goja.InterruptedError](err)
	if !disarm() {
		<-own.fired
		if !interrupted || interruption.Value() == own {
			r.VM.ClearInterrupt()
			return nil, true
		}
	}
	if err != nil {
		panic(err)
	}
	return result, false
}
