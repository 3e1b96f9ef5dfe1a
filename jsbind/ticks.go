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

// NextTick queues f as process.nextTick does, in the current async context.
func (r *Realm) NextTick(f func()) { r.NextTickTask(taskFunc(f)) }

// NextTickTask is NextTick for a Task.
func (r *Realm) NextTickTask(task Task) {
	r.ticks.Push(tick{task, r.Capture("tick")})
}

// NextTickCall queues a call of fn. The queue keeps args.
func (r *Realm) NextTickCall(fn Func, args ...Value) {
	if len(args) == 0 {
		r.NextTickTask(bareCall(fn))
	} else {
		r.NextTickTask(&callWith{fn, args})
	}
}

// bareCall is a Task that needs no allocation.
type bareCall Func

func (c bareCall) RunTask() { Func(c).Call(Undefined) }

// callWith is no closure, so that its arguments count as the realm's memory.
type callWith struct {
	fn   Func
	args []Value
}

func (c *callWith) RunTask() { c.fn.Call(Undefined, c.args...) }

func (r *Realm) runTicks() {
	for r.ticks.Len() > 0 {
		next := r.ticks.Pop()
		r.begin(Tick, next.context)
		next.task.RunTask()
	}
	r.endStep()
}
