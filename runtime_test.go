package gonode_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/big"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode"
	"github.com/gonode/gonode/internal/lib/race"
)

func source(text string) fs.FS { return fstest.MapFS{"app.mjs": {Data: []byte(text)}} }

func start(t testing.TB, config gonode.Config) *gonode.Runtime {
	t.Helper()
	rt, err := gonode.New(config)
	check(t, err)
	t.Cleanup(func() { check(t, rt.Close()) })
	return rt
}

// load imports a module that can itself import the exports as "host".
func load(t testing.TB, text string, host gonode.Exports) *gonode.Module {
	t.Helper()
	rt := start(t, gonode.Config{Source: source(text), Modules: map[string]gonode.HostModule{"host": host}})
	mod, err := rt.Import(t.Context(), "./app.mjs")
	check(t, err)
	return mod
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectCall[T any](t *testing.T, mod *gonode.Module, name string, want T, args ...any) {
	t.Helper()
	var got T
	if err := mod.Call(t.Context(), name, &got, args...); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, %v; want %#v", name, got, err, want)
	}
}

type (
	audit struct {
		At time.Time `json:"at"`
	}
	order struct {
		audit
		ID     int64          `json:"id"`
		Serial int            `json:"serial,string"`
		Note   string         `json:"note,omitempty"`
		Secret string         `json:"-"`
		Scan   []byte         `json:"scan"`
		Huge   *big.Int       `json:"huge"`
		Counts map[int]uint8  `json:"counts"`
		Extra  map[string]any `json:"extra"`
	}
)

func TestValuesCrossByTheirTags(t *testing.T) {
	mod := load(t, `export const same = async (x) => x;
		export const kinds = (x) => Object.entries(x).map(([key, value]) => key + ":" + value.constructor.name).join(" ");`, nil)
	sent := order{
		audit: audit{time.UnixMilli(1700000000123)}, ID: math.MaxInt64, Serial: 7, Scan: []byte{1, 2},
		Huge: new(big.Int).Lsh(big.NewInt(1), 80), Counts: map[int]uint8{3: 4}, Extra: map[string]any{"__proto__": []any{1.5, true, nil}},
	}
	expectCall(t, mod, "same", sent, sent)
	expectCall(t, mod, "kinds", "at:Date id:BigInt serial:String scan:Buffer huge:BigInt counts:Object extra:Object", sent)
}

