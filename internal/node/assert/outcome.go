package assert

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/node/util/deepequal"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

// A judge decides on the outcome of running a block: what it threw, or nil.
type judge func(a assertion, thrown value, noun string)

// addOutcomes adds throws, rejects and their opposites.
func (m *module) addOutcomes() {
	blocking := func(decide judge) func(assertion) value {
		return func(a assertion) value {
			block := m.CheckFunc(a.Argument(0), "fn")
			a.Arguments = slices.Clone(a.Arguments)
			decide(a, m.Try(func() { block.Call(jsbind.Undefined) }), "exception")
			return nil
		}
	}
	promising := func(decide judge) func(assertion) value {
		return func(a assertion) value {
			a.Arguments = slices.Clone(a.Arguments)
			caller := m.NewError("Error", "")
			return m.Async(func(d *jsbind.Deferred) {
				settle := func(thrown value) {
					if failure := m.Try(func() { decide(a, thrown, "rejection") }); failure != nil {
						m.addCaller(failure, a.operator, caller)
						d.Reject(failure)
					} else {
						d.Resolve(nil)
					}
				}
				m.Await(m.promiseOf(a.Argument(0)), func(value) { settle(nil) }, settle)
			})
		}
	}
	m.add("throws", 1, blocking(m.expectError))
	m.add("rejects", 1, promising(m.expectError))
	m.add("doesNotThrow", 1, blocking(m.expectNoError))
	m.add("doesNotReject", 1, promising(m.expectNoError))
}

func isPromiseLike(v value) bool {
	return brand.Of(v) == brand.Promise ||
		!jsbind.IsFunction(v) && jsbind.IsThenable(v) && jsbind.IsFunction(jsbind.Get(v, "catch"))
}

func (m *module) promiseOf(v value) value {
	block, ok := jsbind.AsFunc(v)
	if !ok {
		if !isPromiseLike(v) {
			panic(m.InvalidArgType("promiseFn", v, "Function", "Promise"))
		}
		return v
	}
	promise := block.Call(jsbind.Undefined)
	if !isPromiseLike(promise) {
		panic(m.TypeError("ERR_INVALID_RETURN_VALUE",
			`Expected instance of Promise to be returned from the "promiseFn" function but got %s.`, m.Describe(promise)))
	}
	return promise
}

// suffix ends a generated sentence with the user's message, if there is one.
func suffix(message value) string {
	if message.ToBoolean() {
		return ": " + message.String()
	}
	return "."
}

func (m *module) expectError(a assertion, thrown value, noun string) {
	expected, message := a.Argument(1), a.Argument(2)
	if goja.IsString(expected) && len(a.Arguments) < 3 {
		m.rejectAmbiguity(thrown, expected)
		expected, message = jsbind.Undefined, expected
	}
	if brand.Of(expected) == brand.Primitive && !jsbind.IsNullish(expected) {
		panic(m.InvalidArgType("error", expected, "Object", "Error", "Function", "RegExp"))
	}
	if thrown == nil {
		text := "Missing expected " + noun
		if name := jsbind.Get(expected, "name"); name.ToBoolean() {
			text += " (" + name.String() + ")"
		}
		panic(m.failed(a, failure{expected: expected, message: m.String(text + suffix(message))}))
	}
	if jsbind.IsNullish(expected) {
		return
	}

	f := failure{actual: thrown, expected: expected, message: message}
	switch {
	case brand.Of(expected) == brand.RegExp:
		if text := m.read.Call("String", jsbind.Undefined, thrown); !m.matches(expected, text) {
			f.generated = m.mismatch(expected, text)
		}
	case jsbind.IsFunction(expected):
		f.generated = m.validate(thrown, expected.(*object))
	case jsbind.TypeOf(thrown) != "object" || goja.IsNull(thrown):
		f.wording = "deepStrictEqual"
		panic(m.failed(a, f))
	default:
		f.generated = m.compareKeys(thrown.(*object), expected.(*object), a.diff)
	}
	if f.generated != "" {
		panic(m.failed(a, f))
	}
}

// rejectAmbiguity catches a message that was meant as the expected error.
func (m *module) rejectAmbiguity(thrown, message value) {
	subject := "error"
	if o, ok := thrown.(*object); ok {
		subject, thrown = "error message", o.Get("message")
	}
	if thrown != nil && thrown.SameAs(message) {
		panic(m.TypeError("ERR_AMBIGUOUS_ARGUMENT",
			`The "error/message" argument is ambiguous. The %s "%s" is identical to the message.`, subject, message))
	}
}

