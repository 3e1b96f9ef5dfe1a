package http2

import (
	"errors"
	"io"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
)

// A session that has closed waits closeLinger milliseconds for the peer to close too.
// One that was destroyed waits destroyLinger for its GOAWAY to go out.
const closeLinger, destroyLinger = 10_000, 1000

// A link is a session's use of its socket. Frames are gathered, and written together
// after each packet that arrives and in the check phase.
type link struct {
	socket    *net.Socket
	transport net.Transport
	flushTask func()
	writeDone func(error)
	// backlog is what arrived during a callback, as it can from a script's stream.
	backlog []byte

	receiving, writing, flushScheduled bool
}

func (s *session) attach(socket *net.Socket) {
	r, l := s.Realm, &s.link
	l.socket, l.transport = socket, net.Borrow(r, socket.Object)
	l.flushTask = func() {
		l.flushScheduled = false
		s.flush()
	}
	l.writeDone = func(err error) {
		switch {
		case err != nil: // The socket emits it.
		case l.isScripted():
			timers.SetImmediate(r, s.written)
		default:
			s.written()
		}
	}
	events.On(r, socket.Object, "error", func(args []jsbind.Value) { s.socketFailed(events.Arg(args, 0)) })
	events.On(r, socket.Object, "close", func([]jsbind.Value) { s.socketClosed() })
}

func (s *session) listen() {
	if l := &s.link; !l.socket.Destroyed() {
		_ = l.transport.ReadStart(s.received) // A borrowed socket reports its own errors.
	}
}

func (s *session) received(data []byte, err error) {
	l := &s.link
	if err != nil {
		s.enter(s.context, func() { s.inputEnded(err) })
		return
	}
	s.stats.bytesRead += len(data)
	if l.receiving {
		l.backlog = append(l.backlog, data...)
		return
	}
	s.idle.touch()
	l.receiving = true
	fault := s.conn.Receive(data)
	for fault == nil && len(l.backlog) > 0 {
		data, l.backlog = l.backlog, nil
		fault = s.conn.Receive(data)
	}
	l.receiving = false
	if fault != nil {
		s.enter(s.context, func() { s.destroy(peerError(s.Realm, fault), fault.Code) })
	} else if l.isScripted() {
		s.scheduleFlush() // The stream may be in the middle of a write.
	} else {
		s.flush()
	}
}

// isScripted reports whether the connection is a script's stream, and not the system's.
func (l *link) isScripted() bool { return l.transport.Fd() < 0 }

func (s *session) inputEnded(err error) {
	socket := s.link.socket
	switch {
	case socket.Destroyed():
	case errors.Is(err, io.EOF):
		socket.Readable.PushEnd()
		socket.Readable.Read(0)
		s.Realm.Invoke(socket.Object, "end")
	default:
		socket.Destroy(net.CallError(s.Realm, "read", err))
	}
}

func (s *session) scheduleFlush() {
	l := &s.link
	if s.connected && !s.destroyed && !l.flushScheduled && !l.receiving && !l.writing && s.conn.Pending() {
		l.flushScheduled = true
		timers.SetImmediate(s.Realm, l.flushTask)
	}
}

// flush writes once. What that leads to waits for the next turn, so that one busy
// session cannot hold the loop.
func (s *session) flush() {
	l := &s.link
	if s.destroyed || l.writing || !l.socket.Writable.Open() || !s.conn.Pending() {
		return
	}
	l.writing = true
	if s.write(l.writeDone) {
		s.written()
	}
}

// write sends what the connection has, and reports whether the socket took it all at
// once. If not, it calls done later.
func (s *session) write(done func(error)) (finished bool) {
	m, transport := s.module, s.link.transport
	output := s.conn.Flush(m.output[:0])
	m.output = output
	if len(output) == 0 {
		return true
	}
	s.stats.bytesWritten += len(output)
	s.idle.touch()
	// Reading finds out about a broken socket too, after the peer's last words.
	written, err := transport.TryWrite(output)
	if err == nil && written < len(output) {
		transport.Write(done, output[written:]) // This copies before any script runs.
	}
	return written == len(output)
}

func (s *session) written() {
	s.conn.Report()
	s.link.writing = false
	s.scheduleFlush()
}

// sayGoodbye writes what the windows allow of unsent data, and then a GOAWAY.
func (s *session) sayGoodbye(code h2.Code) {
	if s.connected && s.link.socket.Writable.Open() {
		s.write(nil)
		s.conn.GoAway(code, s.conn.LastPeerStream, nil)
		s.write(nil)
	}
}

// hangUp closes the socket, and then calls done. After a graceful close it is left to
// the peer to finish, since a reset could overtake the last responses.
func (s *session) hangUp(done func()) {
	r, socket := s.Realm, s.link.socket
	if socket.Destroyed() {
		r.NextTick(done)
		return
	}
	drop := func() { socket.Destroy(nil) }
	linger := timers.New(r, drop)
	events.Once(r, socket.Object, "close", func([]jsbind.Value) {
		linger.Stop()
		done()
	})
	if !s.connected {
		drop()
		return
	}
	linger.SetRef(false)
	if s.closed {
		linger.Start(closeLinger)
	} else {
		linger.Start(destroyLinger)
	}
	r.Invoke(socket.Object, "end", stream.Done(func(jsbind.Value) {
		if !s.closed {
			timers.SetImmediate(r, drop)
		}
	}).Function(r))
}
