package browser

import (
	"time"

	"github.com/gonode/gonode/internal/lib/priority"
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

	// The key is the time that it is due, or once it is ready its priority.
	priority.Place
	queue *taskQueue // nil unless queued
}

type taskQueue = priority.Queue[*task]

// queue adds a task that is not queued.
func (l *loop) queue(t *task, delay time.Duration) {
	l.realm.NoteWaiting(t.context, true)
	if delay > 0 {
		t.join(&l.delayed, int64(l.now()+delay))
	} else {
		t.join(&l.ready, int64(t.priority))
	}
	l.awake.Start()
}

func (t *task) join(queue *taskQueue, key int64) {
	t.leave()
	t.queue = queue
	queue.Add(t, key)
}

func (t *task) leave() {
	if t.queue != nil {
		t.queue.Remove(t)
		t.queue = nil
	}
}

// cancel does nothing if the task is nil or not queued.
func (l *loop) cancel(t *task) {
	if t != nil && t.queue != nil {
		t.leave()
		l.realm.NoteWaiting(t.context, false)
		l.awake.Start()
	}
}

func (l *loop) setPriority(t *task, rank int) {
	t.priority = rank
	if t.queue == &l.ready {
		l.ready.Change(t, int64(rank))
	}
}

// promote moves the tasks whose delay is over to the end of their queues.
func (l *loop) promote(now time.Duration) {
	for l.delayed.Len() > 0 && l.delayed.First().Key <= int64(now) {
		t := l.delayed.First()
		t.join(&l.ready, int64(t.priority))
	}
}

func (l *loop) runTask() {
	t := l.ready.First()
	t.leave()
	l.invoke(t.context, t.run)
	l.timers.nesting = 0
}
