package process

import (
	"math"
	"math/big"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/jsbind"
)

// hrtimeOrigin keeps hrtime far from zero, as a time since boot would be.
const hrtimeOrigin = 24 * time.Hour

// addUsage adds the clocks and resource counters.
func (p *process) addUsage() {
	r := p.Realm
	p.method("uptime", 0, func(jsbind.Call) jsbind.Value { return r.Number(r.Uptime().Seconds()) })
	hrtime := p.method("hrtime", 1, func(c jsbind.Call) jsbind.Value {
		now := hrtimeOrigin + r.Uptime()
		if !jsbind.IsUndefined(c.Argument(0)) {
			since := r.CheckArray(c.Argument(0), "time")
			if len(since) != 2 {
				panic(r.OutOfRange("time", "2", r.Int(len(since))))
			}
			now -= time.Duration(since[0].ToInteger())*time.Second + time.Duration(since[1].ToInteger())
		}
		seconds := (now - (now%time.Second+time.Second)%time.Second) / time.Second
		return r.NewArray(r.Int(int(seconds)), r.Int(int(now-seconds*time.Second)))
	})
	r.Method(hrtime, "bigint", 0, func(jsbind.Call) jsbind.Value {
		return r.VM.ToValue(big.NewInt(int64(hrtimeOrigin + r.Uptime())))
	})

	p.method("cpuUsage", 1, p.cpuUsage)
	p.method("threadCpuUsage", 1, p.cpuUsage) // A loop is a goroutine, with no thread of its own.
	p.method("resourceUsage", 0, p.resourceUsage)
	memoryUsage := p.method("memoryUsage", 0, func(jsbind.Call) jsbind.Value {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return p.counters([]counter{
			{"rss", residentBytes()}, {"heapTotal", int64(stats.HeapSys - stats.HeapReleased)},
			{"heapUsed", int64(stats.HeapAlloc)}, {"external", int64(stats.Sys - stats.HeapSys)}, {"arrayBuffers", 0},
		})
	})
	r.Method(memoryUsage, "rss", 0, func(jsbind.Call) jsbind.Value { return r.Int(int(residentBytes())) })
	p.method("constrainedMemory", 0, func(jsbind.Call) jsbind.Value { return r.Int(int(memoryLimit())) })
	p.method("availableMemory", 0, func(jsbind.Call) jsbind.Value {
		return r.Invoke(r.Require("os").(*jsbind.Object), "freemem")
	})
}

type counter struct {
	name  string
	value int64
}

func (p *process) counters(counters []counter) jsbind.Value {
	object := p.Realm.NewObject()
	for _, c := range counters {
		jsbind.Set(object, c.name, p.Realm.Int(int(c.value)))
	}
	return object
}

func rusage() (usage syscall.Rusage) {
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on bad arguments.
	return usage
}

func (p *process) cpuUsage(c jsbind.Call) jsbind.Value {
	r, usage := p.Realm, rusage()
	times := []counter{{"user", usage.Utime.Nano() / 1000}, {"system", usage.Stime.Nano() / 1000}}
	if previous := c.Argument(0); previous.ToBoolean() {
		r.CheckObject(previous, "prevValue")
		for i := range times {
			name, value := "prevValue."+times[i].name, jsbind.Get(previous, times[i].name)
			if n := r.CheckNumber(value, name); !(n >= 0 && n <= jsbind.MaxSafeInteger) {
				panic(r.RangeError("ERR_INVALID_ARG_VALUE", "The property '%s' is invalid. Received %s", name, value))
			}
			times[i].value -= value.ToInteger()
		}
	}
	return p.counters(times)
}

func (p *process) resourceUsage(jsbind.Call) jsbind.Value {
	u := rusage()
	return p.counters([]counter{
		{"userCPUTime", u.Utime.Nano() / 1000}, {"systemCPUTime", u.Stime.Nano() / 1000},
		{"maxRSS", peakResidentBytes() / 1024}, {"sharedMemorySize", u.Ixrss},
		{"unsharedDataSize", u.Idrss}, {"unsharedStackSize", u.Isrss},
		{"minorPageFault", u.Minflt}, {"majorPageFault", u.Majflt}, {"swappedOut", u.Nswap},
		{"fsRead", u.Inblock}, {"fsWrite", u.Oublock}, {"ipcSent", u.Msgsnd}, {"ipcReceived", u.Msgrcv},
		{"signalsCount", u.Nsignals}, {"voluntaryContextSwitches", u.Nvcsw}, {"involuntaryContextSwitches", u.Nivcsw},
	})
}

// userLimits is the section of a diagnostic report that has the process's resource limits.
func (p *process) userLimits() jsbind.Value {
	r, limits := p.Realm, p.Realm.NewObject()
	r.Check(r.Host.Permit(jsbind.Environment, "process.report"))
	describe := func(limit uint64) jsbind.Value {
		if limit >= math.MaxInt64 {
			return r.String("unlimited")
		}
		return r.Number(float64(limit))
	}
	add := func(name string, resource int) {
		var limit unix.Rlimit
		r.Check(unix.Getrlimit(resource, &limit))
		pair := r.NewObject()
		jsbind.Define(pair, "soft", describe(uint64(limit.Cur))) //nolint:unconvert // It is signed on FreeBSD.
		jsbind.Define(pair, "hard", describe(uint64(limit.Max))) //nolint:unconvert // Likewise.
		jsbind.Define(limits, name, pair)
	}
	add("core_file_size_blocks", unix.RLIMIT_CORE)
	add("data_seg_size_bytes", unix.RLIMIT_DATA)
	add("file_size_blocks", unix.RLIMIT_FSIZE)
	add("max_locked_memory_bytes", unix.RLIMIT_MEMLOCK)
	add("max_memory_size_bytes", unix.RLIMIT_RSS)
	add("open_files", unix.RLIMIT_NOFILE)
	add("stack_size_bytes", unix.RLIMIT_STACK)
	add("cpu_time_seconds", unix.RLIMIT_CPU)
	add("max_user_processes", unix.RLIMIT_NPROC)
	add("virtual_memory_bytes", unix.RLIMIT_AS)
	return limits
}
