package jsbind

// A Task is deferred Go work. A pointer that implements it can be queued
// without allocating a closure.
type Task interface{ RunTask() }

type taskFunc func()

func (f taskFunc) RunTask() { f() }

type tick struct {
	task    Task
	context *Context
}

// tickQueue is a ring whose length is a power of two.
type tickQueue struct {
	ring       []tick
	head, size int
}

// largeRing is the size above which an empty ring is given back to the collector.
const largeRing = 1 << 14

func (q *tickQueue) empty() bool { return q.size == 0 }

func (q *tickQueue) push(t tick) {
	if q.size == len(q.ring) {
		grown := make([]tick, max(16, 2*len(q.ring)))
		n := copy(grown, q.ring[q.head:])
		copy(grown[n:], q.ring[:q.head])
		q.ring, q.head = grown, 0
	}
	q.ring[(q.head+q.size)&(len(q.ring)-1)] = t
	q.size++
}

func (q *tickQueue) pop() tick {
	t := q.ring[q.head]
	q.ring[q.head] = tick{}
	q.head = (q.head + 1) & (len(q.ring) - 1)
	q.size--
	if q.size == 0 && len(q.ring) > largeRing {
		*q = tickQueue{}
	}
	return t
}

// NextTick queues f as process.nextTick does, in the current async context.
func (r *Realm) NextTick(f func()) { r.NextTickTask(taskFunc(f)) }

// NextTickTask is NextTick for a Task.
func (r *Realm) NextTickTask(task Task) {
	r.ticks.push(tick{task, r.Capture("tick")})
}

// NextTickCall queues a call of fn. The queue keeps args.
func (r *Realm) NextTickCall(fn Func, args ...Value) {
	if len(args) == 0 {
		r.NextTickTask(bareCall(fn))
	} else {
		r.NextTick(func() { fn.Call(Undefined, args...) })
	}
}

// bareCall is a Task that needs no allocation.
type bareCall Func

func (c bareCall) RunTask() { Func(c).Call(Undefined) }

func (r *Realm) runTicks() {
	for !r.ticks.empty() {
		next := r.ticks.pop()
		r.begin(Tick, next.context)
		next.task.RunTask()
	}
}
