package jsbind

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/promise"
)

type rejection struct {
	promise *Object
	context *Context
}

// rejectionTracker remembers what happened to rejected promises since the queues
// last ran dry.
type rejectionTracker struct {
	rejected    []rejection
	unhandled   map[*Object]struct{}
	handledLate []*Object
}

func (t *rejectionTracker) waiting() bool {
	return len(t.rejected) > 0 || len(t.handledLate) > 0
}

func (r *Realm) trackRejection(rejected *Object, operation goja.PromiseRejectionOperation) {
	t := &r.rejections
	if operation == goja.PromiseRejectionReject {
		if t.unhandled == nil {
			t.unhandled = map[*Object]struct{}{}
		}
		t.unhandled[rejected] = struct{}{}
		t.rejected = append(t.rejected, rejection{rejected, r.context})
		return
	}
	if _, unreported := t.unhandled[rejected]; !unreported {
		t.handledLate = append(t.handledLate, rejected)
		return
	}
	delete(t.unhandled, rejected)
	// A loop that awaits rejections never lets the queues run dry.
	if last := len(t.rejected) - 1; last >= 0 && t.rejected[last].promise == rejected {
		t.rejected[last] = rejection{}
		t.rejected = t.rejected[:last]
	}
}

func (r *Realm) reportRejections() {
	t := &r.rejections
	for len(t.handledLate) > 0 {
		rejected := t.handledLate[0]
		t.handledLate = t.handledLate[1:]
		r.Hooks.RejectionHandled(r.main, rejected)
	}
	// Promises that a listener rejects wait for the next round.
	for batch := len(t.rejected); batch > 0 && len(t.rejected) > 0; batch-- {
		next := t.rejected[0]
		t.rejected[0] = rejection{}
		t.rejected = t.rejected[1:]
		if _, unhandled := t.unhandled[next.promise]; unhandled {
			delete(t.unhandled, next.promise)
			r.SetContext(next.context)
			r.Begin(r.Capture("rejection"))
			_, reason, _ := promise.Inspect(next.promise)
			r.Hooks.UnhandledRejection(r.main, next.promise, reason)
		}
	}
}
