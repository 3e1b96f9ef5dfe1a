package uv

import "golang.org/x/sys/unix"

// watchOnly opens a file without keeping its volume from being unmounted.
const watchOnly = unix.O_EVTONLY | unix.O_NONBLOCK

// fullSync also empties the drive's own cache, which fsync here does not. Some file
// systems offer only a barrier, and some neither.
func fullSync(fd int) error {
	for _, command := range []int{unix.F_FULLFSYNC, unix.F_BARRIERFSYNC} {
		if _, err := unix.FcntlInt(uintptr(fd), command, 0); err == nil {
			return nil
		}
	}
	return unix.Fsync(fd)
}
