package webstream

import (
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

// maxAutoAllocate keeps a mistaken autoAllocateChunkSize from exhausting memory.
const maxAutoAllocate = 1<<31 - 1

type (
	defaultReader struct{ *Reader }
	byobReader    struct{ *Reader }
)

func (m *module) defineReadable() {
	class := exportClass[Readable](m, jsbind.ClassSpec{Name: "ReadableStream", Init: m.initReadable})
	m.readable = class
	m.Method(class.Constructor, "from", 1, func(c jsbind.Call) jsbind.Value { return From(m.Realm, c.Argument(0)).Object })
	class.Getter("locked", func(s *Readable) jsbind.Value { return m.Bool(s.Locked()) })
	promiseMethod(m, class, "cancel", 0, func(s *Readable, c jsbind.Call) *Promise {
		if s.Locked() {
			panic(m.invalidState("ReadableStream is locked"))
		}
		return s.Cancel(c.Argument(0))
	})
	class.Method("getReader", 0, m.getReader)
	class.Method("pipeThrough", 1, m.pipeThrough)
	promiseMethod(m, class, "pipeTo", 1, func(s *Readable, c jsbind.Call) *Promise {
		return s.pipeTo(m.checkWritable(c.Argument(0), "destination"), m.pipeOptionsFrom(c.Argument(1)))
	})
	class.Method("tee", 0, func(s *Readable, _ jsbind.Call) jsbind.Value {
		first, second := s.Tee()
		return m.NewArray(first.Object, second.Object)
	})
	jsbind.DefineSymbol(class.Prototype, m.WellKnownSymbol("asyncIterator"), class.Method("values", 0, m.values))

	class.SymbolMethod(inspect.Custom(m.Realm), func(s *Readable, c jsbind.Call) jsbind.Value {
		return m.inspectAs(c, "ReadableStream", []string{"locked", "state", "supportsBYOB"},
			m.Bool(s.Locked()), m.String(s.state.name("readable")), m.Bool(s.bytes != nil))
	})
	statusGetter(m, class, "stream.readable", func(s *Readable) jsbind.Value { return m.Bool(s.state == open) })
	statusGetter(m, class, "stream.errored", func(s *Readable) jsbind.Value { return m.Bool(s.state == errored) })
	statusGetter(m, class, "stream.disturbed", func(s *Readable) jsbind.Value { return m.Bool(s.disturbed) })
	statusGetter(m, class, "webstream.isClosedPromise", func(s *Readable) jsbind.Value { return m.promiseHolder(s.finished) })
	class.SymbolMethod(m.SymbolFor("nodejs.webstream.controllerErrorFunction"), func(s *Readable, c jsbind.Call) jsbind.Value {
		s.Fail(c.Argument(0))
		return nil
	})
}

func (m *module) initReadable(this *jsbind.Object, c jsbind.Call) {
	source := c.Argument(0)
	m.checkUnderlying(source, "source")
	s := &Readable{Object: this, module: m, finished: m.pending()}
	jsbind.Attach(this, s)

	switch kind := jsbind.Get(source, "type"); {
	case jsbind.IsUndefined(kind):
		s.strategy = m.strategyFrom(c.Argument(1), "strategy", 1)
		s.controller = m.defaultController.Wrap(&defaultController{s})
	case m.ToString(kind).String() == "bytes":
		s.strategy = m.strategyFrom(c.Argument(1), "strategy", 0)
		if s.strategy.size.Valid() {
			panic(m.RangeError("ERR_INVALID_ARG_VALUE", "The property 'strategy.size' is invalid for a byte stream"))
		}
		s.bytes = new(byteQueue)
		if size := jsbind.Get(source, "autoAllocateChunkSize"); !jsbind.IsUndefined(size) {
			if n := size.ToFloat(); !(n >= 1 && n <= maxAutoAllocate) {
				panic(m.InvalidArgValue("source.autoAllocateChunkSize", size, "is invalid"))
			}
			s.bytes.autoAllocate = int(size.ToInteger())
		}
		s.controller = m.byteController.Wrap(&byteController{s})
	default:
		panic(m.InvalidArgValue("source.type", kind, "is invalid"))
	}

	if cancel := m.optionalFunc(source, "source", "cancel"); cancel.Valid() {
		s.source.Cancel = func(reason jsbind.Value) *Promise { return m.callOptional(cancel, source, reason) }
	}
	if pull := m.optionalFunc(source, "source", "pull"); pull.Valid() {
		s.source.Pull = func() *Promise { return m.callOptional(pull, source, s.controller) }
	}
	s.startAfter(m.start(m.optionalFunc(source, "source", "start"), source, s.controller))
}

func (m *module) checkReadable(v jsbind.Value, name string) *Readable {
	s := ReadableOf(v)
	if s == nil {
		panic(m.InvalidArgType(name, v, "ReadableStream"))
	}
	return s
}

func (m *module) getReader(s *Readable, c jsbind.Call) jsbind.Value {
	m.checkDictionary(c.Argument(0), "options")
	mode := jsbind.Get(c.Argument(0), "mode")
	if jsbind.IsUndefined(mode) {
		return m.defaultReader.Wrap(&defaultReader{s.Lock()})
	}
	if m.ToString(mode).String() != "byob" {
		panic(m.InvalidArgValue("options.mode", mode, "is invalid"))
	}
	return m.byobReader.Wrap(s.lockForBYOB())
}

func (s *Readable) lockForBYOB() *byobReader {
	if s.bytes == nil && !s.Locked() {
		panic(s.module.InvalidArgValue("stream", s.Object, "must be a byte stream"))
	}
	reader := s.Lock()
	reader.byob = true
	return &byobReader{reader}
}

func (m *module) defineReaders() {
	m.defaultReader = exportClass[defaultReader](m, jsbind.ClassSpec{
		Name: "ReadableStreamDefaultReader", Length: 1,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			jsbind.Attach(this, &defaultReader{m.checkReadable(c.Argument(0), "stream").Lock()})
		},
	}, "closed")
	promiseMethod(m, m.defaultReader, "read", 0, func(r *defaultReader, _ jsbind.Call) *Promise {
		r.checkAttached()
		result := m.pending()
		r.Read(m.requestFor(result))
		return result
	})
	defineLock(m, m.defaultReader, func(r *defaultReader) *Reader { return r.Reader })

	m.byobReader = exportClass[byobReader](m, jsbind.ClassSpec{
		Name: "ReadableStreamBYOBReader", Length: 1,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			jsbind.Attach(this, m.checkReadable(c.Argument(0), "stream").lockForBYOB())
		},
	}, "closed")
	promiseMethod(m, m.byobReader, "read", 1, m.readInto)
	defineLock(m, m.byobReader, func(r *byobReader) *Reader { return r.Reader })
}

