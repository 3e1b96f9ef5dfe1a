package zlib

import (
	_ "embed"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/compress"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

//go:embed class.js
var classSource string

var classScript = jsbind.NewScript("node:zlib", classSource)

// An engine is a compression stream. At most one step of its codec is on the
// thread pool, and the loop leaves the codec alone until that step is done.
type engine struct {
	*stream.Stream
	*config
	module *module

	codec    compress.Codec // nil until the first input, and after a reset
	busy     bool
	retuned  bool   // params has changed the level since the last step
	ended    bool   // the last input has been processed
	resume   func() // continues a chunk whose output the reader had no room for
	consumed int
	handle   *handle // nil until a script asks for _handle
}

func (m *module) newClass(mode mode) jsbind.Value {
	initialise := m.NewFunction(mode.name, 2, func(c jsbind.Call) jsbind.Value {
		e := &engine{module: m, config: m.configure(mode, c.Argument(1))}
		e.Stream = stream.NewTransform(m.Realm, c.Argument(0).(*jsbind.Object), m.streamOptions(c.Argument(1)), e)
		e.AddOwnFields()
		m.base.AddOwnFields(e.Object)
		return jsbind.Undefined
	})
	return classScript.Run(m.Realm, m.NewArray(m.baseClass().Constructor, initialise))
}

// streamOptions drops the options of Transform that make no sense for bytes. The
// flush option, a number here, would be taken for a method.
func (m *module) streamOptions(v jsbind.Value) jsbind.Value {
	given, ok := v.(*jsbind.Object)
	if !ok {
		return nil
	}
	options := m.CreateObject(given)
	for _, name := range [...]string{"encoding", "objectMode", "writableObjectMode", "flush"} {
		jsbind.Define(options, name, jsbind.Undefined)
	}
	return options
}

func (m *module) baseClass() *jsbind.Class[engine] {
	if m.base != nil {
		return m.base
	}
	transform := stream.Class(m.Realm, "Transform")
	class := jsbind.NewClass[engine](m.Realm, jsbind.ClassSpec{Name: "ZlibBase", Parent: transform})
	m.base = class
	stream.Implement[*engine](m.Realm, class.Prototype)
	for i := range m.markers {
		m.markers[i] = buffer.New(m.Realm, []byte{})
	}

	read, _ := jsbind.AsFunc(jsbind.Get(transform.Get("prototype"), "_read"))
	class.Method("_read", 1, func(e *engine, c jsbind.Call) jsbind.Value {
		if resume := e.resume; resume != nil {
			e.resume = nil
			resume()
		}
		return read.Call(c.This, c.Arguments...)
	})
	class.Method("flush", 2, (*engine).flushMethod)
	class.Method("params", 3, (*engine).params)
	class.Method("reset", 0, (*engine).reset)
	class.Method("close", 1, (*engine).close)
	class.Field("bytesWritten", func(e *engine) jsbind.Value { return m.Int(e.consumed) })
	class.OwnFields("bytesWritten")

	// Packages such as minizlib, which tar uses, reach for these.
	class.Method("_processChunk", 3, (*engine).processChunk)
	class.Getter("_closed", func(e *engine) jsbind.Value { return m.Bool(e.Destroyed()) })
	m.addInternals(class)
	return class
}

// OnTransform implements stream.Transformer.
func (e *engine) OnTransform(chunk stream.Chunk, done stream.Done) {
	flush := e.flushKind(e.flush)
	if marker, ok := chunk.Value.(*jsbind.Object); ok && chunk.Len() == 0 {
		if flag := slices.Index(e.module.markers[:], marker); flag >= 0 {
			flush = e.flushKind(flag)
		}
	}
	if e.Writable.Ending() && e.Writable.Length() == chunk.Len() {
		flush, e.ended = e.ending(e.finishFlush), true
	}
	e.process(chunk.Bytes(), flush, done)
}

// OnFlush implements stream.Flusher.
func (e *engine) OnFlush(done stream.Done) {
	if e.ended {
		done(nil)
		return
	}
	e.process(nil, e.ending(e.finishFlush), done)
}

// OnDestroy implements stream.Destroyer.
func (e *engine) OnDestroy(err jsbind.Value, done stream.Done) {
	e.release()
	done(err)
}

// release closes the codec, unless a step is using it and will do so when done.
func (e *engine) release() {
	if e.codec != nil && !e.busy {
		e.codec.Close()
		e.codec = nil
	}
	if e.handle != nil {
		e.handle.forget()
	}
}

func (e *engine) currentCodec() compress.Codec {
	if e.codec == nil {
		e.codec = compress.New(e.Options)
	} else if e.retuned {
		compress.SetLevel(e.codec, e.Level, e.HuffmanOnly)
	}
	e.retuned = false
	return e.codec
}

// process runs steps on the thread pool until the input is used up.
func (e *engine) process(input []byte, flush compress.Flush, done stream.Done) {
	if e.busy { // A script has called _transform or _flush itself.
		done(e.module.NewError("Error", "Cannot use zlib stream while a write is in progress"))
		return
	}
	codec := e.currentCodec()
	var step compress.Step
	e.busy = true
	e.module.Submit(jsbind.Job{Holds: e.Object, Work: func() (err error) {
		step, err = codec.Process(input, flush)
		return e.wrap(err)
	}}, func(failure, _ jsbind.Value) {
		e.busy = false
		e.consumed += step.Consumed
		wantsMore := e.push(step.Output)
		next := func() { e.process(nil, flush, done) }
		switch {
		case e.Destroyed():
			e.release()
			done(nil)
		case failure != nil:
			e.Destroy(failure)
		case step.More && wantsMore:
			next()
		case step.More:
			e.resume = next
		default:
			if step.Trailing && !e.Readable.Ended() {
				e.Readable.PushEnd()
			}
			done(nil)
		}
	})
}

// push hands on output in chunks, and reports whether the reader wants more.
func (e *engine) push(output []byte) (wantsMore bool) {
	wantsMore = true
	for chunk := range slices.Chunk(output, e.chunkSize) {
		if e.Destroyed() {
			break
		}
		wantsMore = e.Readable.PushBytes(chunk)
	}
	return wantsMore
}

// flushMethod is flush([kind][, callback]).
func (e *engine) flushMethod(c jsbind.Call) jsbind.Value {
	m, kind, callback := e.module, c.Argument(0), c.Argument(1)
	if jsbind.IsFunction(kind) {
		kind, callback = jsbind.Undefined, kind
	}
	flag := m.number(kind, "kind", e.fullFlush, 0, e.lastFlush)
	fn, hasCallback := jsbind.AsFunc(callback)
	switch {
	case !e.Writable.Ending():
		m.Invoke(e.Object, "write", m.markers[flag], m.String(""), callback)
	case hasCallback && e.Writable.Finished():
		m.NextTickCall(fn)
	case hasCallback:
		m.Invoke(e.Object, "once", m.String("end"), callback)
	}
	return nil
}

func (e *engine) params(c jsbind.Call) jsbind.Value {
	m := e.module
	level := m.number(c.Argument(0), "level", e.Level, -1, 9)
	strategy := m.number(c.Argument(1), "strategy", e.strategy, 0, maxStrategy)
	callback, _ := jsbind.AsFunc(c.Argument(2))
	apply := func() {
		e.Level, e.strategy, e.HuffmanOnly = level, strategy, strategy == zHuffmanOnly
		if callback.Valid() && !e.Destroyed() {
			callback.Call(jsbind.Undefined)
		}
	}
	if level == e.Level && strategy == e.strategy {
		m.NextTick(apply)
		return nil
	}
	m.Invoke(e.Object, "flush", m.Int(zSyncFlush), m.NewFunc(func(jsbind.Call) jsbind.Value {
		e.retuned = true
		apply()
		return jsbind.Undefined
	}).Object)
	return nil
}

func (e *engine) checkIdle(action string) {
	if e.Destroyed() {
		panic(e.module.Error("ERR_INTERNAL_ASSERTION", "zlib binding closed"))
	}
	if e.busy || e.resume != nil {
		panic(e.module.NewError("Error", "Cannot "+action+" zlib stream while a write is in progress"))
	}
}

func (e *engine) reset(jsbind.Call) jsbind.Value {
	e.checkIdle("reset")
	e.release()
	return nil
}

func (e *engine) close(c jsbind.Call) jsbind.Value {
	if !goja.IsUndefined(c.Argument(0)) {
		callback := stream.DoneFrom(e.module.CheckFunc(c.Argument(0), "callback").Object)
		stream.Finished(e.module.Realm, e.Object, stream.FinishedOptions{}, callback)
	}
	e.Destroy(nil)
	return nil
}

// processChunk codes a chunk outside the stream's queues: at once, unless it is
// given a callback.
func (e *engine) processChunk(c jsbind.Call) jsbind.Value {
	m := e.module
	input, flush := m.input(c.Argument(0)), e.flushKind(int(c.Argument(1).ToInteger()))
	e.checkIdle("use")
	if done := stream.DoneFrom(c.Argument(2)); done != nil {
		e.process(input, flush, done)
		return nil
	}
	output := []byte{}
	for more := true; more; input = nil {
		step, err := e.currentCodec().Process(input, flush)
		m.Check(e.wrap(err))
		output = append(output, step.Output...)
		if len(output) > e.maxOutput {
			m.Check(e.tooLarge())
		}
		e.consumed, more = e.consumed+step.Consumed, step.More
	}
	return buffer.New(m.Realm, output)
}
