package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
)

const (
	// leastGarbage may always pile up between collections. With Go's own floor of 4 MB,
	// a busy server collects hundreds of times a second. More gains little time for its memory.
	leastGarbage = 20 << 20

	// goMinimumHeap is the heap size that Go scales by GOGC for its own floor.
	goMinimumHeap = 4 << 20
)

// paceCollector retunes the collector after every cycle, unless the user has.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		allowGarbage(0)
	}
}

func allowGarbage(live uint64) {
	debug.SetGCPercent(int(max(100, 100*leastGarbage/max(live, goMinimumHeap))))
	// A cleanup would wait for the end of the sweep, while a growing heap ran on at the old pace.
	runtime.SetFinalizer(new(*byte), func(**byte) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		allowGarbage(sample[0].Value.Uint64())
	})
}

// exitOutOfMemory is what a shell reports for Node, which aborts.
const exitOutOfMemory = 134

// memoryLimit returns --max-old-space-size in bytes, or 0.
func (c commandLine) memoryLimit() int64 {
	text, _ := c.value("max-old-space-size")
	mebibytes, _ := strconv.ParseInt(text, 10, 32) // It has been checked, and a huge one is clamped.
	return mebibytes << 20
}
