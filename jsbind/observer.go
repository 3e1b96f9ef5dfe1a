package jsbind

// A Step is a kind of thing that a realm runs. Steps do not nest: each ends when
// the next begins.
type Step uint8

// The steps. Ticks and microtasks belong to the callback before them.
const (
	Callback Step = iota
	Tick
	Microtask
)

// A Cause is an Observer's own note of why something will run. It travels in the
// async context that the deferred work has saved.
type Cause any

// An Observer follows everything that a realm schedules and runs. It is called on
// the realm's goroutine, and must not run JavaScript.
type Observer interface {
	// Defer is told that the running code is deferring work of the given kind,
	// which is empty for I/O.
	Defer(kind string) Cause
	// Wait is told that deferred work has joined its queue, or left it. Ticks and
	// microtasks are not announced: see [Realm.Backlog].
	Wait(cause Cause, waiting bool)
	// Begin is told that a step starts. The cause is nil if it is unknown.
	Begin(step Step, cause Cause)
	// Identify gives the cause of the microtask that has just begun.
	Identify(cause Cause)
	// End is told that control returns to the loop.
	End()
	// Output is told what is about to be written to standard output or error.
	Output(fd int, data []byte)
}

// Observe installs the realm's one observer, before [Realm.Run].
func (r *Realm) Observe(observer Observer) {
	r.observer = observer
	r.trackPromises()
}

// Observer returns the realm's observer, which is usually nil.
func (r *Realm) Observer() Observer { return r.observer }

// Capture is [Realm.Context] for work of a kind that traces should name, such as
// "timer".
func (r *Realm) Capture(kind string) *Context {
	if r.observer == nil && r.lifetimes == nil {
		return r.context
	}
	return r.contextWithCause(kind)
}

func (r *Realm) contextWithCause(kind string) *Context {
	captured := new(Context)
	if r.observer != nil {
		captured.cause = r.observer.Defer(kind)
	}
	if r.lifetimes != nil && r.inCallback {
		captured.resource = r.lifetimes.Create(kind)
	}
	if r.context != nil {
		captured.entries, captured.caller = r.context.entries, r.context.caller
	}
	return captured
}

// Cause returns the observer's note on the work that saved this context, or nil.
func (c *Context) Cause() Cause {
	if c == nil {
		return nil
	}
	return c.cause
}

// NoteWaiting tells the observer that the work which saved a context has joined
// its queue, or left it.
func (r *Realm) NoteWaiting(context *Context, waiting bool) {
	if r.isWatched() {
		r.noteWaiting(context, waiting)
	}
}

// isWatched reports whether anything follows deferred work. It keeps the usual case small enough to inline.
func (r *Realm) isWatched() bool { return r.observer != nil || r.lifetimes != nil }

func (r *Realm) noteWaiting(context *Context, waiting bool) {
	if r.observer != nil {
		r.observer.Wait(context.Cause(), waiting)
	}
	if r.lifetimes != nil && context.Resource() != nil {
		r.lifetimes.Wait(context.resource, waiting)
	}
}

// Begin starts one of several callbacks that share an [Realm.Enter], in the
// context that it saved.
func (r *Realm) Begin(context *Context) { r.begin(Callback, context) }

func (r *Realm) begin(step Step, context *Context) {
	if r.observer != nil {
		r.observer.Begin(step, context.Cause())
	}
	r.SetContext(context)
	if r.lifetimes != nil {
		r.lifetimes.Switch(context.Resource())
	}
}

// Backlog returns how many ticks and microtasks are queued.
func (r *Realm) Backlog() (ticks, microtasks int) {
	return r.ticks.Len(), len(r.microtasks.batch) - r.microtasks.next + len(*r.jobs)
}