// defineLock adds what the two readers have in common.
func defineLock[T any](m *module, class *jsbind.Class[T], reader func(*T) *Reader) {
	class.Method("releaseLock", 0, func(self *T, _ jsbind.Call) jsbind.Value {
		reader(self).release()
		return nil
	})
	promiseGetter(m, class, "closed", func(self *T) *Promise { return reader(self).closed })
	promiseMethod(m, class, "cancel", 0, func(self *T, c jsbind.Call) *Promise {
		reader(self).checkAttached()
		return reader(self).stream.Cancel(c.Argument(0))
	})
}

func (r *Reader) checkAttached() {
	if r.stream == nil {
		panic(r.module.invalidState("The reader is not attached to a stream"))
	}
}

func (m *module) requestFor(result *Promise) Request {
	return Request{
		Chunk: func(chunk jsbind.Value) { result.Fulfil(m.IteratorResult(chunk, false)) },
		End:   func(view jsbind.Value) { result.Fulfil(m.IteratorResult(view, true)) },
		Fail:  result.Reject,
	}
}

func (m *module) readInto(r *byobReader, c jsbind.Call) *Promise {
	target := m.checkView(c.Argument(0), "view")
	m.checkDictionary(c.Argument(1), "options")
	if target.length == 0 {
		panic(m.invalidState("View or Viewed ArrayBuffer is zero-length or detached"))
	}
	minimum := 1
	if given := jsbind.Get(c.Argument(1), "min"); !jsbind.IsUndefined(given) {
		if m.CheckNumber(given, "options.min") <= 0 {
			panic(m.InvalidArgValue("options.min", given, "must be greater than 0"))
		}
		minimum = m.CheckInt(given, "options.min", 1, target.length/target.elementSize)
	}
	r.checkAttached()
	target.buffer.Detach()
	result := m.pending()
	r.stream.readInto(&fill{
		span: target.span, minimum: minimum * target.elementSize, class: target.class, elementSize: target.elementSize,
	}, m.requestFor(result))
	return result
}
