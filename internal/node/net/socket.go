// Package net owns node:net: sockets and servers on the loop's TCP and pipe handles.
package net

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"syscall"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A Transport carries a socket's bytes. Its methods are those of [uv.Stream].
type Transport interface {
	ReadStart(onRead func(data []byte, err error)) error
	ReadStop()
	TryWrite(buffers ...[]byte) (int, error)
	Write(done func(err error), buffers ...[]byte)
	WriteQueueSize() int
	Shutdown(done func(err error))
	Close(done func())
	Ref()
	Unref()
	HasRef() bool
	Fd() int
}

// A Consumer takes a socket's bytes, and must not keep them.
type Consumer interface{ Consume(data []byte) }

// A Socket is the state of a net.Socket.
type Socket struct {
	*stream.Stream

	// Layer, if set, puts a protocol such as TLS on top of each handle that the
	// socket gets, once that is connected.
	Layer func(handle Transport) Transport
	// Shortcut stands for the socket's only data listener. While data flows
	// freely it gets the bytes on loan, and no Buffer is made for them.
	Shortcut Consumer
	// ServesHTTP says that the Shortcut is a server's parser. Node feeds that from
	// the handle, so it gets the bytes whatever methods a script has overridden.
	ServesHTTP bool

	module    *module
	handle    Transport // nil before connect and after destroy
	transport Transport // the handle, or the Layer on it
	context   *jsbind.Context
	server    *Server
	dial      *dial // nil unless connecting
	settings  socketSettings
	names     endpointNames
	reader    *ownBuffer // the onread option
	view      *jsbind.Object
	divert    func([]byte, error) // takes all input once the socket is borrowed

	idle         *timers.Timer
	idleAfter    int64
	queuedAtIdle int

	bytesRead, bytesWritten int
	reading, sawFIN, resets bool
	closeAnnounced          bool
}

// SocketOf returns the state of a net.Socket, or nil.
func SocketOf(v jsbind.Value) *Socket { return jsbind.StateOf[Socket](v) }

// NewSocket makes a net.Socket on an open handle, and starts reading unless the
// options say otherwise. They may be nil.
func NewSocket(r *jsbind.Realm, handle Transport, options jsbind.Value) *Socket {
	s := InitSocket(r, moduleOf(r).socket.Blank(), options)
	s.Adopt(handle)
	s.start(options)
	return s
}

// InitSocket makes an object, such as an instance of a subclass, a net.Socket
// that has no handle yet.
func InitSocket(r *jsbind.Realm, object *jsbind.Object, options jsbind.Value) *Socket {
	s := &Socket{module: moduleOf(r), context: r.Context()}
	s.Stream = stream.NewDuplex(r, object, options, s)
	s.AddOwnFields()
	moduleOf(r).socket.AddOwnFields(object)
	s.EmitClose, s.AutoDestroy, s.Writable.DecodeStrings = false, true, false
	jsbind.Set(object, "allowHalfOpen", r.Bool(jsbind.Get(options, "allowHalfOpen").ToBoolean()))
	s.settings.read(r, options)
	s.reader = newOwnBuffer(jsbind.Get(options, "onread"))
	s.module.noteFIN.Add(r, object)
	return s
}

// Adopt gives the socket a connected handle, which it then owns.
func (s *Socket) Adopt(handle Transport) {
	s.handle, s.transport, s.view, s.names = handle, handle, nil, endpointNames{}
	setOwner(handle, s.Object)
	s.settings.apply(s)
	if s.Layer != nil {
		s.transport = s.Layer(handle)
	}
}

// setOwner lists an object in process._getActiveHandles, if its handle is one of the loop's.
func setOwner(handle Transport, object *jsbind.Object) {
	if owned, ok := handle.(interface{ SetOwner(owner any) }); ok {
		owned.SetOwner(object)
	}
}

// Handle returns the socket's handle, or nil.
func (s *Socket) Handle() Transport { return s.handle }

// release gives up the socket's transport, still open, for another owner to close.
func (s *Socket) release() Transport {
	s.stopReading()
	transport := s.transport
	s.handle, s.transport, s.view = nil, nil, nil
	return transport
}

// Connecting reports whether connect has been called and has yet to finish.
func (s *Socket) Connecting() bool { return s.dial != nil }

