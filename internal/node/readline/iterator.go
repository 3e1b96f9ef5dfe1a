package readline

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// highWaterMark is the number of unread lines at which the input is paused.
const highWaterMark = 1024

// A lineIterator is the async iterator of an Interface.
type lineIterator struct {
	*jsbind.Realm
	source    *jsbind.Object
	listeners events.Group
	lines     []jsbind.Value
	readers   []*jsbind.Promise
	failure   jsbind.Value
	paused    bool
	closed    bool
}

func iterateLines(r *jsbind.Realm, source *jsbind.Object) jsbind.Value {
	it, object := &lineIterator{Realm: r, source: source}, r.NewObject()
	it.listeners = events.Group{
		events.On(r, source, "line", func(args []jsbind.Value) { it.add(events.Arg(args, 0)) }),
		events.On(r, source, "error", func(args []jsbind.Value) { it.close(events.Arg(args, 0)) }),
		events.On(r, source, "close", func([]jsbind.Value) { it.close(nil) }),
	}
	r.Method(object, "next", 0, func(jsbind.Call) jsbind.Value {
		reader := r.NewPromise()
		if len(it.lines) > 0 {
			reader.Fulfil(it.result(it.take()))
		} else if it.readers = append(it.readers, reader); it.closed {
			it.settleReaders()
		}
		return reader.Value()
	})
	r.Method(object, "return", 0, func(jsbind.Call) jsbind.Value {
		it.close(nil)
		ended := r.NewPromise()
		ended.Fulfil(it.result(nil))
		return ended.Value()
	})
	jsbind.DefineSymbol(object, goja.SymAsyncIterator, r.NewFunction("", 0, func(jsbind.Call) jsbind.Value { return object }))
	jsbind.DefineSymbol(object, r.SymbolFor("nodejs.watermarkData"), it.watermarks())
	return object
}

// watermarks shows the state of the queue, as the iterators of events.on do.
func (it *lineIterator) watermarks() jsbind.Value {
	view := it.NewObject()
	jsbind.DefineConstant(view, "low", it.Int(1))
	jsbind.DefineConstant(view, "high", it.Int(highWaterMark))
	it.Accessor(view, "size", func(jsbind.Value) jsbind.Value { return it.Int(len(it.lines)) }, nil)
	it.Accessor(view, "isPaused", func(jsbind.Value) jsbind.Value { return it.Bool(it.paused) }, nil)
	return view
}

// result makes an iteration result. A nil line is the end.
func (it *lineIterator) result(line jsbind.Value) jsbind.Value {
	return it.IteratorResult(jsbind.OrUndefined(line), line == nil)
}

func (it *lineIterator) add(line jsbind.Value) {
	if len(it.readers) > 0 {
		reader := it.readers[0]
		it.readers = it.readers[1:]
		reader.Fulfil(it.result(line))
	} else if it.lines = append(it.lines, line); len(it.lines) > highWaterMark && !it.paused {
		it.paused = true
		it.Invoke(it.source, "pause")
	}
}

func (it *lineIterator) take() jsbind.Value {
	line := it.lines[0]
	it.lines[0], it.lines = nil, it.lines[1:]
	if it.paused && len(it.lines) == 0 && !it.closed {
		it.paused = false
		it.Invoke(it.source, "resume")
	}
	return line
}

// close ends the iteration after the lines already read, with a failure unless that is nil.
func (it *lineIterator) close(failure jsbind.Value) {
	it.listeners.Remove()
	it.closed, it.failure = true, failure
	it.settleReaders()
}

func (it *lineIterator) settleReaders() {
	for _, reader := range it.readers {
		if it.failure != nil {
			reader.Reject(it.failure)
			it.failure = nil
		} else {
			reader.Fulfil(it.result(nil))
		}
	}
	it.readers = nil
}
