package stream

import "github.com/gonode/gonode/jsbind"

// end is the end method. The value and encoding may be nil.
func (w *Writable) end(value, encodingName jsbind.Value, callback Callback) {
	s := w.stream
	var err jsbind.Value
	if !jsbind.IsNullish(value) {
		_, err = w.writeValue(value, encodingName, Callback{})
	}
	if w.corked > 0 {
		w.corked = 1
		s.Realm.Invoke(s.Object, "uncork")
	}
	if err == nil && s.errored == nil && !w.ending {
		w.ending = true
		w.tryFinish(true)
		w.ended = true
	} else if err == nil && callback.Present() {
		if w.finished {
			err = AlreadyFinishedError(s.Realm)
		} else if s.destroyed {
			err = DestroyedError(s.Realm, "end")
		}
	}

	switch {
	case !callback.Present():
	case err != nil || s.errored != nil || w.finished:
		outcome := orElse(err, s.Errored)
		s.Realm.NextTick(func() { callback.Call(outcome) })
	default:
		w.onFinish = append(w.onFinish, callback)
	}
}

func (w *Writable) takeFinishCallbacks() []Callback {
	callbacks := w.onFinish
	w.onFinish = nil
	return callbacks
}

// readyToFinish reports whether the stream has ended and every write is through.
func (w *Writable) readyToFinish() bool {
	s := w.stream
	return w.ending && !w.finished && !w.writing && w.length == 0 && w.queue.Len() == 0 &&
		!s.destroyed && !s.constructing && s.errored == nil && !s.errorEmitted && !s.closeEmitted
}

// tryFinish runs _final and emits finish, if it is time. Inside a script's own
// call, finish must wait a tick.
func (w *Writable) tryFinish(wait bool) {
	if !w.readyToFinish() {
		return
	}
	if !w.prefinished && !w.finalCalled {
		if method := w.stream.Find(&w.stream.module.bridges.final); jsbind.IsFunction(method) {
			w.runFinal(method)
		} else {
			w.prefinish()
		}
	}
	if w.unreported > 0 {
		return
	}
	if !wait {
		if w.readyToFinish() {
			w.finish()
		}
		return
	}
	w.unreported++
	w.stream.Realm.NextTick(func() {
		w.unreported--
		if w.readyToFinish() {
			w.finish()
		}
	})
}

func (w *Writable) prefinish() {
	w.prefinished = true
	if t := w.stream.transform; t != nil {
		t.prefinish()
	}
	w.stream.Emit("prefinish")
}

// A finalCall is a call of _final, and then the tick that emits finish.
type finalCall struct {
	writable           *Writable
	answered, returned bool
}

func (w *Writable) runFinal(method jsbind.Value) {
	s, call := w.stream, &finalCall{writable: w}
	w.finalCalled = true
	w.unreported++
	if thrown := s.Realm.Try(func() { s.callFinal(method, call.done) }); thrown != nil {
		call.done(thrown)
	}
	call.returned = true
}

func (c *finalCall) done(err jsbind.Value) {
	w, s := c.writable, c.writable.stream
	if c.answered {
		s.Fail(orElse(err, s.multipleCallback))
		return
	}
	c.answered = true
	w.unreported--
	if err != nil {
		for _, callback := range w.takeFinishCallbacks() {
			callback.Call(err)
		}
		if c.returned {
			s.Fail(err)
		} else {
			s.failLater(err)
		}
	} else if w.readyToFinish() {
		w.prefinish()
		w.unreported++
		s.Realm.NextTickTask(c)
	}
}

func (c *finalCall) RunTask() {
	c.writable.unreported--
	c.writable.finish()
}

func (w *Writable) finish() {
	s := w.stream
	w.finished = true
	for _, callback := range w.takeFinishCallbacks() {
		callback.Call(nil)
	}
	s.Emit("finish")
	if r := s.Readable; s.AutoDestroy && (r == nil || r.endEmitted || r.disabled) {
		s.Destroy(nil)
	}
}
