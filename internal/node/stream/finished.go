package stream

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// FinishedOptions are the options of stream.finished. A nil value is the default.
type FinishedOptions struct {
	Readable, Writable, Error jsbind.Value
	Signal                    *jsbind.Object
}

// A watcher waits for the end of the sides of a stream that it was asked about.
type watcher struct {
	status
	done      Done // nil once called
	listeners events.Group

	wantsEnd, wantsFinish bool
	sawEnd, sawFinish     bool
	// awaitsClose is set if close is the last word, which is worth waiting for
	// because closing can fail too.
	awaitsClose bool
}

// Finished calls done when a stream has ended, failed or closed too early. The
// result removes its listeners.
func Finished(r *jsbind.Realm, stream *jsbind.Object, options FinishedOptions, done Done) (cleanup func()) {
	context, stopSignal := r.Context(), func() {}
	w := &watcher{status: statusOf(r, stream)}
	w.done = func(err jsbind.Value) {
		stopSignal()
		r.WithContext(context, func() { done(err) })
	}
	cleanup = func() {
		w.done = nil
		stopSignal()
		w.listeners.Remove()
	}
	if closed := webStatus(r, stream, "webstream.isClosedPromise"); closed != nil {
		later := func(err jsbind.Value) { r.NextTick(func() { w.settle(err) }) }
		r.Await(jsbind.Get(closed, "promise"), func(jsbind.Value) { later(nil) }, later)
	} else {
		w.watch(stream, options)
	}
	if signal := options.Signal; signal != nil {
		abort := func() {
			w.listeners.Remove()
			w.settle(events.AbortError(r, signal))
		}
		if events.Aborted(signal) {
			r.NextTick(abort)
		} else {
			stopSignal = events.OnAbort(r, signal, abort)
		}
	}
	return cleanup
}

func optionOr(option jsbind.Value, fallback bool) bool {
	if jsbind.IsNullish(option) {
		return fallback
	}
	return option.ToBoolean()
}

func (w *watcher) on(target *jsbind.Object, name string, f func()) {
	w.listeners.Add(events.On(w.realm, target, name, func([]jsbind.Value) { f() }))
}

func (w *watcher) watch(stream *jsbind.Object, options FinishedOptions) {
	w.wantsEnd, w.wantsFinish = optionOr(options.Readable, w.canRead()), optionOr(options.Writable, w.canWrite())
	w.sawEnd, w.sawFinish = w.readAll(), w.wroteAll()
	w.awaitsClose = w.willClose() && w.wantsEnd == w.canRead() && w.wantsFinish == w.canWrite()

	if w.wantsFinish && !w.writable.ToBoolean() && !w.isClientRequest() {
		// A stream without state shows that it is done only by its writable flag.
		checkWritable := func() {
			if !w.get("writable").ToBoolean() {
				w.finished()
			}
		}
		w.on(stream, "end", checkWritable)
		w.on(stream, "close", checkWritable)
	}
	if w.isClientRequest() {
		w.on(stream, "complete", w.finished)
	}
	if !w.awaitsClose {
		if w.isClientRequest() {
			w.on(stream, "abort", w.closedNow)
		}
		if jsbind.IsBool(w.get("aborted")) {
			w.on(stream, "aborted", w.closedNow)
		}
	}
	w.on(stream, "end", w.ended)
	w.on(stream, "finish", w.finished)
	if !jsbind.IsFalse(options.Error) {
		w.listeners.Add(events.On(w.realm, stream, "error", func(args []jsbind.Value) { w.settle(events.Arg(args, 0)) }))
	}
	w.on(stream, "close", w.closedNow)
	w.catchUp()
}

// catchUp deals with a stream whose last event has already passed.
func (w *watcher) catchUp() {
	readOver := w.sawEnd || w.openToRead() == off
	writeOver := (w.sawFinish || w.openToWrite() == off) && jsbind.Get(w.writable, "pendingcb").ToInteger() == 0
	switch {
	case w.closed():
		w.realm.NextTick(w.closedNow)
	case w.either("errorEmitted").ToBoolean():
		if !w.awaitsClose {
			w.realm.NextTick(w.settleWithFailure)
		}
	case !w.wantsEnd && (!w.awaitsClose || w.openToRead() == on) && writeOver,
		!w.wantsFinish && (!w.awaitsClose || w.openToWrite() == on) && readOver,
		w.readable.ToBoolean() && w.get("req").ToBoolean() && w.get("aborted").ToBoolean():
		w.realm.NextTick(w.settleWithFailure)
	}
}

func (w *watcher) ended() {
	w.sawEnd = true
	w.sideDone(w.wantsFinish, w.sawFinish, "writable")
}

