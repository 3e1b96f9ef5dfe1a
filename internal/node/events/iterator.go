package events

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/ring"
	"github.com/gonode/gonode/jsbind"
)

// An iterator is what events.on returns.
type iterator struct {
	subscription
	highWaterMark, lowWaterMark int
	// firstArgument makes the value of an event that, and not the array of them all.
	firstArgument bool

	events         ring.Queue[jsbind.Value]    // the values of those not yet read
	readers        ring.Queue[*jsbind.Promise] // calls of next that wait for one
	failure        jsbind.Value                // an error not yet read
	paused, closed bool
}

type iterators struct{ class *jsbind.Class[iterator] }

func (m *module) iterate(c jsbind.Call) jsbind.Value {
	r, options := m.realm, c.Argument(2)
	it, event := &iterator{subscription: subscribe(r, c, "on")}, keyOf(c.Argument(1))
	it.holds = it
	mark := func(level string, fallback int) int {
		for _, spelling := range []string{"WaterMark", "Watermark"} {
			if given := jsbind.Get(options, level+spelling); !jsbind.IsNullish(given) {
				return r.CheckInt(given, "options."+level+"WaterMark", 1, jsbind.MaxSafeInteger)
			}
		}
		return fallback
	}
	it.highWaterMark, it.lowWaterMark = mark("high", jsbind.MaxSafeInteger), mark("low", 1)

	it.listen(event, it.receive)
	it.listenForFailure(event, it.fail)
	if closing, ok := jsbind.Get(options, "close").(*jsbind.Object); ok {
		for _, name := range jsbind.Items(closing) {
			it.listen(keyOf(name), func([]jsbind.Value) { it.close() })
		}
	}
	return it.wrap()
}

// IterateValues returns an async iterator over the first argument of each event
// of a name. It ends at the emitter's close event, and fails at its error event.
func IterateValues(r *jsbind.Realm, emitter *jsbind.Object, name string, highWaterMark int) jsbind.Value {
	it := &iterator{
		subscription:  subscription{realm: r, source: emitter, isEmitter: true, method: "on"},
		highWaterMark: highWaterMark,
		lowWaterMark:  1,
		firstArgument: true,
	}
	event := key{name: name}
	it.listen(event, it.receive)
	it.listenForFailure(event, it.fail)
	it.listen(key{name: "close"}, func([]jsbind.Value) { it.close() })
	return it.wrap()
}

func (it *iterator) wrap() jsbind.Value {
	r := it.realm
	queue := r.NewObject()
	r.Accessor(queue, "size", func(jsbind.Value) jsbind.Value { return r.Int(it.events.Len()) }, nil)
	jsbind.DefineConstant(queue, "low", r.Int(it.lowWaterMark))
	jsbind.DefineConstant(queue, "high", r.Int(it.highWaterMark))
	r.Accessor(queue, "isPaused", func(jsbind.Value) jsbind.Value { return r.Bool(it.paused) }, nil)

	object := jsbind.Shared(r, (*iterators).setup).class.Wrap(it)
	jsbind.DefineSymbol(object, r.SymbolFor("nodejs.watermarkData"), queue)
	return object
}

func (i *iterators) setup(r *jsbind.Realm) {
	i.class = jsbind.NewClass[iterator](r, jsbind.ClassSpec{Name: "AsyncIterator"})
	i.class.Method("next", 0, func(it *iterator, _ jsbind.Call) jsbind.Value { return it.next() })
	i.class.Method("return", 0, func(it *iterator, _ jsbind.Call) jsbind.Value {
		it.close()
		result := r.NewPromise()
		it.answerDone(result)
		return result.Value()
	})
	i.class.Method("throw", 1, func(it *iterator, c jsbind.Call) jsbind.Value {
		if !r.VM.InstanceOf(c.Argument(0), r.Intrinsic("Error")) {
			panic(r.InvalidArgType("EventEmitter.AsyncIterator", c.Argument(0), "Error"))
		}
		it.fail(c.Argument(0))
		return nil
	})
	i.class.SymbolMethod(goja.SymAsyncIterator, func(_ *iterator, c jsbind.Call) jsbind.Value { return c.This })
}

func (it *iterator) answer(reader *jsbind.Promise, value jsbind.Value) {
	reader.Resolve(it.realm.IteratorResult(value, false))
}

func (it *iterator) answerDone(reader *jsbind.Promise) {
	reader.Resolve(it.realm.IteratorResult(jsbind.Undefined, true))
}

func (it *iterator) receive(args []jsbind.Value) {
	value := Arg(args, 0)
	if !it.firstArgument {
		value = it.realm.NewArray(args...)
	}
	if it.readers.Len() > 0 {
		it.answer(it.readers.Pop(), value)
		return
	}
	it.events.Push(value)
	if it.events.Len() > it.highWaterMark && !it.paused {
		it.paused = true
		it.realm.Invoke(it.source, "pause")
	}
}

func (it *iterator) next() jsbind.Value {
	reader := it.realm.NewPromise()
	switch {
	case it.events.Len() > 0:
		it.answer(reader, it.events.Pop())
		if it.paused && !it.closed && it.events.Len() < it.lowWaterMark {
			it.paused = false
			it.realm.Invoke(it.source, "resume")
		}
	case it.failure != nil:
		reader.Reject(it.failure)
		it.failure = nil
	case it.closed:
		it.answerDone(reader)
	default:
		it.readers.Push(reader)
	}
	return reader.Value()
}

func (it *iterator) fail(err jsbind.Value) {
	if it.readers.Len() > 0 {
		it.readers.Pop().Reject(err)
	} else {
		it.failure = err
	}
	it.close()
}

func (it *iterator) close() {
	it.end()
	it.closed = true
	for it.readers.Len() > 0 {
		it.answerDone(it.readers.Pop())
	}
}
