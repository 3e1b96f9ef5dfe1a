package jsbind

import "github.com/dop251/goja"

type rejection struct {
	promise *goja.Promise
	context *Context
}

// rejectionTracker remembers what happened to rejected promises since the queues
// last ran dry.
type rejectionTracker struct {
	rejected    []rejection
	unhandled   map[*goja.Promise]struct{}
	handledLate []*goja.Promise
}

func (t *rejectionTracker) waiting() bool {
	return len(t.rejected) > 0 || len(t.handledLate) > 0
}

func (r *Realm) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	t := &r.rejections
	if operation == goja.PromiseRejectionReject {
		if t.unhandled == nil {
			t.unhandled = map[*goja.Promise]struct{}{}
		}
		t.unhandled[promise] = struct{}{}
		t.rejected = append(t.rejected, rejection{promise, r.context})
		return
	}
	if _, unreported := t.unhandled[promise]; !unreported {
		t.handledLate = append(t.handledLate, promise)
		return
	}
	delete(t.unhandled, promise)
	// A loop that awaits rejections never lets the queues run dry.
	if last := len(t.rejected) - 1; last >= 0 && t.rejected[last].promise == promise {
		t.rejected[last] = rejection{}
		t.rejected = t.rejected[:last]
	}
}

func (r *Realm) reportRejections() {
	t := &r.rejections
	for len(t.handledLate) > 0 {
		promise := t.handledLate[0]
		t.handledLate = t.handledLate[1:]
		r.Hooks.RejectionHandled(r, r.promiseObject(promise))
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
			r.Hooks.UnhandledRejection(r, r.promiseObject(next.promise), next.promise.Result())
		}
	}
}

func (r *Realm) promiseObject(promise *goja.Promise) *Object {
	return r.VM.ToValue(promise).(*Object)
}
