//go:build darwin || freebsd

package uv

import (
	"cmp"
	"syscall"

	"golang.org/x/sys/unix"
)

// KeepTime, as the Nsec of a Timespec, leaves that time of a file as it is.
const KeepTime = -2

// searchOnly opens a directory on the way to a file. As for os.Root, it must be readable.
const searchOnly = unix.O_RDONLY | unix.O_NONBLOCK

// withSocketPath can only pass on the path that was checked: macOS has no bindat or connectat.
func withSocketPath(p place, _ lastStep, call func(path string) error) error {
	return call(cmp.Or(p.real, p.name))
}

func chmodAt(p place, mode uint32) error { return unix.Fchmodat(p.dir, p.name, mode, p.atFlags()) }

// accessAt may follow a link that has just been put there: FreeBSD has no flag against it.
func accessAt(p place, mode uint32) error { return unix.Faccessat(p.dir, p.name, mode, 0) }

func statAt(dir int, path string, flags int, status *Stat) error {
	return classicStatAt(dir, path, flags, status)
}

func statFile(fd int, status *Stat) error { return classicStatFile(fd, status) }

func birthtime(raw *unix.Stat_t) Timespec { return Timespec(raw.Btim) }

func fragmentSize(raw *unix.Statfs_t) uint64 { return uint64(raw.Bsize) } //nolint:unconvert

func dataSync(fd int) error { return fullSync(fd) }

func setFileTimes(fd int, accessed, modified Timespec) error {
	convert := func(t Timespec) unix.Timeval { return unix.NsecToTimeval(t.Sec*1e9 + t.Nsec) }
	return unix.Futimes(fd, []unix.Timeval{convert(accessed), convert(modified)})
}

func writeWithoutWaiting(int, []byte) (int, error) { return 0, syscall.ENOSYS }

// pipeAtom is PIPE_BUF: what a pipe that polls as writable is sure to take.
const pipeAtom = 512

func cloneFile(_, _ File) error { return syscall.ENOSYS }
