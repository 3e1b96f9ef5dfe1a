package uv

import (
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	tcpKeepIdle        = unix.TCP_KEEPALIVE
	receiveCloseOnExec = 0
)

// enableReusePort fails: macOS would give every connection to the last socket.
func enableReusePort(int) error { return syscall.ENOTSUP }
