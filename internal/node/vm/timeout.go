package vm

import (
	"errors"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// An expiry is the interruption of one call, as distinct from that of an outer
// call or of the whole runtime.
type expiry struct {
	fired chan struct{}
}

// withTimeout calls run, and stops it with a catchable error if it takes too long.
func withTimeout(r *jsbind.Realm, milliseconds int64, run jsbind.Func) jsbind.Value {
	own := &expiry{make(chan struct{})}
	timer := time.AfterFunc(time.Duration(milliseconds)*time.Millisecond, func() {
		r.VM.Interrupt(own)
		close(own.fired)
	})

	call, _ := goja.AssertFunction(run.Object) // Only goja's Callable catches an interruption.
	result, err := call(jsbind.Undefined)
	interruption, interrupted := errors.AsType[*goja.InterruptedError](err)
	if !timer.Stop() {
		<-own.fired
		if !interrupted || interruption.Value() == own {
			r.VM.ClearInterrupt()
			panic(r.Error("ERR_SCRIPT_EXECUTION_TIMEOUT", "Script execution timed out after %dms", milliseconds))
		}
	}
	if err != nil {
		panic(err)
	}
	return result
}
