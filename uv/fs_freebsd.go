package uv

import "golang.org/x/sys/unix"

const watchOnly = unix.O_RDONLY | unix.O_NONBLOCK

func fullSync(fd int) error { return unix.Fsync(fd) }
