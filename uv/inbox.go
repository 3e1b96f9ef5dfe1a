package uv

import (
	"sync"
	"sync/atomic"
)

// message is something sent to the loop, to be delivered in the poll phase.
type message interface {
	deliver()
}

type messageFunc func()

func (f messageFunc) deliver() { f() }

// batch is the messages of one poll phase. Signals are kept apart to run last.
type batch struct {
	messages, signals []message
}

// inbox is the only part of a Loop that other goroutines touch.
type inbox struct {
	// filled and closed can be read without the lock.
	filled, closed atomic.Bool

	mu     sync.Mutex
	queued batch
}

// Post runs callback in the poll phase, after those posted before it. Any
// goroutine may call it. It does not keep the loop alive (see Hold), and after
// Close it does nothing.
func (l *Loop) Post(callback func()) {
	l.send(&l.inbox.queued.messages, messageFunc(callback))
}

// PostInTurn runs callback in the poll phase of the given turn (see Turns), or of
// the next if that has passed. Until then the loop stays alive and does not sleep.
// Unlike Post, it is for the loop's own goroutine.
func (l *Loop) PostInTurn(turn uint64, callback func()) {
	l.scheduler.Retain()
	l.scheduled = append(l.scheduled, scheduledPost{max(turn, l.Turns()+1), callback})
}

type scheduledPost struct {
	turn     uint64
	callback func()
}

func (l *Loop) deliverScheduled() {
	batch := l.scheduled
	if len(batch) == 0 {
		return
	}
	l.scheduled, l.spareScheduled = l.spareScheduled, nil
	for _, post := range batch {
		if post.turn > l.Turns() {
			l.scheduled = append(l.scheduled, post)
		} else if !l.closed {
			l.scheduler.Release()
			post.callback()
		}
	}
	clear(batch)
	l.spareScheduled = batch[:0]
}

// send appends m to one of the inbox's queues and wakes the loop.
func (l *Loop) send(queue *[]message, m message) {
	in := &l.inbox
	in.mu.Lock()
	if in.closed.Load() {
		in.mu.Unlock()
		return
	}
	*queue = append(*queue, m)
	wasFilled := in.filled.Swap(true)
	in.mu.Unlock()

	if !wasFilled {
		l.poller.Wake()
	}
}

// take moves everything queued so far to the end of into.
func (in *inbox) take(into *batch) {
	if !in.filled.Load() {
		return
	}
	in.mu.Lock()
	moveMessages(&into.messages, &in.queued.messages)
	moveMessages(&into.signals, &in.queued.signals)
	in.filled.Store(false)
	in.mu.Unlock()
}

func moveMessages(to, from *[]message) {
	*to = append(*to, *from...)
	clear(*from)
	*from = (*from)[:0]
}

func (in *inbox) close() {
	in.mu.Lock()
	in.closed.Store(true)
	in.queued = batch{}
	in.mu.Unlock()
}

// deliver runs and empties a queue that was taken from the inbox.
func (l *Loop) deliver(queue *[]message) {
	for i, m := range *queue {
		(*queue)[i] = nil
		if m != nil && !l.closed {
			m.deliver()
		}
	}
	*queue = (*queue)[:0]
}
