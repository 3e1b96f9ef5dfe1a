package uv

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	tcpKeepIdle        = unix.TCP_KEEPIDLE
	receiveCloseOnExec = unix.MSG_CMSG_CLOEXEC
)

func newSocket(family, kind int) (int, error) {
	return unix.Socket(family, kind|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
}

// newSocketPair returns two connected, blocking, close-on-exec stream sockets.
func newSocketPair() ([2]int, error) {
	return unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
}

func enableReusePort(fd int) error {
	return setFlag(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT, true)
}

// The socket calls below cannot block, so they bypass the Go scheduler. Each
// passes MSG_DONTWAIT in case another process has cleared O_NONBLOCK.

const sendFlags = unix.MSG_DONTWAIT | unix.MSG_NOSIGNAL

func acceptNow(listener int) (int, syscall.Errno) {
	const flags = unix.SOCK_NONBLOCK | unix.SOCK_CLOEXEC
	fd, _, errno := unix.RawSyscall6(unix.SYS_ACCEPT4, uintptr(listener), 0, 0, flags, 0, 0)
	return int(fd), errno
}

func readNow(fd int, buffer []byte, socket bool) (int, syscall.Errno) {
	if !socket {
		return splitErrno(unix.Read(fd, buffer))
	}
	return rawResult(unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(fd),
		uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)), unix.MSG_DONTWAIT, 0, 0))
}

func writeNow(fd int, buffers [][]byte, socket bool) (int, syscall.Errno) {
	if socket && len(buffers) == 1 {
		return rawResult(unix.RawSyscall6(unix.SYS_SENDTO, uintptr(fd),
			uintptr(unsafe.Pointer(unsafe.SliceData(buffers[0]))), uintptr(len(buffers[0])), sendFlags, 0, 0))
	}
	return writeVector(fd, buffers, socket)
}

// writeVector is apart from writeNow so that the common case has a small frame.
func writeVector(fd int, buffers [][]byte, socket bool) (int, syscall.Errno) {
	var vector [maxWriteBuffers]unix.Iovec
	count := min(len(buffers), len(vector))
	for i, buffer := range buffers[:count] {
		vector[i].Base = unsafe.SliceData(buffer)
		vector[i].SetLen(len(buffer))
	}
	if !socket {
		return rawResult(unix.Syscall(unix.SYS_WRITEV, uintptr(fd), uintptr(unsafe.Pointer(&vector[0])), uintptr(count)))
	}

	header := unix.Msghdr{Iov: &vector[0]}
	header.SetIovlen(count)
	return rawResult(unix.RawSyscall(unix.SYS_SENDMSG, uintptr(fd), uintptr(unsafe.Pointer(&header)), sendFlags))
}

func rawResult(count, _ uintptr, errno syscall.Errno) (int, syscall.Errno) {
	switch errno {
	case 0:
		return int(count), 0
	case syscall.EINTR:
		return 0, syscall.EAGAIN
	}
	return 0, errno
}

const shareDatagramAddress = unix.SO_REUSEADDR
