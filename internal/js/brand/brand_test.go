package brand

import (
	"testing"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/optimize"
)

func evaluate(source string) (value goja.Value) {
	r := engine.New(goja.New(), optimize.Auto)
	r.Machine.Hold(func() { value = r.Run(interpreter.NewScript(goja.MustCompile("", source, false), nil)) })
	return value
}

func TestKindsFollowInternalSlots(t *testing.T) {
	for source, want := range map[string]Kind{
		"1": Primitive, "({})": Ordinary, "Object.create(Map.prototype)": Ordinary, "(function () { return arguments })()": Arguments,
		"[]": Array, "new ArrayBuffer(1)": ArrayBuffer, "async () => {}": AsyncFunction, "Object(1n)": BigInt,
		"Object(true)": Boolean, "(class {})": Class, "new DataView(new ArrayBuffer(1))": DataView, "new Date()": Date,
		"new TypeError()": Error, "Math.max": Function, "(function* () {})()": Generator, "(function* () {})": GeneratorFunction,
		"Object.setPrototypeOf(new Map(), null)": Map, "new Map().keys()": MapIterator, "Object(1)": Number,
		"Promise.resolve()": Promise, "new Proxy([], {})": Proxy, "/a/": RegExp, "new Set()": Set, "new Set().keys()": SetIterator,
		"Object('')": String, "Object(Symbol())": Symbol, "new Int8Array()": TypedArray, "new WeakMap()": WeakMap, "new WeakSet()": WeakSet,
	} {
		if got := Of(evaluate(source)); got != want {
			t.Errorf("%s: got kind %d, want %d", source, got, want)
		}
	}
}

func TestTypedArrayName(t *testing.T) {
	for _, name := range []string{"Uint8Array", "Uint8ClampedArray", "Float16Array", "BigUint64Array"} {
		if got := TypedArrayName(evaluate("new " + name)); got != name {
			t.Errorf("got %q, want %q", got, name)
		}
	}
}
