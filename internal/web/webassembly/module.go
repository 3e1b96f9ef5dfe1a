// Package webassembly is the WebAssembly global, on wazero.
package webassembly

import (
	"bytes"
	"context"
	_ "embed"
	"math"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/wasmbinary"
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
)

//go:embed namespace.js
var namespaceSource string

var namespaceScript = jsbind.NewScript("node:internal/webassembly", namespaceSource)

type module struct {
	*jsbind.Realm
	ctx       context.Context
	namespace *jsbind.Object

	modules   *jsbind.Class[compiled]
	instances *jsbind.Class[instance]
	memories  *jsbind.Class[memory]
	tables    *jsbind.Class[table]
	globals   *jsbind.Class[global]
	tags      *jsbind.Class[tag]
	// The classes that namespace.js defines, out of the reach of scripts.
	errorClasses *jsbind.Object

	// depth counts the calls into WebAssembly that have not returned.
	depth int
	// lastHandle is the newest number to stand for a value in an externref.
	lastHandle uint64
}

// Namespace builds the WebAssembly global.
func Namespace(r *jsbind.Realm) jsbind.Value { return moduleOf(r).namespace }

func moduleOf(r *jsbind.Realm) *module { return jsbind.Shared(r, (*module).setup) }

func (m *module) setup(r *jsbind.Realm) {
	m.Realm, m.ctx, m.namespace = r, r.Host.Lifetime, r.NewObject()
	m.defineModule()
	m.defineInstance()
	m.defineTable()
	m.defineMemory()
	m.defineGlobal()
	m.defineTag()

	native := r.NewObject()
	jsbind.Define(native, "namespace", m.namespace)
	r.Method(native, "compile", 1, r.PromiseForm(func(c jsbind.Call) jsbind.Job {
		return m.compileJob(c.Argument(0), c.Argument(1).String(), m.modules.Blank())
	}))
	r.Method(native, "validate", 1, func(c jsbind.Call) jsbind.Value {
		return r.Bool(validate(m.ctx, m.source(c.Argument(0), "WebAssembly.validate()")))
	})
	r.Method(native, "parameterCount", 1, func(c jsbind.Call) jsbind.Value {
		return r.Int(len(m.tags.Self(c.Argument(0)).Signature.Params))
	})
	m.errorClasses = namespaceScript.Run(r, native).(*jsbind.Object)
}

func newClass[T any](m *module, name string, init func(*jsbind.Object, jsbind.Call)) *jsbind.Class[T] {
	class := jsbind.NewClass[T](m.Realm, jsbind.ClassSpec{Name: name, Length: 1, Style: jsbind.Web, Init: init})
	jsbind.DefineSymbol(class.Prototype, goja.SymToStringTag, m.String("WebAssembly."+name))
	jsbind.DefineHidden(m.namespace, name, class.Constructor)
	return class
}

func (m *module) defineModule() {
	m.modules = newClass[compiled](m, "Module", func(this *jsbind.Object, c jsbind.Call) {
		m.Perform(m.compileJob(c.Argument(0), "WebAssembly.Module()", this))
	})
	list := func(name string, items func(*compiled, jsbind.Call) []jsbind.Value) {
		m.Method(m.modules.Constructor, name, 1, func(c jsbind.Call) jsbind.Value {
			return m.NewArray(items(m.checkModule(c.Argument(0), "WebAssembly.Module."+name+"()"), c)...)
		})
	}
	describe := func(entry *jsbind.Object, name string, kind wasmbinary.Kind) jsbind.Value {
		jsbind.Define(entry, "name", m.String(name))
		jsbind.Define(entry, "kind", m.String(kind.String()))
		return entry
	}
	list("imports", func(source *compiled, _ jsbind.Call) (entries []jsbind.Value) {
		for _, imported := range source.Imports {
			entry := m.NewObject()
			jsbind.Define(entry, "module", m.String(imported.Module))
			entries = append(entries, describe(entry, imported.Name, imported.Kind))
		}
		return entries
	})
	list("exports", func(source *compiled, _ jsbind.Call) (entries []jsbind.Value) {
		for _, exported := range source.Exports {
			entries = append(entries, describe(m.NewObject(), exported.Name, exported.Kind))
		}
		return entries
	})
	list("customSections", func(source *compiled, c jsbind.Call) (buffers []jsbind.Value) {
		if jsbind.IsUndefined(c.Argument(1)) {
			panic(m.typeError("WebAssembly.Module.customSections(): Argument 1 is required"))
		}
		name := m.ToString(c.Argument(1)).String()
		for _, section := range source.Custom {
			if section.Name == name {
				buffers = append(buffers, m.VM.ToValue(m.VM.NewArrayBuffer(bytes.Clone(section.Data))))
			}
		}
		return buffers
	})
}