func (w *watcher) finished() {
	w.sawFinish = true
	w.sideDone(w.wantsEnd, w.sawEnd, "readable")
}

func (w *watcher) sideDone(wantsOther, sawOther bool, otherFlag string) {
	// A stream that was destroyed by hand may have a destroy that emits nothing.
	w.awaitsClose = w.awaitsClose && !w.get("destroyed").ToBoolean()
	if w.awaitsClose && (wantsOther || !w.get(otherFlag).ToBoolean()) {
		return
	}
	if !wantsOther || sawOther {
		w.settle(nil)
	}
}

func (w *watcher) closedNow() {
	cutShort := w.wantsEnd && !w.sawEnd && w.canRead() && w.has("pause") && w.has("resume") && !w.readAll() ||
		w.wantsFinish && !w.sawFinish && !w.wroteAll()
	if cutShort && w.done != nil && w.failure() == nil {
		w.settle(w.realm.Error("ERR_STREAM_PREMATURE_CLOSE", "Premature close"))
	}
	w.settleWithFailure()
}

func (w *watcher) settleWithFailure() { w.settle(w.failure()) }

func (w *watcher) settle(err jsbind.Value) {
	done := w.done
	w.done = nil
	done.call(err)
}

func (m *module) checkAnyStream(v jsbind.Value) *jsbind.Object {
	if !statusOf(m.realm, v).isStream() && webStatus(m.realm, v, "webstream.isClosedPromise") == nil {
		panic(m.realm.InvalidArgType("stream", v, "ReadableStream", "WritableStream", "Stream"))
	}
	return v.(*jsbind.Object)
}

func (m *module) finished(c jsbind.Call) jsbind.Value {
	r := m.realm
	options, callback := c.Argument(1), c.Argument(2)
	if len(c.Arguments) == 2 {
		options, callback = jsbind.Undefined, options
	} else if !jsbind.IsNullish(options) {
		r.CheckObject(options, "options")
	}
	fn, this := r.CheckFunc(callback, "callback"), c.Argument(0)
	signal := r.CheckSignal(jsbind.Get(options, "signal"), "options.signal")
	cleanup := Finished(r, m.checkAnyStream(this), FinishedOptions{
		Readable: jsbind.Get(options, "readable"), Writable: jsbind.Get(options, "writable"),
		Error: jsbind.Get(options, "error"), Signal: signal,
	}, func(err jsbind.Value) {
		if err == nil {
			fn.Call(this)
		} else {
			fn.Call(this, err)
		}
	})
	return r.NewFunc(func(jsbind.Call) jsbind.Value {
		cleanup()
		return jsbind.Undefined
	}).Object
}

// AddAbortSignal destroys a stream when the signal aborts.
func AddAbortSignal(r *jsbind.Realm, signal, stream *jsbind.Object) {
	abort := func() {
		if fail, ok := jsbind.AsFunc(webStatus(r, stream, "webstream.controllerErrorFunction")); ok {
			fail.Call(stream, events.AbortError(r, signal))
		} else {
			r.Invoke(stream, "destroy", events.AbortError(r, signal))
		}
	}
	if events.Aborted(signal) {
		abort()
		return
	}
	stop := events.OnAbort(r, signal, abort)
	Finished(r, stream, FinishedOptions{}, func(jsbind.Value) { stop() })
}

// destroyAny stops anything that acts like a stream, by whatever means it has. One
// that is cut short with no error gets an AbortError.
func destroyAny(r *jsbind.Realm, v, err jsbind.Value) {
	s := statusOf(r, v)
	stream, ok := v.(*jsbind.Object)
	if !ok || s.destroyed() {
		return
	}
	if err == nil && (s.openToRead() == on || s.openToWrite() == on) {
		err = r.AbortError(nil)
	}
	switch request := statusOf(r, s.get("req")); {
	case s.isIncomingMessage() && !request.isClientRequest():
		// The response may still be sent, so the connection stays open.
		jsbind.Set(stream, "socket", jsbind.Null)
		r.Invoke(stream, "destroy", jsbind.OrUndefined(err))
	case s.isClientRequest():
		r.Invoke(stream, "abort")
	case request.isClientRequest():
		r.Invoke(request.object.(*jsbind.Object), "abort")
	case s.has("destroy"):
		r.Invoke(stream, "destroy", jsbind.OrUndefined(err))
	case s.has("close"):
		r.Invoke(stream, "close")
	case err != nil:
		r.NextTick(func() {
			events.Emit(r, stream, "error", err)
			r.NextTick(func() { events.Emit(r, stream, "close") })
		})
	default:
		r.NextTick(func() { events.Emit(r, stream, "close") })
	}
}