func (m *module) isInstance(v value, class *object) bool {
	return !jsbind.IsUndefined(class.Get("prototype")) && m.VM.InstanceOf(v, class)
}

// validate checks an error against a class or a validation function, and
// returns the complaint, or "".
func (m *module) validate(thrown value, expected *object) string {
	if m.isInstance(thrown, expected) {
		return ""
	}
	name := jsbind.Get(expected, "name").String()
	if m.read.Inherits(expected, "Error") {
		return `The error is expected to be an instance of "` + name + `". Received ` + m.describeThrown(thrown, name)
	}
	validator, _ := jsbind.AsFunc(expected)
	result := validator.Call(m.NewObject(), thrown)
	if jsbind.IsTrue(result) {
		return ""
	}
	if name != "" {
		name = `"` + name + `" `
	}
	complaint := "The " + name + `validation function is expected to return "true". Received ` + m.inspect(result)
	if m.read.IsError(thrown) {
		complaint += "\n\nCaught error:\n\n" + thrown.String()
	}
	return complaint
}

func (m *module) describeThrown(thrown value, expectedName string) string {
	if !m.read.IsError(thrown) {
		options := inspect.Defaults(m.Realm)
		options.Depth = -1
		return `"` + inspect.With(m.Realm, thrown, options) + `"`
	}
	name := jsbind.Get(jsbind.Get(thrown, "constructor"), "name")
	if !name.ToBoolean() {
		name = jsbind.Get(thrown, "name")
	}
	text := `"` + name.String() + `"`
	if name.String() == expectedName {
		text = "an error with identical name but a different prototype."
	}
	if message := jsbind.Get(thrown, "message"); message.ToBoolean() {
		text += "\n\nError message:\n\n" + message.String()
	}
	return text
}

// compareKeys checks the properties that expected names, and returns a diff of
// them, or "" if all match.
func (m *module) compareKeys(thrown, expected *object, diff string) string {
	keys := expected.Keys()
	if m.read.IsError(expected) {
		keys = append(keys, "name", "message")
	} else if len(keys) == 0 {
		panic(m.InvalidArgValue("error", expected, "may not be an empty object"))
	}
	matchesPattern := func(key string) bool {
		have, want := thrown.Get(key), expected.Get(key)
		return goja.IsString(have) && brand.Of(want) == brand.RegExp && m.matches(want, have)
	}
	differs := func(key string) bool {
		have := thrown.Get(key)
		return !matchesPattern(key) && (have == nil || !deepequal.Equal(m.Realm, deepequal.Strict, have, jsbind.Get(expected, key)))
	}
	if !slices.ContainsFunc(keys, differs) {
		return ""
	}

	class := jsbind.NewClass[struct{}](m.Realm, jsbind.ClassSpec{Name: "Comparison"})
	have, want := m.CreateObject(class.Prototype), m.CreateObject(class.Prototype)
	for _, key := range keys {
		if v := thrown.Get(key); v != nil {
			jsbind.Define(have, key, v)
		}
		if matchesPattern(key) {
			jsbind.Define(want, key, thrown.Get(key))
		} else {
			jsbind.Define(want, key, jsbind.Get(expected, key))
		}
	}
	return m.explain("deepStrictEqual", have, want, "", diff)
}

func (m *module) expectNoError(a assertion, thrown value, noun string) {
	if thrown == nil {
		return
	}
	expected, message := a.Argument(1), a.Argument(2)
	if goja.IsString(expected) {
		expected, message = jsbind.Undefined, expected
	}
	if expected.ToBoolean() && !m.isUnwanted(thrown, expected) {
		panic(thrown)
	}
	text := "Got unwanted " + noun + suffix(message) + "\nActual message: \"" + jsbind.Get(thrown, "message").String() + `"`
	panic(m.failed(a, failure{actual: thrown, expected: expected, message: m.String(text)}))
}

func (m *module) isUnwanted(thrown, expected value) bool {
	if brand.Of(expected) == brand.RegExp {
		return m.matches(expected, m.read.Call("String", jsbind.Undefined, thrown))
	}
	validator, ok := jsbind.AsFunc(expected)
	if !ok {
		panic(m.InvalidArgType("expected", expected, "Function", "RegExp"))
	}
	return m.isInstance(thrown, validator.Object) ||
		!m.read.Inherits(validator.Object, "Error") && jsbind.IsTrue(validator.Call(m.NewObject(), thrown))
}
