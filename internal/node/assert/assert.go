// Package assert is node:assert. A passing assertion runs only Go; the
// AssertionError class is built on the first failure.
package assert

import (
	_ "embed"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/node/util/deepequal"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed call_tracker.js
	callTrackerSource string
	//go:embed class.js
	classSource string

	callTrackerScript = jsbind.NewScript("node:internal/assert/calltracker", callTrackerSource)
	classScript       = jsbind.NewScript("node:assert", classSource)
)

type (
	value  = jsbind.Value
	object = jsbind.Object
)

// module is a realm's assert.
type module struct {
	*jsbind.Realm
	read       *brand.Reader
	names      []string // of the assertions, in order
	functions  map[string]*object
	errorClass *object
}

// settings are the options of an instance of Assert.
type settings struct {
	diff          string
	skipPrototype bool
}

// An assertion is one call of an assertion function.
type assertion struct {
	jsbind.Call
	settings
	operator string
}

// Module builds node:assert.
func Module(r *jsbind.Realm) value {
	m := &module{Realm: r, read: brand.ReaderFor(r), functions: map[string]*object{}}
	m.add("ok", 0, m.ok)
	m.add("fail", 5, m.failOutright)
	m.addComparisons()
	m.add("match", 3, func(a assertion) value { return m.match(a, true) })
	m.add("doesNotMatch", 3, func(a assertion) value { return m.match(a, false) })
	m.addOutcomes()
	m.add("ifError", 1, m.ifError)

	exports, strict := m.newFunction("ok", 0, m.ok), m.newFunction("strict", 0, m.ok)
	for _, target := range [...]*object{exports, strict} {
		r.Lazy(target, "AssertionError", func() value { return m.assertionError() })
		for _, name := range m.names {
			jsbind.Define(target, name, m.functions[name])
		}
		jsbind.Define(target, "ok", exports)
		jsbind.Define(target, "strict", strict)
	}
	m.makeStrict(strict)
	r.Lazy(exports, "CallTracker", func() value { return callTrackerScript.Run(r, exports) })
	r.Lazy(exports, "Assert", m.assertClass)
	r.Lazy(strict, "CallTracker", func() value { return exports.Get("CallTracker") })
	r.Lazy(strict, "Assert", func() value { return exports.Get("Assert") })
	return exports
}

func (m *module) newFunction(name string, length int, check func(assertion) value) *object {
	return m.NewFunction(name, length, func(c jsbind.Call) value {
		a := assertion{Call: c, operator: name}
		if own := jsbind.StateOf[settings](c.This); own != nil {
			a.settings = *own
		}
		return jsbind.OrUndefined(check(a))
	})
}

func (m *module) add(name string, length int, check func(assertion) value) {
	m.names = append(m.names, name)
	m.functions[name] = m.newFunction(name, length, check)
}

func (m *module) makeStrict(target *object) {
	for _, pair := range [...][2]string{
		{"equal", "strictEqual"}, {"deepEqual", "deepStrictEqual"},
		{"notEqual", "notStrictEqual"}, {"notDeepEqual", "notDeepStrictEqual"},
	} {
		jsbind.Define(target, pair[0], m.functions[pair[1]])
	}
}

func (m *module) assertClass() value {
	constructor := classScript.Run(m.Realm, m.NewFunction("", 2, func(c jsbind.Call) value {
		this, options := c.Argument(0).(*object), c.Argument(1)
		own := &settings{skipPrototype: jsbind.Get(options, "skipPrototype").ToBoolean()}
		if diff := jsbind.Get(options, "diff"); !goja.IsUndefined(diff) {
			own.diff = m.CheckOneOf(diff, "options.diff", "simple", "full")
		}
		jsbind.Attach(this, own)
		jsbind.Define(this, "AssertionError", m.assertionError())
		if strict := jsbind.Get(options, "strict"); goja.IsUndefined(strict) || strict.ToBoolean() {
			m.makeStrict(this)
		}
		return jsbind.Undefined
	})).(*object)
	for _, name := range m.names {
		jsbind.Define(constructor.Get("prototype").(*object), name, m.functions[name])
	}
	return constructor
}

func (m *module) ok(a assertion) value {
	if a.Argument(0).ToBoolean() {
		return nil
	}
	f := failure{actual: a.Argument(0), expected: m.Bool(true), message: a.Argument(1), operator: "=="}
	if len(a.Arguments) == 0 {
		f.generated = "No value argument passed to `assert.ok()`"
	} else if expression := callerExpression(m.Realm); expression != "" {
		f.generated = "The expression evaluated to a falsy value:\n\n  " + expression + "\n"
	}
	panic(m.failed(a, f))
}

