// Package tty owns node:tty: sockets on a terminal.
package tty

import (
	"math"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

type module struct {
	r      *jsbind.Realm
	input  *jsbind.Class[input]
	output *jsbind.Class[output]
}

func moduleOf(r *jsbind.Realm) *module {
	return jsbind.Shared(r, func(m *module, r *jsbind.Realm) {
		m.r = r
		m.defineReadStream()
		m.defineWriteStream()
	})
}

// Module builds node:tty.
func Module(r *jsbind.Realm) jsbind.Value {
	exports := r.NewObject()
	r.Method(exports, "isatty", 1, func(c jsbind.Call) jsbind.Value {
		fd := c.Argument(0)
		return r.Bool(isDescriptor(fd) && uv.KindOf(int(fd.ToInteger())) == uv.KindTTY)
	})
	r.Lazy(exports, "ReadStream", func() jsbind.Value { return moduleOf(r).input.Constructor })
	r.Lazy(exports, "WriteStream", func() jsbind.Value { return moduleOf(r).output.Constructor })
	return exports
}

// NewReadStream makes a tty.ReadStream.
func NewReadStream(r *jsbind.Realm, fd int) *jsbind.Object {
	return r.Construct(moduleOf(r).input.Constructor, r.Int(fd))
}

// NewWriteStream makes a tty.WriteStream.
func NewWriteStream(r *jsbind.Realm, fd int) *jsbind.Object {
	return r.Construct(moduleOf(r).output.Constructor, r.Int(fd))
}

func isDescriptor(v jsbind.Value) bool {
	return goja.IsNumber(v) && v.ToFloat() == float64(v.ToInteger()) && v.ToInteger() >= 0 && v.ToInteger() <= math.MaxInt32
}

// open makes an object a socket, and opens the terminal for it to adopt.
func (m *module) open(this *jsbind.Object, fd, given jsbind.Value) (*net.Socket, *uv.TTY) {
	r := m.r
	if !isDescriptor(fd) {
		panic(r.RangeError("ERR_INVALID_FD", `"fd" must be a positive integer: %s`, fd))
	}
	r.Check(r.Host.Permit(jsbind.Descriptors, fd.String()))
	inherited, _ := given.(*jsbind.Object)
	options := r.CreateObject(inherited)
	// Reading ahead would take keys that are meant for whatever runs next.
	if jsbind.IsUndefined(jsbind.Get(options, "readableHighWaterMark")) {
		jsbind.Define(options, "readableHighWaterMark", r.Int(0))
	}
	socket := net.InitSocket(r, this, options)

	terminal, err := r.Loop.NewTTY(int(fd.ToInteger()))
	if err != nil {
		panic(r.SystemFailure("ERR_TTY_INIT_FAILED", "TTY initialization failed", "uv_tty_init", uv.ErrnoOf(err)))
	}
	return socket, terminal
}

// input is the state of a ReadStream.
type input struct {
	*net.Socket
	terminal *uv.TTY
}

func (m *module) defineReadStream() {
	r := m.r
	m.input = jsbind.NewClass[input](r, jsbind.ClassSpec{
		Name: "ReadStream", Length: 2, Parent: net.SocketClass(r),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			socket, terminal := m.open(this, c.Argument(0), c.Argument(1))
			socket.Adopt(terminal)
			jsbind.Attach(this, &input{socket, terminal})
			jsbind.Define(this, "isRaw", r.Bool(false))
			jsbind.Define(this, "isTTY", r.Bool(true))
		},
	})

	m.input.Method("setRawMode", 1, func(in *input, c jsbind.Call) jsbind.Value {
		raw := c.Argument(0).ToBoolean()
		if !in.Destroyed() {
			if err := in.terminal.SetRawMode(raw); err != nil {
				in.Emit("error", net.CallError(r, "setRawMode", err))
				return c.This
			}
		}
		jsbind.Set(in.Object, "isRaw", r.Bool(raw))
		return c.This
	})
}

// output is the state of a WriteStream.
type output struct {
	*net.Socket
	terminal *uv.TTY
}

// blockingTerminal finishes every write before it returns, so that a script's
// output keeps its order with the console's and its children's.
type blockingTerminal struct {
	*uv.TTY
	realm *jsbind.Realm
	// fd is the descriptor that the script named. The terminal may have been opened again.
	fd int
}

func (t blockingTerminal) TryWrite(buffers ...[]byte) (total int, err error) {
	for _, data := range buffers {
		stdio.Observe(t.realm, t.fd, data)
		if err := uv.File(t.Fd()).WriteAll(data); err != nil {
			return total, err
		}
		total += len(data)
	}
	return total, nil
}

func (m *module) defineWriteStream() {
	r := m.r
	m.output = jsbind.NewClass[output](r, jsbind.ClassSpec{
		Name: "WriteStream", Length: 1, Parent: net.SocketClass(r),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			socket, terminal := m.open(this, c.Argument(0), nil)
			socket.Adopt(blockingTerminal{terminal, r, int(c.Argument(0).ToInteger())})
			out := &output{socket, terminal}
			jsbind.Attach(this, out)
			_, _ = out.measure() // A terminal without a size has no columns property.
		},
	})
	class := m.output
	class.Value("isTTY", r.Bool(true))

	class.Method("_refreshSize", 0, func(out *output, _ jsbind.Call) jsbind.Value {
		if changed, err := out.measure(); err != nil {
			out.Emit("error", net.CallError(r, "getWindowSize", err))
		} else if changed {
			out.Emit("resize")
		}
		return nil
	})
	r.Method(class.Prototype, "getWindowSize", 0, func(c jsbind.Call) jsbind.Value {
		return r.NewArray(jsbind.Get(c.This, "columns"), jsbind.Get(c.This, "rows"))
	})
	for _, name := range []string{"cursorTo", "moveCursor", "clearLine", "clearScreenDown"} {
		r.Method(class.Prototype, name, 0, func(c jsbind.Call) jsbind.Value {
			return r.Invoke(r.Require("readline").(*jsbind.Object), name, append([]jsbind.Value{c.This}, c.Arguments...)...)
		})
	}
	addColorMethods(r, class.Prototype)
}

func (out *output) measure() (changed bool, err error) {
	columns, rows, err := uv.WindowSize(out.terminal.Fd())
	if err != nil {
		return false, err
	}
	for _, dimension := range []struct {
		name string
		size jsbind.Value
	}{{"columns", out.Realm.Int(columns)}, {"rows", out.Realm.Int(rows)}} {
		changed = changed || !dimension.size.StrictEquals(jsbind.Get(out.Object, dimension.name))
		jsbind.Set(out.Object, dimension.name, dimension.size)
	}
	return changed, nil
}