func TestValuesThatDoNotFitAreErrors(t *testing.T) {
	rt := start(t, gonode.Config{})
	for text, result := range map[string]any{
		"256": new(uint8), "-1": new(uint), "1.5": new(int), "NaN": new(int), "2 ** 63": new(int64), "2n ** 64n": new(uint64),
		"1e39": new(float32), "'1'": new(int), "[1, 2]": new([1]int), "new Date(NaN)": new(time.Time),
		"Array(2 ** 32 - 1)": new([]int), "var loop = {}; loop.loop = loop": new(any), "({ get a() { throw 1 } })": new(any),
	} {
		if err := rt.Eval(t.Context(), text, result); err == nil {
			t.Errorf("%s went into a %T", text, result)
		}
	}
	err := rt.Eval(t.Context(), "[{ counts: { 1: 300 } }]", new([]order))
	if want := "at [0].counts.1: 300 does not fit in a Go uint8"; !strings.HasSuffix(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestErrorsCrossBothWays(t *testing.T) {
	mod := load(t, `import { fail, crash } from "host";
		export async function rejects() { throw Object.assign(new RangeError("far"), { code: "FAR" }); }
		export const passesOn = () => fail();
		export function catches() { try { crash(); } catch (error) { return error.message; } }`,
		gonode.Exports{"fail": func() error { return fs.ErrExist }, "crash": func() { panic("oops") }})

	thrown, ok := errors.AsType[*gonode.Error](mod.Call(t.Context(), "rejects", nil))
	if !ok || thrown.Error() != "RangeError: far" || thrown.Code != "FAR" || !strings.Contains(thrown.Stack, "app.mjs:2") {
		t.Errorf("got %#v", thrown)
	}
	if err := mod.Call(t.Context(), "passesOn", nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	if err := mod.Call(t.Context(), "absent", nil); !strings.Contains(fmt.Sprint(err), `no export named "absent"`) {
		t.Errorf("got %v", err)
	}
	expectCall(t, mod, "catches", "panic in a host function: oops")
}

func TestExitEndsOnlyItsRuntime(t *testing.T) {
	const text = `export const quit = () => process.exit(3);
		export const crash = () => new Promise(() => setImmediate(() => { throw new Error("late"); }));`
	first := load(t, text, nil)
	second := load(t, text, nil)
	for range 2 {
		if exit, ok := errors.AsType[*gonode.ExitError](first.Call(t.Context(), "quit", nil)); !ok || exit.Code != 3 {
			t.Errorf("got %v", exit)
		}
	}
	if thrown, ok := errors.AsType[*gonode.Error](second.Call(t.Context(), "crash", nil)); !ok || thrown.Message != "late" {
		t.Errorf("got %v", thrown)
	}
}

func TestRunHasItsOwnWorld(t *testing.T) {
	var output strings.Builder
	rt := start(t, gonode.Config{
		Source: source(`import { text } from "node:stream/consumers";
			console.log(process.argv[2], { ...process.env }, process.cwd(), await text(process.stdin));`),
		Args: []string{"app.mjs", "arg"}, Env: []string{"A=1"}, Stdin: strings.NewReader("input"), Stdout: &output,
	})
	check(t, rt.Run(t.Context(), "app.mjs"))
	if want := "arg { A: '1', NODE_ENV: 'production' } / input\n"; output.String() != want {
		t.Errorf("got %q, want %q", output.String(), want)
	}
}

func TestHostStreamsAndChannels(t *testing.T) {
	var sink strings.Builder
	mod := load(t, `import { open, sink, count } from "host";
		import { pipeline } from "node:stream/promises";
		export const copy = () => pipeline(open(), sink);
		export async function sum() { let total = 0; for await (const n of await count(4)) total += n; return total; }`,
		gonode.Exports{
			"open": func() io.Reader { return strings.NewReader(strings.Repeat("ab", 1e5)) },
			"sink": &sink,
			"count": gonode.Async(func(_ context.Context, n int) <-chan int {
				numbers := make(chan int, n)
				for i := range n {
					numbers <- i
				}
				close(numbers)
				return numbers
			}),
		})
	check(t, mod.Call(t.Context(), "copy", nil))
	if sink.Len() != 2e5 {
		t.Errorf("copied %d bytes", sink.Len())
	}
	expectCall(t, mod, "sum", 6)
}

func TestCallingBackNeverDeadlocks(t *testing.T) {
	apply := func(f *gonode.Function) (n int, err error) {
		err = f.Call(context.Background(), &n)
		return n, err
	}
	mod := load(t, `import { apply, applyAsync, applyAside } from "host";
		const later = () => new Promise((resolve) => setImmediate(resolve, 2));
		export const now = () => apply(() => 1), fromAsync = () => applyAsync(later);
		export const waits = () => apply(later), aside = () => applyAside(() => 3);`,
		gonode.Exports{"apply": apply, "applyAsync": gonode.Async(apply), "applyAside": func(ctx context.Context, f *gonode.Function) error {
			result := make(chan error)
			go func() { result <- f.Call(ctx, nil) }()
			return <-result
		}})
	expectCall(t, mod, "now", 1)
	expectCall(t, mod, "fromAsync", 2)
	for _, name := range []string{"waits", "aside"} {
		if err := mod.Call(t.Context(), name, nil); !errors.Is(err, gonode.ErrDeadlock) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestGojaModulesPlugIn(t *testing.T) {
	rt := start(t, gonode.Config{
		Source: source(`export { answer as default } from "old"`),
		Modules: map[string]gonode.HostModule{"old": gonode.Loader(func(_ *goja.Runtime, module *goja.Object) {
			_ = module.Get("exports").(*goja.Object).Set("answer", func() any { return 42 })
		})},
	})
	mod, err := rt.Import(t.Context(), "./app.mjs")
	check(t, err)
	expectCall(t, mod, "default", 42)

	var doubled int
	check(t, rt.Do(t.Context(), func(vm *goja.Runtime) error { return vm.Set("n", 4) }))
	check(t, rt.Eval(t.Context(), "n * 2", &doubled))
	if doubled != 8 {
		t.Errorf("got %d", doubled)
	}
}

func TestRunawayScriptsStop(t *testing.T) {
	for _, runaway := range []string{
		"for (;;);", "for (;;) await 0", "for (;;) try { for (;;); } finally { continue }",
		"process.nextTick(function again() { process.nextTick(again) }); await new Promise(() => {})",
		"Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)",
		"/^(a+)+\\1$/.test('a'.repeat(64) + '!')",
	} {
		t.Run(runaway, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			mod := load(t, `import { begun } from "host"; export async function spin() { begun(); `+runaway+`}`, gonode.Exports{"begun": func() { cancel() }})
			if err := mod.Call(ctx, "spin", nil); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestCallbackTimeout(t *testing.T) {
	rt := start(t, gonode.Config{CallbackTimeout: 10 * time.Millisecond})
	if err := rt.Eval(t.Context(), "for (;;);", nil); !errors.Is(err, gonode.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestManyGoroutinesShareARuntimeAndAPool(t *testing.T) {
	const text = `export const double = async (n) => 2 * n; export const quit = () => process.exit()`
	mod := load(t, text, nil)
	pool, err := gonode.NewPool(t.Context(), gonode.Config{Source: source(text)}, "./app.mjs", 3)
	check(t, err)
	if _, exited := errors.AsType[*gonode.ExitError](pool.Call(t.Context(), "quit", nil)); !exited {
		t.Error("quit did not end a runtime")
	}

	var callers sync.WaitGroup
	for n := range 64 {
		callers.Go(func() {
			for range 20 {
				var one, other int
				err := errors.Join(mod.Call(t.Context(), "double", &one, n), pool.Call(t.Context(), "double", &other, n))
				if err != nil || one != 2*n || other != 2*n {
					t.Errorf("double(%d) = %d and %d, %v", n, one, other, err)
				}
			}
		})
	}
	callers.Wait()
	check(t, pool.Close())
	if err := pool.Call(t.Context(), "double", nil); !errors.Is(err, gonode.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func heapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc + stats.StackInuse)
}

func TestCyclesLeakNothing(t *testing.T) {
	cycle := func() {
		rt, err := gonode.New(gonode.Config{})
		check(t, err)
		check(t, rt.Eval(t.Context(), "setInterval(() => {}, 1000); new Promise(setImmediate)", nil))
		check(t, rt.Close())
	}
	descriptors := func() int {
		entries, err := os.ReadDir("/dev/fd")
		check(t, err)
		return len(entries)
	}
	cycle()
	heap, files, goroutines := heapInUse(), descriptors(), runtime.NumGoroutine()
	cycles := 10_000
	if testing.Short() || race.Enabled {
		cycles = 200
	}
	for range cycles {
		cycle()
	}
	if grown := heapInUse() - heap; grown > 2<<20 || descriptors() > files || runtime.NumGoroutine() > goroutines+2 {
		t.Errorf("%d more bytes, %d more descriptors, %d more goroutines", grown, descriptors()-files, runtime.NumGoroutine()-goroutines)
	}
}
