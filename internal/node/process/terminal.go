package process

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/internal/node/tty"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// newTerminalOutput returns stdout or stderr as a tty.WriteStream, or nil if it is
// not a terminal.
func (p *process) newTerminalOutput(standard int) jsbind.Value {
	r := p.Realm
	fd, isFile := Descriptor(r, standard)
	if !isFile || uv.KindOf(fd) != uv.KindTTY {
		return nil
	}

	output := tty.NewWriteStream(r, fd)
	jsbind.Define(output, "fd", r.Int(standard))
	jsbind.Define(output, "_isStdio", r.Bool(true))
	jsbind.DefineHidden(output, "_destroy", r.NewFunction("_destroy", 2, func(c jsbind.Call) jsbind.Value {
		r.CheckFunc(c.Argument(1), "callback").Call(jsbind.Undefined, c.Argument(0))
		stream.Of(output).Undestroy() // A standard stream cannot be closed.
		return jsbind.Undefined
	}))
	events.On(r, p.Object, "SIGWINCH", func([]jsbind.Value) { r.Invoke(output, "_refreshSize") })
	return output
}
