package uv

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

// maxWriteBuffers is the most buffers given to one system call.
const maxWriteBuffers = 128

// writeQueue holds a stream's writes from Write until their callbacks have run.
type writeQueue struct {
	// requests[:finished] only await their callbacks.
	requests fifo[writeRequest]
	finished int
	// unsent is the data of the other requests, in order, and size its length.
	unsent fifo[[]byte]
	size   int

	shutdown     func(error)
	shuttingDown bool

	// complete is the stream's completeWrites, bound once.
	complete  func()
	scheduled bool
}

type writeRequest struct {
	done func(error)
	// left is the number of bytes not yet written.
	left int
	// passing is the descriptor to send with the first byte, or -1.
	passing int
	err     error
}

// TryWrite writes as much of buffers as the kernel takes at once, and returns how
// many bytes that was. It returns 0 and no error if the kernel's buffer is full,
// or a connect or an earlier Write is unfinished. It keeps no reference to the data.
func (s *Stream) TryWrite(buffers ...[]byte) (int, error) {
	if err := s.checkWritable(); err != nil {
		return 0, err
	}
	if s.onConnect != nil || s.WriteQueueSize() > 0 || len(buffers) == 0 {
		return 0, nil
	}

	count, errno := s.writeOnce(buffers)
	if errno != 0 && errno != syscall.EAGAIN {
		return 0, newError("write", errno)
	}
	return count, nil
}

// Write sends buffers after all earlier writes. done, which may be nil, runs when
// the kernel has taken the last byte or the write has failed; if that happens at
// once, it runs in the next pending pass. The bytes must not change until then.
//
// The queue has no limit. For back-pressure, watch WriteQueueSize.
func (s *Stream) Write(done func(err error), buffers ...[]byte) {
	s.enqueue(writeRequest{done: done, passing: -1}, buffers)
}

// WriteQueueSize returns the number of bytes that Write has yet to hand over.
func (s *Stream) WriteQueueSize() int {
	if s.writes == nil {
		return 0
	}
	return s.writes.size
}

// Shutdown closes the writing side after all earlier writes. done, which may be
// nil, runs after their callbacks; if there are none, in the next pending pass.
func (s *Stream) Shutdown(done func(err error)) {
	if !s.writable {
		s.loop.finishSoon(done, newError("shutdown", syscall.ENOTCONN))
		return
	}
	s.writable = false

	queue := s.writeQueue()
	queue.shutdown, queue.shuttingDown = done, true
	s.loop.scheduler.Retain()
	if s.onConnect == nil {
		s.scheduleCompletion()
	}
}

func (s *Stream) checkWritable() error {
	switch {
	case s.writable:
		return nil
	case s.watcher.attached():
		return newError("write", syscall.EPIPE)
	}
	return newError("write", syscall.EBADF)
}

func (s *Stream) writeQueue() *writeQueue {
	if s.writes == nil {
		s.writes = &writeQueue{}
		s.writes.complete = func() {
			s.writes.scheduled = false
			s.completeWrites()
		}
	}
	return s.writes
}

func (s *Stream) enqueue(request writeRequest, buffers [][]byte) {
	if err := s.checkWritable(); err != nil {
		request.dropDescriptor()
		s.loop.finishSoon(request.done, err)
		return
	}

	queue := s.writeQueue()
	wasBlocked := queue.size > 0 || s.onConnect != nil
	for _, buffer := range buffers {
		if len(buffer) > 0 {
			queue.unsent.push(buffer)
			request.left += len(buffer)
		}
	}
	queue.size += request.left
	queue.requests.push(request)
	s.loop.scheduler.Retain()

	if !wasBlocked {
		s.flushWrites()
		if queue.finished > 0 {
			s.scheduleCompletion()
		}
	}
}

func (s *Stream) scheduleCompletion() {
	if !s.writes.scheduled {
		s.writes.scheduled = true
		s.loop.Defer(s.writes.complete)
	}
}

