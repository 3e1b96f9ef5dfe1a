package process

import (
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/dop251/goja"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// ListenerAdded starts watching a signal when it gains a listener.
func (p *process) ListenerAdded(name string, _ bool) {
	r := p.Realm
	if !strings.HasPrefix(name, "SIG") || !p.mayWatch(name) || p.signals[name] != nil {
		return
	}
	number := unix.SignalNum(name)
	if number == 0 {
		return
	}
	watcher := r.Loop.NewSignal(func(syscall.Signal) { p.emitSignal(name, number) })
	watcher.Unref()
	if err := watcher.Start(number); err != nil {
		watcher.Close(nil)
		p.RemoveAll(name)
		panic(p.callError("uv_signal_start", err))
	}
	if p.signals == nil {
		p.signals = map[string]*uv.Signal{}
	}
	p.signals[name] = watcher
}

// ListenerRemoved restores a signal's default action after its last listener.
func (p *process) ListenerRemoved(name string) {
	if watcher := p.signals[name]; watcher != nil && p.Count(name) == 0 {
		watcher.Close(nil)
		delete(p.signals, name)
	}
}

// kill sends a signal. Go handles one on another thread, some time later, but a
// script that signals itself expects it in the next poll phase, or to die at once.
func (p *process) kill(pid int, number syscall.Signal) error {
	r, name := p.Realm, unix.SignalName(number)
	switch {
	case pid != os.Getpid() || number == 0:
		return syscall.Kill(pid, number)
	case p.signals[name] != nil:
		r.Loop.Post(func() { p.emitSignal(name, number) })
		return nil
	case p.raisesAgain(number):
		halt(r, &Exit{})
	}
	if hook := jsbind.Existing[raiseHook](r); hook != nil {
		hook.run()
	}
	stdio.Flush(r)
	err := uv.Raise(number)
	if r.Host.OwnsProcess() && (number == syscall.SIGTERM || number == syscall.SIGINT || number == syscall.SIGHUP) {
		time.Sleep(100 * time.Millisecond)
	}
	return err
}

type raiseHook struct{ run func() }

// BeforeRaising names a function to call when the script sends itself a signal that may end it.
func BeforeRaising(r *jsbind.Realm, f func()) {
	jsbind.Shared(r, func(hook *raiseHook, _ *jsbind.Realm) { hook.run = f })
}

func (p *process) emitSignal(name string, number syscall.Signal) {
	r := p.Realm
	r.Enter(r.Capture(name), func() { p.Emit(name, r.String(name), r.Int(int(number))) })
}

// Handles reports whether the script listens for a signal, such as "SIGINT".
func Handles(r *jsbind.Realm, name string) bool {
	p := jsbind.Existing[process](r)
	return p != nil && p.signals[name] != nil
}

func (p *process) addSignals() {
	r := p.Realm
	p.method("_kill", 2, func(c jsbind.Call) jsbind.Value {
		pid := int(int32(c.Argument(0).ToInteger()))
		if ours := pid == os.Getpid() || pid == 0 || pid == -1 || pid == -syscall.Getpgrp(); !ours {
			r.Check(r.Host.Permit(jsbind.Spawn, "process.kill"))
		} else if c.Argument(1).ToInteger() != 0 && r.Host.Role == jsbind.Embedded {
			p.requireOwnership("kill")
		}
		if err := p.kill(pid, syscall.Signal(c.Argument(1).ToInteger())); err != nil {
			return r.Int(-int(uv.ErrnoOf(err)))
		}
		return r.Int(0)
	})
	p.method("kill", 2, func(c jsbind.Call) jsbind.Value {
		pid, signal := c.Argument(0), c.Argument(1)
		if jsbind.IsNullish(pid) || pid.ToFloat() != float64(int32(pid.ToInteger())) {
			panic(r.InvalidArgType("pid", pid, "number"))
		}
		switch {
		case goja.IsNumber(signal) && signal.ToFloat() == float64(signal.ToInteger()):
		case !signal.ToBoolean():
			signal = r.Int(int(syscall.SIGTERM))
		case unix.SignalNum(signal.String()) != 0:
			signal = r.Int(int(unix.SignalNum(signal.String())))
		default:
			panic(r.TypeError("ERR_UNKNOWN_SIGNAL", "Unknown signal: %s", signal))
		}
		if status := r.Invoke(p.Object, "_kill", pid, signal).ToInteger(); status != 0 {
			panic(p.callError("kill", syscall.Errno(-status)))
		}
		return r.Bool(true)
	})
	r.Method(p.Object, "abort", 0, func(jsbind.Call) jsbind.Value {
		p.requireOwnership("abort")
		flushOutput(r)
		uv.Die(syscall.SIGABRT)
		return nil
	})
}
