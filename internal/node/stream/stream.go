// Package stream owns node:stream. The state machines are Go, and serve both
// scripts' streams and native classes such as sockets.
//
// A native class calls [NewReadable], [NewWritable], [NewDuplex] or
// [NewTransform] with an implementation, and [Implement] on its prototype:
//
//	class := jsbind.NewClass[file](r, jsbind.ClassSpec{Name: "File", Parent: stream.Class(r, "Readable"),
//		Init: func(this *jsbind.Object, c jsbind.Call) {
//			f := new(file)
//			f.Stream = stream.NewReadable(r, this, c.Argument(0), f)
//		}})
//	stream.Implement[*file](r, class.Prototype)
//
// Errors are JavaScript values, and nil means none.
package stream

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// A Stream is the life cycle that the two sides of a stream share.
type Stream struct {
	*events.Emitter
	// Readable or Writable is nil if the stream lacks that side.
	Readable *Readable
	Writable *Writable

	lifeCycle
	constructing bool
	// deferredDestroy is a destroy that waits for _construct to end.
	deferredDestroy func(err jsbind.Value)

	module    *module
	impl      any
	transform *transform
	emitter   events.Emitter // what Emitter points to, unless the object had one
}

// lifeCycle is how a stream ends, and how far it has come.
type lifeCycle struct {
	// AutoDestroy and EmitClose are the options of those names.
	AutoDestroy, EmitClose bool

	destroyed, closed          bool
	errorEmitted, closeEmitted bool
	errored                    jsbind.Value
}

// Of returns the state of a stream made by this package, or nil.
func Of(v jsbind.Value) *Stream { return jsbind.StateOf[Stream](v) }

// NewReadable makes an object a Readable. Options may be nil. The implementation,
// if not nil, is attached to the object too.
func NewReadable(r *jsbind.Realm, object *jsbind.Object, options jsbind.Value, impl any) *Stream {
	s := attach(r, object, impl)
	s.addReadable(new(Readable), options, false)
	s.configure(options, "read")
	return s
}

// An Input is a Readable that is part of its implementation, for a class with very many instances.
type Input struct {
	Stream
	side Readable
}

// Init is NewReadable with no options.
func (s *Input) Init(r *jsbind.Realm, object *jsbind.Object, impl any) {
	s.attach(r, object, impl)
	s.addReadable(&s.side, nil, false)
	s.configure(nil)
}

// NewWritable is NewReadable for a Writable.
func NewWritable(r *jsbind.Realm, object *jsbind.Object, options jsbind.Value, impl any) *Stream {
	s := attach(r, object, impl)
	s.addWritable(new(Writable), options, false)
	s.configure(options, "write", "writev", "final")
	return s
}

// NewDuplex is NewReadable for a Duplex.
func NewDuplex(r *jsbind.Realm, object *jsbind.Object, options jsbind.Value, impl any) *Stream {
	s := attach(r, object, impl)
	sides := new(struct {
		Readable
		Writable
	})
	s.addReadable(&sides.Readable, options, true)
	s.addWritable(&sides.Writable, options, true)
	s.module.allowHalfOpen.Define(object, r.Bool(!jsbind.IsFalse(jsbind.Get(options, "allowHalfOpen"))))
	if jsbind.IsFalse(jsbind.Get(options, "readable")) {
		s.Readable.disable()
	}
	if jsbind.IsFalse(jsbind.Get(options, "writable")) {
		s.Writable.disable()
	}
	s.configure(options, "read", "write", "writev", "final")
	return s
}

func attach(r *jsbind.Realm, object *jsbind.Object, impl any) *Stream {
	// A script may run both Readable.call(this) and Writable.call(this).
	s := jsbind.OwnStateOf[Stream](object)
	if s == nil || impl != nil {
		s = new(Stream)
		s.attach(r, object, impl)
	}
	return s
}

func (s *Stream) attach(r *jsbind.Realm, object *jsbind.Object, impl any) {
	s.Emitter, s.module, s.impl = jsbind.OwnStateOf[events.Emitter](object), moduleOf(r), impl
	s.AutoDestroy, s.EmitClose = true, true
	states := append(make([]any, 0, 3), s)
	if s.Emitter == nil {
		s.emitter.Init(r, object)
		s.Emitter = &s.emitter
		states = append(states, s.Emitter)
	}
	if impl != nil {
		states = append(states, impl)
	}
	jsbind.Attach(object, states...)
}

// configure applies the options that both sides share, and the named methods.
func (s *Stream) configure(options jsbind.Value, methods ...string) {
	if _, given := options.(*jsbind.Object); given {
		s.AutoDestroy = !jsbind.IsFalse(jsbind.Get(options, "autoDestroy"))
		s.EmitClose = !jsbind.IsFalse(jsbind.Get(options, "emitClose"))
		s.adoptMethods(options, methods...)
		s.adoptMethods(options, "destroy", "construct")
		s.CaptureRejections(options)
		if signal := jsbind.Get(options, "signal"); signal.ToBoolean() {
			s.obey(s.Realm.CheckSignal(signal, "signal"))
		}
	}
	if !s.constructing && jsbind.IsFunction(s.Find(&s.module.bridges.construct)) {
		s.constructing = true
		s.Realm.NextTick(s.construct)
	}
}

