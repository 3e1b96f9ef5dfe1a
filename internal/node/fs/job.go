package fs

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

type (
	job     = jsbind.Job
	outcome = jsbind.Outcome
)

// abortable makes the asynchronous forms of a job fail if signal, which may be nil,
// aborts before the result is in.
func (m *module) abortable(j job, signal *jsbind.Object) job {
	if signal == nil {
		return j
	}
	r := m.r
	j.Start = func(j job, done outcome) {
		if events.Aborted(signal) {
			r.NextTick(func() { done(events.AbortError(r, signal), nil) })
			return
		}
		r.Submit(j, func(failure, result value) {
			if failure == nil && events.Aborted(signal) {
				failure = events.AbortError(r, signal)
			}
			done(failure, result)
		})
	}
	return j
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
