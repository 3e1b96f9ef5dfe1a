package uv

import (
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	getTermios = unix.TCGETS
	setTermios = unix.TCSETSW
)

func reopenTerminal(fd int) (int, error) {
	// Opening the master side of a pseudo-terminal again would make a new one.
	if _, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN); err == nil {
		return -1, syscall.ENOTSUP
	}
	const flags = unix.O_RDWR | unix.O_NOCTTY | unix.O_NONBLOCK | unix.O_CLOEXEC
	return unix.Open("/proc/self/fd/"+strconv.Itoa(fd), flags, 0)
}
