package webstream

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// An iterator reads a stream for a for-await loop.
type iterator struct {
	*Reader
	preventCancel bool
	last          *Promise
}

func (m *module) defineIterator() {
	m.iterator = jsbind.NewClass[iterator](m.Realm, jsbind.ClassSpec{Name: "ReadableStreamAsyncIterator", Style: jsbind.Web})
	promiseMethod(m, m.iterator, "next", 0, func(i *iterator, _ jsbind.Call) *Promise { return i.inTurn(i.next) })
	promiseMethod(m, m.iterator, "return", 1, func(i *iterator, c jsbind.Call) *Promise {
		value := c.Argument(0)
		return i.inTurn(func(result *Promise) { i.stop(value, result) })
	})
	m.iterator.SymbolMethod(m.WellKnownSymbol("asyncIterator"), func(_ *iterator, c jsbind.Call) jsbind.Value { return c.This })
}

func (m *module) values(s *Readable, c jsbind.Call) jsbind.Value {
	m.checkDictionary(c.Argument(0), "options")
	preventCancel := jsbind.Truthy(jsbind.Get(c.Argument(0), "preventCancel"))
	return m.iterator.Wrap(&iterator{Reader: s.Lock(), preventCancel: preventCancel})
}

// inTurn runs a step once the one before it has settled.
func (i *iterator) inTurn(step func(result *Promise)) *Promise {
	previous, result := i.last, i.module.pending()
	i.last = result
	if previous != nil && previous.state != pending {
		step(result)
		return result
	}
	if previous == nil {
		previous = i.module.resolved() // lets the source start first
	}
	run := func(jsbind.Value) { step(result) }
	previous.then(run, run)
	return result
}

func (i *iterator) next(result *Promise) {
	request := i.module.requestFor(result)
	end := request.End
	if i.stream == nil {
		end(jsbind.Undefined)
		return
	}
	request.End = func(value jsbind.Value) {
		i.release()
		end(value)
	}
	request.Fail = func(reason jsbind.Value) {
		i.release()
		result.Reject(reason)
	}
	i.Read(request)
}

func (i *iterator) stop(value jsbind.Value, result *Promise) {
	finish := func(jsbind.Value) { result.Fulfil(i.module.IteratorResult(value, true)) }
	if i.stream == nil || i.preventCancel {
		finish(nil)
	} else {
		i.stream.Cancel(value).then(finish, result.Reject)
	}
	i.release()
}

// From is ReadableStream.from.
func From(r *jsbind.Realm, iterable jsbind.Value) *Readable {
	m := moduleOf(r)
	steps, isAsync := m.openIterator(iterable)
	next := m.CheckFunc(jsbind.Get(steps, "next"), "iterator.next")

	// step calls a method of the iterator, and passes on the result that it promises.
	step := func(call func() jsbind.Value, use func(result jsbind.Value, done *Promise)) *Promise {
		done := m.pending()
		m.attempt(call).then(func(result jsbind.Value) {
			if _, ok := result.(*jsbind.Object); !ok {
				done.Reject(m.invalidState("The iterator's method must produce an object"))
			} else if thrown := m.Try(func() { use(result, done) }); thrown != nil {
				done.Reject(thrown)
			}
		}, done.Reject)
		return done
	}

	var s *Readable
	pull := func() *Promise {
		return step(func() jsbind.Value { return next.Call(steps) }, func(result jsbind.Value, done *Promise) {
			if jsbind.Truthy(jsbind.Get(result, "done")) {
				s.Close()
				done.Fulfil(nil)
				return
			}
			deliver := func(chunk jsbind.Value) {
				s.enqueue(chunk)
				done.Fulfil(nil)
			}
			if value := jsbind.Get(result, "value"); !isAsync && jsbind.IsThenable(value) {
				m.Await(value, deliver, done.Reject)
			} else {
				deliver(value)
			}
		})
	}
	cancel := func(reason jsbind.Value) *Promise {
		return step(func() jsbind.Value {
			if jsbind.IsNullish(jsbind.Get(steps, "return")) {
				return m.NewObject()
			}
			return m.Invoke(steps, "return", reason)
		}, func(_ jsbind.Value, done *Promise) { done.Fulfil(nil) })
	}
	s = m.newReadable(Source{pull, cancel}, strategy{}, m.resolved())
	return s
}

func (m *module) openIterator(iterable jsbind.Value) (steps *jsbind.Object, isAsync bool) {
	if !jsbind.IsNullish(iterable) {
		for _, key := range []*goja.Symbol{m.WellKnownSymbol("asyncIterator"), goja.SymIterator} {
			if method, ok := jsbind.AsFunc(iterable.ToObject(m.VM).GetSymbol(key)); ok {
				steps, ok = method.Call(iterable).(*jsbind.Object)
				if !ok {
					panic(m.invalidState("The iterator method must return an object"))
				}
				return steps, key != goja.SymIterator
			}
		}
	}
	panic(m.TypeError("ERR_ARG_NOT_ITERABLE", "%s must be iterable", m.Hooks.Inspect(m.Realm, iterable)))
}
