// Package os owns node:os.
package os

import (
	"cmp"
	"math"
	"os"
	"runtime"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/node/constants"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// Module builds node:os.
func Module(r *jsbind.Realm) jsbind.Value {
	exports := r.NewObject()
	// Each of these functions converts to its result, so `${os.type}` works.
	fact := func(name string, get func() jsbind.Value) {
		native := func(jsbind.Call) jsbind.Value { return get() }
		jsbind.DefineSymbol(r.Method(exports, name, 0, native), goja.SymToPrimitive, r.NewFunction("", 0, native))
	}
	text := func(name string, get func() string) {
		fact(name, func() jsbind.Value { return r.String(get()) })
	}

	private := func(name string, get func() string) {
		text(name, func() string {
			r.Check(r.Host.Permit(jsbind.Environment, "os."+name))
			return get()
		})
	}

	fact("arch", func() jsbind.Value { return jsbind.Get(process.Object(r), "arch") })
	fact("platform", func() jsbind.Value { return jsbind.Get(process.Object(r), "platform") })
	fact("availableParallelism", func() jsbind.Value { return r.Int(runtime.GOMAXPROCS(0)) })
	fact("freemem", func() jsbind.Value { return r.Number(float64(freeMemory())) })
	fact("totalmem", func() jsbind.Value { return r.Number(float64(totalMemory())) })
	fact("uptime", func() jsbind.Value { return r.Number(uptime().Seconds()) })
	text("endianness", func() string { return "LE" }) // as is every supported system
	private("homedir", func() string { return homeDir(r) })
	text("tmpdir", func() string { return tempDir(&r.Host.Env) })
	private("hostname", uname(func(u *unix.Utsname) []byte { return u.Nodename[:] }))
	text("machine", uname(func(u *unix.Utsname) []byte { return u.Machine[:] }))
	text("release", uname(func(u *unix.Utsname) []byte { return u.Release[:] }))
	text("type", uname(func(u *unix.Utsname) []byte { return u.Sysname[:] }))
	text("version", uname(func(u *unix.Utsname) []byte { return u.Version[:] }))

	r.Method(exports, "cpus", 0, func(jsbind.Call) jsbind.Value { return cpuList(r) })
	r.Method(exports, "loadavg", 0, func(jsbind.Call) jsbind.Value {
		load := loadAverages()
		return r.NewArray(r.Number(load[0]), r.Number(load[1]), r.Number(load[2]))
	})
	r.Method(exports, "networkInterfaces", 0, func(jsbind.Call) jsbind.Value {
		r.Check(r.Host.Permit(jsbind.Environment, "os.networkInterfaces"))
		return networkInterfaces(r)
	})
	r.Method(exports, "userInfo", 1, func(c jsbind.Call) jsbind.Value {
		r.Check(r.Host.Permit(jsbind.Environment, "os.userInfo"))
		return userInfo(r, c.Argument(0))
	})
	addPriority(r, exports)

	r.Lazy(exports, "constants", func() jsbind.Value { return constants.OS(r) })
	for _, fixed := range [][2]string{{"EOL", "\n"}, {"devNull", os.DevNull}} {
		r.Check(exports.DefineDataProperty(fixed[0], r.String(fixed[1]), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_TRUE))
	}
	return exports
}

func uname(field func(*unix.Utsname) []byte) func() string {
	return func() string {
		var names unix.Utsname
		_ = unix.Uname(&names) // It fails only for a bad pointer.
		return unix.ByteSliceToString(field(&names))
	}
}

func tempDir(env *jsbind.Env) string {
	dir := cmp.Or(env.Get("TMPDIR"), env.Get("TMP"), env.Get("TEMP"), "/tmp")
	return cmp.Or(strings.TrimSuffix(dir, "/"), dir)
}

// A cpu's times are in milliseconds.
type cpu struct {
	model                      string
	megahertz                  int
	user, nice, sys, idle, irq int
}

func cpuList(r *jsbind.Realm) jsbind.Value {
	var list []jsbind.Value
	for _, c := range cpus() {
		times := record(r, field{"user", r.Int(c.user)}, field{"nice", r.Int(c.nice)}, field{"sys", r.Int(c.sys)},
			field{"idle", r.Int(c.idle)}, field{"irq", r.Int(c.irq)})
		list = append(list, record(r, field{"model", r.String(c.model)}, field{"speed", r.Int(c.megahertz)}, field{"times", times}))
	}
	return r.NewArray(list...)
}

type field struct {
	name  string
	value jsbind.Value
}

func record(r *jsbind.Realm, fields ...field) *jsbind.Object {
	object := r.NewObject()
	for _, f := range fields {
		jsbind.Define(object, f.name, f.value)
	}
	return object
}

func addPriority(r *jsbind.Realm, exports *jsbind.Object) {
	checkPid := func(v jsbind.Value) int {
		if jsbind.IsUndefined(v) {
			return 0
		}
		return r.CheckInt(v, "pid", math.MinInt32, math.MaxInt32)
	}

	r.Method(exports, "getPriority", 1, func(c jsbind.Call) jsbind.Value {
		priority, err := getPriority(cmp.Or(checkPid(c.Argument(0)), os.Getpid()))
		check(r, "uv_os_getpriority", err)
		return r.Int(priority)
	})
	r.Method(exports, "setPriority", 2, func(c jsbind.Call) jsbind.Value {
		pid, priority := c.Argument(0), c.Argument(1)
		if jsbind.IsUndefined(priority) {
			pid, priority = jsbind.Undefined, pid
		}
		target, level := cmp.Or(checkPid(pid), os.Getpid()), r.CheckInt(priority, "priority", -20, 19)
		r.Check(r.Host.Permit(jsbind.Spawn, "os.setPriority"))
		check(r, "uv_os_setpriority", setPriority(target, level))
		return jsbind.Undefined
	})
}

// check throws the SystemError that this module reports failures with.
func check(r *jsbind.Realm, call string, err error) {
	if err != nil {
		panic(r.SystemFailure("ERR_SYSTEM_ERROR", "A system error occurred", call, uv.ErrnoOf(err)))
	}
}
