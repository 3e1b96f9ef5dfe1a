package stream

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/ring"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// An iterator serves for await. Each step takes the microtasks that an async
// generator's would.
type iterator struct {
	realm           *jsbind.Realm
	stream          *jsbind.Object
	destroyOnReturn bool
	destroyed       *jsbind.Property

	requests   ring.Queue[request]
	onReadable *events.Listener
	unwatch    func()

	// ready is the chunk that deliver, a microtask, will answer with.
	ready   jsbind.Value
	deliver func()

	busy, sleeping bool
	over, closed   bool // the stream has finished; the iterator has
	failure        jsbind.Value
}

// A request is a call of next, return or throw.
type request struct {
	method string
	value  jsbind.Value
	result *jsbind.Promise
}

type iterators struct{ class *jsbind.Class[iterator] }

func (m *module) addIteration(readable *jsbind.Class[Stream]) {
	r := m.realm
	start := func(stream, options jsbind.Value) jsbind.Value {
		it := &iterator{realm: r, stream: stream.ToObject(r.VM), destroyed: r.NewProperty("destroyed")}
		it.deliver = it.answerReady
		it.destroyOnReturn = !jsbind.IsFalse(jsbind.Get(options, "destroyOnReturn"))
		object := jsbind.Shared(r, (*iterators).setup).class.Wrap(it)
		jsbind.Set(object, "stream", it.stream)
		return object
	}
	jsbind.DefineSymbol(readable.Prototype, goja.SymAsyncIterator, r.NewFunc(func(c jsbind.Call) jsbind.Value {
		return start(c.This, nil)
	}).Object)
	r.Method(readable.Prototype, "iterator", 1, func(c jsbind.Call) jsbind.Value {
		if !jsbind.IsUndefined(c.Argument(0)) {
			r.CheckObject(c.Argument(0), "options")
		}
		return start(c.This, c.Argument(0))
	})
}

func (i *iterators) setup(r *jsbind.Realm) {
	i.class = jsbind.NewClass[iterator](r, jsbind.ClassSpec{Name: "AsyncGenerator"})
	for _, method := range []string{"next", "return", "throw"} {
		i.class.Method(method, 1, func(it *iterator, c jsbind.Call) jsbind.Value {
			result := r.NewPromise()
			added := it.requests.Extend()
			added.method, added.value, added.result = method, events.Arg(c.Arguments, 0), result
			it.serve()
			return result.Value()
		})
	}
	i.class.SymbolMethod(goja.SymAsyncIterator, func(_ *iterator, c jsbind.Call) jsbind.Value { return c.This })
}

func (it *iterator) serve() {
	for !it.busy && it.requests.Len() > 0 {
		it.busy = true
		switch next := it.requests.Front(); {
		case next.method == "throw":
			reason := next.value
			it.close(reason)
			it.requests.Pop().result.Reject(reason)
			it.busy = false
		case next.method == "return":
			it.realm.QueueMicrotask(func() {
				it.close(nil)
				it.answer(it.requests.Front().value, true)
			})
		case it.closed:
			it.requests.Pop().result.Resolve(it.realm.IteratorResult(jsbind.Undefined, true))
			it.busy = false
		default:
			it.pull()
		}
	}
}

func (it *iterator) answer(value jsbind.Value, done bool) {
	result := it.requests.Front().result
	it.requests.Drop()
	result.Resolve(it.realm.IteratorResult(value, done))
	it.busy = false
	it.serve()
}

func (it *iterator) answerReady() {
	chunk := it.ready
	it.ready = nil
	it.answer(chunk, false)
}

func (it *iterator) fail(err jsbind.Value) {
	it.close(err)
	it.requests.Pop().result.Reject(err)
	it.busy = false
	it.serve()
}

func (it *iterator) listen() {
	r := it.realm
	if !jsbind.IsFunction(it.stream.Get("read")) {
		settings := r.NewObject()
		jsbind.Set(settings, "objectMode", r.Bool(true))
		it.stream = r.Invoke(Class(r, "Readable"), "wrap", it.stream, settings).(*jsbind.Object)
	}
	wake := func() {
		if it.sleeping {
			it.sleeping = false
			r.QueueMicrotask(it.pull)
		}
	}
	it.onReadable = events.On(r, it.stream, "readable", func([]jsbind.Value) { wake() })
	it.unwatch = Finished(r, it.stream, FinishedOptions{Writable: r.Bool(false)}, func(err jsbind.Value) {
		it.over, it.failure = true, err
		wake()
	})
}

// pull answers the first request, or sleeps until the stream has news.
func (it *iterator) pull() {
	r, chunk := it.realm, jsbind.Null
	thrown := r.Try(func() {
		if it.unwatch == nil {
			it.listen()
		}
		if !it.destroyed.Get(it.stream).ToBoolean() {
			chunk = it.read()
		}
	})
	switch {
	case thrown != nil:
		it.fail(thrown)
	case isThenable(r, chunk):
		r.Await(chunk, func(value jsbind.Value) { it.answer(value, false) }, it.fail)
	case !goja.IsNull(chunk):
		it.ready = chunk
		r.QueueMicrotask(it.deliver)
	case it.failure != nil:
		it.fail(it.failure)
	case it.over:
		it.close(nil)
		it.answer(jsbind.Undefined, true)
	default:
		it.sleeping = true
	}
}

func (it *iterator) read() jsbind.Value {
	if s := jsbind.OwnStateOf[Stream](it.stream); s != nil && s.Readable != nil && s.Readable.stream == s {
		return jsbind.OrNull(s.Readable.Read(anySize))
	}
	return it.realm.Invoke(it.stream, "read")
}

// close lets go of the stream, and destroys it if iteration stopped early.
func (it *iterator) close(err jsbind.Value) {
	started := it.unwatch != nil && !it.closed
	it.closed = true
	if !started {
		return
	}
	stoppedEarly := !it.over && err == nil
	autoDestroy := jsbind.Get(it.stream.Get("_readableState"), "autoDestroy").ToBoolean()
	if (err != nil || it.destroyOnReturn) && (stoppedEarly || autoDestroy) {
		destroyAny(it.realm, it.stream, nil)
		return
	}
	it.onReadable.Remove()
	it.unwatch()
}
