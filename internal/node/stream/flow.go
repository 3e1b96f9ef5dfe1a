package stream

// A toggle is on, off, or not yet either.
type toggle uint8

const (
	unset toggle = iota
	off
	on
)

func toggleOf(b bool) toggle {
	if b {
		return on
	}
	return off
}

// flowState says how a Readable is being consumed.
type flowState struct {
	flowing           toggle
	paused            toggle // what the script last asked for
	readableListening bool
	resumeScheduled   bool
}

// Flowing reports whether data is being emitted as it arrives.
func (r *Readable) Flowing() bool { return r.flow.flowing == on }

// Resume calls the stream's resume method.
func (r *Readable) Resume() {
	if s := r.stream; s.Replaced(&s.module.methods.resume) {
		s.Realm.Invoke(s.Object, "resume")
	} else {
		r.StartFlow()
	}
}

// Pause calls the stream's pause method.
func (r *Readable) Pause() { r.stream.Realm.Invoke(r.stream.Object, "pause") }

// StartFlow is the built-in resume method.
func (r *Readable) StartFlow() {
	if r.stream.destroyed {
		return
	}
	if r.flow.flowing != on {
		// A readable listener keeps control of the pace.
		r.flow.flowing = toggleOf(!r.flow.readableListening)
		if !r.flow.resumeScheduled {
			r.flow.resumeScheduled = true
			r.stream.Realm.NextTickTask((*resumeTask)(r))
		}
	}
	r.flow.paused = off
}

type resumeTask Readable

func (t *resumeTask) RunTask() {
	r := (*Readable)(t)
	if !r.reading {
		r.Read(0)
	}
	r.flow.resumeScheduled = false
	r.stream.Emit("resume")
	r.pump()
	if r.flow.flowing == on && !r.reading {
		r.Read(0)
	}
}

// StopFlow is the built-in pause method.
func (r *Readable) StopFlow() {
	if r.stream.destroyed {
		return
	}
	if r.flow.flowing != off {
		r.flow.flowing = off
		r.stream.Emit("pause")
	}
	r.flow.paused = on
}

func (r *Readable) pump() {
	for r.flow.flowing == on && r.Read(anySize) != nil {
		continue
	}
}

// ListenerAdded starts the kind of consumption that a listener implies.
func (r *Readable) ListenerAdded(name string, prepended bool) {
	switch {
	case prepended:
	case name == "data":
		r.flow.readableListening = r.stream.Count("readable") > 0
		if r.flow.flowing != off {
			r.Resume()
		}
	case name == "readable" && !r.endEmitted && !r.flow.readableListening:
		r.flow.readableListening, r.flow.flowing = true, off
		r.needReadable, r.emittedReadable = true, false
		if r.buffer.length > 0 {
			r.scheduleReadable()
		} else if !r.reading {
			r.stream.Realm.NextTick(func() { r.Read(0) })
		}
	}
}

// ListenerRemoved gives the pace back once the readable listeners are gone. It
// waits a tick, so that a once listener can add itself again.
func (r *Readable) ListenerRemoved(name string) {
	if name != "readable" {
		return
	}
	r.stream.Realm.NextTick(func() {
		r.flow.readableListening = r.stream.Count("readable") > 0
		switch {
		case r.flow.resumeScheduled && r.flow.paused == off:
			r.flow.flowing = on
		case r.stream.Count("data") > 0:
			r.Resume()
		case !r.flow.readableListening:
			r.flow.flowing = unset
		}
	})
}
