package process

import (
	"bytes"
	"io"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/fs"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/internal/node/tty"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

func (p *process) addStdin() {
	r := p.Realm
	r.Lazy(p.Object, "stdin", func() jsbind.Value {
		stdin := newInput(r)
		jsbind.Set(stdin, "fd", r.Int(Stdin))
		return stdin
	})
	r.Method(p.Object, "openStdin", 0, func(jsbind.Call) jsbind.Value {
		return r.Invoke(p.Object.Get("stdin").ToObject(r.VM), "resume")
	})
}

func newInput(r *jsbind.Realm) *jsbind.Object {
	fd, isFile := stdio.Descriptor(r, Stdin)
	if !isFile {
		return newReaderInput(r, r.Host.Stdin)
	}

	switch uv.KindOf(fd) {
	case uv.KindTTY:
		return readOnDemand(net.SocketOf(tty.NewReadStream(r, fd)))
	case uv.KindFile:
		return fs.NewStdinStream(r)
	case uv.KindPipe, uv.KindTCP:
		// This fails if the descriptor is the channel to a parent.
		if handle, err := openInput(r, fd); err == nil {
			options := r.NewObject()
			jsbind.Define(options, "writable", r.Bool(false))
			jsbind.Define(options, "manualStart", r.Bool(true))
			return readOnDemand(net.NewSocket(r, handle, options))
		}
	case uv.KindUnknown, uv.KindUDP:
	}
	return newReaderInput(r, nil)
}

func openInput(r *jsbind.Realm, fd int) (handle net.Transport, err error) {
	// A handle closes its descriptor, and this one is the embedder's.
	if fd > Stderr {
		fd, err = uv.Dup(fd)
		if err != nil {
			return nil, err
		}
	}
	return net.OpenDescriptor(r, fd)
}

// readOnDemand makes a paused stdin stop reading, so that the process can end.
func readOnDemand(socket *net.Socket) *jsbind.Object {
	events.On(socket.Realm, socket.Object, "pause", func([]jsbind.Value) {
		socket.Realm.NextTick(func() {
			if !socket.Readable.Flowing() {
				socket.SuspendReading()
			}
		})
	})
	return socket.Object
}

// readerInput is stdin on an embedder's io.Reader. With none, it is empty.
type readerInput struct {
	*stream.Stream
	reader io.Reader
	// arrived keeps the loop alive while a read is in flight and is wanted.
	arrived *uv.Async
	paused  bool
}

func newReaderInput(r *jsbind.Realm, reader io.Reader) *jsbind.Object {
	prototype := r.CreateObject(stream.Class(r, "Readable").Get("prototype").ToObject(r.VM))
	stream.Implement[*readerInput](r, prototype)
	in := &readerInput{reader: reader}
	in.Stream = stream.NewReadable(r, r.CreateObject(prototype), nil, in)
	in.AddOwnFields()

	for _, event := range []string{"resume", "pause", "close"} {
		events.On(r, in.Object, event, func([]jsbind.Value) { in.setPaused(event != "resume") })
	}
	return in.Object
}

func (in *readerInput) setPaused(paused bool) {
	in.paused = paused
	switch {
	case in.arrived == nil:
	case paused:
		in.arrived.Unref()
	default:
		in.arrived.Ref()
	}
}

// OnRead reads on a goroutine, not the pool, since it may block for ever.
func (in *readerInput) OnRead(size int) {
	if in.reader == nil {
		in.Readable.PushEnd()
		return
	}
	r, context := in.Realm, in.Realm.Context()
	data := make([]byte, max(size, 1))
	var count int
	var err error

	arrived := r.Loop.NewAsync(func() {
		in.arrived.Close(nil)
		r.Enter(context, func() {
			switch {
			case count > 0:
				in.Readable.PushBytes(bytes.Clone(data[:count]))
			case err == io.EOF:
				in.Readable.PushEnd()
			default:
				in.Destroy(r.ErrorValue(err))
			}
		})
	})
	in.arrived = arrived
	in.setPaused(in.paused)
	go func() {
		count, err = io.ReadAtLeast(in.reader, data, 1)
		arrived.Send()
	}()
}
