package jsbind

import (
	"math"
	"sync"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/interpreter"
)

// A Script is embedded JavaScript. It is compiled on first use, and the result is
// shared by all realms.
//
// The source is the body of a strict function, and may return a value. It sees
// require (for built-in modules), native (whatever Go passes to Run) and errors,
// which offers this package's coded errors and argument checks:
//
//	errors.error(code, message)     errors.typeError(...)     errors.rangeError(...)
//	errors.invalidArgType(name, actual, ...expected)          errors.abortError(reason)
//	errors.invalidArgValue(name, actual, reason)              errors.missingArgs(...names)
//	errors.outOfRange(name, range, actual)                    errors.unsupported(feature)
//	errors.describe(value)          errors.deprecate(code, message)
//	errors.checkString(value, name), checkBool, checkNumber, checkFunc, checkObject,
//	checkArray, checkBytes, checkSignal, checkInt(value, name, low?, high?) and
//	checkOneOf(value, name, choices), each of which returns the value
type Script struct {
	name, source string
	once         sync.Once
	program      *interpreter.Template
}

// NewScript declares a script. The name, such as "node:assert", shows in stacks.
func NewScript(name, source string) *Script { return &Script{name: name, source: source} }

// Run runs the script and returns its result. Native may be nil.
func (s *Script) Run(r *Realm, native Value) Value {
	scope := Shared(r, (*scriptScope).setup)
	return s.function(r).Call(Undefined, scope.require, scope.errors, OrUndefined(native))
}

func (s *Script) function(r *Realm) Func {
	s.once.Do(func() {
		s.program = interpreter.NewScript(goja.MustCompile(s.name, "(function (require, errors, native) {"+s.source+"\n})", true), nil)
	})
	function, _ := AsFunc(r.Engine.Run(s.program))
	return function
}

type scriptScope struct{ require, errors *Object }

func (s *scriptScope) setup(r *Realm) {
	s.require = r.NewFunction("require", 1, func(c Call) Value { return r.Require(c.Argument(0).String()) })
	s.errors = r.NewObject()
	s.addErrors(r)
	s.addChecks(r)
}

func texts(values []Value) []string {
	result := make([]string, len(values))
	for i, value := range values {
		result[i] = value.String()
	}
	return result
}

func (s *scriptScope) addErrors(r *Realm) {
	add := func(name string, native Native) { r.Method(s.errors, name, 0, native) }
	text := func(c Call, i int) string { return c.Argument(i).String() }
	add("error", func(c Call) Value { return r.coded("Error", text(c, 0), text(c, 1)) })
	add("typeError", func(c Call) Value { return r.coded("TypeError", text(c, 0), text(c, 1)) })
	add("rangeError", func(c Call) Value { return r.coded("RangeError", text(c, 0), text(c, 1)) })
	add("invalidArgType", func(c Call) Value { return r.InvalidArgType(text(c, 0), c.Argument(1), texts(Rest(c, 2))...) })
	add("invalidArgValue", func(c Call) Value {
		if len(c.Arguments) < 3 {
			return r.InvalidArgValue(text(c, 0), c.Argument(1), "is invalid")
		}
		return r.InvalidArgValue(text(c, 0), c.Argument(1), text(c, 2))
	})
	add("outOfRange", func(c Call) Value { return r.OutOfRange(text(c, 0), text(c, 1), c.Argument(2)) })
	add("missingArgs", func(c Call) Value { return r.MissingArgs(texts(c.Arguments)...) })
	add("abortError", func(c Call) Value { return r.AbortError(c.Argument(0)) })
	add("unsupported", func(c Call) Value { return r.Unsupported(text(c, 0)) })
	add("describe", func(c Call) Value { return r.String(r.Describe(c.Argument(0))) })
	add("deprecate", func(c Call) Value {
		r.Deprecate(text(c, 0), text(c, 1))
		return Undefined
	})
}

func (s *scriptScope) addChecks(r *Realm) {
	add := func(name string, check func(value Value, name string, c Call)) {
		r.Method(s.errors, name, 0, func(c Call) Value {
			check(c.Argument(0), c.Argument(1).String(), c)
			return c.Argument(0)
		})
	}
	add("checkString", func(v Value, name string, _ Call) { r.CheckString(v, name) })
	add("checkBool", func(v Value, name string, _ Call) { r.CheckBool(v, name) })
	add("checkNumber", func(v Value, name string, _ Call) { r.CheckNumber(v, name) })
	add("checkFunc", func(v Value, name string, _ Call) { r.CheckFunc(v, name) })
	add("checkObject", func(v Value, name string, _ Call) { r.CheckObject(v, name) })
	add("checkArray", func(v Value, name string, _ Call) { r.CheckArray(v, name) })
	add("checkBytes", func(v Value, name string, _ Call) { r.CheckBytes(v, name) })
	add("checkSignal", func(v Value, name string, _ Call) { r.CheckSignal(v, name) })
	add("checkOneOf", func(v Value, name string, c Call) {
		r.CheckOneOf(v, name, texts(r.CheckArray(c.Argument(2), "choices"))...)
	})
	add("checkInt", func(v Value, name string, c Call) {
		bound := func(i int, fallback float64) int {
			if IsUndefined(c.Argument(i)) {
				return int(fallback)
			}
			return int(math.Min(c.Argument(i).ToFloat(), MaxSafeInteger))
		}
		r.CheckInt(v, name, bound(2, -MaxSafeInteger), bound(3, MaxSafeInteger))
	})
}
