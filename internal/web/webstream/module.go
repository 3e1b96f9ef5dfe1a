// Package webstream owns node:stream/web, the WHATWG Streams Standard, and its
// adapters to and from Node's streams. The state machines are Go, and native
// sources and consumers such as fetch use them without running any script.
package webstream

import (
	_ "embed"

	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed adapters.js
	adaptersSource string
	//go:embed codecs.js
	codecsSource string
	//go:embed strategies.js
	strategiesSource string

	adaptersScript   = jsbind.NewScript("node:internal/webstreams/adapters", adaptersSource)
	codecsScript     = jsbind.NewScript("node:internal/webstreams/codecs", codecsSource)
	strategiesScript = jsbind.NewScript("node:internal/webstreams/strategies", strategiesSource)
)

// module holds a realm's stream classes.
type module struct {
	*jsbind.Realm
	exports *jsbind.Object

	readable            *jsbind.Class[Readable]
	defaultReader       *jsbind.Class[defaultReader]
	byobReader          *jsbind.Class[byobReader]
	defaultController   *jsbind.Class[defaultController]
	byteController      *jsbind.Class[byteController]
	byobRequest         *jsbind.Class[byobRequest]
	iterator            *jsbind.Class[iterator]
	writable            *jsbind.Class[writable]
	writableController  *jsbind.Class[writableController]
	transformController *jsbind.Class[transformController]
}

func moduleOf(r *jsbind.Realm) *module { return jsbind.Shared(r, (*module).setup) }

// Module builds node:stream/web.
func Module(r *jsbind.Realm) jsbind.Value { return moduleOf(r).exports }

// Adapters builds the toWeb and fromWeb functions of Node's stream classes.
func Adapters(r *jsbind.Realm) jsbind.Value { return adaptersScript.Run(r, nil) }

func (m *module) setup(r *jsbind.Realm) {
	m.Realm, m.exports = r, r.NewObject()
	m.defineReadable()
	m.defineReaders()
	m.defineReadableControllers()
	m.defineIterator()
	m.defineWritable()
	m.defineWriter()
	m.defineTransform()
	m.exportLazily(strategiesScript, "ByteLengthQueuingStrategy", "CountQueuingStrategy")
	m.exportLazily(codecsScript, "TextEncoderStream", "TextDecoderStream", "CompressionStream", "DecompressionStream")
}

func (m *module) exportLazily(script *jsbind.Script, names ...string) {
	var classes jsbind.Value
	for _, name := range names {
		m.Lazy(m.exports, name, func() jsbind.Value {
			if classes == nil {
				classes = script.Run(m.Realm, m.exports)
			}
			return jsbind.Get(classes, name)
		})
	}
}

// exportClass makes and exports a class, whose inspection shows the given properties.
func exportClass[T any](m *module, spec jsbind.ClassSpec, shown ...string) *jsbind.Class[T] {
	spec.Style = jsbind.Web
	class := jsbind.NewClass[T](m.Realm, spec)
	class.SymbolMethod(inspect.Custom(m.Realm), func(_ *T, c jsbind.Call) jsbind.Value {
		return inspect.Properties(m.Realm, c, spec.Name, shown...)
	})
	jsbind.Define(m.exports, spec.Name, class.Constructor)
	return class
}

// inspectAs shows an object by properties that it does not really have.
func (m *module) inspectAs(c jsbind.Call, name string, keys []string, values ...jsbind.Value) jsbind.Value {
	shown := m.NewObject()
	for i, key := range keys {
		jsbind.Define(shown, key, values[i])
	}
	return inspect.Properties(m.Realm, jsbind.Call{This: shown, Arguments: c.Arguments}, name, keys...)
}

// promiseMethod adds a method that rejects where another would throw.
func promiseMethod[T any](m *module, class *jsbind.Class[T], name string, length int, method func(*T, jsbind.Call) *Promise) {
	m.Method(class.Prototype, name, length, func(c jsbind.Call) jsbind.Value {
		var result *Promise
		if thrown := m.Try(func() { result = method(class.Self(c.This), c) }); thrown != nil {
			result = m.rejected(thrown)
		}
		return result.Value()
	})
}

func promiseGetter[T any](m *module, class *jsbind.Class[T], name string, get func(*T) *Promise) {
	m.Accessor(class.Prototype, name, func(this jsbind.Value) jsbind.Value {
		if self := jsbind.StateOf[T](this); self != nil {
			return get(self).Value()
		}
		return m.rejected(m.Try(func() { class.Self(this) })).Value()
	}, nil)
}

// statusGetter answers one of the questions that node:stream asks of a web stream.
func statusGetter[T any](m *module, class *jsbind.Class[T], name string, get func(*T) jsbind.Value) {
	getter := m.NewFunction("", 0, func(c jsbind.Call) jsbind.Value {
		if self := jsbind.StateOf[T](c.This); self != nil {
			return get(self)
		}
		return jsbind.Undefined
	})
	descriptor := m.NewObject()
	jsbind.Define(descriptor, "get", getter)
	m.Invoke(m.Intrinsic("Object"), "defineProperty", class.Prototype, m.SymbolFor("nodejs."+name), descriptor)
}

func (m *module) promiseHolder(p *Promise) jsbind.Value {
	holder := m.NewObject()
	jsbind.Define(holder, "promise", p.Value())
	return holder
}

func (m *module) invalidState(message string) *jsbind.Object {
	return m.TypeError("ERR_INVALID_STATE", "Invalid state: %s", message)
}

func (m *module) checkDictionary(v jsbind.Value, name string) {
	if _, ok := v.(*jsbind.Object); !ok && !jsbind.IsNullish(v) {
		panic(m.InvalidArgType(name, v, "object"))
	}
}

// checkUnderlying accepts an underlying source, sink or transformer.
func (m *module) checkUnderlying(v jsbind.Value, name string) {
	if _, ok := v.(*jsbind.Object); !ok && !jsbind.IsUndefined(v) {
		panic(m.InvalidArgType(name, v, "object"))
	}
}

func (m *module) optionalFunc(holder jsbind.Value, holderName, name string) jsbind.Func {
	if v := jsbind.Get(holder, name); !jsbind.IsUndefined(v) {
		return m.CheckFunc(v, holderName+"."+name)
	}
	return jsbind.Func{}
}

// callOptional calls a script's hook as an async function would. The zero Func does nothing.
func (m *module) callOptional(hook jsbind.Func, this jsbind.Value, args ...jsbind.Value) *Promise {
	if !hook.Valid() {
		return m.resolved()
	}
	return m.attempt(func() jsbind.Value { return hook.Call(this, args...) })
}

// start calls a script's start hook, and lets what it throws pass.
func (m *module) start(hook jsbind.Func, this, controller jsbind.Value) *Promise {
	started := m.pending()
	if hook.Valid() {
		started.follow(hook.Call(this, controller))
	} else {
		started.Fulfil(nil)
	}
	return started
}