// Clone implements [clone.Cloneable].
func (c *compiled) Clone() clone.Builder {
	return func(r *jsbind.Realm) *jsbind.Object { return moduleOf(r).modules.Wrap(c) }
}

func (m *module) checkModule(value jsbind.Value, caller string) *compiled {
	source := jsbind.StateOf[compiled](value)
	if source == nil {
		panic(m.typeError(caller + ": Argument 0 must be a WebAssembly.Module"))
	}
	return source
}

func (m *module) compileJob(value jsbind.Value, caller string, object *jsbind.Object) jsbind.Job {
	if m.ForbidsWebAssembly {
		m.Check(&apiError{"CompileError", caller + ": Wasm code generation disallowed by embedder"})
	}
	source := bytes.Clone(m.source(value, caller))
	var result *compiled
	return jsbind.Job{
		Work: func() (err error) {
			result, err = compile(m.ctx, source)
			if err != nil {
				return &apiError{"CompileError", caller + ": " + err.Error()}
			}
			return nil
		},
		Result: func() jsbind.Value {
			jsbind.Attach(object, result)
			return object
		},
	}
}

func (m *module) source(value jsbind.Value, caller string) []byte {
	source, ok := m.Bytes(value)
	if !ok {
		source, ok = jsbind.ArrayBufferBytes(value)
	}
	if !ok {
		panic(m.typeError(caller + ": Argument 0 must be a buffer source"))
	}
	return source
}

// An apiError is of one of the namespace's own classes.
type apiError struct{ class, message string }

func (e *apiError) Error() string { return e.message }

// JSValue implements [jsbind.Throwable].
func (e *apiError) JSValue(r *jsbind.Realm) jsbind.Value {
	return r.Construct(jsbind.Get(moduleOf(r).errorClasses, e.class), r.String(e.message))
}

func (m *module) typeError(message string) *jsbind.Object  { return m.NewError("TypeError", message) }
func (m *module) rangeError(message string) *jsbind.Object { return m.NewError("RangeError", message) }

// unsigned converts to Web IDL's `[EnforceRange] unsigned long`.
func (m *module) unsigned(value jsbind.Value, what string) uint32 {
	number := math.Trunc(value.ToNumber().ToFloat())
	switch {
	case math.IsNaN(number), math.IsInf(number, 0):
		panic(m.typeError(what + " must be convertible to a valid number"))
	case number < 0:
		panic(m.typeError(what + " must be non-negative"))
	case number > math.MaxUint32:
		panic(m.typeError(what + " must be in the unsigned long range"))
	}
	return uint32(number)
}

// limits reads the descriptor of a table or memory.
func (m *module) limits(descriptor jsbind.Value, caller string, mostInitial, mostMaximum uint32) wasmbinary.Limits {
	read := func(name string, value jsbind.Value, low, high uint32) uint32 {
		what := caller + ": Property '" + name + "'"
		size := m.unsigned(value, what+": value")
		if size < low {
			panic(m.rangeError(what + ": value " + value.String() + " is below the lower bound"))
		} else if size > high {
			panic(m.rangeError(what + ": value " + value.String() + " is above the upper bound"))
		}
		return size
	}
	limits := wasmbinary.Limits{Min: read("initial", jsbind.Get(descriptor, "initial"), 0, mostInitial)}
	if maximum := jsbind.Get(descriptor, "maximum"); !jsbind.IsUndefined(maximum) {
		limits.Max, limits.HasMax = read("maximum", maximum, limits.Min, mostMaximum), true
	}
	return limits
}
