package engine

import (
	"slices"
	"testing"

	"github.com/dop251/goja"
)

func evaluate(t *testing.T, vm *goja.Runtime, source string) goja.Value {
	t.Helper()
	value, err := vm.RunString(source)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// expect checks what a script makes of a value, which it knows as x.
func expect(t *testing.T, vm *goja.Runtime, value goja.Value, source, want string) {
	t.Helper()
	if err := vm.Set("x", value); err != nil {
		t.Fatal(err)
	}
	if got := evaluate(t, vm, source).String(); got != want {
		t.Errorf("%s = %s, want %s", source, got, want)
	}
}

func repairedRuntime() *goja.Runtime { return Repair(goja.New()).vm }

func TestKeysAgreeWithGoja(t *testing.T) {
	vm := repairedRuntime()
	for _, source := range []string{
		"({})", "({ b: 1, a: 2, '': 3, é: 4 })", "({ b: 1, 7: 2, 3: 3 })", "[1, , 3]", "new Proxy({ a: 1 }, {})",
		"Object.defineProperty({ get a() {} }, 'hidden', { value: 1 })",
	} {
		object := evaluate(t, vm, source).(*goja.Object)
		if got, want := Keys(object), object.Keys(); !slices.Equal(got, want) {
			t.Errorf("Keys(%s) = %q, want %q", source, got, want)
		}
	}
}

func TestAFilledObjectIsPlain(t *testing.T) {
	vm := repairedRuntime()
	names := []string{"b", "2", "é", "b", "1", "__proto__"}
	values := make([]goja.Value, len(names))
	for i := range values {
		values[i] = vm.ToValue(i)
	}
	expect(t, vm, Fill(vm.NewObject(), names, values...), "delete x[2], x.c = 9, JSON.stringify(x)", `{"1":4,"b":3,"é":2,"__proto__":5,"c":9}`)
	expect(t, vm, Fill(evaluate(t, vm, "({ b: 7, a: 8 })").(*goja.Object), names[:1], values[0]), "JSON.stringify(x)", `{"b":0,"a":8}`)
	expect(t, vm, SetElements(vm.NewArray(), values[:2]), "x.push(5), x.map((n) => n + 1)", "1,2,6")
}

func TestOnlyPlainElementsAreDense(t *testing.T) {
	vm := repairedRuntime()
	for source, want := range map[string]bool{
		"[]": true, "[1, undefined]": true, "[1, , 3]": false, "new Array(2)": false, "({ length: 0 })": false,
		"Object.defineProperty([1], 0, { get() {} })": false, "a = [1, , 3], a.length = 2, a": false,
	} {
		if _, dense := Elements(evaluate(t, vm, source).(*goja.Object)); dense != want {
			t.Errorf("%s: dense is %t", source, dense)
		}
	}
}

func TestByteArraysShareTheirMemory(t *testing.T) {
	vm := repairedRuntime()
	object := func(source string) *goja.Object { return evaluate(t, vm, source).(*goja.Object) }
	arrays, prototype := NewByteArrays(vm, object("Uint8Array"), object("ArrayBuffer.prototype")), object("Uint8Array.prototype")
	data := []byte{1, 2, 3, 4}
	whole := arrays.New(prototype, data)
	part := arrays.Slice(prototype, arrays.Slice(prototype, whole, 1, 4), 1, 2)
	expect(t, vm, part, "x.fill(9), x.name = x.buffer.name = 'n', [x.byteOffset, x.map((n) => n + 1), new Uint8Array(x.buffer)]", "2,10,1,2,9,4")
	if got, _ := Uint8s(part); !slices.Equal(got, []byte{9}) || data[2] != 9 {
		t.Errorf("the part holds %v of %v", got, data)
	}
	if _, ok := Uint8s(object("new Uint8ClampedArray(1)")); ok || arrays.Slice(prototype, part, 0, 2) != nil {
		t.Error("accepted a clamped array, or a range past the end")
	}

	whole.Get("buffer").Export().(goja.ArrayBuffer).Detach()
	if got, ok := Uint8s(part); !ok || len(got) > 0 || arrays.Slice(prototype, part, 0, 1) != nil {
		t.Errorf("a detached array holds %v", got)
	}
}

func TestAPromiseSettlesOnce(t *testing.T) {
	vm := repairedRuntime()
	evaluate(t, vm, "seen = []")
	kept, broken := NewPromise(vm), NewPromise(vm)
	const watch = "x.then((value) => seen.push(`kept ${value}`), (reason) => seen.push(`broken ${reason}`)), Promise.resolve(x) === x"
	expect(t, vm, kept.Object(), watch, "true")
	expect(t, vm, broken.Object(), watch, "true")
	broken.Reject(vm.ToValue(1))
	broken.Fulfil(vm.ToValue(2))
	kept.Fulfil(vm.ToValue(3))
	kept.Reject(vm.ToValue(4))
	expect(t, vm, kept.Object(), watch, "true")
	expect(t, vm, nil, "seen", "broken 1,kept 3,kept 3")
}

func TestUTF16SeesThroughARope(t *testing.T) {
	vm := repairedRuntime()
	if units := UTF16(evaluate(t, vm, "'é'.repeat(40) + '\\ud800'.repeat(40)").(goja.String)); len(units) != 80 || units[79] != 0xd800 {
		t.Errorf("got %x", units)
	}
	if units := UTF16(evaluate(t, vm, "'a'.repeat(40) + 'b'.repeat(40)").(goja.String)); units != nil {
		t.Errorf("ASCII gave %x", units)
	}
}
