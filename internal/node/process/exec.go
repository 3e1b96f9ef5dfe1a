package process

import (
	"fmt"
	"strings"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// execve replaces the process. Our descriptors all close on exec.
func (p *process) execve(c jsbind.Call) jsbind.Value {
	r := p.Realm
	p.requireOwnership("execve")
	path := r.CheckString(c.Argument(0), "execPath")
	r.Check(r.Host.Permit(jsbind.Spawn, path))
	isText := func(v jsbind.Value) bool { return goja.IsString(v) && !strings.Contains(v.String(), "\x00") }

	var args []string
	if !jsbind.IsUndefined(c.Argument(1)) {
		for i, arg := range r.CheckArray(c.Argument(1), "args") {
			if !isText(arg) {
				panic(r.InvalidArgValue(fmt.Sprintf("args[%d]", i), arg, "must be a string without null bytes"))
			}
			args = append(args, arg.String())
		}
	}
	env := r.Host.Env.Entries()
	if given := c.Argument(2); !jsbind.IsUndefined(given) {
		env = nil
		for _, name := range r.CheckObject(given, "env").Keys() {
			if !isText(r.String(name)) || !isText(jsbind.Get(given, name)) {
				panic(r.InvalidArgValue("env", given, "must be an object with string keys and values without null bytes"))
			}
			env = append(env, name+"="+jsbind.Get(given, name).String())
		}
	}
	flushOutput(r)
	r.Loop.RestoreModes()
	err := syscall.Exec(path, args, env)
	Print(r, Stderr, "process.execve failed with error code "+uv.ErrnoName(uv.ErrnoOf(err))+"\n")
	return r.Invoke(p.Object, "abort")
}
