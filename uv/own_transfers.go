package uv

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

// ownWindow is the most that one of a loop's own TCP connections holds unread. The kernel sizes
// its buffers by timing, so left to it the chunks and turns of a large transfer differ from run
// to run. This is just under the least that Linux gives a connection on loopback by default.
const ownWindow = 2 << 20

// transitPatience is how long data may take to cross loopback. After that the other end has
// probably been given to another process.
const transitPatience = 2 * time.Second

// finished reports whether the socket has sent its end.
func (k *knownSocket) finished() bool {
	s := k.stream
	return s.closing || !s.writable && (s.writes == nil || !s.writes.shuttingDown)
}

// awaitArrival waits until the socket is readable, if its peer has sent something that it has
// not read. It reports whether it is. A connection that stays silent is no longer the loop's own.
func (k *knownSocket) awaitArrival() bool {
	if k.peer == nil || k.received >= k.peer.sent && !k.peer.finished() {
		return false
	}
	watched := []unix.PollFd{{Fd: int32(k.stream.Fd()), Events: unix.POLLIN}}
	for deadline := time.Now().Add(transitPatience); ; hurry(k.stream.Fd()) {
		overdue := time.Now().After(deadline)
		if ready, _ := unix.Poll(watched, 1); ready > 0 {
			return true
		}
		if overdue {
			k.own, k.peer.own = false, false
			return false
		}
	}
}

// steadyHangup makes the report of a hang-up independent of how soon a large transfer's end
// follows its start. It decides whether that end is read in this turn or the next.
func (k *knownSocket) steadyHangup(events poller.Events) poller.Events {
	switch {
	case !k.isOwnTCP() || k.peer == nil || !k.finished() || !k.peer.finished() || events&poller.Failed != 0:
		return events
	case k.peer.sent-k.received > ReadBufferSize:
		return events &^ poller.Hangup
	}
	return events | poller.Hangup
}

func (k *knownSocket) unreadByPeer() int {
	if k.peer == nil {
		return k.sent
	}
	if k.peer.stream.closing {
		return 0 // A write must reach the kernel, to fail.
	}
	return k.sent - k.peer.received
}

// watchForRoom lets a blocked writer go on once half of the window is free.
func (k *knownSocket) watchForRoom() {
	s := k.stream
	switch {
	case s.WriteQueueSize() == 0 || s.onConnect != nil:
	case k.own && k.unreadByPeer() > ownWindow/2:
		s.loop.unwatch(&s.watcher, poller.Writable)
	default:
		s.loop.watch(&s.watcher, poller.Writable)
	}
}

// write is writeNow, within the window.
func (o *ownSockets) write(s *Stream, buffers [][]byte) (int, syscall.Errno) {
	if s.socket && o.known[s] == nil {
		o.meet(s) // It has just been accepted.
	}
	known := o.known[s]
	if !known.isOwnTCP() {
		return writeNow(s.Fd(), buffers, s.socket)
	}
	room := ownWindow - known.unreadByPeer()
	if room <= 0 {
		return 0, syscall.EAGAIN
	}
	var fitting [][]byte
	for _, buffer := range buffers {
		buffer = buffer[:min(len(buffer), room)]
		fitting, room = append(fitting, buffer), room-len(buffer)
	}
	count, errno := writeNow(s.Fd(), fitting, true)
	known.sent += count
	return count, errno
}

// read is readNow, but waits for as much of what the peer has written as the buffer holds.
func (o *ownSockets) read(s *Stream, buffer []byte) (int, syscall.Errno) {
	known := o.known[s]
	if !known.isOwnTCP() || known.peer == nil {
		return readNow(s.Fd(), buffer, s.socket)
	}
	if failure := known.failure; failure != 0 {
		known.failure = 0
		return 0, failure
	}

	filled, expected := 0, min(len(buffer), known.peer.sent-known.received)
	for {
		count, errno := readNow(s.Fd(), buffer[filled:], true)
		filled, known.received = filled+count, known.received+count
		if errno == syscall.EAGAIN {
			hurry(s.Fd())
		}
		switch {
		case errno == syscall.EAGAIN && known.awaitArrival():
		case count > 0 && filled < expected:
		case filled == 0:
			return 0, errno
		default:
			if errno != syscall.EAGAIN {
				known.failure = errno
			}
			return filled, 0
		}
	}
}
