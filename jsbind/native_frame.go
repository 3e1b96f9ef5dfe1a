package jsbind

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/engine"
)

// goja runs promise jobs as soon as its call stack empties, which is before
// nextTick callbacks could run, and its stack overflow cannot be caught. So the
// whole loop runs inside one native call, and we drain the job queue ourselves.

// maxCallDepth is close to the depth that V8 reaches with small frames.
const maxCallDepth = 10_000

var trampoline = NewScript(engine.EntryName, "native();")

// insideNativeCall runs body under a native frame that stays on the call stack.
//
// goja reads the name of every native frame while it builds a stack trace, the
// one for an overflow included. Throwing from this frame's name getter at that
// moment replaces goja's uncatchable error with an ordinary RangeError.
func (r *Realm) insideNativeCall(body func()) {
	frame := r.NewFunction("", 0, func(Call) Value {
		body()
		return nil
	})
	buildingError := false
	name := r.NewFunction("", 0, func(Call) Value {
		if r.Engine.CallDepth() > maxCallDepth && !buildingError {
			buildingError = true
			r.VM.SetMaxCallStackSize(2 * maxCallDepth)
			defer func() {
				r.VM.SetMaxCallStackSize(maxCallDepth)
				buildingError = false
			}()
			panic(r.NewError("RangeError", "Maximum call stack size exceeded"))
		}
		return r.String("")
	})
	must(frame.DefineAccessorProperty("name", name, nil, goja.FLAG_FALSE, goja.FLAG_FALSE))
	trampoline.function(r).Call(Undefined, Undefined, Undefined, frame)
}
