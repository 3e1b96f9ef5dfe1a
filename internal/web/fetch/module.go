// Package fetch owns the Fetch Standard: fetch, Request, Response, Headers and
// FormData, and the pool of HTTP/1.1 connections behind them.
package fetch

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/compress"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

// module holds a realm's classes and its idle connections.
type module struct {
	*jsbind.Realm
	exports *jsbind.Object

	headers  *jsbind.Class[headers]
	formData *jsbind.Class[formData]
	request  *jsbind.Class[request]
	response *jsbind.Class[response]

	idle   map[route][]*connection
	coders compress.Cache
}

func moduleOf(r *jsbind.Realm) *module { return jsbind.Shared(r, (*module).setup) }

// Module builds the classes.
func Module(r *jsbind.Realm) jsbind.Value { return moduleOf(r).exports }

// Function builds fetch, which loads the rest when it is first called.
func Function(r *jsbind.Realm) jsbind.Value {
	return r.NewFunction("fetch", 1, func(c jsbind.Call) jsbind.Value {
		return r.Async(func(d *jsbind.Deferred) { moduleOf(r).fetch(c, d) })
	})
}

func (m *module) setup(r *jsbind.Realm) {
	m.Realm, m.exports, m.idle = r, r.NewObject(), map[route][]*connection{}
	m.defineHeaders()
	m.defineFormData()
	m.defineRequest()
	m.defineResponse()
}

func exportClass[T any](m *module, name string, length int, init func(c jsbind.Call) *T) *jsbind.Class[T] {
	class := jsbind.NewClass[T](m.Realm, jsbind.ClassSpec{
		Name: name, Length: length, Style: jsbind.Web,
		Init: func(this *jsbind.Object, c jsbind.Call) { jsbind.Attach(this, init(c)) },
	})
	jsbind.Define(m.exports, name, class.Constructor)
	return class
}

func (m *module) typeError(format string, args ...any) *jsbind.Object {
	return m.NewError("TypeError", fmt.Sprintf(format, args...))
}

// causedError is the TypeError with which the standard hides every network error.
func (m *module) causedError(message string, cause jsbind.Value) *jsbind.Object {
	err := m.NewError("TypeError", message)
	jsbind.DefineHidden(err, "cause", cause)
	return err
}

// clientError makes an error with the name and code that Node's fetch gives it.
func (m *module) clientError(name, code, message string) *jsbind.Object {
	err := m.Error(code, "%s", message)
	jsbind.DefineHidden(err, "name", m.String(name))
	return err
}

func (m *module) needArguments(c jsbind.Call, where string, count int) {
	if len(c.Arguments) < count {
		plural := "s"
		if count == 1 {
			plural = ""
		}
		panic(m.typeError("%s: %d argument%s required, but only %d found.", where, count, plural, len(c.Arguments)))
	}
}

func (m *module) checkDictionary(v jsbind.Value, where string) {
	if _, ok := v.(*jsbind.Object); !ok && !jsbind.IsNullish(v) {
		panic(m.typeError("%s: Expected %s to be one of: Null, Undefined, Object.", where, m.ToString(v)))
	}
}

func (m *module) text(v jsbind.Value) string { return m.ToString(v).String() }

type pair [2]jsbind.Value

// A cursor gives the next pair of a list, which may change between steps.
type cursor struct{ next func() jsbind.Value }

// definePairs makes a class iterable as names and values, and inspectable as an object of them.
func definePairs[T any](m *module, class *jsbind.Class[T], name string, at func(self *T, index int) (pair, bool)) {
	iterator := jsbind.NewClass[cursor](m.Realm, jsbind.ClassSpec{Name: name + " Iterator", Style: jsbind.Web})
	m.Check(iterator.Prototype.SetPrototype(m.Invoke(m.NewArray(), "values").(*jsbind.Object).Prototype().Prototype()))
	iterator.Method("next", 0, func(self *cursor, _ jsbind.Call) jsbind.Value {
		value := self.next()
		return m.IteratorResult(jsbind.OrUndefined(value), value == nil)
	})
	iterate := func(method string, pick func(pair) jsbind.Value) *jsbind.Object {
		return class.Method(method, 0, func(self *T, _ jsbind.Call) jsbind.Value {
			index := 0
			return iterator.Wrap(&cursor{func() jsbind.Value {
				if entry, ok := at(self, index); ok {
					index++
					return pick(entry)
				}
				return nil
			}})
		})
	}
	iterate("keys", func(p pair) jsbind.Value { return p[0] })
	iterate("values", func(p pair) jsbind.Value { return p[1] })
	jsbind.DefineSymbol(class.Prototype, goja.SymIterator, iterate("entries", func(p pair) jsbind.Value { return m.NewArray(p[:]...) }))

	each := func(self *T, visit func(pair)) {
		for index := 0; ; index++ {
			entry, ok := at(self, index)
			if !ok {
				return
			}
			visit(entry)
		}
	}
	class.Method("forEach", 1, func(self *T, c jsbind.Call) jsbind.Value {
		callback, this := m.CheckFunc(c.Argument(0), "callback"), c.Argument(1)
		each(self, func(p pair) { callback.Call(this, p[1], p[0], c.This) })
		return nil
	})
	class.SymbolMethod(inspect.Custom(m.Realm), func(self *T, c jsbind.Call) jsbind.Value {
		var keys []string
		values, shown := map[string][]jsbind.Value{}, m.NewObject()
		each(self, func(p pair) {
			keys = append(keys, p[0].String())
			values[p[0].String()] = append(values[p[0].String()], p[1])
		})
		for key, all := range values {
			jsbind.Define(shown, key, all[0])
			if len(all) > 1 {
				jsbind.Define(shown, key, m.NewArray(all...))
			}
		}
		return inspect.Properties(m.Realm, jsbind.Call{This: shown, Arguments: c.Arguments}, name, keys...)
	})
}
