package gonode_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gonode/gonode"
)

// loadWith is load with more of a Config.
func loadWith(t testing.TB, config gonode.Config, text string, host gonode.Exports) (*gonode.Runtime, *gonode.Module) {
	t.Helper()
	config.Source = source(text)
	if host != nil {
		config.Modules = map[string]gonode.HostModule{"host": host}
	}
	rt := start(t, config)
	mod, err := rt.Import(t.Context(), "./app.mjs")
	check(t, err)
	return rt, mod
}

// growth holds ways for a script to take more and more memory.
var growth = map[string]string{
	"objects":    "for (;;) kept.push({ a: kept.length, b: [] })",
	"a map":      "for (const map = new Map(); ; ) map.set(map.size, {})",
	"closures":   "for (let f; ; ) { const g = f; f = () => g }",
	"strings":    "for (;;) kept.push('x'.repeat(1e5) + kept.length)",
	"doubling":   "for (let s = 'xx'; ; ) s += s",
	"flattening": "for (const s = 'x'.repeat(1 << 20); ; ) { kept.push(s + kept.length); kept.at(-1).charCodeAt(9) }",
	"buffers":    "for (;;) kept.push(Buffer.alloc(1 << 20))",
	"views":      "for (;;) kept.push(new Float64Array(1000))",
	"timers":     "for (;;) setTimeout(() => {}, 1e6)",
	"awaits":     "for (;;) { kept.push(new Uint8Array(1e5)); await new Promise(setImmediate) }",
	"resolvers":  "for (;;) { const held = new Uint8Array(1e5); new Promise((resolve) => kept.push(resolve)).then(() => held) }",
	"ticks":      "for (;;) process.nextTick(() => {}, new Uint8Array(1e5))",
	"microtasks": "for (;;) { const held = new Uint8Array(1e5); queueMicrotask(() => held) }",
	"jobs":       "for (;;) Promise.resolve(new Uint8Array(1e5)).then(() => {})",
	"Array.from": "Array.from({ length: 1e5 }, () => new Uint8Array(1e5))",
	"one buffer": "new ArrayBuffer(2 ** 31)",
	"one string": "'x'.repeat(5e8)",
	"one array":  "new Array(1e8).fill(0)",
}

func TestMemoryLimitEndsOnlyItsRuntime(t *testing.T) {
	config := gonode.Config{Limits: gonode.Limits{Memory: 4 << 20}}
	_, neighbour := loadWith(t, config, "export const answer = () => 42", nil)
	for name, code := range growth {
		t.Run(name, func(t *testing.T) {
			_, mod := loadWith(t, config, "export async function grow() { const kept = []; "+code+" }", nil)
			if err := mod.Call(t.Context(), "grow", nil); !errors.Is(err, gonode.ErrMemory) {
				t.Errorf("got %v", err)
			}
			expectCall(t, neighbour, "answer", 42)
		})
	}
}

func TestGarbageAndSharedStorageAreNotCharged(t *testing.T) {
	ballast := make([]byte, 16<<20) // With a smaller heap than the limit, nothing is measured.
	_, mod := loadWith(t, gonode.Config{Limits: gonode.Limits{Memory: 8 << 20}}, `
		import "node:http"; import "node:zlib"; import "node:crypto";
		function* churn() {
			const whole = new Float64Array(1 << 18), text = "é".repeat(1 << 19), parts = new Set(), weak = new WeakMap();
			for (const i of Array(100).keys()) {
				parts.add(whole.subarray(i)).add(text.slice(i, i + 1000));
				weak.set(parts, new Proxy(Buffer.alloc(1 << 20), {}));
				yield /a(b)/.exec("ab");
			}
		}
		export const run = () => [...churn()].length;`, nil)
	expectCall(t, mod, "run", 100)
	_, _ = io.Discard.Write(ballast)
}

func TestNativeWorkStaysWithinTheMemoryLimit(t *testing.T) {
	_, mod := loadWith(t, gonode.Config{Limits: gonode.Limits{Memory: 16 << 20}}, `
		import { scryptSync } from "node:crypto";
		import { gunzipSync, gzipSync } from "node:zlib";
		export function expand() {
			try { gunzipSync(Buffer.concat(Array(64).fill(gzipSync(Buffer.alloc(1e6))))) } catch (err) { return err.code }
		}
		export const derive = () => scryptSync("", "", 8, { N: 2 ** 16, maxmem: 2 ** 30 })`, nil)
	expectCall(t, mod, "expand", "ERR_BUFFER_TOO_LARGE")
	if err := mod.Call(t.Context(), "derive", nil); !errors.Is(err, gonode.ErrMemory) {
		t.Errorf("got %v, want ErrMemory", err)
	}
}

func TestWorkerRunsOutOfMemoryAlone(t *testing.T) {
	_, mod := loadWith(t, gonode.Config{Permissions: gonode.Permissions{Workers: true}}, `import { Worker } from "node:worker_threads";
		const options = { eval: true, resourceLimits: { maxOldGenerationSizeMb: 4 } };
		export const run = () => new Promise((resolve) => {
			new Worker("for (const kept = []; ; ) kept.push({})", options).on("error", (error) => resolve(error.code));
		});`, nil)
	expectCall(t, mod, "run", "ERR_WORKER_OUT_OF_MEMORY")
}

