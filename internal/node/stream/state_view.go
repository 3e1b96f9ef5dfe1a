package stream

import (
	"github.com/gonode/gonode/jsbind"
)

// views are the classes of _readableState and _writableState, which are not
// documented but which packages read, and sometimes write.
type views struct {
	readable *jsbind.Class[Readable]
	writable *jsbind.Class[Writable]
}

func viewsOf(r *jsbind.Realm) *views {
	return jsbind.Shared(r, func(v *views, r *jsbind.Realm) {
		v.readable, v.writable = readableView(r), writableView(r)
	})
}

func (r *Readable) stateView() jsbind.Value {
	if r.view == nil {
		r.view = viewsOf(r.stream.Realm).readable.Wrap(r)
	}
	return r.view
}

func (w *Writable) stateView() jsbind.Value {
	if w.view == nil {
		w.view = viewsOf(w.stream.Realm).writable.Wrap(w)
	}
	return w.view
}

type viewClass[T any] struct {
	*jsbind.Class[T]
	realm *jsbind.Realm
}

func (v viewClass[T]) flag(name string, field func(*T) *bool) {
	v.Accessor(name,
		func(side *T) jsbind.Value { return v.realm.Bool(*field(side)) },
		func(side *T, value jsbind.Value) { *field(side) = value.ToBoolean() })
}

func (v viewClass[T]) number(name string, field func(*T) *int) {
	v.Accessor(name,
		func(side *T) jsbind.Value { return v.realm.Int(*field(side)) },
		func(side *T, value jsbind.Value) { *field(side) = int(value.ToInteger()) })
}

// derived adds a property that scripts may assign, to no effect on the stream.
func (v viewClass[T]) derived(name string, get func(*T) jsbind.Value) {
	v.Accessor(name, get, func(*T, jsbind.Value) {})
}

func newView[T any](r *jsbind.Realm, name string, stream func(*T) *Stream) viewClass[T] {
	v := viewClass[T]{jsbind.NewClass[T](r, jsbind.ClassSpec{Name: name, Init: func(*jsbind.Object, jsbind.Call) {}}), r}
	v.flag("destroyed", func(side *T) *bool { return &stream(side).destroyed })
	v.flag("closed", func(side *T) *bool { return &stream(side).closed })
	v.flag("closeEmitted", func(side *T) *bool { return &stream(side).closeEmitted })
	v.flag("errorEmitted", func(side *T) *bool { return &stream(side).errorEmitted })
	v.flag("autoDestroy", func(side *T) *bool { return &stream(side).AutoDestroy })
	v.flag("emitClose", func(side *T) *bool { return &stream(side).EmitClose })
	v.derived("constructed", func(side *T) jsbind.Value { return r.Bool(!stream(side).constructing) })
	v.Accessor("errored",
		func(side *T) jsbind.Value { return jsbind.OrNull(stream(side).errored) },
		func(side *T, err jsbind.Value) { stream(side).errored = AsError(err) })
	return v
}

func readableView(realm *jsbind.Realm) *jsbind.Class[Readable] {
	v := newView(realm, "ReadableState", func(r *Readable) *Stream { return r.stream })
	v.flag("objectMode", func(r *Readable) *bool { return &r.objectMode })
	v.flag("ended", func(r *Readable) *bool { return &r.ended })
	v.flag("endEmitted", func(r *Readable) *bool { return &r.endEmitted })
	v.flag("reading", func(r *Readable) *bool { return &r.reading })
	v.flag("sync", func(r *Readable) *bool { return &r.inRead })
	v.flag("needReadable", func(r *Readable) *bool { return &r.needReadable })
	v.flag("emittedReadable", func(r *Readable) *bool { return &r.emittedReadable })
	v.flag("readableListening", func(r *Readable) *bool { return &r.flow.readableListening })
	v.flag("resumeScheduled", func(r *Readable) *bool { return &r.flow.resumeScheduled })
	v.flag("readingMore", func(r *Readable) *bool { return &r.readingAhead })
	v.flag("dataEmitted", func(r *Readable) *bool { return &r.dataEmitted })
	v.number("highWaterMark", func(r *Readable) *int { return &r.HighWaterMark })
	v.Accessor("flowing",
		func(r *Readable) jsbind.Value { return r.flow.flowing.value(realm) },
		func(r *Readable, value jsbind.Value) { r.flow.flowing = toggleFrom(value) })
	v.derived("readable", func(r *Readable) jsbind.Value { return unlessDisabled(realm, r.disabled) })
	v.derived("length", func(r *Readable) jsbind.Value { return realm.Int(r.Length()) })
	v.derived("buffer", (*Readable).bufferValue)
	v.derived("encoding", (*Readable).encodingValue)
	v.derived("defaultEncoding", func(r *Readable) jsbind.Value { return realm.String(r.defaultEncoding.String()) })
	v.derived("decoder", func(r *Readable) jsbind.Value {
		if r.decoder == nil {
			return jsbind.Null
		}
		return realm.Construct(jsbind.Export("string_decoder", "StringDecoder")(realm), r.encodingValue())
	})
	v.derived("pipes", func(r *Readable) jsbind.Value { return destinations(realm, r.pipes) })
	v.derived("pipesCount", func(r *Readable) jsbind.Value { return realm.Int(len(r.pipes)) })
	v.derived("awaitDrainWriters", func(r *Readable) jsbind.Value {
		blocked := destinations(realm, r.blockedPipes())
		if len(r.pipes) > 1 {
			return realm.Construct(realm.Intrinsic("Set"), blocked)
		}
		return jsbind.OrNull(blocked.GetIdx(0))
	})
	return v.Class
}

