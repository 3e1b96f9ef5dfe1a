package net

import (
	"bytes"
	"io"
	"syscall"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// borrowed is a Transport on another stream, which may be any Duplex. A net.Socket
// is read directly, and its own listeners see no more data.
type borrowed struct {
	realm  *jsbind.Realm
	object *jsbind.Object
	socket *Socket // nil for other streams
	// wrapper shows another kind of stream as a socket, once a script has asked.
	wrapper *jsbind.Object

	onRead    func([]byte, error)
	listening bool
	queued    int
}

// Borrow makes a stream the transport of another socket. Closing that destroys it.
func Borrow(r *jsbind.Realm, duplex *jsbind.Object) Transport {
	return &borrowed{realm: r, object: duplex, socket: SocketOf(duplex)}
}

// asSocket is _handle._parentWrap: the stream below, as a net.Socket. Packages that
// tunnel through other streams take their JSStreamSocket class from it.
func (b *borrowed) asSocket() *jsbind.Object {
	if b.socket != nil {
		return b.object
	}
	if b.wrapper == nil {
		b.wrapper = jsbind.Shared(b.realm, (*streamSockets).setup).class.Blank()
		initStreamSocket(b.realm, b.wrapper, b.object)
	}
	return b.wrapper
}

// AsSocket returns the state of a net.Socket, and wraps any other Duplex in one.
func AsSocket(r *jsbind.Realm, duplex *jsbind.Object) *Socket {
	if socket := SocketOf(duplex); socket != nil {
		return socket
	}
	return SocketOf(r.Construct(jsbind.Shared(r, (*streamSockets).setup).class.Constructor, duplex))
}

type streamSockets struct{ class *jsbind.Class[Socket] }

func (s *streamSockets) setup(r *jsbind.Realm) {
	s.class = jsbind.NewClass[Socket](r, jsbind.ClassSpec{
		Name: "JSStreamSocket", Length: 1, Style: jsbind.Modern, Parent: SocketClass(r),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			duplex := r.CheckObject(c.Argument(0), "stream")
			socket := initStreamSocket(r, this, duplex)
			events.On(r, duplex, "error", func(args []jsbind.Value) { socket.Emit("error", args...) })
			events.On(r, duplex, "close", func([]jsbind.Value) { socket.Destroy(nil) })
			socket.start(nil)
		},
	})
}

func initStreamSocket(r *jsbind.Realm, object, duplex *jsbind.Object) *Socket {
	socket := InitSocket(r, object, nil)
	socket.Adopt(Borrow(r, duplex))
	jsbind.Define(object, "stream", duplex)
	return socket
}

// tcp returns the connection at the bottom of the socket, or nil.
func (s *Socket) tcp() *uv.TCP {
	if under, ok := s.handle.(*borrowed); ok && under.socket != nil {
		return under.socket.tcp()
	}
	tcp, _ := s.handle.(*uv.TCP)
	return tcp
}

func (b *borrowed) call(method string, args ...jsbind.Value) {
	if fn, ok := jsbind.AsFunc(b.object.Get(method)); ok {
		b.realm.Enter(nil, func() { fn.Call(b.object, args...) })
	}
}

func (b *borrowed) ReadStart(onRead func([]byte, error)) error {
	b.onRead = onRead
	if s := b.socket; s != nil {
		s.divert = onRead
		if early, _ := b.realm.Bytes(s.Readable.TakeBuffered()); len(early) > 0 {
			onRead(early, nil)
		}
		if s.Readable.Ended() {
			onRead(nil, io.EOF)
		}
		s.afterConnect(s.startReading)
		return nil
	}
	if !b.listening {
		b.listening = true
		events.On(b.realm, b.object, "data", b.received)
		events.On(b.realm, b.object, "end", func([]jsbind.Value) { b.onRead(nil, io.EOF) })
	}
	b.call("resume")
	return nil
}

func (b *borrowed) received(args []jsbind.Value) {
	if data, ok := b.realm.Bytes(events.Arg(args, 0)); ok {
		b.onRead(data, nil)
	} else {
		b.onRead(nil, &jsbind.CodedError{Code: "ERR_STREAM_WRAP", Message: "Stream has StringDecoder set or is in objectMode"})
	}
}

func (b *borrowed) ReadStop() {
	if b.socket != nil {
		b.socket.stopReading()
	} else {
		b.call("pause")
	}
}

func (b *borrowed) TryWrite(buffers ...[]byte) (int, error) {
	s := b.socket
	if s == nil || s.transport == nil || s.dial != nil || s.Writable.Length() > 0 {
		return 0, nil
	}
	n, err := s.transport.TryWrite(buffers...)
	s.bytesWritten += n
	s.touch()
	return n, err
}

// callback reports the outcome of a stream's method as a transport would.
func (b *borrowed) callback(done func(error)) jsbind.Value {
	return stream.Done(func(failure jsbind.Value) {
		var err error
		if failure != nil {
			err = syscall.EPIPE
		}
		if done != nil {
			done(err)
		}
	}).Function(b.realm)
}

func (b *borrowed) Write(done func(error), buffers ...[]byte) {
	data := bytes.Join(buffers, nil)
	b.queued += len(data)
	b.call("write", buffer.New(b.realm, data), b.callback(func(err error) {
		b.queued -= len(data)
		if done != nil {
			done(err)
		}
	}))
}

func (b *borrowed) WriteQueueSize() int { return b.queued }

func (b *borrowed) Shutdown(done func(error)) { b.call("end", b.callback(done)) }

func (b *borrowed) Close(done func()) {
	b.call("destroy")
	// A handle's close runs in the close phase, after that of the stream below.
	if b.socket == nil || b.socket.closeAnnounced {
		b.realm.Loop.NewIdle(nil).Close(done)
	} else if done != nil {
		events.Once(b.realm, b.object, "close", func([]jsbind.Value) { done() })
	}
}

func (b *borrowed) Ref()   { b.call("ref") }
func (b *borrowed) Unref() { b.call("unref") }

func (b *borrowed) HasRef() bool { return b.socket == nil || !b.socket.settings.unref }

func (b *borrowed) Fd() int {
	if b.socket == nil || b.socket.handle == nil {
		return -1
	}
	return b.socket.handle.Fd()
}
