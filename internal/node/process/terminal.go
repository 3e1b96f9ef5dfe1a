package process

import (
	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/tty"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// newTerminalOutput returns stdout or stderr as a tty.WriteStream, or nil if it is
// not a terminal.
func (p *process) newTerminalOutput(standard int) jsbind.Value {
	r := p.Realm
	fd, isFile := stdio.Descriptor(r, standard)
	if !isFile || uv.KindOf(fd) != uv.KindTTY {
		return nil
	}

	output := makeStandard(r, tty.NewWriteStream(r, fd), standard)
	events.On(r, p.Object, "SIGWINCH", func([]jsbind.Value) { r.Invoke(output, "_refreshSize") })
	return output
}