func (s *Stream) obey(signal *jsbind.Object) {
	if s.impl != nil && events.Aborted(signal) {
		// A native implementation is not ready for OnDestroy until its constructor ends.
		s.constructing = true
		s.Realm.NextTick(func() {
			s.constructing = false
			if s.deferredDestroy != nil {
				s.deferredDestroy(nil)
			}
		})
	}
	AddAbortSignal(s.Realm, signal, s.Object)
}

func (s *Stream) adoptMethods(options jsbind.Value, names ...string) {
	for _, name := range names {
		if method := jsbind.Get(options, name); jsbind.IsFunction(method) {
			jsbind.Set(s.Object, "_"+name, method)
		}
	}
}

func (s *Stream) construct() {
	called := false
	constructed := func(err jsbind.Value) {
		if called {
			s.Fail(orElse(err, s.multipleCallback))
			return
		}
		called, s.constructing = true, false
		switch {
		case s.destroyed:
			if s.deferredDestroy != nil { // or else a script only set the property
				s.deferredDestroy(err)
			}
		case err != nil:
			s.failLater(err)
		default:
			if s.Readable != nil && s.Readable.needReadable {
				s.Readable.readAhead()
			}
			if s.Writable != nil {
				s.Writable.resumeAfterConstruct()
			}
		}
	}
	done := func(err jsbind.Value) { s.Realm.NextTick(func() { constructed(err) }) }
	if thrown := s.Realm.Try(func() { s.callConstruct(done) }); thrown != nil {
		done(thrown)
	}
}

// Destroyed reports whether the stream has been destroyed.
func (s *Stream) Destroyed() bool { return s.destroyed }

// Closed reports whether the stream's destruction has finished.
func (s *Stream) Closed() bool { return s.closed }

// Errored returns the first error that the stream met, or nil.
func (s *Stream) Errored() jsbind.Value { return s.errored }

// Destroy calls the stream's destroy method. The error may be nil.
func (s *Stream) Destroy(err jsbind.Value) {
	switch {
	case !s.Replaced(&s.module.methods.destroy):
		s.destroyThen(err, nil)
	case err == nil:
		s.Realm.Invoke(s.Object, "destroy")
	default:
		s.Realm.Invoke(s.Object, "destroy", err)
	}
}

// destroyThen is the built-in destroy method. Then may be nil.
func (s *Stream) destroyThen(err jsbind.Value, then Done) {
	if s.destroyed {
		then.call(nil)
		return
	}
	if w := s.Writable; w != nil && (w.queue.Len() > 0 || len(w.onFinish) > 0) {
		s.Realm.NextTick(w.failQueued)
	}
	s.noteError(err)
	s.destroyed = true
	if s.constructing {
		s.deferredDestroy = func(failure jsbind.Value) { s.close(s.combine(failure, err), then) }
		return
	}
	s.close(err, then)
}

// A destroyCall is a call of _destroy, and then the tick that emits close.
type destroyCall struct {
	stream   *Stream
	then     Done
	err      jsbind.Value
	answered bool
}

func (s *Stream) close(err jsbind.Value, then Done) {
	call := &destroyCall{stream: s, then: then}
	if thrown := s.Realm.Try(func() { s.callDestroy(err, call.done) }); thrown != nil {
		call.done(thrown)
	}
}

func (c *destroyCall) done(err jsbind.Value) {
	if c.answered {
		return
	}
	s := c.stream
	c.answered, c.err, s.closed = true, err, true
	s.noteError(err)
	c.then.call(err)
	s.Realm.NextTickTask(c)
}

func (c *destroyCall) RunTask() {
	s := c.stream
	if c.err != nil {
		s.emitError(c.err)
	}
	s.closeEmitted = true
	if s.EmitClose {
		s.Emit("close")
	}
}

// Undestroy makes a stream new again, for a socket that reconnects.
func (s *Stream) Undestroy() {
	s.destroyed, s.closed, s.closeEmitted, s.errorEmitted = false, false, false, false
	s.constructing, s.errored = false, nil
	if r := s.Readable; r != nil {
		r.reading, r.ended, r.endEmitted = false, r.disabled, r.disabled
	}
	if w := s.Writable; w != nil {
		w.finalCalled, w.prefinished = false, false
		w.ending, w.ended, w.finished = w.disabled, w.disabled, w.disabled
	}
}

// Fail destroys the stream with an error, or only emits the error if the stream
// does not destroy itself.
func (s *Stream) Fail(err jsbind.Value) {
	if s.failOrNote(err) {
		s.emitError(err)
	}
}

// failLater is Fail for code that runs inside the script's own call.
func (s *Stream) failLater(err jsbind.Value) {
	if s.failOrNote(err) {
		s.Realm.NextTick(func() { s.emitError(err) })
	}
}

func (s *Stream) failOrNote(err jsbind.Value) (needsEmit bool) {
	if s.destroyed {
		return false
	}
	if s.AutoDestroy {
		s.Destroy(err)
		return false
	}
	s.noteError(err)
	return err != nil
}

func (s *Stream) noteError(err jsbind.Value) {
	if s.errored == nil {
		s.errored = err
	}
}

func (s *Stream) emitError(err jsbind.Value) {
	if !s.errorEmitted {
		s.errorEmitted = true
		s.Emit("error", err)
	}
}
