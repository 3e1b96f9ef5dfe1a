package uv

import (
	"errors"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// KeepTime, as the Nsec of a Timespec, leaves that time of a file as it is.
const KeepTime = unix.UTIME_OMIT

func statPath(path string, flags int, status *Stat) error {
	err := statx(unix.AT_FDCWD, path, flags, status)
	if statxIsBlocked(err) {
		return classicStatPath(path, flags, status)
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

func cloneFile(to, from File) error { return unix.IoctlFileClone(int(to), int(from)) }