func writableView(realm *jsbind.Realm) *jsbind.Class[Writable] {
	v := newView(realm, "WritableState", func(w *Writable) *Stream { return w.stream })
	v.flag("objectMode", func(w *Writable) *bool { return &w.objectMode })
	v.flag("ending", func(w *Writable) *bool { return &w.ending })
	v.flag("ended", func(w *Writable) *bool { return &w.ended })
	v.flag("finalCalled", func(w *Writable) *bool { return &w.finalCalled })
	v.flag("prefinished", func(w *Writable) *bool { return &w.prefinished })
	v.flag("finished", func(w *Writable) *bool { return &w.finished })
	v.flag("needDrain", func(w *Writable) *bool { return &w.needDrain })
	v.flag("decodeStrings", func(w *Writable) *bool { return &w.DecodeStrings })
	v.flag("writing", func(w *Writable) *bool { return &w.writing })
	v.flag("sync", func(w *Writable) *bool { return &w.inWrite })
	v.flag("bufferProcessing", func(w *Writable) *bool { return &w.flushing })
	v.number("highWaterMark", func(w *Writable) *int { return &w.HighWaterMark })
	v.number("length", func(w *Writable) *int { return &w.length })
	v.number("corked", func(w *Writable) *int { return &w.corked })
	v.number("pendingcb", func(w *Writable) *int { return &w.unreported })
	v.derived("writable", func(w *Writable) jsbind.Value { return unlessDisabled(realm, w.disabled) })
	v.derived("defaultEncoding", func(w *Writable) jsbind.Value { return w.defaultEncoding })
	v.derived("bufferedRequestCount", func(w *Writable) jsbind.Value { return realm.Int(w.queue.Len()) })
	queued := func(w *Writable) jsbind.Value { return w.stream.module.chunkList(w.Queued()) }
	v.derived("buffered", queued)
	v.Method("getBuffer", 0, func(w *Writable, _ jsbind.Call) jsbind.Value { return queued(w) })
	return v.Class
}

func unlessDisabled(r *jsbind.Realm, disabled bool) jsbind.Value {
	if disabled {
		return r.Bool(false)
	}
	return jsbind.Undefined
}

func destinations(r *jsbind.Realm, pipes []*pipe) *jsbind.Object {
	values := make([]jsbind.Value, len(pipes))
	for i, p := range pipes {
		values[i] = p.destination
	}
	return r.NewArray(values...)
}

func (r *Readable) bufferValue() jsbind.Value {
	var values []jsbind.Value
	for _, item := range r.buffer.Items() {
		values = append(values, item.scriptValue(r.stream.Realm))
	}
	return r.stream.Realm.NewArray(values...)
}

func (r *Readable) encodingValue() jsbind.Value {
	if r.decoder == nil {
		return jsbind.Null
	}
	return r.stream.Realm.String(r.encoding.String())
}

func (t toggle) value(r *jsbind.Realm) jsbind.Value {
	if t == unset {
		return jsbind.Null
	}
	return r.Bool(t == on)
}

func toggleFrom(v jsbind.Value) toggle {
	if jsbind.IsNullish(v) {
		return unset
	}
	return toggleOf(v.ToBoolean())
}
