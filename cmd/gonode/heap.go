package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heapFloor is the least garbage that may pile up between collections. Go's own
// floor of 4 MB has a busy server collecting hundreds of times a second.
const heapFloor = 24 << 20

// goMinimumHeap is the heap size that Go scales by GOGC for its own floor.
const goMinimumHeap = 4 << 20

// keepHeapFloor retunes the collector after every cycle, unless the user has.
func keepHeapFloor() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	retuneCollector(0)
}

func retuneCollector(live uint64) {
	debug.SetGCPercent(int(max(100, 100*heapFloor/max(live, goMinimumHeap))))
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		retuneCollector(sample[0].Value.Uint64())
	}, struct{}{})
}