func TestCountedLimitsRefuseAndRecover(t *testing.T) {
	config := gonode.Config{
		Limits:      gonode.Limits{Descriptors: 3, PoolJobs: 4, HostCalls: 5},
		Permissions: gonode.Permissions{Read: []string{"/dev/null"}, Listen: []string{"127.0.0.1"}},
	}
	_, mod := loadWith(t, config, `import fs from "node:fs"; import net from "node:net"; import { once } from "node:events"; import { nothing } from "host";
		async function tally(start, end = () => {}) {
			const results = await Promise.allSettled(Array.from({ length: 8 }, async () => start()));
			const started = results.filter((result) => result.status === "fulfilled");
			for (const { value } of started) await end(value);
			return started.length + " " + results.find((result) => result.reason).reason.code;
		}
		const listen = () => { const server = net.createServer().listen(0, "127.0.0.1"); return once(server, "listening").then(() => server) };
		export const files = () => tally(() => fs.openSync("/dev/null"), fs.closeSync);
		export const sockets = () => tally(listen, (server) => once(server.close(), "close"));
		export const jobs = () => tally(() => fs.promises.stat("/dev/null"));
		export const calls = () => tally(nothing);`, gonode.Exports{"nothing": gonode.Async(func() {})})
	for range 2 {
		expectCall(t, mod, "files", "3 EMFILE")
		expectCall(t, mod, "sockets", "3 EMFILE")
		expectCall(t, mod, "jobs", "4 EAGAIN")
		expectCall(t, mod, "calls", "5 EAGAIN")
	}
}

func TestLongJobsDoNotHoldUpOtherRuntimes(t *testing.T) {
	const text = `import { pbkdf2 } from "node:crypto";
		export function flood() { for (let i = 0; i < 50; i++) pbkdf2("", "", 2e9, 32, "sha256", () => {}) }
		export const quick = () => new Promise((resolve) => pbkdf2("a", "b", 2, 4, "sha1", (error, key) => resolve(key.length)));`
	check(t, load(t, text, nil).Call(t.Context(), "flood", nil))
	expectCall(t, load(t, text, nil), "quick", 4)
}

func TestCancelledCodeIsStopped(t *testing.T) {
	for code, survives := range map[string]bool{
		"for (;;) try { for (;;); } finally { continue }": true,
		"[1].forEach(() => { for (;;); })":                true,
		"await 0; for (;;);":                              false,
		"process.on('x', () => { for (;;); }).emit('x')":  false,
	} {
		t.Run(code, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			mod := load(t, `import { begun } from "host"; export const answer = async () => 42;
				export async function spin() { begun(); `+code+`}`, gonode.Exports{"begun": func() { cancel() }})
			if err := mod.Call(ctx, "spin", nil); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			if survives {
				expectCall(t, mod, "answer", 42)
			} else if err := mod.Call(t.Context(), "answer", nil); !errors.Is(err, gonode.ErrTimeout) {
				t.Errorf("afterwards: %v", err)
			}
		})
	}
}

func TestPoolOutlivesCancelledCode(t *testing.T) {
	exits := make(chan error, 2)
	config := gonode.Config{
		Source: source(`export const answer = () => 42; export async function spin(begun) { await 0; begun(); for (;;); }`),
		OnExit: func(err error) { exits <- err },
	}
	pool, err := gonode.NewPool(t.Context(), config, "./app.mjs", 1)
	check(t, err)
	defer pool.Close()
	ctx, cancel := context.WithCancel(t.Context())
	if err := pool.Call(ctx, "spin", nil, func() { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	check(t, pool.Call(t.Context(), "answer", nil))
	if err := <-exits; !errors.Is(err, gonode.ErrTimeout) {
		t.Errorf("OnExit got %v", err)
	}
}

func TestLentValuesFailOnceTheirCallIsOver(t *testing.T) {
	const text = `let kept;
		export function keep(value, then) { kept = value; return then && new Promise(then.bind(null, undefined)) }
		export function write(writer) { kept = writer; for (const letter of "abc") writer.write(letter) }
		export const writeLate = () => new Promise((resolve) => kept.write("late", (error) => setImmediate(resolve, error?.code)));
		export function readLate() { try { return kept.note } catch (error) { return error.code } }`
	mod := load(t, text, nil)
	abandon := func(value any) {
		ctx, cancel := context.WithCancel(t.Context())
		if err := mod.Call(ctx, "keep", nil, value, func() { cancel() }); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
	var sink strings.Builder
	abandon(&sink)
	expectCall(t, mod, "writeLate", "ERR_INVALID_STATE")
	abandon(gonode.Ref(new(order)))
	expectCall(t, mod, "readLate", "ERR_INVALID_STATE")

	response := httptest.NewRecorder()
	check(t, mod.Call(t.Context(), "write", nil, response))
	expectCall(t, mod, "writeLate", "ERR_INVALID_STATE")

	check(t, mod.Call(t.Context(), "write", nil, &sink))
	expectCall(t, mod, "writeLate", "")
	if got := fmt.Sprint(response.Body, " ", &sink); got != "abc abclate" {
		t.Errorf("got %q", got)
	}
}
