package webstream

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

type writableController struct{ *writable }

func (m *module) defineWritable() {
	class := exportClass[writable](m, jsbind.ClassSpec{Name: "WritableStream", Init: m.initWritable})
	m.writable = class
	class.Getter("locked", func(s *writable) jsbind.Value { return m.Bool(s.writer != nil) })
	unlocked := func(s *writable) *writable {
		if s.writer != nil {
			panic(m.invalidState("WritableStream is locked"))
		}
		return s
	}
	promiseMethod(m, class, "abort", 0, func(s *writable, c jsbind.Call) *Promise { return unlocked(s).abort(c.Argument(0)) })
	promiseMethod(m, class, "close", 0, func(s *writable, _ jsbind.Call) *Promise { return unlocked(s).close() })

	class.SymbolMethod(inspect.Custom(m.Realm), func(s *writable, c jsbind.Call) jsbind.Value {
		return m.inspectAs(c, "WritableStream", []string{"locked", "state"}, m.Bool(s.writer != nil), m.String(s.state.name("writable")))
	})
	statusGetter(m, class, "stream.writable", func(s *writable) jsbind.Value { return m.Bool(s.state == open) })
	statusGetter(m, class, "stream.errored", func(s *writable) jsbind.Value { return m.Bool(s.state == errored) })
	statusGetter(m, class, "webstream.isClosedPromise", func(s *writable) jsbind.Value { return m.promiseHolder(s.finished) })
	class.SymbolMethod(m.SymbolFor("nodejs.webstream.controllerErrorFunction"), func(s *writable, c jsbind.Call) jsbind.Value {
		s.fail(c.Argument(0))
		return nil
	})

	m.writableController = exportClass[writableController](m, jsbind.ClassSpec{Name: "WritableStreamDefaultController"})
	m.writableController.Getter("signal", (*writableController).signal)
	m.writableController.Method("error", 0, func(s *writableController, c jsbind.Call) jsbind.Value {
		s.fail(c.Argument(0))
		return nil
	})
}

func (s *writableController) signal() jsbind.Value {
	if m := s.module; s.aborter == nil {
		s.aborter = m.Construct(events.Web("AbortController")(m.Realm))
		if s.abortReason != nil {
			m.Invoke(s.aborter, "abort", s.abortReason)
		}
	}
	return s.aborter.Get("signal")
}

func (m *module) initWritable(this *jsbind.Object, c jsbind.Call) {
	target := c.Argument(0)
	m.checkUnderlying(target, "sink")
	m.checkAbsent(target, "type")
	s := m.newWritable(this, m.strategyFrom(c.Argument(1), "strategy", 1))
	controller := m.writableController.Wrap(&writableController{s})

	onAbort, onClose := m.optionalFunc(target, "sink", "abort"), m.optionalFunc(target, "sink", "close")
	onStart, onWrite := m.optionalFunc(target, "sink", "start"), m.optionalFunc(target, "sink", "write")
	s.sink = sink{
		write: func(chunk jsbind.Value) *Promise { return m.callOptional(onWrite, target, chunk, controller) },
		close: func() *Promise { return m.callOptional(onClose, target) },
		abort: func(reason jsbind.Value) *Promise { return m.callOptional(onAbort, target, reason) },
	}
	s.startAfter(m.start(onStart, target, controller))
}

// checkAbsent refuses a property that the standard reserves.
func (m *module) checkAbsent(holder jsbind.Value, name string) {
	if v := jsbind.Get(holder, name); !jsbind.IsUndefined(v) {
		panic(m.RangeError("ERR_INVALID_ARG_VALUE", "The argument '%s' is invalid. Received %s", name, m.Hooks.Inspect(m.Realm, v)))
	}
}

func (m *module) checkWritable(v jsbind.Value, name string) *writable {
	s := jsbind.StateOf[writable](v)
	if s == nil {
		panic(m.InvalidArgType(name, v, "WritableStream"))
	}
	return s
}

func (m *module) defineWriter() {
	class := exportClass[writer](m, jsbind.ClassSpec{
		Name: "WritableStreamDefaultWriter", Length: 1,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			jsbind.Attach(this, m.checkWritable(c.Argument(0), "stream").lock())
		},
	}, "closed", "ready")
	m.writable.Method("getWriter", 0, func(s *writable, _ jsbind.Call) jsbind.Value { return class.Wrap(s.lock()) })

	bound := func(w *writer) *writable {
		if w.stream == nil {
			panic(m.invalidState("Writer is not bound to a WritableStream"))
		}
		return w.stream
	}
	promiseGetter(m, class, "closed", func(w *writer) *Promise { return w.closed })
	class.Getter("desiredSize", func(w *writer) jsbind.Value {
		switch s := bound(w); s.state {
		case open:
			return m.Number(s.strategy.highWaterMark - s.queue.total)
		case closed:
			return m.Int(0)
		}
		return jsbind.Null
	})
	promiseGetter(m, class, "ready", func(w *writer) *Promise { return w.ready })
	promiseMethod(m, class, "abort", 0, func(w *writer, c jsbind.Call) *Promise { return bound(w).abort(c.Argument(0)) })
	promiseMethod(m, class, "close", 0, func(w *writer, _ jsbind.Call) *Promise { return bound(w).close() })
	class.Method("releaseLock", 0, func(w *writer, _ jsbind.Call) jsbind.Value {
		w.release()
		return nil
	})
	promiseMethod(m, class, "write", 0, func(w *writer, c jsbind.Call) *Promise { return w.write(c.Argument(0)) })
}
