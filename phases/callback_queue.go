package phases

import "slices"

// callbackQueue holds one-off callbacks. A pass takes those queued so far, and
// the two slices swap roles so that a steady loop does not allocate.
type callbackQueue struct {
	queued, spare []func()
}

func (q *callbackQueue) empty() bool { return len(q.queued) == 0 }

func (s *Scheduler) runQueue(q *callbackQueue) {
	batch := q.queued
	if len(batch) == 0 {
		return
	}
	q.queued, q.spare = q.spare, nil
	for i, callback := range batch {
		batch[i] = nil
		if !s.abandoned {
			callback()
		}
	}
	q.spare = batch[:0]
}

// QueuePending runs callback in the next pending pass, first in first out.
func (s *Scheduler) QueuePending(callback func()) {
	s.pending.queued = append(s.pending.queued, callback)
}

// QueueClose runs callback in the next close phase, last in first out.
func (s *Scheduler) QueueClose(callback func()) {
	s.closing.queued = append(s.closing.queued, callback)
}

func (s *Scheduler) runPending() {
	s.enter(Pending)
	s.runQueue(&s.pending)
}

func (s *Scheduler) runClosing() {
	s.enter(Close)
	slices.Reverse(s.closing.queued)
	s.runQueue(&s.closing)
}
