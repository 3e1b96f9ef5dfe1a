package uv

import (
	"cmp"
	"errors"
	"hash/crc64"
	"io/fs"
	"path"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Mounts puts read-only file systems at clean, absolute paths. They hide what the disk has
// there, and no Gate is asked about them.
type Mounts map[string]fs.FS

// A mounted is a file in a mount.
type mounted struct {
	files      fs.FS
	name, path string
}

// IsMounted reports whether a path is in one of the Mounts.
func (f FS) IsMounted(path string) bool { return f.mounted(path) != nil }

func (f FS) mounted(given string) *mounted {
	if len(f.Mounts) == 0 || given == "" {
		return nil
	}
	whole := path.Clean(f.Resolve(given))
	for root := whole; ; root = path.Dir(root) {
		if files := f.Mounts[root]; files != nil {
			return &mounted{files, cmp.Or(strings.TrimPrefix(whole[len(root):], "/"), "."), whole}
		}
		if root == path.Dir(root) {
			return nil
		}
	}
}

// mountErrno gives the failure of an fs.FS as the system would.
func mountErrno(err error) error {
	errno, isErrno := errors.AsType[syscall.Errno](err)
	switch {
	case err == nil:
		return nil
	case isErrno:
		return errno
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid):
		return syscall.ENOENT
	case errors.Is(err, fs.ErrPermission):
		return syscall.EACCES
	}
	return syscall.EIO
}

// processStart dates the files that have no date, as embedded ones do not. With a fixed date,
// HTTP caches would take a new build's file for the old one.
var processStart = time.Now()

func (m *mounted) stat() (Stat, error) {
	info, err := fs.Stat(m.files, m.name)
	if err != nil {
		return Stat{}, mountErrno(err)
	}
	modified := info.ModTime()
	if modified.IsZero() {
		modified = processStart
	}
	moment := Timespec{modified.Unix(), int64(modified.Nanosecond())}
	status := Stat{
		Ino: crc64.Checksum([]byte(m.path), crc64.MakeTable(crc64.ISO)) >> 12, Nlink: 1, Mode: unix.S_IFREG | 0o444,
		Size: info.Size(), Blksize: 4096, Blocks: (info.Size() + 511) / 512,
		Atime: moment, Mtime: moment, Ctime: moment, Birthtime: moment,
	}
	if info.IsDir() {
		status.Mode = unix.S_IFDIR | 0o555
	}
	return status, nil
}

// open gives a descriptor for a copy of the file, so that all which takes one works.
func (m *mounted) open(flags int) (File, error) {
	if OpenUse(flags)&Writing != 0 {
		return -1, syscall.EROFS
	}
	status, err := m.stat()
	switch {
	case err != nil:
		return -1, err
	case status.IsDir():
		return -1, syscall.EISDIR
	}
	content, err := fs.ReadFile(m.files, m.name)
	if err != nil {
		return -1, mountErrno(err)
	}
	file, err := anonymousFile(content)
	return file, mountErrno(err)
}

func (m *mounted) openDir() (Dir, error) {
	status, err := m.stat()
	switch {
	case err != nil:
		return Dir{}, err
	case !status.IsDir():
		return Dir{}, syscall.ENOTDIR
	}
	entries, err := fs.ReadDir(m.files, m.name)
	return Dir{&listing{entries}}, mountErrno(err)
}

// A listing is the entries of a mounted directory that have yet to be read.
type listing struct{ entries []fs.DirEntry }

func (l *listing) ReadDir(limit int) ([]fs.DirEntry, error) {
	if limit <= 0 || limit > len(l.entries) {
		limit = len(l.entries)
	}
	read := l.entries[:limit]
	l.entries = l.entries[limit:]
	return read, nil
}

func (*listing) Close() error { return nil }
