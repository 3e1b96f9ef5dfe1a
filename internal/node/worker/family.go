package worker

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
)

// A family is what a main thread and all the workers below it share. Separate
// runtimes in one process have separate families.
type family struct {
	lastID atomic.Int64
	realms sync.Map // of *jsbind.Realm, by thread id
	locks  lockTable

	lock       sync.Mutex
	broadcasts map[string]*channel
}

func (f *family) join(name string) *end {
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.broadcasts[name] == nil {
		f.broadcasts[name] = &channel{broadcast: true}
	}
	return f.broadcasts[name].join()
}

func (f *family) leave(name string, e *end) {
	f.lock.Lock()
	defer f.lock.Unlock()
	e.close()
	e.channel.lock.Lock()
	defer e.channel.lock.Unlock()
	if len(e.channel.ends) == 0 {
		delete(f.broadcasts, name)
	}
}

func messagingError(code, message string) error {
	return &jsbind.CodedError{Code: "ERR_WORKER_MESSAGING_" + code, Message: message}
}

func noListenerError() error {
	return messagingError("FAILED", "Cannot find the destination thread or listener")
}

// postMessageToThread takes (threadId, value, [transferList], [timeout]).
func (m *module) postMessageToThread(c jsbind.Call) jsbind.Value {
	r := m.r
	return r.Async(func(result *jsbind.Deferred) {
		transfer, timeout := c.Argument(2), c.Argument(3)
		if jsbind.TypeOf(transfer) == "number" && jsbind.IsUndefined(timeout) {
			transfer, timeout = jsbind.Undefined, transfer
		}
		if !jsbind.IsUndefined(timeout) {
			r.CheckNumberMin(timeout, "timeout", 0)
		}
		id := int(c.Argument(0).ToInteger())
		if id == m.id {
			r.Check(messagingError("SAME_THREAD", "Cannot sent a message to the same thread"))
		}
		found, ok := m.family.realms.Load(id)
		if !ok {
			r.Check(noListenerError())
		}
		target, message := found.(*jsbind.Realm), m.seal(c.Argument(1), transferList(r, transfer))

		var expired <-chan time.Time
		if !jsbind.IsUndefined(timeout) && timeout.ToFloat() < float64(1<<31) {
			expired = time.After(time.Duration(timeout.ToFloat() * float64(time.Millisecond)))
		}
		outcome, context := make(chan error, 1), r.Context()
		target.Loop.Post(func() { target.Enter(nil, func() { outcome <- emitWorkerMessage(target, message, m.id) }) })
		go func() {
			err := awaitOutcome(target, outcome, expired)
			r.Loop.Post(func() {
				r.Enter(context, func() {
					if err != nil {
						result.Reject(r.ErrorValue(err))
					} else {
						result.Resolve(nil)
					}
				})
			})
		}()
	})
}

// awaitOutcome waits, off the loop, for another thread to emit workerMessage.
func awaitOutcome(target *jsbind.Realm, outcome <-chan error, expired <-chan time.Time) error {
	select {
	case err := <-outcome:
		return err
	case <-expired:
		return messagingError("TIMEOUT", "Sending a message to another thread timed out")
	case <-target.Host.Lifetime.Done():
		if len(outcome) > 0 {
			return <-outcome
		}
		return noListenerError()
	}
}

func emitWorkerMessage(r *jsbind.Realm, message envelope, source int) error {
	heard := false
	if r.Try(func() {
		data, _ := moduleOf(r).unseal(message)
		heard = events.Emit(r, process.Object(r), "workerMessage", data, r.Int(source))
	}) != nil {
		return messagingError("ERRORED", "The destination thread threw an error while processing the message")
	}
	if !heard {
		return noListenerError()
	}
	return nil
}
