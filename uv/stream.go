package uv

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

const (
	// ReadBufferSize is the most that one read callback is given.
	ReadBufferSize = 64 << 10
	// maxReadsPerTurn keeps one fast sender from starving the other handles.
	maxReadsPerTurn = 32
)

// Stream is a duplex byte channel: the part that TCP, Pipe and TTY share. It is
// active while it reads or listens. A connect, write or shutdown in flight keeps
// the loop alive even if the stream is unreferenced.
type Stream struct {
	handle
	// socket selects the socket calls, which are cheaper and never raise SIGPIPE.
	socket             bool
	readable, writable bool
	// restoreBlocking records that Open turned O_NONBLOCK on for inherited stdio.
	restoreBlocking bool

	watcher   watcher
	onRead    func(data []byte, err error)
	onConnect func(err error)

	// Most connections need none of these, so each is made on first use.
	writes   *writeQueue
	listener *listener
	local    *localSocket
}

// Fd returns the stream's descriptor, or -1 if it has none.
func (s *Stream) Fd() int { return s.watcher.descriptor() }

// Readable reports whether the stream is open for reading and has not ended.
func (s *Stream) Readable() bool { return s.readable }

// Writable reports whether the stream is open for writing and not shut down.
func (s *Stream) Writable() bool { return s.writable }

// Open gives the stream an existing descriptor and makes that non-blocking. Close
// will close it, unless it is standard input, output or error.
func (s *Stream) Open(fd int) error {
	if s.closing || s.watcher.attached() {
		return newError("open", syscall.EBUSY)
	}
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if err != nil {
		return newError("open", err)
	}
	var status unix.Stat_t
	if err := unix.Fstat(fd, &status); err != nil {
		return newError("open", err)
	}
	if flags&unix.O_NONBLOCK == 0 {
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags|unix.O_NONBLOCK); err != nil {
			return newError("open", err)
		}
	}
	if err := s.loop.attach(&s.watcher, (*streamOwner)(s), fd); err != nil {
		return newError("open", err)
	}

	s.socket = status.Mode&unix.S_IFMT == unix.S_IFSOCK
	s.readable = flags&unix.O_ACCMODE != unix.O_WRONLY
	s.writable = flags&unix.O_ACCMODE != unix.O_RDONLY
	s.restoreBlocking = isStdio(fd) && flags&unix.O_NONBLOCK == 0
	return nil
}

// adoptSocket gives the stream a non-blocking socket that this package created.
func (s *Stream) adoptSocket(fd int, connected bool) error {
	if err := s.loop.attach(&s.watcher, (*streamOwner)(s), fd); err != nil {
		_ = unix.Close(fd)
		return err
	}
	s.socket, s.readable, s.writable = true, connected, connected
	return nil
}

// ensureSocket creates the stream's socket if it has none yet.
func (s *Stream) ensureSocket(family int) error {
	if s.closing {
		return syscall.EINVAL
	}
	if s.watcher.attached() {
		return nil
	}
	fd, err := newSocket(family, unix.SOCK_STREAM)
	if err != nil {
		return err
	}
	return s.adoptSocket(fd, false)
}

// ReadStart calls onRead in the poll phase with whatever arrives. data is lent
// from the loop's one buffer: copy what must outlive the call. Reading stops when
// onRead gets an error, which is io.EOF at the end of the stream.
//
// Calling ReadStart while reading just replaces the callback.
func (s *Stream) ReadStart(onRead func(data []byte, err error)) error {
	if !s.readable {
		return newError("read", syscall.ENOTCONN)
	}
	s.onRead = onRead
	s.setActive(true)
	s.loop.watch(&s.watcher, poller.Readable)
	return nil
}

// ReadStop pauses reading. Data waits in the kernel, which slows the sender.
func (s *Stream) ReadStop() {
	if s.onRead != nil {
		s.onRead = nil
		s.setActive(false)
		s.loop.unwatch(&s.watcher, poller.Readable)
	}
}

// Close closes the descriptor at once. In the close phase, requests still in
// flight fail with ECANCELED, and then done runs if it is not nil.
func (s *Stream) Close(done func()) {
	if !s.beginClose(done) {
		return
	}
	s.onRead, s.readable, s.writable = nil, false, false
	if s.listener != nil {
		s.listener.stop()
	}
	if s.local != nil {
		s.local.release()
	}

	if fd := s.Fd(); fd >= 0 {
		s.restoreMode()
		s.loop.detach(&s.watcher)
		if !isStdio(fd) {
			_ = unix.Close(fd) // a pipe or socket has no delayed error to report
		}
	}

	// Close callbacks run last in first out, so this precedes done.
	if s.onConnect != nil || s.writes != nil {
		s.loop.scheduler.QueueClose(s.cancelRequests)
	}
}

// restoreMode undoes Open's change to a file that other processes share.
func (s *Stream) restoreMode() {
	if s.restoreBlocking {
		_ = unix.SetNonblock(s.Fd(), false) // fails only if a script has closed it
	}
}

func (s *Stream) cancelRequests() {
	if s.onConnect != nil {
		s.finishConnect(syscall.ECANCELED)
	}
	if s.writes != nil {
		s.failWrites(syscall.ECANCELED)
		s.completeWrites()
	}
}

// streamOwner is the Stream in its role as a watcherOwner.
type streamOwner Stream

func (o *streamOwner) Close(done func()) { (*Stream)(o).Close(done) }

func (o *streamOwner) ready(events poller.Events) {
	s := (*Stream)(o)
	switch {
	case s.listener != nil:
		s.listener.accept()
	case s.onConnect != nil:
		s.finishConnect(socketError(s.Fd()))
	default:
		if events&poller.Readable != 0 {
			s.read(events&poller.Hangup != 0)
		}
		if events&poller.Writable != 0 && !s.closing {
			s.flushWrites()
			s.completeWrites()
		}
	}
}

func (s *Stream) read(hungUp bool) {
	buffer := s.loop.lendReadBuffer()
	for range maxReadsPerTurn {
		onRead := s.onRead
		if onRead == nil {
			return
		}

		count, errno := s.readOnce(buffer)
		switch {
		case errno == syscall.EAGAIN:
			return
		case errno != 0:
			s.readable, s.writable = false, false
			s.ReadStop()
			onRead(nil, newError("read", errno))
			return
		case count == 0:
			s.ReadStop()
			onRead(nil, io.EOF)
			return
		}
		onRead(buffer[:count:count], nil)

		// A short read emptied the kernel's buffer, so another would only say
		// EAGAIN. After a hang-up it finds the end of the stream instead.
		if count < len(buffer) && !hungUp {
			return
		}
	}
}

func (s *Stream) readOnce(buffer []byte) (int, syscall.Errno) {
	if s.local != nil && s.local.passesDescriptors {
		return s.local.receive(s.Fd(), buffer)
	}
	if s.loop.own != nil {
		return s.loop.own.read(s, buffer)
	}
	return readNow(s.Fd(), buffer, s.socket)
}

func (l *Loop) lendReadBuffer() []byte {
	if l.readBuffer == nil {
		l.readBuffer = make([]byte, ReadBufferSize)
	}
	return l.readBuffer
}
