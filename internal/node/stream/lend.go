package stream

import "github.com/gonode/gonode/jsbind"

// When a pipe joins two native streams and no script is looking at the data, bytes
// go from the source's own buffer to the kernel with no copy and no Buffer.

// A Borrower is a native destination that can write bytes which are only lent.
type Borrower interface {
	// WriteLent acts as the write method, and reports whether there is room for
	// more. It declines if a script has replaced that method, or it would have to wait.
	WriteLent(data []byte) (room, accepted bool)
}

// Lend offers data to the stream's pipe in place of pushing it. The caller keeps the
// bytes either way, and must push a copy if they were not taken.
func (r *Readable) Lend(data []byte) (taken bool) {
	s := r.stream
	if len(r.pipes) != 1 || r.pipes[0].borrower == nil || len(data) == 0 || r.inRead ||
		r.ended || s.destroyed || s.errored != nil || !r.FlowsToOneListener() || r.DeliveryOverridden() {
		return false
	}
	p := r.pipes[0]
	room, taken := p.borrower.WriteLent(data)
	if taken {
		r.reading, r.dataEmitted, p.blocked = false, true, false
		if !room {
			p.block()
		}
		r.readAhead()
	}
	return taken
}

// FlowsToOneListener reports whether bytes pushed now would go, as they are, to a
// single data listener.
func (r *Readable) FlowsToOneListener() bool {
	return r.flow.flowing == on && r.buffer.length == 0 && r.decoder == nil && r.stream.Count("data") == 1
}

// DeliveryOverridden reports whether a script sees data on its way to the listeners.
func (r *Readable) DeliveryOverridden() bool { return r.pushOverridden() || r.stream.EmitOverridden() }

func borrowerOf(destination *jsbind.Object) Borrower {
	borrower, _ := jsbind.StateAs[Borrower](destination)
	return borrower
}

// Idle reports whether a write would go straight to the stream's native sink.
func (w *Writable) Idle() bool {
	s := w.stream
	return w.Open() && !w.writing && w.length == 0 && w.corked == 0 && !s.constructing && !s.Replaced(&s.module.bridges.write)
}
