package fs

import (
	"slices"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// An operation checks its arguments on the loop and returns the job to do.
type operation func(m *module, c call) job

// A job is a jsbind.Job with what file operations need besides.
type job struct {
	// work may run on another goroutine, so it must not touch JavaScript values.
	work func() error
	// result runs on the loop after work has succeeded. It is nil if there is none.
	result func() value

	// echo is the buffer that a read or write hands back along with its count.
	echo value
	// signal makes an asynchronous form fail if it aborts before the result is in.
	signal *jsbind.Object
	// turns is how many trips to the pool Node makes for this job, if several.
	// Programs rely on those taking a turn each, so success waits as long.
	turns uint64
	// script is set if work calls back into JavaScript.
	script *consultant
}

// An outcome receives a failure, a result or neither.
type outcome func(failure, result value)

func (m *module) runSync(j job) value {
	m.r.Check(j.work())
	if j.result == nil {
		return jsbind.Undefined
	}
	return jsbind.OrUndefined(j.result())
}

// start runs a job on the pool.
func (m *module) start(j job, done outcome) {
	r := m.r
	if j.signal != nil {
		if events.Aborted(j.signal) {
			r.NextTick(func() { done(events.AbortError(r, j.signal), nil) })
			return
		}
		done = m.unlessAborted(j.signal, done)
	}
	if j.script != nil {
		j.script.start(j, done)
		return
	}
	r.Submit(jsbind.Job{Work: j.work, Result: j.result, Turns: j.turns}, done)
}

func (m *module) unlessAborted(signal *jsbind.Object, done outcome) outcome {
	return func(failure, result value) {
		if failure == nil && events.Aborted(signal) {
			failure = events.AbortError(m.r, signal)
		}
		done(failure, result)
	}
}

func (m *module) syncForm(operate operation) jsbind.Native {
	return func(c call) value { return m.runSync(operate(m, c)) }
}

// callbackForm takes the last function among the arguments as the callback. The
// operation sees only those before it.
func (m *module) callbackForm(operate operation, callbackName string) jsbind.Native {
	return func(c call) value {
		for i, argument := range slices.Backward(c.Arguments) {
			if callback, ok := jsbind.AsFunc(argument); ok {
				c.Arguments = c.Arguments[:i]
				j := operate(m, c)
				m.start(j, m.callBack(callback, j.echo))
				return jsbind.Undefined
			}
		}
		operate(m, c) // An earlier bad argument is the one to report.
		panic(m.r.InvalidArgType(callbackName, jsbind.Undefined, "function"))
	}
}

// callBack delivers an outcome to an error-first callback.
func (m *module) callBack(callback jsbind.Func, echo value) outcome {
	return func(failure, result value) {
		switch {
		case failure != nil && echo != nil:
			callback.Call(jsbind.Undefined, failure, m.r.Int(0), echo)
		case failure != nil:
			callback.Call(jsbind.Undefined, failure)
		case echo != nil:
			callback.Call(jsbind.Undefined, jsbind.Null, result, echo)
		case result != nil:
			callback.Call(jsbind.Undefined, jsbind.Null, result)
		default:
			callback.Call(jsbind.Undefined, jsbind.Null)
		}
	}
}

func (m *module) promiseForm(operate operation) jsbind.Native {
	return func(c call) value {
		return m.r.Async(func(d *jsbind.Deferred) { m.start(operate(m, c), settle(d)) })
	}
}

// settle delivers an outcome to a promise.
func settle(d *jsbind.Deferred) outcome {
	return func(failure, result value) {
		if failure != nil {
			d.Reject(failure)
		} else {
			d.Resolve(result)
		}
	}
}

// A transferShape names the count and the buffer in the promised result of a read
// or write.
type transferShape struct{ count, buffer string }

func shapeOf(operation string) transferShape {
	shape := transferShape{"bytesWritten", "buffer"}
	if operation == "read" || operation == "readv" {
		shape.count = "bytesRead"
	}
	if operation == "readv" || operation == "writev" {
		shape.buffer = "buffers"
	}
	return shape
}

// addPromisifyShapes tells util.promisify how to name a callback's two results.
func (m *module) addPromisifyShapes(exports *jsbind.Object) {
	key := m.r.SymbolFor("nodejs.util.promisify.customArgs")
	for _, name := range []string{"read", "readv", "write", "writev"} {
		shape := shapeOf(name)
		jsbind.DefineSymbol(exports.Get(name).(*jsbind.Object), key, m.r.Strings([]string{shape.count, shape.buffer}))
	}
}
