package gonode

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/host/httpbridge"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/jsbind"
)

// A Module is an imported ES or CommonJS module.
type Module struct {
	rt        *Runtime
	specifier string
	namespace *jsbind.Object

	// These spare each call some look-ups, and belong to the loop.
	bindings     map[string]jsbind.Func
	isKnown      bool
	lacksDefault bool
}

// Import loads a module, as import() would from the working directory, and waits
// for its top level to finish. The runtime then stays alive until Close.
func (rt *Runtime) Import(ctx context.Context, specifier string) (*Module, error) {
	if strings.HasPrefix(specifier, ".") || strings.HasPrefix(specifier, "/") {
		if err := rt.checkReadable(specifier); err != nil {
			return nil, err
		}
	}
	m := &Module{rt: rt, specifier: specifier}
	err := rt.call(ctx, &m.namespace, nil, func([]jsbind.Value) jsbind.Value { return module.Import(rt.realm, specifier) })
	if err != nil {
		return nil, err
	}
	return m, nil
}

// export finds an export, and the object that it is a method of. Not every export
// of a CommonJS module can be seen in its source, so its default is searched too.
func (m *Module) export(name string) (value, owner jsbind.Value) {
	value = m.read(name)
	if m.lacksDefault && !jsbind.IsUndefined(value) {
		return value, jsbind.Undefined
	}
	owner = m.read("default")
	inDefault := jsbind.Get(owner, name)
	switch {
	case !jsbind.IsUndefined(inDefault) && (jsbind.IsUndefined(value) || value.SameAs(inDefault)):
		return inDefault, owner
	case jsbind.IsUndefined(value) && !slices.Contains(m.namespace.Keys(), name):
		panic(m.rt.realm.TypeError("ERR_MISSING_EXPORT", "%s has no export named %q", m.specifier, name))
	}
	return value, jsbind.Undefined
}

func (m *Module) read(name string) jsbind.Value {
	if !m.isKnown {
		m.isKnown = true
		m.bindings = module.Bindings(m.rt.realm, m.namespace)
		m.lacksDefault = !slices.Contains(m.namespace.Keys(), "default")
	}
	if binding, found := m.bindings[name]; found {
		return binding.Call(jsbind.Undefined)
	}
	return jsbind.Get(m.namespace, name)
}

// Call calls an exported function, awaits its result if that is a promise, and
// stores it in result, which is a pointer or nil. Values cross as
// docs/embedding.md describes, mostly as encoding/json would pass them.
//
// An exception or rejection is an [*Error], and leaves the runtime alive. The host functions
// that the call leads to get ctx's values and deadline. If ctx ends, Call returns at once, and
// the function's code is stopped if it does not soon yield.
func (m *Module) Call(ctx context.Context, name string, result any, args ...any) error {
	_, err := m.call(ctx, name, result, args)
	return err
}

func (m *Module) call(ctx context.Context, name string, result any, args []any) (begun bool, err error) {
	c := m.rt.newCall(args)
	c.module, c.export = m, name
	return c.perform(ctx, result)
}

func (m *Module) invoke(name string, args []jsbind.Value) jsbind.Value {
	value, owner := m.export(name)
	return m.rt.realm.CheckFunc(value, name).Call(owner, args...)
}

// Get stores the value of an export in result, after awaiting it if it is a promise.
func (m *Module) Get(ctx context.Context, name string, result any) error {
	return m.rt.call(ctx, result, nil, func([]jsbind.Value) jsbind.Value {
		value, _ := m.export(name)
		return value
	})
}

// Handler serves an export inside a Go server. It may be a function of (req, res),
// such as an Express app; an http.Server; a function from a Request to a Response;
// or an object with such a function as its fetch method.
//
// Bodies stream both ways with back-pressure, and a client that leaves closes the
// script's request. A handler that throws gives a 500, and is logged as console.error
// would. An http.Server also gets its "upgrade" events, as WebSocket servers need.
func (m *Module) Handler(ctx context.Context, name string) (http.Handler, error) {
	var handler http.Handler
	err := m.rt.call(ctx, nil, nil, func([]jsbind.Value) jsbind.Value {
		value, _ := m.export(name)
		handler = httpbridge.New(m.rt.realm, name, value, func(change int) { m.rt.calls += change })
		return jsbind.Undefined
	})
	if err != nil {
		return nil, err
	}
	return handler, nil
}
