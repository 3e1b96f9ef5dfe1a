package worker

import (
	"github.com/gonode/gonode/internal/node/events"
	v8 "github.com/gonode/gonode/internal/node/v8"
	"github.com/gonode/gonode/jsbind"
)

// heapSnapshot is getHeapSnapshot. The worker takes it between two of its callbacks.
func (w *worker) heapSnapshot(c jsbind.Call) jsbind.Value {
	r := w.Realm
	v8.CheckSnapshotOptions(r, c.Argument(0))
	return r.Async(func(result *jsbind.Deferred) {
		refuse := func([]jsbind.Value) { result.Reject(r.Error("ERR_WORKER_NOT_RUNNING", "Worker instance not running")) }
		if w.exited {
			refuse(nil)
			return
		}
		onExit, inside := events.Once(r, w.Object, "exit", refuse), w.thread.Realm
		w.thread.Enter(func() {
			chunks := v8.TakeSnapshot(inside)
			w.fromThread(func() {
				onExit.Remove()
				result.Resolve(chunks.Stream(r))
			})
		})
	})
}
