package phases

import (
	"iter"
	"math"
	"time"
)

// Expirer is told when a Timer falls due.
type Expirer interface {
	Expire()
}

// Timer is a one-off deadline. Set Owner before starting it, and do not copy it
// afterwards.
type Timer struct {
	Owner Expirer

	// position is one more than the timer's index in the heap; zero if stopped.
	position int
}

// StartTimer arms timer, or re-arms it, to expire timeout after the loop's time.
// Timers with the same deadline expire in the order in which they were started.
func (s *Scheduler) StartTimer(timer *Timer, timeout time.Duration) {
	due := s.now + max(timeout, 0)
	if due < s.now {
		due = math.MaxInt64
	}
	s.timers.set(timer, due)
}

// StopTimer disarms timer, if it is armed.
func (s *Scheduler) StopTimer(timer *Timer) {
	if timer.position != 0 {
		s.timers.remove(timer)
	}
}

// DueIn returns the time left until timer expires: zero if it is due or stopped.
func (s *Scheduler) DueIn(timer *Timer) time.Duration {
	if timer.position == 0 {
		return 0
	}
	return max(s.timers.entries[timer.position-1].due-s.now, 0)
}

// Timers yields the owner of each armed timer, in no particular order.
func (s *Scheduler) Timers() iter.Seq[Expirer] {
	return func(yield func(Expirer) bool) {
		for _, entry := range s.timers.entries {
			if !yield(entry.timer.Owner) {
				return
			}
		}
	}
}

// runTimers expires the timers that were due when the pass began. One started by
// a callback waits for the next pass, however short its timeout.
func (s *Scheduler) runTimers() {
	s.enter(Timers)
	now, lastStarted := s.now, s.timers.starts
	for len(s.timers.entries) > 0 && !s.abandoned {
		next := s.timers.entries[0]
		if next.due > now || next.order > lastStarted {
			return
		}
		s.timers.remove(next.timer)
		next.timer.Owner.Expire()
	}
}

// timerHeap is a min-heap with four children to a node and the keys stored
// inline, so that sifting touches few cache lines.
type timerHeap struct {
	entries []timerEntry
	starts  uint64
}

const heapArity = 4

type timerEntry struct {
	due   time.Duration
	order uint64
	timer *Timer
}

func (e *timerEntry) before(other *timerEntry) bool {
	return e.due < other.due || e.due == other.due && e.order < other.order
}

func (h *timerHeap) set(timer *Timer, due time.Duration) {
	if timer.position == 0 {
		h.entries = append(h.entries, timerEntry{})
		timer.position = len(h.entries)
	}
	h.starts++
	h.sift(timer.position-1, timerEntry{due: due, order: h.starts, timer: timer})
}

func (h *timerHeap) remove(timer *Timer) {
	hole, end := timer.position-1, len(h.entries)-1
	timer.position = 0

	last := h.entries[end]
	h.entries[end] = timerEntry{}
	h.entries = h.entries[:end]
	if hole != end {
		h.sift(hole, last)
	}
}

// sift moves the hole up or down to where entry belongs, and fills it.
func (h *timerHeap) sift(hole int, entry timerEntry) {
	entries := h.entries
	for hole > 0 {
		parent := (hole - 1) / heapArity
		if !entry.before(&entries[parent]) {
			break
		}
		h.place(hole, entries[parent])
		hole = parent
	}

	for first := hole*heapArity + 1; first < len(entries); first = hole*heapArity + 1 {
		least := first
		for child := first + 1; child < min(first+heapArity, len(entries)); child++ {
			if entries[child].before(&entries[least]) {
				least = child
			}
		}
		if !entries[least].before(&entry) {
			break
		}
		h.place(hole, entries[least])
		hole = least
	}
	h.place(hole, entry)
}

func (h *timerHeap) place(index int, entry timerEntry) {
	h.entries[index] = entry
	entry.timer.position = index + 1
}
