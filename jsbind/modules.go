package jsbind

import (
	"maps"
	"slices"
	"strings"
)

// A Module builds the exports of a built-in, once for each realm that uses it.
type Module func(r *Realm) Value

// Require returns the exports of a built-in module. The "node:" prefix is
// optional, except for modules that are registered with it. A module whose name
// starts with "#" is for other built-ins only.
func (r *Realm) Require(name string) Value {
	name, ok := r.builtinName(name)
	if !ok {
		panic(r.Error("ERR_UNKNOWN_BUILTIN_MODULE", "No such built-in module: %s", name))
	}
	exports := r.exports[name]
	if exports == nil {
		exports = r.module(name)(r.main)
		r.exports[name] = exports
	}
	return exports
}

// IsBuiltin reports whether Require knows the name.
func (r *Realm) IsBuiltin(name string) bool {
	name, ok := r.builtinName(name)
	return ok && !isPrivate(name)
}

// Builtins lists the built-in modules in order.
func (r *Realm) Builtins() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(r.modules)), maps.Keys(r.provided))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), isPrivate)
}

func isPrivate(name string) bool { return strings.HasPrefix(name, "#") }

func (r *Realm) builtinName(name string) (string, bool) {
	if bare := strings.TrimPrefix(name, "node:"); r.module(bare) != nil {
		return bare, true
	}
	return name, r.module(name) != nil
}

func (r *Realm) module(name string) Module {
	if provided := r.provided[name]; provided != nil {
		return provided
	}
	return r.modules[name]
}

// Export returns a Module-shaped getter for one export of a built-in module.
func Export(module, name string) Module {
	return func(r *Realm) Value { return Get(r.Require(module), name) }
}

// Provide adds a module to this realm alone, in place of any built-in of that name.
func (r *Realm) Provide(name string, module Module) {
	if r.provided == nil {
		r.provided = map[string]Module{}
	}
	name, _ = r.builtinName(name)
	r.provided[name] = module
}
