//go:build darwin || freebsd

package uv

import (
	"time"

	"golang.org/x/sys/unix"
)

// awaitLoopback gives time to the kernel thread that carries loopback traffic on these systems.
func awaitLoopback() { time.Sleep(time.Millisecond) }

// hurry sends the small segments that a TCP socket holds back.
func hurry(fd int) {
	_ = setFlag(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, true) // It fails only after a reset.
}
