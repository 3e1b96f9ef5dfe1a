package engine_test

import (
	"sync"
	"testing"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/engine"
)

// One runtime folds a function while others are in the middle of running it, and
// each must go on making objects of its own.
func TestRuntimesShareAProgramWhileItIsFolded(t *testing.T) {
	program := engine.Prepare(goja.MustCompile("shared", `
		let sum = 0;
		for (let i = 0; i < 1000; i++) {
			const made = { list: [i, 1], read: () => i };
			made.own = made.list instanceof Array && made.read instanceof Function;
			for (const value of made.list) sum += made.own ? value : NaN;
			delete made.list;
		}
		sum`, true))

	var runtimes sync.WaitGroup
	for range 4 {
		runtimes.Go(func() {
			vm := goja.New()
			engine.Repair(vm)
			if got, err := vm.RunProgram(program); err != nil || got.ToInteger() != 500_500 {
				t.Errorf("got %v, %v; want 500500", got, err)
			}
		})
	}
	runtimes.Wait()
}
