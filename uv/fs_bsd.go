//go:build darwin || freebsd

package uv

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// KeepTime, as the Nsec of a Timespec, leaves that time of a file as it is.
const KeepTime = -2

func statPath(path string, flags int, status *Stat) error {
	return classicStatPath(path, flags, status)
}

func statFile(fd int, status *Stat) error { return classicStatFile(fd, status) }

func birthtime(raw *unix.Stat_t) Timespec { return Timespec(raw.Btim) }

func fragmentSize(raw *unix.Statfs_t) uint64 { return uint64(raw.Bsize) } //nolint:unconvert

func dataSync(fd int) error { return unix.Fsync(fd) }

func setFileTimes(fd int, accessed, modified Timespec) error {
	convert := func(t Timespec) unix.Timeval { return unix.NsecToTimeval(t.Sec*1e9 + t.Nsec) }
	return unix.Futimes(fd, []unix.Timeval{convert(accessed), convert(modified)})
}

func cloneFile(_, _ File) error { return syscall.ENOSYS }
