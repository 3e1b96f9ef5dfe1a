// Package childprocess owns node:child_process, and both ends of the message
// channel between a parent and a forked child.
package childprocess

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

type (
	value = jsbind.Value
	call  = jsbind.Call
)

type module struct {
	r       *jsbind.Realm
	exports *jsbind.Object
}

// Module builds node:child_process.
func Module(r *jsbind.Realm) jsbind.Value {
	m := &module{r: r, exports: r.NewObject()}
	r.Lazy(m.exports, "ChildProcess", func() value { return childClassOf(r).Constructor })
	m.promisable(r.Method(m.exports, "exec", 3, m.exec))
	m.promisable(r.Method(m.exports, "execFile", 4, m.execFile))
	r.Method(m.exports, "execFileSync", 3, m.execFileSync)
	r.Method(m.exports, "execSync", 2, m.execSync)
	r.Method(m.exports, "fork", 1, m.fork)
	r.Method(m.exports, "spawn", 3, func(c call) value {
		return m.spawn(m.command(c.Argument(0), c.Argument(1), c.Argument(2))).Object
	})
	r.Method(m.exports, "spawnSync", 3, func(c call) value {
		return m.spawnSync(m.command(c.Argument(0), c.Argument(1), c.Argument(2)))
	})
	return m.exports
}

// spawnError is for a program that did not run, or was cut short.
func spawnError(r *jsbind.Realm, call string, errno syscall.Errno, options *uv.ProcessOptions) *jsbind.Object {
	err := net.CallError(r, call+" "+options.File, errno).(*jsbind.Object)
	jsbind.Define(err, "path", r.String(options.File))
	jsbind.Define(err, "spawnargs", r.Strings(options.Args[min(1, len(options.Args)):]))
	return err
}

// describeExit gives the code and the signal's name, one of which is null.
func describeExit(r *jsbind.Realm, status uv.ExitStatus) (code, signal value) {
	if status.Signal != 0 {
		return jsbind.Null, r.String(unix.SignalName(status.Signal))
	}
	return r.Int(status.Code), jsbind.Null
}