func (s *Socket) start(options jsbind.Value) {
	switch {
	case s.Readable.Ended(), jsbind.Get(options, "manualStart").ToBoolean():
	case jsbind.Get(options, "pauseOnCreate").ToBoolean():
		s.Readable.StopFlow()
	default:
		s.Readable.Read(0)
	}
}

// afterConnect runs f now, or once the socket has connected.
func (s *Socket) afterConnect(f func()) {
	if s.dial == nil {
		f()
		return
	}
	events.Once(s.Realm, s.Object, "connect", func([]jsbind.Value) { f() })
}

// OnRead implements [stream.Source].
func (s *Socket) OnRead(int) {
	if s.transport != nil && s.dial == nil {
		s.startReading()
	} else {
		events.Once(s.Realm, s.Object, "connect", func([]jsbind.Value) { s.startReading() })
	}
}

func (s *Socket) startReading() {
	if s.reading || s.transport == nil {
		return
	}
	s.reading = true
	if err := s.transport.ReadStart(s.received); err != nil {
		s.Destroy(CallError(s.Realm, "read", err))
	}
}

func (s *Socket) stopReading() {
	if s.reading && s.transport != nil {
		s.transport.ReadStop()
	}
	s.reading = false
}

func (s *Socket) received(data []byte, err error) {
	if s.divert != nil {
		s.bytesRead += len(data)
		s.touch()
		s.divert(data, err)
		return
	}
	s.Realm.Enter(s.context, func() {
		s.bytesRead += len(data)
		s.touch()
		switch in := s.Readable; {
		case s.Destroyed():
		case errors.Is(err, io.EOF):
			s.reading = false
			in.PushEnd()
			in.Read(0)
		case err != nil:
			s.Destroy(CallError(s.Realm, "read", err))
		case s.reader != nil:
			if !s.reader.deliver(s, data) {
				s.stopReading()
			}
		case s.Shortcut != nil && in.FlowsToOneListener() && (s.ServesHTTP || !in.DeliveryOverridden()):
			s.Shortcut.Consume(data)
		case in.Lend(data):
		case !in.PushBytes(bytes.Clone(data)):
			s.stopReading()
		}
	})
}

// OnWrite implements [stream.Sink].
func (s *Socket) OnWrite(chunks []stream.Chunk, done stream.Done) {
	buffers := s.module.buffers[:0]
	for _, chunk := range chunks {
		data := chunk.Bytes()
		buffers = append(buffers, data)
		s.bytesWritten += len(data)
	}
	s.module.buffers = nil // A write can lead to another.
	switch {
	case s.dial != nil:
		s.sendWhenConnected(buffers, done)
		return
	case s.transport == nil:
		done(s.Realm.Error("ERR_SOCKET_CLOSED", "Socket is closed"))
	default:
		s.send(buffers, done)
	}
	clear(buffers)
	s.module.buffers = buffers
}

func (s *Socket) sendWhenConnected(buffers [][]byte, done stream.Done) {
	closed := events.Once(s.Realm, s.Object, "close", func([]jsbind.Value) {
		done(s.Realm.Error("ERR_SOCKET_CLOSED_BEFORE_CONNECTION", "Socket closed before the connection was established"))
	})
	s.afterConnect(func() {
		if s.transport != nil {
			closed.Remove()
			s.send(buffers, done)
		}
	})
}

func (s *Socket) send(buffers [][]byte, done stream.Done) {
	s.touch()
	written, err := s.transport.TryWrite(buffers...)
	if err != nil {
		done(CallError(s.Realm, "write", err))
		return
	}
	buffers = skip(buffers, written)
	if len(buffers) == 0 {
		done(nil)
		return
	}
	context := s.Realm.Context()
	s.transport.Write(func(err error) {
		s.Realm.Enter(context, func() {
			s.touch()
			if err != nil {
				done(CallError(s.Realm, "write", err))
			} else {
				done(nil)
			}
		})
	}, slices.Clone(buffers)...)
	s.queuedAtIdle = s.transport.WriteQueueSize()
}

// skip drops the first n bytes of some buffers, in place.
func skip(buffers [][]byte, n int) [][]byte {
	for len(buffers) > 0 && n >= len(buffers[0]) {
		n, buffers = n-len(buffers[0]), buffers[1:]
	}
	if n > 0 {
		buffers[0] = buffers[0][n:]
	}
	return buffers
}

// Borrows reports whether the socket can take a SendLent.
func (s *Socket) Borrows() bool {
	return s.transport != nil && s.dial == nil && s.Writable.Idle() && s.WritesNatively()
}

