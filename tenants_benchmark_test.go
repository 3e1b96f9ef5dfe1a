package gonode_test

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gonode/gonode"
)

const tenantMemory = 32 << 20

// misbehave runs some code again and again, each time in a new runtime, until ctx ends.
func misbehave(ctx context.Context, code string) {
	for ctx.Err() == nil {
		rt, err := gonode.New(gonode.Config{
			Limits:      gonode.Limits{Memory: tenantMemory, Descriptors: 256},
			Permissions: gonode.Permissions{Read: []string{"/dev/null"}},
		})
		if err != nil {
			return
		}
		limited, cancel := context.WithTimeout(ctx, time.Second)
		_ = rt.Eval(limited, "(async () => { const kept = []; "+code+" })()", nil)
		<-limited.Done()
		cancel()
		_ = rt.Close()
	}
}

// BenchmarkTenants calls 200 runtimes in turn while others misbehave in every way at once.
func BenchmarkTenants(b *testing.B) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1800 << 20))
	config := gonode.Config{Limits: gonode.Limits{Memory: tenantMemory}, Cache: new(gonode.Cache)}
	tenants := make([]*gonode.Module, 200)
	for i := range tenants {
		_, tenants[i] = loadWith(b, config, `import { pbkdf2 } from "node:crypto";
			export const double = (n) => new Promise((resolve) => pbkdf2("a", "b", 1, 4, "sha1", () => resolve(2 * n)))`, nil)
	}
	ctx, stop := context.WithCancel(b.Context())
	var others sync.WaitGroup
	defer others.Wait()
	defer stop()
	for _, code := range append(slices.Collect(maps.Values(growth)),
		"for (;;);",
		"for (;;) process.getBuiltinModule('fs').openSync('/dev/null')",
		"for (let i = 0; i < 1000; i++) process.getBuiltinModule('crypto').pbkdf2('', '', 1e9, 32, 'sha256', () => {})",
	) {
		others.Go(func() { misbehave(ctx, code) })
	}

	var lock sync.Mutex
	var waits []time.Duration
	for b.Loop() {
		var callers sync.WaitGroup
		for n, tenant := range tenants {
			time.Sleep(100 * time.Microsecond)
			callers.Go(func() {
				began, doubled := time.Now(), 0
				if err := tenant.Call(ctx, "double", &doubled, n); err != nil || doubled != 2*n {
					b.Errorf("tenant %d answered %d, %v", n, doubled, err)
				}
				lock.Lock()
				defer lock.Unlock()
				waits = append(waits, time.Since(began))
			})
		}
		callers.Wait()
	}
	slices.Sort(waits)
	b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(waits[len(waits)*99/100].Seconds()*1000, "p99-ms")
}

// BenchmarkOvershoot reports the most that a runtime held when it was ended, as a multiple of its limit.
func BenchmarkOvershoot(b *testing.B) {
	for _, name := range []string{"objects", "strings", "flattening", "buffers", "views", "timers"} {
		b.Run(name, func(b *testing.B) {
			most := int64(0)
			for b.Loop() {
				before := heapInUse()
				rt, err := gonode.New(gonode.Config{Limits: gonode.Limits{Memory: tenantMemory}})
				check(b, err)
				if err := rt.Eval(b.Context(), "var kept = []; "+growth[name], nil); !errors.Is(err, gonode.ErrMemory) {
					b.Fatal(err)
				}
				most = max(most, heapInUse()-before)
				check(b, rt.Close())
				runtime.KeepAlive(rt)
			}
			b.ReportMetric(float64(most)/tenantMemory, "limits")
		})
	}
}

// BenchmarkLimitCost makes garbage beside a small live heap, with and without the default limit.
func BenchmarkLimitCost(b *testing.B) {
	for name, memory := range map[string]int64{"limited": 0, "unlimited": -1} {
		b.Run(name, func(b *testing.B) {
			_, mod := loadWith(b, gonode.Config{Limits: gonode.Limits{Memory: memory}}, `const recent = [];
				export function churn() { for (let i = 0; i < 1e5; i++) recent[i % 1e4] = { i, text: "n" + i } }`, nil)
			for b.Loop() {
				check(b, mod.Call(b.Context(), "churn", nil))
			}
		})
	}
}
