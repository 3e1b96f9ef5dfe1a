package process

import (
	"os"
	"runtime"
	"strconv"
	"strings"
)

// numberIn returns one field of a file of numbers, or 0.
func numberIn(path string, field int) int64 {
	content, _ := os.ReadFile(path)
	fields := strings.Fields(string(content))
	if field >= len(fields) {
		return 0
	}
	n, _ := strconv.ParseInt(fields[field], 10, 64)
	return n
}

// residentBytes is the resident set size, or its peak where there is no /proc.
func residentBytes() int64 {
	if pages := numberIn("/proc/self/statm", 1); pages > 0 {
		return pages * int64(os.Getpagesize())
	}
	return peakResidentBytes()
}

func peakResidentBytes() int64 {
	if runtime.GOOS == "darwin" {
		return rusage().Maxrss
	}
	return rusage().Maxrss * 1024
}

// memoryLimit is the limit of the control group, or 0 if there is none.
func memoryLimit() int64 { return numberIn("/sys/fs/cgroup/memory.max", 0) }