// SendLent writes buffers, and copies only what the kernel does not take at once. It
// reports whether there is room for more.
func (s *Socket) SendLent(buffers ...[]byte) bool {
	s.touch()
	written, _ := s.transport.TryWrite(buffers...) // The ordinary write below meets any error again.
	s.bytesWritten += written
	rest := skip(buffers, written)
	return len(rest) == 0 || s.Writable.WriteBytes(bytes.Join(rest, nil), stream.Callback{})
}

// WriteLent implements [stream.Borrower].
func (s *Socket) WriteLent(data []byte) (room, accepted bool) {
	accepted = s.Borrows()
	return accepted && s.SendLent(data), accepted
}

// OnFinal implements [stream.Finalizer].
func (s *Socket) OnFinal(done stream.Done) {
	s.afterConnect(func() {
		if s.transport == nil {
			done(nil)
			return
		}
		context := s.Realm.Context()
		// A failed shutdown shows as a failed read, which says more.
		s.transport.Shutdown(func(error) { s.Realm.Enter(context, func() { done(nil) }) })
	})
}

// OnDestroy implements [stream.Destroyer].
func (s *Socket) OnDestroy(err jsbind.Value, done stream.Done) {
	r := s.Realm
	s.idle.Stop()
	if s.dial != nil {
		s.dial.cancel()
	}
	if transport := s.release(); transport != nil {
		context := r.Context()
		s.closeTransport(transport, func() { r.Enter(context, func() { s.announceClose(r.Bool(err != nil)) }) })
		done(err)
	} else {
		done(err)
		r.NextTick(func() { s.announceClose() })
	}
	if server := s.server; server != nil {
		s.server = nil
		server.connectionClosed()
	}
}

func (s *Socket) announceClose(hadError ...jsbind.Value) {
	s.closeAnnounced = true
	s.Emit("close", hadError...)
}

func (s *Socket) closeTransport(transport Transport, closed func()) {
	if tcp, ok := transport.(*uv.TCP); ok && s.resets {
		err := tcp.CloseReset(closed)
		if err == nil {
			return
		}
		s.Realm.NextTick(func() { s.Emit("error", CallError(s.Realm, "reset", err)) })
	}
	transport.Close(closed)
}

// destroySoon destroys the socket once everything written has gone out.
func (s *Socket) destroySoon() {
	if s.Writable.Open() {
		s.Realm.Invoke(s.Object, "end")
	}
	if s.Writable.Finished() {
		s.Destroy(nil)
	} else {
		events.Once(s.Realm, s.Object, "finish", func([]jsbind.Value) { s.Destroy(nil) })
	}
}

// SetTimeout calls the socket's setTimeout method.
func (s *Socket) SetTimeout(milliseconds int64) {
	if s.Replaced(&s.module.setTimeout) {
		s.Realm.Invoke(s.Object, "setTimeout", s.Realm.Int(int(milliseconds)))
	} else {
		s.setTimeout(milliseconds)
	}
}

// setTimeout makes the socket emit timeout after so much silence. Zero is never.
func (s *Socket) setTimeout(milliseconds int64) {
	s.idleAfter = milliseconds
	if milliseconds == 0 {
		s.idle.Stop()
		return
	}
	if s.idle == nil {
		s.idle = timers.New(s.Realm, func() { s.Realm.Invoke(s.Object, "_onTimeout") })
		s.idle.SetRef(false)
	}
	s.touch()
}

func (s *Socket) touch() {
	if s.idleAfter > 0 && !s.Destroyed() {
		s.idle.Start(s.idleAfter)
	}
}

func (s *Socket) idled() {
	// A long write that is making progress is not silence.
	if s.transport != nil && s.queuedAtIdle > 0 {
		if queued := s.transport.WriteQueueSize(); queued != s.queuedAtIdle && queued > 0 {
			s.queuedAtIdle = queued
			s.touch()
			return
		}
	}
	s.Emit("timeout")
}

// CallError is the error of a failed call on a socket: "read ECONNRESET". An error
// that is not from the system keeps its own form.
func CallError(r *jsbind.Realm, call string, err error) jsbind.Value {
	errno, ok := errors.AsType[syscall.Errno](err)
	if !ok {
		return r.ErrorValue(err)
	}
	return r.SystemError(errno, call, call+" "+uv.ErrnoName(errno))
}
