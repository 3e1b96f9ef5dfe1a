package uv

import (
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// Kind says what a descriptor refers to, and so which handle can serve it.
type Kind uint8

// The kinds of descriptor. A KindFile is served by file requests, not a handle.
const (
	KindUnknown Kind = iota
	KindFile
	KindTTY
	KindPipe
	KindTCP
	KindUDP
)

func (k Kind) String() string {
	return [...]string{"UNKNOWN", "FILE", "TTY", "PIPE", "TCP", "UDP"}[k]
}

// KindOf examines fd. One that is not open is of KindUnknown.
func KindOf(fd int) Kind {
	var status unix.Stat_t
	if unix.Fstat(fd, &status) != nil {
		return KindUnknown
	}
	switch status.Mode & unix.S_IFMT {
	case unix.S_IFCHR:
		if term.IsTerminal(fd) {
			return KindTTY
		}
		return KindFile
	case unix.S_IFREG:
		return KindFile
	case unix.S_IFIFO:
		return KindPipe
	case unix.S_IFSOCK:
		return socketKind(fd)
	}
	return KindUnknown
}

func socketKind(fd int) Kind {
	socketType, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE)
	if err != nil {
		return KindUnknown
	}
	address, _ := syscall.Getsockname(fd)
	inet := fromSockaddr(address).Addr().IsValid()

	switch {
	case socketType == unix.SOCK_STREAM && inet:
		return KindTCP
	case socketType == unix.SOCK_STREAM:
		return KindPipe
	case socketType == unix.SOCK_DGRAM && inet:
		return KindUDP
	}
	return KindUnknown
}

// Dup returns a close-on-exec copy of fd, numbered above the standard streams.
func Dup(fd int) (int, error) {
	duplicate, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	return duplicate, newError("dup", err)
}

func isStdio(fd int) bool { return fd <= unix.Stderr }
