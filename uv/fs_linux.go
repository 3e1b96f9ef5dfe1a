package uv

import (
	"errors"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// KeepTime, as the Nsec of a Timespec, leaves that time of a file as it is.
const KeepTime = unix.UTIME_OMIT

const (
	// searchOnly opens a file just to name it, which needs no permission on the file itself.
	searchOnly = unix.O_PATH
	watchOnly  = unix.O_RDONLY | unix.O_NONBLOCK
)

// withPath runs a system call that has no way not to follow a link, on a path that can
// lead only to the file at p.
func withPath(p place, call func(path string) error) error {
	if p.dir == unix.AT_FDCWD {
		return call(p.name)
	}
	fd, err := p.open(searchOnly, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd) //nolint:errcheck // it was only named

	var status Stat
	if err := statFile(fd, &status); err != nil {
		return err
	}
	if status.Type() == unix.S_IFLNK {
		return syscall.ELOOP
	}
	return call("/proc/self/fd/" + strconv.Itoa(fd))
}

// withSocketPath is withPath for bind and connect. bind follows no link at the end.
func withSocketPath(p place, last lastStep, call func(path string) error) error {
	if last == followLink || p.dir == unix.AT_FDCWD {
		return withPath(p, call)
	}
	return call("/proc/self/fd/" + strconv.Itoa(p.dir) + "/" + p.name)
}

func chmodAt(p place, mode uint32) error {
	return withPath(p, func(path string) error { return unix.Chmod(path, mode) })
}

func accessAt(p place, mode uint32) error { return unix.Faccessat(p.dir, p.name, mode, p.atFlags()) }

func statAt(dir int, path string, flags int, status *Stat) error {
	err := statx(dir, path, flags, status)
	if statxIsBlocked(err) {
		return classicStatAt(dir, path, flags, status)
	}
	return err
}

func statFile(fd int, status *Stat) error {
	if fd < 0 {
		return syscall.EBADF // one negative number would mean the working directory
	}
	err := statx(fd, "", unix.AT_EMPTY_PATH, status)
	if statxIsBlocked(err) {
		return classicStatFile(fd, status)
	}
	return err
}

// statxIsBlocked recognises old kernels, and containers that filter the call.
func statxIsBlocked(err error) bool {
	return errors.Is(err, syscall.ENOSYS) || errors.Is(err, syscall.EPERM)
}

// statx is used because only it tells when a file was created.
func statx(dir int, path string, flags int, status *Stat) error {
	var raw unix.Statx_t
	if err := unix.Statx(dir, path, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &raw); err != nil {
		return err
	}
	convert := func(t unix.StatxTimestamp) Timespec { return Timespec{Sec: t.Sec, Nsec: int64(t.Nsec)} }
	*status = Stat{
		Dev: unix.Mkdev(raw.Dev_major, raw.Dev_minor), Rdev: unix.Mkdev(raw.Rdev_major, raw.Rdev_minor),
		Ino: raw.Ino, Nlink: uint64(raw.Nlink), Mode: uint32(raw.Mode), UID: raw.Uid, GID: raw.Gid,
		Size: int64(raw.Size), Blksize: int64(raw.Blksize), Blocks: int64(raw.Blocks),
		Atime: convert(raw.Atime), Mtime: convert(raw.Mtime), Ctime: convert(raw.Ctime),
		Birthtime: convert(raw.Btime),
	}
	return nil
}

func birthtime(raw *unix.Stat_t) Timespec { return Timespec(raw.Ctim) }

func fragmentSize(raw *unix.Statfs_t) uint64 { return uint64(raw.Frsize) }

func fullSync(fd int) error { return unix.Fsync(fd) }

func dataSync(fd int) error { return unix.Fdatasync(fd) }

// setFileTimes is futimens, which package unix offers only by way of /proc.
func setFileTimes(fd int, accessed, modified Timespec) error {
	times := [2]Timespec{accessed, modified}
	_, _, errno := unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(fd), 0, uintptr(unsafe.Pointer(&times)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

// writeWithoutWaiting writes to a pipe or socket whatever its mode. Old kernels refuse.
func writeWithoutWaiting(fd int, data []byte) (int, error) {
	return unix.Pwritev2(fd, [][]byte{data}, CurrentPosition, unix.RWF_NOWAIT)
}

// pipeAtom is PIPE_BUF: what a pipe that polls as writable is sure to take.
const pipeAtom = 4096

func cloneFile(to, from File) error { return unix.IoctlFileClone(int(to), int(from)) }