func (m *module) failOutright(a assertion) value {
	if len(a.Arguments) <= 1 {
		panic(m.failed(a, failure{message: a.Argument(0), generated: "Failed"}))
	}
	m.Deprecate("DEP0094", "assert.fail() with more than one argument is deprecated. "+
		"Please use assert.strictEqual() instead or only pass a message.")
	f := failure{actual: a.Argument(0), expected: a.Argument(1), message: a.Argument(2), stackStart: a.Argument(4)}
	if len(a.Arguments) == 2 {
		f.operator = "!="
	} else if !goja.IsUndefined(a.Argument(3)) {
		f.operator = a.Argument(3).String()
	}
	panic(m.failed(a, f))
}

func (m *module) addComparisons() {
	add := func(name, operator string, want bool, compare func(a assertion, actual, expected value) bool) {
		m.add(name, 3, func(a assertion) value {
			if len(a.Arguments) < 2 {
				panic(m.MissingArgs("actual", "expected"))
			}
			actual, expected := a.Arguments[0], a.Arguments[1]
			if compare(a, actual, expected) != want {
				panic(m.failed(a, failure{actual: actual, expected: expected, message: a.Argument(2), operator: operator}))
			}
			return nil
		})
	}
	loose := func(_ assertion, actual, expected value) bool {
		return actual.Equals(expected) || actual.SameAs(expected)
	}
	strict := func(_ assertion, actual, expected value) bool { return actual.SameAs(expected) }
	deep := func(mode deepequal.Mode) func(assertion, value, value) bool {
		return func(a assertion, actual, expected value) bool {
			if mode == deepequal.Strict && a.skipPrototype {
				return deepequal.Equal(m.Realm, deepequal.AnyPrototype, actual, expected)
			}
			return deepequal.Equal(m.Realm, mode, actual, expected)
		}
	}
	add("equal", "==", true, loose)
	add("notEqual", "!=", false, loose)
	add("deepEqual", "", true, deep(deepequal.Loose))
	add("notDeepEqual", "", false, deep(deepequal.Loose))
	add("deepStrictEqual", "", true, deep(deepequal.Strict))
	add("notDeepStrictEqual", "", false, deep(deepequal.Strict))
	add("strictEqual", "", true, strict)
	add("notStrictEqual", "", false, strict)
	add("partialDeepStrictEqual", "", true, deep(deepequal.Partial))
}

func (m *module) matches(pattern, text value) bool {
	return !goja.IsNull(m.read.Call("RegExp.prototype.exec", pattern, text))
}

func (m *module) inspect(v value) string { return inspect.Value(m.Realm, v) }

func (m *module) mismatch(pattern, text value) string {
	return "The input did not match the regular expression " + m.inspect(pattern) + ". Input:\n\n" + m.inspect(text) + "\n"
}

func (m *module) match(a assertion, want bool) value {
	text, pattern := a.Argument(0), a.Argument(1)
	if brand.Of(pattern) != brand.RegExp {
		panic(m.InvalidArgType("regexp", pattern, "RegExp"))
	}
	f := failure{actual: text, expected: pattern, message: a.Argument(2)}
	switch {
	case !goja.IsString(text):
		f.generated = `The "string" argument must be of type string. Received type ` +
			jsbind.TypeOf(text) + " (" + m.inspect(text) + ")"
	case m.matches(pattern, text) == want:
		return nil
	case want:
		f.generated = m.mismatch(pattern, text)
	default:
		f.generated = "The input was expected to not match the regular expression " +
			m.inspect(pattern) + ". Input:\n\n" + m.inspect(text) + "\n"
	}
	panic(m.failed(a, f))
}

func (m *module) ifError(a assertion) value {
	err := a.Argument(0)
	if jsbind.IsNullish(err) {
		return nil
	}
	message := jsbind.Get(err, "message")
	if !goja.IsString(message) {
		message = m.String(m.inspect(err))
	} else if constructor := jsbind.Get(err, "constructor"); message.String() == "" && constructor.ToBoolean() {
		message = jsbind.Get(constructor, "name")
	}
	thrown := m.failed(a, failure{
		actual: err, expected: jsbind.Null, message: m.String("ifError got unwanted exception: " + message.String()),
	}).(*object)
	if original := jsbind.Get(err, "stack"); goja.IsString(original) {
		jsbind.Set(thrown, "stack", m.String(joinStacks(jsbind.Get(thrown, "stack").String(), original.String())))
	}
	panic(thrown)
}
