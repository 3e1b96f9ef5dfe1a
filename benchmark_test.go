package gonode_test

import (
	"context"
	"runtime/pprof"
	"testing"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/eventloop"

	"github.com/gonode/gonode"
)

// Each benchmark has goja_nodejs's event loop beside it, doing the same job.

const smallScript = "[1, 2, 3].map((n) => n * 2).length"

func BenchmarkNewRunClose(b *testing.B) {
	b.Run("gonode", func(b *testing.B) {
		for b.Loop() {
			rt, err := gonode.New(gonode.Config{})
			check(b, err)
			check(b, rt.Eval(context.Background(), smallScript, nil))
			check(b, rt.Close())
		}
	})
	b.Run("goja_nodejs", func(b *testing.B) {
		for b.Loop() {
			eventloop.NewEventLoop().Run(func(vm *goja.Runtime) { _, _ = vm.RunString(smallScript) })
		}
	})
}

func BenchmarkIdleRuntime(b *testing.B) {
	heap, threads := heapInUse(), pprof.Lookup("threadcreate").Count()
	for b.Loop() {
		load(b, "export const n = 1", nil)
	}
	b.ReportMetric(float64(heapInUse()-heap)/float64(b.N), "bytes/runtime")
	b.ReportMetric(float64(pprof.Lookup("threadcreate").Count()-threads)/float64(b.N), "threads/runtime")
}

func onBaseline(b *testing.B, source string, round func(vm *goja.Runtime, f goja.Callable, done chan<- int64)) {
	loop, done := eventloop.NewEventLoop(), make(chan int64, 1)
	var f goja.Callable
	loop.Run(func(vm *goja.Runtime) {
		value, err := vm.RunString(source)
		check(b, err)
		f, _ = goja.AssertFunction(value)
	})
	loop.Start()
	defer loop.Stop()
	for b.Loop() {
		loop.RunOnLoop(func(vm *goja.Runtime) { round(vm, f, done) })
		<-done
	}
}

func BenchmarkCall(b *testing.B) {
	const double = "(n) => 2 * n"
	callWith := func(ctx context.Context, b *testing.B) {
		mod := load(b, "export const double = "+double, nil)
		var result int
		for b.Loop() {
			if err := mod.Call(ctx, "double", &result, 21); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.Run("gonode", func(b *testing.B) { callWith(context.Background(), b) })
	b.Run("cancellable", func(b *testing.B) { callWith(b.Context(), b) })
	b.Run("goja_nodejs", func(b *testing.B) {
		onBaseline(b, double, func(vm *goja.Runtime, f goja.Callable, done chan<- int64) {
			result, _ := f(nil, vm.ToValue(21))
			done <- result.ToInteger()
		})
	})
}

func BenchmarkTenThousandTimers(b *testing.B) {
	const timers = "(done) => { let left = 1e4; for (let i = 0; i < 1e4; i++) setTimeout(() => --left || done(), 1) }"
	b.Run("gonode", func(b *testing.B) {
		mod := load(b, "export const run = () => new Promise("+timers+")", nil)
		for b.Loop() {
			check(b, mod.Call(context.Background(), "run", nil))
		}
	})
	b.Run("goja_nodejs", func(b *testing.B) {
		onBaseline(b, timers, func(vm *goja.Runtime, f goja.Callable, done chan<- int64) {
			_, _ = f(nil, vm.ToValue(func() { done <- 0 }))
		})
	})
}
