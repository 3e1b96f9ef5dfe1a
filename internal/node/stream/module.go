package stream

import (
	_ "embed"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed pipeline.js
	pipelineSource string
	//go:embed adapters.js
	adaptersSource string
	//go:embed operators.js
	operatorsSource string
	//go:embed consumers.js
	consumersSource string

	pipelineScript  = jsbind.NewScript("node:internal/streams/pipeline", pipelineSource)
	adaptersScript  = jsbind.NewScript("node:internal/streams/adapters", adaptersSource)
	operatorsScript = jsbind.NewScript("node:internal/streams/operators", operatorsSource)
	consumersScript = jsbind.NewScript("node:stream/consumers", consumersSource)
)

type module struct {
	spareBatch         *writeBatch // may be nil
	realm              *jsbind.Realm
	classes            map[string]*jsbind.Object
	bridges            bridges
	readable, writable *jsbind.Class[Stream]
	scripts            map[*jsbind.Script]jsbind.Value

	methods methods
	// Built-in methods, to tell when a script has replaced one.
	defaultDestroy, passThrough                   *jsbind.Object
	transformRead, transformWrite, transformFinal *jsbind.Object

	byteHighWaterMark, objectHighWaterMark int

	allowHalfOpen           objects.DefineCache
	buffer, bufferPrototype *jsbind.Object
	utf8, bufferEncoding    jsbind.Value
}

func moduleOf(r *jsbind.Realm) *module { return jsbind.Shared(r, (*module).setup) }

// Module builds node:stream.
func Module(r *jsbind.Realm) jsbind.Value { return Class(r, "Stream") }

// Class returns a constructor: Stream, Readable, Writable, Duplex, Transform or
// PassThrough.
func Class(r *jsbind.Realm, name string) *jsbind.Object { return moduleOf(r).classes[name] }

// Promises builds node:stream/promises.
func Promises(r *jsbind.Realm) jsbind.Value {
	return moduleOf(r).fromScript(pipelineScript, "promises")
}

// Consumers builds node:stream/consumers.
func Consumers(r *jsbind.Realm) jsbind.Value { return consumersScript.Run(r, nil) }

func (m *module) setup(r *jsbind.Realm) {
	*m = module{
		realm:             r,
		classes:           map[string]*jsbind.Object{"EventEmitter": events.Constructor(r)},
		scripts:           map[*jsbind.Script]jsbind.Value{},
		methods:           newMethods(),
		allowHalfOpen:     objects.NewDefineCache(objects.StringKey("allowHalfOpen")),
		byteHighWaterMark: 64 << 10, objectHighWaterMark: 16,
		utf8: r.String("utf8"), bufferEncoding: r.String("buffer"),
	}
	base := jsbind.NewClass[Stream](r, jsbind.ClassSpec{
		Name: "Stream", Length: 1, Style: jsbind.Mixin, Parent: events.Constructor(r),
		Init: func(this *jsbind.Object, c jsbind.Call) { events.Own(r, this).CaptureRejections(c.Argument(0)) },
	})
	m.classes["Stream"] = base.Constructor
	jsbind.Define(base.Constructor, "Stream", base.Constructor)
	m.lazy(base.Prototype, "pipe", adaptersScript, "legacyPipe")

	m.makeBridges()
	m.defineLifeCycle(base)
	events.OnCopy(r, func(copied *jsbind.Object) { m.ofCopy(copied) })
	m.readable, m.writable = m.defineClass("Readable", "Stream", NewReadable), m.defineClass("Writable", "Stream", NewWritable)
	m.defineReadable(m.readable)
	m.defineWritable(m.writable)
	duplex := m.defineClass("Duplex", "Readable", NewDuplex)
	m.addWritingSide(duplex)
	m.lazy(duplex.Constructor, "from", adaptersScript, "duplexFrom")
	m.defineTransform()
	m.defineFunctions(base.Constructor)
	for _, name := range []string{"Readable", "Writable", "Duplex"} {
		for _, direction := range []string{"toWeb", "fromWeb"} {
			r.Lazy(m.classes[name], direction, func() jsbind.Value {
				return jsbind.Get(jsbind.Get(r.Require("#web-stream-adapters"), name), direction)
			})
		}
	}
}

type initialiser func(r *jsbind.Realm, object *jsbind.Object, options jsbind.Value, impl any) *Stream

func (m *module) defineClass(name, parent string, initialise initialiser) *jsbind.Class[Stream] {
	class := jsbind.NewClass[Stream](m.realm, jsbind.ClassSpec{
		Name: name, Length: 1, Parent: m.classes[parent],
		Init: func(this *jsbind.Object, c jsbind.Call) { initialise(m.realm, this, c.Argument(0), nil).AddOwnFields() },
	})
	class.Recover = m.ofCopy
	m.classes[name] = class.Constructor
	jsbind.Define(m.classes["Stream"], name, class.Constructor)
	return class
}

func (m *module) fromScript(script *jsbind.Script, name string) jsbind.Value {
	if m.scripts[script] == nil {
		m.scripts[script] = script.Run(m.realm, m.scriptHelpers())
	}
	return jsbind.Get(m.scripts[script], name)
}

func (m *module) lazy(object *jsbind.Object, name string, script *jsbind.Script, export string) {
	m.realm.Lazy(object, name, func() jsbind.Value { return m.fromScript(script, export) })
}

