package stream

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// A feeder pushes the items of an iterator into a stream, for Readable.from. It takes the
// microtasks that an async function would, and none for an item that is ready.
type feeder struct {
	stream   *Stream
	iterator *jsbind.Object
	next     *jsbind.Property
	// isAsync says that the iterator's steps are awaited. Otherwise its values are.
	isAsync bool
	pulling bool
}

// newFeeder takes (stream, iterator, isAsync), and returns the stream's _read.
func (m *module) newFeeder(c jsbind.Call) jsbind.Value {
	r := m.realm
	f := &feeder{stream: Of(c.Argument(0)), iterator: c.Argument(1).ToObject(r.VM), isAsync: c.Argument(2).ToBoolean()}
	f.next = r.NewProperty("next")
	read := r.NewFunc(func(jsbind.Call) jsbind.Value {
		if !f.pulling {
			f.pulling = true
			f.guard(f.pull)
		}
		return jsbind.Undefined
	})
	jsbind.Holding(read.Object, f)
	return read.Object
}

// guard destroys the stream with what work throws.
func (f *feeder) guard(work func()) {
	if thrown := f.stream.Realm.Try(work); thrown != nil {
		f.stream.Realm.Invoke(f.stream.Object, "destroy", thrown)
	}
}

// pull goes on until the stream is full, or there is something to wait for.
func (f *feeder) pull() {
	r := f.stream.Realm
	generator, _ := gojaabi.ImplementationOf(f.iterator).(objects.Stepper)
	for {
		next := f.next.Get(f.iterator)
		if generator != nil && !f.isAsync && generator.StepsWith(next) {
			if !f.accept(generator.Step()) {
				return
			}
			continue
		}
		step := r.Engine.CallMethod(next, f.iterator)
		if f.isAsync {
			f.await(step)
			return
		}
		if !f.take(step) {
			return
		}
	}
}

func (f *feeder) await(value jsbind.Value) { f.stream.Realm.Engine.Promises.Await(value, f) }

// React goes on after an await.
func (f *feeder) React(result jsbind.Value, rejected bool) {
	f.stream.Realm.Isolate(func() {
		f.guard(func() {
			var more bool
			switch {
			case rejected:
				panic(result)
			case f.isAsync:
				more = f.take(result)
			default:
				more = f.push(result)
			}
			if more {
				f.pull()
			}
		})
	})
}

// take handles a result of next, and reports whether to ask for another at once.
func (f *feeder) take(step jsbind.Value) bool {
	r := f.stream.Realm
	result := step.ToObject(r.VM)
	done, value := jsbind.Truthy(r.Lookup(result, "done")), jsbind.OrUndefined(r.Lookup(result, "value"))
	return f.accept(value, done)
}

// accept is take for what the result says.
func (f *feeder) accept(value jsbind.Value, done bool) bool {
	switch {
	case done:
		f.stream.Readable.PushEnd()
	case !f.isAsync && isThenable(f.stream.Realm, value):
		f.await(value)
	default:
		return f.push(value)
	}
	return false
}

// push reports whether the stream wants more.
func (f *feeder) push(value jsbind.Value) bool {
	if goja.IsNull(value) {
		panic(NullValueError(f.stream.Realm))
	}
	f.pulling = f.stream.Readable.Push(value)
	return f.pulling
}

// isThenable is [jsbind.IsThenable], made quick for a run of objects that are alike.
func isThenable(r *jsbind.Realm, v jsbind.Value) bool {
	object, ok := v.(*jsbind.Object)
	return ok && jsbind.IsFunction(r.Lookup(object, "then"))
}
