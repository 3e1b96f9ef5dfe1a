package engine_test

import (
	"testing"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/optimize"
)

// A host's Loader may run code through goja itself, which must be able to use the engine's objects.
func TestGojaRunsOnTheEnginesObjects(t *testing.T) {
	vm := goja.New()
	engine.New(vm, optimize.Auto)

	got, err := vm.RunString(`try { null.x = JSON.parse("[1]").shift() } catch (e) { e.name + Object.keys(JSON.parse('{"a":1}')) + new RegExp("[[a]]", "v") }`)
	if want := "TypeErrora/[[a]]/v"; err != nil || got.String() != want {
		t.Fatalf("got %v, %v; want %s", got, err, want)
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		engine.New(goja.New(), optimize.Auto)
	}
}

func BenchmarkBuiltins(b *testing.B) {
	for name, code := range map[string]string{
		"NewError":       `new Error("message")`,
		"StringifySmall": `JSON.stringify(value)`,
		"ParseSmall":     `JSON.parse(text)`,
	} {
		b.Run(name, func(b *testing.B) {
			vm := goja.New()
			engine.New(vm, optimize.Auto)
			if _, err := vm.RunString(`var value = {path: "/users", id: 7}, text = JSON.stringify(value)`); err != nil {
				b.Fatal(err)
			}
			program := goja.MustCompile(name, code, true)
			for b.Loop() {
				if _, err := vm.RunProgram(program); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
