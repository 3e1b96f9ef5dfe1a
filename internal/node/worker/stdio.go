package worker

import (
	"bytes"
	"io"

	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// An output carries a worker's stdout or stderr to its parent.
type output struct {
	w  *worker
	fd int
	// captured says that the parent asked for it, in place of having it printed.
	captured bool
	// readable is worker.stdout or worker.stderr, made on first use.
	readable *stream.Stream
}

// Write is called on the worker's goroutine.
func (o *output) Write(data []byte) (int, error) {
	copied := bytes.Clone(data)
	o.w.fromThread(func() {
		if !o.captured {
			process.Print(o.w.Realm, o.fd, string(copied))
		}
		if o.captured || o.readable != nil {
			o.stream().Readable.PushBytes(copied)
		}
	})
	return len(data), nil
}

// OnRead implements stream.Source. Output comes unasked.
func (o *output) OnRead(int) {}

func (o *output) stream() *stream.Stream {
	if o.readable == nil {
		r := o.w.Realm
		o.readable = stream.NewReadable(r, newStreamObject[*output](r, "Readable"), nil, o)
		if o.w.exited {
			o.end()
		}
	}
	return o.readable
}

func (o *output) end() {
	if o.readable != nil {
		o.readable.Readable.PushEnd()
	}
}

func newStreamObject[I any](r *jsbind.Realm, class string) *jsbind.Object {
	prototype := r.CreateObject(stream.Class(r, class).Get("prototype").ToObject(r.VM))
	stream.Implement[I](r, prototype)
	return r.CreateObject(prototype)
}

// An input is worker.stdin.
type input struct {
	*stream.Stream
	pipe *io.PipeWriter
}

func newInput(r *jsbind.Realm) (*input, *io.PipeReader) {
	reader, writer := io.Pipe()
	in := &input{pipe: writer}
	in.Stream = stream.NewWritable(r, newStreamObject[*input](r, "Writable"), nil, in)
	return in, reader
}

// OnWrite implements stream.Sink. It is done when the worker has read it all.
func (in *input) OnWrite(chunks []stream.Chunk, done stream.Done) {
	r, context := in.Realm, in.Realm.Context()
	var data []byte
	for _, chunk := range chunks {
		data = chunk.Append(data)
	}
	go func() {
		_, _ = in.pipe.Write(data) // What a worker leaves unread is dropped, as in Node.
		r.Loop.Post(func() { r.Enter(context, func() { done(nil) }) })
	}()
}

// OnFinal implements stream.Finalizer.
func (in *input) OnFinal(done stream.Done) {
	_ = in.pipe.Close() // It cannot fail.
	done(nil)
}
