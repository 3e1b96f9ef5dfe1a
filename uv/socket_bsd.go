//go:build darwin || freebsd

package uv

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// macOS cannot create a descriptor close-on-exec in one step, so these hold
// ForkLock to keep a child from inheriting it in between.

func newSocket(family, kind int) (int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()

	fd, err := unix.Socket(family, kind, 0)
	if err != nil {
		return -1, err
	}
	return fd, prepareSocket(fd)
}

// newSocketPair returns two connected, blocking, close-on-exec stream sockets.
func newSocketPair() ([2]int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()

	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		for _, fd := range pair {
			unix.CloseOnExec(fd)
			// The default is 8 KiB, which is slow but works.
			_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF, ReadBufferSize)
			_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, ReadBufferSize)
		}
	}
	return pair, err
}

func acceptNow(listener int) (int, syscall.Errno) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()

	fd, _, err := unix.Accept(listener)
	if err == nil {
		err = prepareSocket(fd)
	}
	return splitErrno(fd, err)
}

// prepareSocket closes fd if it fails.
func prepareSocket(fd int) error {
	unix.CloseOnExec(fd)
	err := unix.SetNonblock(fd, true)
	if err != nil {
		_ = unix.Close(fd)
	}
	return err
}

// shareDatagramAddress is the option that does here what SO_REUSEADDR does for UDP on Linux.
const shareDatagramAddress = unix.SO_REUSEPORT

func readNow(fd int, buffer []byte, _ bool) (int, syscall.Errno) {
	return splitErrno(unix.Read(fd, buffer))
}

func writeNow(fd int, buffers [][]byte, socket bool) (int, syscall.Errno) {
	buffers = buffers[:min(len(buffers), maxWriteBuffers)]
	if socket {
		return sendResult(unix.SendmsgBuffers(fd, buffers, nil, nil, unix.MSG_NOSIGNAL))
	}

	total := 0
	for _, buffer := range buffers {
		count, errno := splitErrno(unix.Write(fd, buffer))
		if errno != 0 && total == 0 {
			return 0, errno
		}
		total += count
		if count < len(buffer) {
			break
		}
	}
	return total, 0
}
