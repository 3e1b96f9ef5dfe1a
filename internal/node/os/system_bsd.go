//go:build darwin || freebsd

package os

import (
	"cmp"
	"encoding/binary"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Each figure is sought under its macOS name and its FreeBSD name. One that the
// system lacks reads as zero.

func totalMemory() uint64 {
	darwin, _ := unix.SysctlUint64("hw.memsize")
	freebsd, _ := unix.SysctlUint64("hw.physmem")
	return cmp.Or(darwin, freebsd)
}

func freeMemory() uint64 {
	darwin, _ := unix.SysctlUint32("vm.page_free_count")
	freebsd, _ := unix.SysctlUint32("vm.stats.vm.v_free_count")
	return uint64(cmp.Or(darwin, freebsd)) * uint64(os.Getpagesize())
}

func uptime() time.Duration {
	boot, err := unix.SysctlTimeval("kern.boottime")
	if err != nil {
		return 0
	}
	return time.Since(time.Unix(boot.Unix())).Truncate(time.Second)
}

func loadAverages() (load [3]float64) {
	var raw struct {
		Load  [3]uint32
		_     uint32
		Scale uint64
	}
	data, _ := unix.SysctlRaw("vm.loadavg")
	if _, err := binary.Decode(data, binary.NativeEndian, &raw); err == nil {
		for i := range load {
			load[i] = float64(raw.Load[i]) / float64(raw.Scale)
		}
	}
	return load
}

// cpus has no times to give: macOS offers them only through Mach calls.
func cpus() []cpu {
	darwin, _ := unix.Sysctl("machdep.cpu.brand_string")
	freebsd, _ := unix.Sysctl("hw.model")
	return slices.Repeat([]cpu{{model: cmp.Or(darwin, freebsd, "unknown")}}, runtime.NumCPU())
}

func getPriority(pid int) (int, error) { return unix.Getpriority(unix.PRIO_PROCESS, pid) }

func setPriority(pid, priority int) error { return unix.Setpriority(unix.PRIO_PROCESS, pid, priority) }
