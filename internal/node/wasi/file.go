package wasi

import (
	"cmp"
	"io"
	"runtime"

	wasmsys "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/sys"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/uv"
)

// A file is a file or directory that a module has opened. wazero's own can only be opened by path.
type file struct {
	preopen *preopen
	path    string
	flags   int
	isDir   bool

	held    *descriptor
	table   *descriptors
	cleanup runtime.Cleanup

	// unread is what remains of a directory's entries, once listed is set.
	unread []uv.Entry
	listed bool
}

var _ wasmsys.PollableFile = (*file)(nil)

// atPosition, as an offset, is the file's own position.
const atPosition = -1

func (f *file) stat() (uv.Stat, error) {
	if f.held.File == noFile || f.preopen.files.IsMounted(f.path) {
		return f.preopen.files.Stat(f.path)
	}
	return f.held.Stat()
}

func (f *file) Stat() (sys.Stat_t, wasmsys.Errno) { return f.preopen.status(f.stat()) }

func (f *file) Dev() (uint64, wasmsys.Errno) {
	status, errno := f.Stat()
	return status.Dev, errno
}

func (f *file) Ino() (sys.Inode, wasmsys.Errno) {
	status, errno := f.Stat()
	return status.Ino, errno
}

func (f *file) IsDir() (bool, wasmsys.Errno) { return f.isDir, 0 }

func (f *file) IsAppend() bool                        { return f.flags&unix.O_APPEND != 0 }
func (f *file) SetAppend(enable bool) wasmsys.Errno   { return f.setFlag(unix.O_APPEND, enable) }
func (f *file) IsNonblock() bool                      { return f.flags&unix.O_NONBLOCK != 0 }
func (f *file) SetNonblock(enable bool) wasmsys.Errno { return f.setFlag(unix.O_NONBLOCK, enable) }

func (f *file) setFlag(flag int, enable bool) wasmsys.Errno {
	flags := f.flags &^ flag
	if enable {
		flags |= flag
	}
	if flags == f.flags {
		return 0
	}
	_, err := unix.FcntlInt(uintptr(f.held.File), unix.F_SETFL, flags)
	if err == nil {
		f.flags = flags
	}
	return f.preopen.errno(err)
}

// Poll says that a file is always ready.
func (*file) Poll(wasmsys.Pflag, int32) (bool, wasmsys.Errno) { return true, 0 }

func (f *file) transfer(move func([]byte, int64) (int, error), data []byte, offset int64) (int, wasmsys.Errno) {
	if f.isDir {
		return 0, wasmsys.EISDIR
	}
	count, err := move(data, offset)
	return count, f.preopen.errno(err)
}

func (f *file) Read(data []byte) (int, wasmsys.Errno) {
	return f.transfer(f.held.Read, data, atPosition)
}

func (f *file) Write(data []byte) (int, wasmsys.Errno) {
	return f.transfer(f.held.Write, data, atPosition)
}

func (f *file) Pread(data []byte, offset int64) (int, wasmsys.Errno) {
	if offset < 0 {
		return 0, wasmsys.EINVAL
	}
	return f.transfer(f.held.Read, data, offset)
}

func (f *file) Pwrite(data []byte, offset int64) (int, wasmsys.Errno) {
	if offset < 0 {
		return 0, wasmsys.EINVAL
	}
	return f.transfer(f.held.Write, data, offset)
}

// distance has a name so that vet does not take wazero's Seek for that of package io.
type distance = int64

func (f *file) Seek(offset distance, whence int) (int64, wasmsys.Errno) {
	switch {
	case whence > io.SeekEnd:
		return 0, wasmsys.EINVAL
	case f.isDir:
		f.listed = false
		return 0, 0
	}
	position, err := unix.Seek(int(f.held.File), offset, whence)
	return position, f.preopen.errno(err)
}

func (f *file) Readdir(limit int) (entries []wasmsys.Dirent, errno wasmsys.Errno) {
	files := f.preopen.files
	if !f.listed {
		all, err := files.ReadDir(f.path)
		if err != nil {
			return nil, f.preopen.errno(err)
		}
		f.unread, f.listed = all, true
	}
	if limit <= 0 || limit > len(f.unread) {
		limit = len(f.unread)
	}
	for _, entry := range f.unread[:limit] {
		status, _ := files.Lstat(uv.JoinPath(f.path, entry.Name)) // One that has just gone has no number.
		entries = append(entries, wasmsys.Dirent{Ino: status.Ino, Name: entry.Name, Type: entry.Type})
	}
	f.unread = f.unread[limit:]
	return entries, 0
}

func (f *file) Truncate(size int64) wasmsys.Errno { return f.preopen.errno(f.held.Truncate(size)) }
func (f *file) Sync() wasmsys.Errno               { return f.sync(uv.File.Sync) }
func (f *file) Datasync() wasmsys.Errno           { return f.sync(uv.File.DataSync) }

func (f *file) sync(flush func(uv.File) error) wasmsys.Errno {
	if f.held.File != noFile {
		return f.preopen.errno(flush(f.held.File))
	}
	directory, err := f.preopen.files.Open(f.path, unix.O_RDONLY, 0)
	if err == nil {
		err = cmp.Or(flush(directory), directory.Close())
	}
	return f.preopen.errno(err)
}

// Utimens needs permission, being the one change that a descriptor for reading allows.
func (f *file) Utimens(accessed, modified int64) wasmsys.Errno {
	if f.held.File == noFile {
		return f.preopen.Utimens(f.path, accessed, modified)
	}
	if uv.OpenUse(f.flags)&uv.Writing == 0 && !f.preopen.files.Admits(f.held.File, f.path, uv.Writing) {
		return f.preopen.errno(errNotCapable)
	}
	return f.preopen.errno(f.held.Utimes(timespec(accessed), timespec(modified)))
}

func (f *file) Close() wasmsys.Errno {
	f.cleanup.Stop()
	return f.preopen.errno(f.table.close(f.held))
}
