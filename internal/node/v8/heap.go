package v8

import (
	"runtime"
	"runtime/debug"

	"github.com/gonode/gonode/jsbind"
)

// heapStatistics describes Go's heap. Programs, npm among them, size caches by its
// limit, which is GOMEMLIMIT or else what Node usually has.
func heapStatistics(r *jsbind.Realm) jsbind.Value {
	const usualLimit = 4 << 30
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	limit := uint64(debug.SetMemoryLimit(-1))
	if limit > jsbind.MaxSafeInteger {
		limit = max(usualLimit, 2*stats.HeapAlloc)
	}

	result := r.NewObject()
	add := func(name string, bytes uint64) { jsbind.Define(result, name, r.Number(float64(bytes))) }
	add("total_heap_size", stats.HeapSys-stats.HeapReleased)
	add("total_heap_size_executable", 0)
	add("total_physical_size", stats.HeapInuse)
	add("total_available_size", limit-min(limit, stats.HeapAlloc))
	add("used_heap_size", stats.HeapAlloc)
	add("heap_size_limit", limit)
	add("external_memory", stats.Sys-stats.HeapSys)
	return result
}

// heapSpaceStatistics presents Go's heap, which has no generations, as one space.
// prom-client's default metrics read it.
func heapSpaceStatistics(r *jsbind.Realm) jsbind.Value {
	heap, space := heapStatistics(r), r.NewObject()
	size, used := jsbind.Get(heap, "total_heap_size"), jsbind.Get(heap, "used_heap_size")
	jsbind.Define(space, "space_name", r.String("old_space"))
	jsbind.Define(space, "space_size", size)
	jsbind.Define(space, "space_used_size", used)
	jsbind.Define(space, "space_available_size", r.Number(size.ToFloat()-used.ToFloat()))
	jsbind.Define(space, "physical_space_size", jsbind.Get(heap, "total_physical_size"))
	return r.NewArray(space)
}
