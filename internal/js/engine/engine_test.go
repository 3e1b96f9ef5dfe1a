package engine_test

import (
	"testing"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/optimize"
)

// The scripts in testdata test the repairs. This one fails first, and by name, if
// goja changes a private field that they rest on.
func TestRepairFindsGojasPrivateFields(t *testing.T) {
	vm := goja.New()
	engine.New(vm, optimize.Auto)

	got, err := vm.RunString(`try { null.x = JSON.parse("[1]").shift() } catch (e) { e.message + new RegExp("[[a]]", "v") }`)
	if want := "Cannot set properties of null (setting 'x')/[[a]]/v"; err != nil || got.String() != want {
		t.Fatalf("got %v, %v; want %s", got, err, want)
	}
}

func BenchmarkRepair(b *testing.B) {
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
