package fs

import "github.com/gonode/gonode/jsbind"

// A serial runs asynchronous steps one at a time, in the order they were added.
type serial struct {
	// steps[0] is the one in progress.
	steps []func()
}

func (s *serial) busy() bool { return len(s.steps) > 0 }

// add queues a step, which must call next when it is over.
func (s *serial) add(step func()) {
	s.steps = append(s.steps, step)
	if len(s.steps) == 1 {
		step()
	}
}

func (s *serial) next() {
	s.steps[0] = nil
	s.steps = s.steps[1:]
	if len(s.steps) > 0 {
		s.steps[0]()
	}
}

// An asyncIterator behaves as an async generator would.
type asyncIterator struct {
	r *jsbind.Realm
	// pull delivers the next item, or no result at the end.
	pull func(outcome)
	// release, if set, runs once when the iteration ends in any way.
	release func(outcome)

	calls    serial
	finished bool
}

func (it *asyncIterator) object() *jsbind.Object {
	r := it.r
	object := r.NewObject()
	method := func(name string, step func(argument value, d *jsbind.Deferred)) {
		jsbind.DefineHidden(object, name, r.NewFunction(name, 1, func(c call) value {
			argument, d := c.Argument(0), r.NewDeferred()
			it.calls.add(func() { step(argument, d) })
			return d.Promise
		}))
	}
	method("next", func(_ value, d *jsbind.Deferred) { it.advance(d) })
	method("return", func(result value, d *jsbind.Deferred) { it.finish(d, nil, result) })
	method("throw", func(reason value, d *jsbind.Deferred) { it.finish(d, reason, nil) })
	jsbind.DefineSymbol(object, r.WellKnownSymbol("asyncIterator"), r.NewFunction("", 0, func(c call) value { return c.This }))
	return object
}

func (it *asyncIterator) advance(d *jsbind.Deferred) {
	if it.finished {
		it.finish(d, nil, nil)
		return
	}
	thrown := it.r.Try(func() {
		it.pull(func(failure, item value) {
			if failure != nil || item == nil {
				it.finish(d, failure, nil)
			} else {
				it.answer(d, nil, item, false)
			}
		})
	})
	if thrown != nil {
		it.finish(d, thrown, nil)
	}
}

func (it *asyncIterator) finish(d *jsbind.Deferred, failure, result value) {
	wasFinished := it.finished
	it.finished = true
	if wasFinished || it.release == nil {
		it.answer(d, failure, result, true)
		return
	}
	it.release(func(releaseFailure, _ value) {
		if failure == nil {
			failure = releaseFailure
		}
		it.answer(d, failure, result, true)
	})
}

func (it *asyncIterator) answer(d *jsbind.Deferred, failure, item value, done bool) {
	jsbind.Settle(d)(failure, it.r.IteratorResult(jsbind.OrUndefined(item), done))
	it.calls.next()
}
