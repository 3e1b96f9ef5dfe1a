package uv

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// Timespec is a time in seconds and nanoseconds since the Unix epoch.
type Timespec struct {
	Sec, Nsec int64
}

// Stat describes a file, with the same fields on every system.
type Stat struct {
	Dev, Rdev, Ino, Nlink uint64
	Mode, UID, GID        uint32
	Size, Blksize, Blocks int64
	// Birthtime is zero, or equal to Ctime, where the file system lacks it.
	Atime, Mtime, Ctime, Birthtime Timespec
}

// Type returns the kind of file: unix.S_IFREG, unix.S_IFDIR and so on.
func (s *Stat) Type() uint32 { return s.Mode & unix.S_IFMT }

// FileType is Type as package io/fs has it.
func (s *Stat) FileType() fs.FileMode {
	switch s.Type() {
	case unix.S_IFDIR:
		return fs.ModeDir
	case unix.S_IFLNK:
		return fs.ModeSymlink
	case unix.S_IFIFO:
		return fs.ModeNamedPipe
	case unix.S_IFSOCK:
		return fs.ModeSocket
	case unix.S_IFCHR:
		return fs.ModeDevice | fs.ModeCharDevice
	case unix.S_IFBLK:
		return fs.ModeDevice
	}
	return 0
}

// IsDir reports whether the file is a directory.
func (s *Stat) IsDir() bool { return s.Type() == unix.S_IFDIR }

// SameFile reports whether s and other describe one file.
func (s *Stat) SameFile(other *Stat) bool { return s.Dev == other.Dev && s.Ino == other.Ino }

// StatFS describes a file system.
type StatFS struct {
	Type, Bsize, Frsize, Blocks, Bfree, Bavail, Files, Ffree uint64
}

// The conversions below are needed on one system or another.

//nolint:unconvert
func fromStat(raw *unix.Stat_t) Stat {
	return Stat{
		Dev: uint64(raw.Dev), Rdev: uint64(raw.Rdev), Ino: raw.Ino, Nlink: uint64(raw.Nlink),
		Mode: uint32(raw.Mode), UID: raw.Uid, GID: raw.Gid,
		Size: raw.Size, Blksize: int64(raw.Blksize), Blocks: raw.Blocks,
		Atime: Timespec(raw.Atim), Mtime: Timespec(raw.Mtim), Ctime: Timespec(raw.Ctim),
		Birthtime: birthtime(raw),
	}
}

//nolint:unconvert
func fromStatfs(raw *unix.Statfs_t) StatFS {
	return StatFS{
		Type: uint64(raw.Type), Bsize: uint64(raw.Bsize), Frsize: fragmentSize(raw),
		Blocks: raw.Blocks, Bfree: raw.Bfree,
		Bavail: uint64(raw.Bavail), Files: raw.Files, Ffree: uint64(raw.Ffree),
	}
}

func classicStatAt(dir int, path string, flags int, status *Stat) error {
	var raw unix.Stat_t
	err := unix.Fstatat(dir, path, &raw, flags)
	*status = fromStat(&raw)
	return err
}

func classicStatFile(fd int, status *Stat) error {
	var raw unix.Stat_t
	err := unix.Fstat(fd, &raw)
	*status = fromStat(&raw)
	return err
}