// flushWrites hands the kernel what it will take, and watches for room if that
// was not everything.
func (s *Stream) flushWrites() {
	queue := s.writes
	queue.advance(0)

	for queue.size > 0 {
		buffers, passing := queue.nextBatch()
		var count int
		var errno syscall.Errno
		if passing >= 0 {
			count, errno = sendDescriptor(s.Fd(), buffers, passing)
		} else {
			count, errno = s.writeOnce(buffers)
		}
		if errno != 0 && errno != syscall.EAGAIN {
			s.failWrites(errno)
			break
		}

		offered := 0
		for _, buffer := range buffers {
			offered += len(buffer)
		}
		queue.advance(count)
		if count < offered {
			s.loop.watch(&s.watcher, poller.Writable)
			return
		}
	}
	s.loop.unwatch(&s.watcher, poller.Writable)
}

func (s *Stream) writeOnce(buffers [][]byte) (int, syscall.Errno) {
	if s.loop.own != nil {
		return s.loop.own.write(s, buffers)
	}
	return writeNow(s.Fd(), buffers, s.socket)
}

// sendResult is splitErrno for a send on a stream socket, where macOS has two errors of its own.
func sendResult(count int, err error) (int, syscall.Errno) {
	count, errno := splitErrno(count, err)
	switch errno {
	case syscall.ENOBUFS: // The kernel is short of buffers for the moment.
		return 0, syscall.EAGAIN
	case syscall.EPROTOTYPE: // The peer is just closing.
		return 0, syscall.ECONNRESET
	}
	return count, errno
}

// nextBatch returns the buffers for one system call, and the descriptor that
// goes with them. It stops short of a later request that passes one of its own.
func (q *writeQueue) nextBatch() (buffers [][]byte, passing int) {
	requests, unsent := q.requests.items()[q.finished:], q.unsent.items()
	count := 0
	for i, request := range requests {
		if count >= maxWriteBuffers || i > 0 && request.passing >= 0 {
			break
		}
		for left := request.left; left > 0 && count < maxWriteBuffers; count++ {
			left -= len(unsent[count])
		}
	}
	return unsent[:count], requests[0].passing
}

// advance accounts for count more bytes having been written.
func (q *writeQueue) advance(count int) {
	q.size -= count
	for left := count; left > 0; {
		first := &q.unsent.items()[0]
		if len(*first) > left {
			*first = (*first)[left:]
			break
		}
		left -= len(q.unsent.pop())
	}

	for requests := q.requests.items(); q.finished < len(requests); q.finished++ {
		request := &requests[q.finished]
		if written := min(count, request.left); written > 0 {
			request.dropDescriptor()
			request.left -= written
			count -= written
		}
		if request.left > 0 {
			return
		}
	}
}

func (r *writeRequest) dropDescriptor() {
	if r.passing >= 0 {
		_ = unix.Close(r.passing)
		r.passing = -1
	}
}

// failWrites finishes every unfinished write with errno.
func (s *Stream) failWrites(errno syscall.Errno) {
	queue := s.writes
	for requests := queue.requests.items(); queue.finished < len(requests); queue.finished++ {
		requests[queue.finished].dropDescriptor()
		requests[queue.finished].err = newError("write", errno)
	}
	queue.unsent, queue.size = fifo[[]byte]{}, 0
}

// completeWrites runs the callbacks of the writes finished so far, and then
// carries out a Shutdown that was waiting for them.
func (s *Stream) completeWrites() {
	queue := s.writes
	for range queue.finished {
		request := queue.requests.pop()
		queue.finished--
		s.loop.scheduler.Release()
		if request.done != nil && !s.loop.closed {
			request.done(request.err)
		}
	}

	if !queue.shuttingDown || len(queue.requests.items()) > 0 {
		return
	}
	done := queue.shutdown
	queue.shutdown, queue.shuttingDown = nil, false
	s.loop.scheduler.Release()

	var err error = syscall.ECANCELED
	if !s.closing {
		err = unix.Shutdown(s.Fd(), unix.SHUT_WR)
	}
	if done != nil && !s.loop.closed {
		done(newError("shutdown", err))
	}
}
