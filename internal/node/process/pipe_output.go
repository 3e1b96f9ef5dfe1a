package process

import (
	"syscall"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// pipeOutput is the net.Transport of a stdout or stderr that is a pipe or socket. Like the
// stream itself, it is never really closed.
type pipeOutput struct {
	realm        *jsbind.Realm
	pipe         *stdio.Pipe
	standard, fd int
}

// newPipeOutput returns stdout or stderr as a net.Socket, or nil if it is no pipe.
func newPipeOutput(r *jsbind.Realm, standard int) jsbind.Value {
	pipe := stdio.PipeOf(r, standard)
	if pipe == nil {
		return nil
	}
	fd, _ := stdio.Descriptor(r, standard)
	options := r.NewObject()
	jsbind.Define(options, "readable", r.Bool(false))
	socket := net.NewSocket(r, &pipeOutput{r, pipe, standard, fd}, options)
	jsbind.Define(socket.Object, "_type", r.String("pipe"))
	return makeStandard(r, socket.Object, standard)
}

func (o *pipeOutput) TryWrite(buffers ...[]byte) (total int, err error) {
	for _, data := range buffers {
		count, err := o.pipe.TryWrite(data)
		stdio.Observe(o.realm, o.standard, data[:count])
		total += count
		if err != nil || count < len(data) {
			return total, err
		}
	}
	return total, nil
}

func (o *pipeOutput) Write(done func(error), buffers ...[]byte) {
	for _, data := range buffers {
		stdio.Observe(o.realm, o.standard, data)
		o.pipe.Queue(data)
	}
	o.pipe.AfterBacklog(done)
}

// Shutdown lets a parent see the end of the output. Only a socket can do that.
func (o *pipeOutput) Shutdown(done func(error)) {
	o.pipe.AfterBacklog(func(error) { done(syscall.Shutdown(o.fd, syscall.SHUT_WR)) })
}

func (o *pipeOutput) Close(done func()) {
	if done != nil {
		o.realm.Loop.Defer(done)
	}
}

func (o *pipeOutput) ReadStart(func([]byte, error)) error {
	return &uv.Error{Op: "read", Errno: syscall.ENOTCONN}
}

func (o *pipeOutput) SetBlocking(blocking bool) { o.pipe.Blocking = blocking }
func (o *pipeOutput) WriteQueueSize() int       { return o.pipe.Backlog() }
func (o *pipeOutput) Fd() int                   { return o.fd }
func (o *pipeOutput) HasRef() bool              { return true }
func (o *pipeOutput) ReadStop()                 {}
func (o *pipeOutput) Ref()                      {}
func (o *pipeOutput) Unref()                    {}

// flushOutput writes what a slow reader has held up, for a script that is ending.
func flushOutput(r *jsbind.Realm) {
	if p := jsbind.Existing[process](r); p != nil {
		for standard, object := range p.stdio {
			if object == nil || stdio.PipeOf(r, standard) == nil {
				continue
			}
			if output := stream.Of(object).Writable; !output.Idle() {
				for _, chunk := range output.Queued() {
					stdio.PipeOf(r, standard).Queue(chunk.Bytes())
				}
			}
		}
	}
	stdio.Flush(r)
}

// halt ends the script.
func halt(r *jsbind.Realm, exit *Exit) {
	flushOutput(r)
	r.Halt(exit)
}
