package util

import (
	"slices"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/jsbind"
)

// promisified takes a function with an error-first callback and, optionally, the names
// of that callback's results. It returns the form that gives a promise.
func (m *module) promisified(c jsbind.Call) value {
	r := m.Realm
	original, names := r.CheckFunc(c.Argument(0), "original"), c.Argument(1)
	promised := r.NewFunction("promisified", 0, func(c jsbind.Call) value {
		return r.Async(func(d *jsbind.Deferred) {
			callback := r.NewFunc(func(c jsbind.Call) value {
				if failure := c.Argument(0); failure.ToBoolean() {
					d.Reject(failure)
				} else {
					d.Resolve(m.namedResults(names, c))
				}
				return jsbind.Undefined
			})
			jsbind.Holding(callback.Object, d)
			if result := original.Call(c.This, append(slices.Clip(c.Arguments), callback.Object)...); brand.Of(result) == brand.Promise {
				r.Warn("Calling promisify on a function that returns a Promise is likely a mistake.", "DeprecationWarning", "DEP0174")
			}
		})
	})
	return jsbind.Holding(promised, original)
}

// namedResults is a callback's first result or, if it has several and they have names,
// an object of them all.
func (m *module) namedResults(names value, callback jsbind.Call) value {
	list, named := names.(*object)
	if !named || len(callback.Arguments) <= 2 {
		return callback.Argument(1)
	}
	results := m.NewObject()
	for i, name := range jsbind.Items(list) {
		jsbind.Define(results, name.String(), callback.Argument(i+1))
	}
	return results
}
