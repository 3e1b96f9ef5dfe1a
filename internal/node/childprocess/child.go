package childprocess

import (
	"slices"
	"strconv"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// child is the state of a ChildProcess.
type child struct {
	events.Emitter
	// process is nil before spawn and after the exit.
	process *uv.Process
	// sockets are our ends of the child's piped descriptors.
	sockets []*jsbind.Object
	// open counts what must end before the close event: the process and its outputs.
	open int
}

type childClass struct {
	*jsbind.Class[child]
	// lent marks a socket that another child is reading from.
	lent *goja.Symbol
}

func childClassOf(r *jsbind.Realm) *childClass { return jsbind.Shared(r, (*childClass).setup) }

func (class *childClass) setup(r *jsbind.Realm) {
	class.lent = goja.NewSymbol("kIsConsumedByChild")
	class.Class = jsbind.NewClass[child](r, jsbind.ClassSpec{
		Name: "ChildProcess", Parent: events.Constructor(r), Style: jsbind.Mixin,
		Init: func(this *jsbind.Object, _ call) {
			c := &child{}
			c.Init(r, this)
			jsbind.Attach(this, &c.Emitter, c)
			c.set("connected", r.Bool(false))
			c.set("signalCode", jsbind.Null)
			c.set("exitCode", jsbind.Null)
			c.set("killed", r.Bool(false))
			c.set("spawnfile", jsbind.Null)
		},
	})

	class.Method("spawn", 1, func(c *child, args call) value {
		c.start(r.CheckObject(args.Argument(0), "options"))
		return nil
	})
	class.Method("kill", 1, func(c *child, args call) value { return r.Bool(c.kill(args.Argument(0))) })
	for name, change := range map[string]func(*uv.Process){"ref": (*uv.Process).Ref, "unref": (*uv.Process).Unref} {
		class.Method(name, 0, func(c *child, _ call) value {
			if c.process != nil {
				change(c.process)
			}
			return nil
		})
	}
	class.SymbolMethod(r.WellKnownSymbol("dispose"), func(c *child, _ call) value {
		if !c.get("killed").ToBoolean() {
			r.Invoke(c.Object, "kill")
		}
		return nil
	})
}

func (c *child) get(name string) value    { return jsbind.Get(c.Object, name) }
func (c *child) set(name string, v value) { jsbind.Set(c.Object, name, v) }

// spawn starts a command, and applies its timeout and abort signal.
func (m *module) spawn(command *jsbind.Object) *child {
	r := m.r
	timeout, killSignal := m.timeout(command), r.Int(int(m.killSignal(command)))
	signal := r.CheckSignal(jsbind.Get(command, "signal"), "options.signal")

	class := childClassOf(r)
	c := class.Self(r.Construct(class.Constructor))
	r.Invoke(c.Object, "spawn", command) // Coverage tools replace this method.
	if c.process == nil {
		return c
	}

	if timeout > 0 {
		timer := timers.New(r, func() { r.Invoke(c.Object, "kill", killSignal) })
		timer.Start(timeout)
		events.Once(r, c.Object, "exit", func([]value) { timer.Stop() })
	}
	if signal != nil {
		stop := events.OnAbort(r, signal, func() {
			if r.Invoke(c.Object, "kill", killSignal).ToBoolean() {
				c.Emit("error", events.AbortError(r, signal))
			}
		})
		events.Once(r, c.Object, "exit", func([]value) { stop() })
	}
	return c
}

func (c *child) start(command *jsbind.Object) {
	r, context := c.Realm, c.Realm.Context()
	slots := parseStdio(r, jsbind.Get(command, "stdio"))
	codec := codecFor(r, jsbind.Get(command, "serialization"))
	options := processOptions(r, command)
	if index := slices.IndexFunc(slots, func(s slot) bool { return s.kind == messaging }); index >= 0 {
		options.Env = append(options.Env, channelVariable+"="+strconv.Itoa(index), codecVariable+"="+codec.name())
	}
	c.set("spawnfile", r.String(options.File))
	c.set("spawnargs", r.Strings(options.Args))

	options.Stdio = connect(r.Loop, slots)
	var err error
	running := jsbind.Shared(r, (*family).setup).running
	c.open = 1
	c.process, err = r.Loop.Spawn(options, func(status uv.ExitStatus) {
		delete(running, c.process)
		c.process.SetOwner(nil)
		r.Enter(context, func() {
			code, signal := describeExit(r, status)
			c.finish(code, signal, "exit", code, signal)
		})
	})

	if err == nil {
		running[c.process] = struct{}{}
		c.process.SetOwner(c.Object)
		c.set("pid", r.Int(c.process.Pid()))
		r.NextTick(func() { c.Emit("spawn") })
	} else if !c.failToStart(uv.ErrnoOf(err), &options, slots) {
		return
	}
	c.exposeStdio(slots, codec)
}

// failToStart emits the errors that depend on the moment, and throws the others. It
// reports whether the child has its pipes all the same.
func (c *child) failToStart(errno syscall.Errno, options *uv.ProcessOptions, slots []slot) (hasPipes bool) {
	r := c.Realm
	switch errno {
	case syscall.EMFILE, syscall.ENFILE:
		closePipes(slots)
	case syscall.ENOENT, syscall.EACCES, syscall.EAGAIN:
		hasPipes = true
	default:
		closePipes(slots)
		panic(net.CallError(r, "spawn", errno))
	}

	c.set("pid", jsbind.Undefined)
	failure := spawnError(r, "spawn", errno, options)
	r.NextTick(func() { c.finish(r.Int(-int(errno)), jsbind.Null, "error", failure) })
	return hasPipes
}

func (c *child) exposeStdio(slots []slot, codec codec) {
	r, context := c.Realm, c.Realm.Context()
	streams := slices.Repeat([]value{jsbind.Null}, len(slots))
	for i, s := range slots {
		switch {
		case s.kind == piped:
			options := r.CreateObject(nil)
			jsbind.Define(options, "readable", r.Bool(i > 0))
			socket := net.NewSocket(r, s.pipe, options).Object
			streams[i], c.sockets = socket, append(c.sockets, socket)
			if i > 0 {
				c.open++
				events.On(r, socket, "close", func([]value) { c.partEnded() })
			}
		case s.kind == messaging:
			c.open++
			openChannel(&c.Emitter, s.pipe, codec).onClose = c.partEnded
		case s.kind == relayed:
			c.open++
			s.relay(r, func() { r.Enter(context, c.partEnded) })
		case s.lender != nil && s.lender.Readable.Open():
			// What we read now would be taken from the child.
			jsbind.DefineSymbol(s.lender.Object, childClassOf(r).lent, r.Bool(true))
			s.lender.Readable.Pause()
			s.lender.SuspendReading()
		}
	}

	c.set("stdin", streams[0])
	c.set("stdout", streams[1])
	c.set("stderr", streams[2])
	c.set("stdio", r.NewArray(streams...))
}

// finish records the end of the process, and announces it with the given event.
func (c *child) finish(code, signal value, event string, args ...value) {
	r := c.Realm
	c.process = nil
	c.set("exitCode", code)
	c.set("signalCode", signal)
	if stdin, ok := c.get("stdin").(*jsbind.Object); ok {
		r.Invoke(stdin, "destroy")
	}
	c.Emit(event, args...)

	// Output that nobody reads would never end, and so neither would the child. An
	// exit listener still has until the next tick to start reading.
	r.NextTick(func() {
		for _, socket := range c.sockets {
			if jsbind.Get(socket, "readable").ToBoolean() && socket.GetSymbol(childClassOf(r).lent) == nil {
				r.Invoke(socket, "resume")
			}
		}
	})
	c.partEnded()
}

func (c *child) partEnded() {
	c.open--
	if c.open == 0 {
		c.Emit("close", c.get("exitCode"), c.get("signalCode"))
	}
}

func (c *child) kill(given value) bool {
	r := c.Realm
	var signal syscall.Signal
	if jsbind.IsUndefined(given) {
		signal = syscall.SIGTERM
	} else if !given.StrictEquals(r.Int(0)) {
		signal = checkSignalName(r, given)
	}
	if c.process == nil {
		return false
	}

	err := c.process.Kill(signal)
	if err == nil {
		c.set("killed", r.Bool(true))
	} else if errno := uv.ErrnoOf(err); errno != syscall.ESRCH {
		c.Emit("error", net.CallError(r, "kill", errno))
	}
	return err == nil
}

// family holds a realm's children that have not exited.
type family struct{ running map[*uv.Process]struct{} }

// setup ends them along with an embedded realm. A command's children outlive it.
func (f *family) setup(r *jsbind.Realm) {
	f.running = map[*uv.Process]struct{}{}
	if r.Host.Role != jsbind.Embedded {
		return
	}
	r.AtEnd(func() {
		for process := range f.running {
			_ = process.Kill(syscall.SIGKILL) // It may just have exited.
		}
	})
}
