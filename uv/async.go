package uv

import "sync/atomic"

// Async lets other goroutines run a callback on the loop. It is active until it
// is closed.
type Async struct {
	handle
	callback func()
	sent     atomic.Bool
}

// NewAsync returns an active Async.
func (l *Loop) NewAsync(callback func()) *Async {
	a := &Async{handle: handle{loop: l, kind: asyncKind}, callback: callback}
	a.setActive(true)
	return a
}

// Send makes the callback run in the poll phase. Any goroutine may call it.
// Sends that come before the callback starts are merged into one.
func (a *Async) Send() {
	if !a.sent.Swap(true) {
		a.loop.send(&a.loop.inbox.queued.messages, a)
	}
}

func (a *Async) deliver() {
	a.sent.Store(false)
	if !a.closing {
		a.callback()
	}
}

// Close stops the handle for good. done, if not nil, runs in the close phase.
func (a *Async) Close(done func()) { a.beginClose(done) }