// scriptHelpers is what this package's scripts get from Go.
func (m *module) scriptHelpers() jsbind.Value {
	r := m.realm
	helpers := r.NewObject()
	r.Method(helpers, "destroy", 2, func(c jsbind.Call) jsbind.Value {
		destroyAny(r, c.Argument(0), AsError(c.Argument(1)))
		return jsbind.Undefined
	})
	r.Method(helpers, "fail", 2, func(c jsbind.Call) jsbind.Value {
		if s := Of(c.Argument(0)); s != nil {
			s.Fail(AsError(c.Argument(1)))
		}
		return jsbind.Undefined
	})
	r.Method(helpers, "newFeeder", 3, m.newFeeder)
	for name, query := range map[string]func(status) bool{
		"isNodeStream": status.isStream, "canRead": status.canRead, "canWrite": status.canWrite,
	} {
		r.Method(helpers, name, 1, func(c jsbind.Call) jsbind.Value { return r.Bool(query(statusOf(r, c.Argument(0)))) })
	}
	return helpers
}

// defineLifeCycle makes the methods that both kinds of stream share.
func (m *module) defineLifeCycle(base *jsbind.Class[Stream]) {
	r := m.realm
	m.methods.destroy.Builtin = r.NewFunction("destroy", 2, func(c jsbind.Call) jsbind.Value {
		var then Done
		if callback := CallbackFrom(c.Argument(1)); callback.Present() {
			then = callback.Call
		}
		if s := m.ofCopy(c.This); s != nil && s.destroyed {
			DoneFrom(c.Argument(1)).call(nil)
		} else if s != nil {
			s.destroyThen(AsError(c.Argument(0)), then)
		}
		return c.This
	})
	m.defaultDestroy = r.NewFunction("_destroy", 2, func(c jsbind.Call) jsbind.Value {
		return r.CheckFunc(c.Argument(1), "cb").Call(jsbind.Undefined, c.Argument(0))
	})
	jsbind.DefineHidden(base.Constructor, "_isUint8Array", r.NewFunc(func(c jsbind.Call) jsbind.Value {
		return r.Bool(jsbind.IsUint8Array(c.Argument(0)))
	}).Object)
}

func (m *module) addLifeCycle(class *jsbind.Class[Stream]) {
	r := m.realm
	class.Value("destroy", m.methods.destroy.Builtin)
	class.Value("_destroy", m.defaultDestroy)
	class.Method("_undestroy", 0, func(s *Stream, _ jsbind.Call) jsbind.Value {
		s.Undestroy()
		return nil
	})
	class.Field("closed", func(s *Stream) jsbind.Value { return r.Bool(s.closed) })
	class.Field("errored", func(s *Stream) jsbind.Value { return jsbind.OrNull(s.errored) })
	// Old subclasses use this property before they call our constructor.
	r.HiddenAccessor(class.Prototype, "destroyed", func(this jsbind.Value) jsbind.Value {
		s := Of(this)
		return r.Bool(s != nil && s.destroyed)
	}, func(this, value jsbind.Value) {
		if s := Of(this); s != nil {
			s.destroyed = value.ToBoolean()
		}
	})
	class.SymbolMethod(r.SymbolFor("nodejs.rejection"), func(s *Stream, c jsbind.Call) jsbind.Value {
		s.Destroy(c.Argument(0))
		return nil
	})
	class.SymbolMethod(r.WellKnownSymbol("asyncDispose"), func(s *Stream, _ jsbind.Call) jsbind.Value { return s.dispose() })
}

func (s *Stream) dispose() jsbind.Value {
	r := s.Realm
	var abort jsbind.Value
	if !s.destroyed {
		if done := s.Readable != nil && s.Readable.endEmitted || s.Readable == nil && s.Writable.finished; !done {
			abort = r.AbortError(nil)
		}
		s.Destroy(abort)
	}
	return r.Async(func(d *jsbind.Deferred) {
		Finished(r, s.Object, FinishedOptions{}, func(err jsbind.Value) {
			if err != nil && err != abort {
				d.Reject(err)
			} else {
				d.Resolve(jsbind.Null)
			}
		})
	})
}

func (m *module) defineFunctions(exports *jsbind.Object) {
	r := m.realm
	m.lazy(exports, "pipeline", pipelineScript, "pipeline")
	m.lazy(exports, "compose", adaptersScript, "compose")
	m.lazy(exports, "duplexPair", adaptersScript, "duplexPair")
	r.Lazy(exports, "promises", func() jsbind.Value { return r.Require("stream/promises") })
	finished := r.Method(exports, "finished", 3, m.finished)
	r.Check(finished.DefineAccessorPropertySymbol(r.SymbolFor("nodejs.util.promisify.custom"),
		r.NewFunc(func(jsbind.Call) jsbind.Value { return jsbind.Get(Promises(r), "finished") }).Object,
		nil, goja.FLAG_TRUE, goja.FLAG_TRUE))
	r.Method(exports, "destroy", 2, func(c jsbind.Call) jsbind.Value {
		destroyAny(r, c.Argument(0), AsError(c.Argument(1)))
		return jsbind.Undefined
	})
	r.Method(exports, "addAbortSignal", 2, func(c jsbind.Call) jsbind.Value {
		signal := r.CheckSignal(c.Argument(0), "signal")
		if signal == nil {
			panic(r.InvalidArgType("signal", c.Argument(0), "AbortSignal"))
		}
		AddAbortSignal(r, signal, m.checkAnyStream(c.Argument(1)))
		return c.Argument(1)
	})
	r.Method(exports, "getDefaultHighWaterMark", 1, func(c jsbind.Call) jsbind.Value {
		return r.Int(m.defaultHighWaterMark(c.Argument(0).ToBoolean()))
	})
	r.Method(exports, "setDefaultHighWaterMark", 2, func(c jsbind.Call) jsbind.Value {
		if mark := r.CheckInt(c.Argument(1), "value", 0, jsbind.MaxSafeInteger); c.Argument(0).ToBoolean() {
			m.objectHighWaterMark = mark
		} else {
			m.byteHighWaterMark = mark
		}
		return jsbind.Undefined
	})
	m.defineQueries(exports)
}
