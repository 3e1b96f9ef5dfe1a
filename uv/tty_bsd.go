//go:build darwin || freebsd

package uv

import (
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	getTermios = unix.TIOCGETA
	setTermios = unix.TIOCSETAW
)

// reopenTerminal fails: here /dev/fd only duplicates.
func reopenTerminal(int) (int, error) { return -1, syscall.ENOTSUP }
