package browser

import (
	"container/heap"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// normalPriority is that of every task source, and of "user-visible" posted tasks.
// Lower numbers run first: see scheduler.js for the others.
const normalPriority = 3

// A task is one entry of a task queue.
//
// The standard keeps a queue for each source and lets the browser choose among them.
// Like Chromium, we take the oldest task of the most urgent priority, which keeps
// each source in order, so one heap stands for all the queues.
type task struct {
	run      func()
	context  *jsbind.Context
	priority int

	heap  *taskHeap // nil unless queued
	index int
	key   int64 // the time that it is due, or once ready its priority
	order uint64
}

// queue adds a task that is not queued.
func (l *loop) queue(t *task, delay time.Duration) {
	l.realm.NoteWaiting(t.context, true)
	if delay > 0 {
		l.push(&l.delayed, t, int64(l.now()+delay))
	} else {
		l.push(&l.ready, t, int64(t.priority))
	}
	l.awake.Start()
}

func (l *loop) push(to *taskHeap, t *task, key int64) {
	l.sequence++
	t.heap, t.key, t.order = to, key, l.sequence
	heap.Push(to, t)
}

// cancel does nothing if the task is nil or not queued.
func (l *loop) cancel(t *task) {
	if t != nil && t.heap != nil {
		heap.Remove(t.heap, t.index)
		l.realm.NoteWaiting(t.context, false)
		l.awake.Start()
	}
}

func (l *loop) setPriority(t *task, priority int) {
	t.priority = priority
	if t.heap == &l.ready {
		t.key = int64(priority)
		heap.Fix(t.heap, t.index)
	}
}

// promote moves the tasks whose delay is over to the end of their queues.
func (l *loop) promote(now time.Duration) {
	for len(l.delayed) > 0 && l.delayed[0].key <= int64(now) {
		t := heap.Pop(&l.delayed).(*task)
		l.push(&l.ready, t, int64(t.priority))
	}
}

func (l *loop) runTask() {
	t := heap.Pop(&l.ready).(*task)
	l.invoke(t.context, t.run)
	l.timers.nesting = 0
}

// taskHeap implements heap.Interface.
type taskHeap []*task

func (h taskHeap) Len() int { return len(h) }

func (h taskHeap) Less(i, j int) bool {
	return h[i].key < h[j].key || h[i].key == h[j].key && h[i].order < h[j].order
}

func (h taskHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *taskHeap) Push(item any) {
	t := item.(*task)
	t.index = len(*h)
	*h = append(*h, t)
}

func (h *taskHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	(*h)[last], *h, t.heap = nil, (*h)[:last], nil
	return t
}
