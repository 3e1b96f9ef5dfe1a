package os

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// readSystemFile returns "" for a file that a container hides.
func readSystemFile(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

// valuesOf returns the values of the lines of the form "key: value".
func valuesOf(text, key string) (values []string) {
	for line := range strings.Lines(text) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == key {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

func sysinfo() (info unix.Sysinfo_t) {
	_ = unix.Sysinfo(&info) // It fails only for a bad pointer.
	return info
}

func totalMemory() uint64 {
	info := sysinfo()
	return info.Totalram * uint64(info.Unit)
}

// freeMemory counts the caches that the kernel would give up.
func freeMemory() uint64 {
	var kibibytes uint64
	for _, value := range valuesOf(readSystemFile("/proc/meminfo"), "MemAvailable") {
		_, _ = fmt.Sscan(value, &kibibytes)
	}
	info := sysinfo()
	return cmp.Or(kibibytes<<10, info.Freeram*uint64(info.Unit))
}

func uptime() time.Duration {
	var sinceBoot unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &sinceBoot)
	return time.Duration(sinceBoot.Nano()).Truncate(10 * time.Millisecond)
}

func loadAverages() (load [3]float64) {
	_, _ = fmt.Sscan(readSystemFile("/proc/loadavg"), &load[0], &load[1], &load[2])
	return load
}

func cpus() (list []cpu) {
	const millisecondsPerTick = 10
	models := valuesOf(readSystemFile("/proc/cpuinfo"), "model name")

	for line := range strings.Lines(readSystemFile("/proc/stat")) {
		var id, waiting int
		c := cpu{model: "unknown"}
		_, err := fmt.Sscanf(line, "cpu%d %d %d %d %d %d %d", &id, &c.user, &c.nice, &c.sys, &c.idle, &waiting, &c.irq)
		if err != nil || strings.HasPrefix(line, "cpu ") {
			continue
		}
		for _, ticks := range []*int{&c.user, &c.nice, &c.sys, &c.idle, &c.irq} {
			*ticks *= millisecondsPerTick
		}
		if len(list) < len(models) {
			c.model = models[len(list)]
		}

		frequency := readSystemFile(fmt.Sprintf("/sys/devices/system/cpu/cpu%d/cpufreq/scaling_cur_freq", id))
		kilohertz, _ := strconv.Atoi(strings.TrimSpace(frequency))
		c.megahertz = kilohertz / 1000
		list = append(list, c)
	}
	return list
}

func getPriority(pid int) (int, error) {
	// The system call turns the scale round, so as never to return a negative.
	inverted, err := unix.Getpriority(unix.PRIO_PROCESS, pid)
	return 20 - inverted, err
}

// setPriority reaches every thread of our own process. Linux keeps a priority for
// each, and a script moves among them.
func setPriority(pid, priority int) error {
	if err := unix.Setpriority(unix.PRIO_PROCESS, pid, priority); err != nil || pid != os.Getpid() {
		return err
	}
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			_ = unix.Setpriority(unix.PRIO_PROCESS, id, priority) // It may have ended.
		}
	}
	return nil
}
