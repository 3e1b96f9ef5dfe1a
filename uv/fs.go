package uv

import (
	"cmp"
	"errors"
	"math"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// FS performs file operations by path. They block, and any goroutine may call
// them: run one with Request to keep it off the loop. Every error is an *Error
// that shows the path as it was given, or a *RefusedError.
type FS struct {
	// Dir is where relative paths start. Empty means the process's own directory.
	Dir string
	// Gate, if not nil, must admit each file that an operation reaches.
	Gate Gate
	// Mounts come before the disk.
	Mounts Mounts
}

// Request runs a blocking operation, such as a method of FS, on the thread pool,
// and passes its result to done in the poll phase. If the returned Work is
// cancelled, done gets ECANCELED.
func Request[T any](l *Loop, operation func() (T, error), done func(T, error)) *Work {
	r := &request[T]{operation: operation, done: done}
	l.submit(&r.Work, r, false)
	return &r.Work
}

type request[T any] struct {
	Work
	operation func() (T, error)
	done      func(T, error)
	result    T
}

func (r *request[T]) perform() { r.result, r.err = r.operation() }
func (r *request[T]) finish()  { r.done(r.result, r.err) }

// Resolve returns the path that the kernel is given for path. It is not cleaned:
// ".." after a symbolic link, and a trailing slash, both have meaning.
func (f FS) Resolve(path string) string {
	if f.Dir == "" || path == "" || path[0] == '/' {
		return path
	}
	return JoinPath(f.Dir, path)
}

// JoinPath puts name under dir without cleaning either.
func JoinPath(dir, name string) string {
	if strings.HasSuffix(dir, "/") {
		return dir + name
	}
	return dir + "/" + name
}

// retry repeats a system call that a signal interrupted.
func retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// at runs a system call on one path.
func (f FS) at(op, path string, use Use, last lastStep, call func(place) error) error {
	return pathError(op, path, f.locate(path, use, last, call))
}

// Open opens path close-on-exec, with the flags and mode of open(2).
func (f FS) Open(path string, flags int, mode uint32) (File, error) {
	if m := f.mounted(path); m != nil {
		file, err := m.open(flags)
		return file, pathError("open", path, err)
	}
	const exclusive = unix.O_CREAT | unix.O_EXCL
	fd, last := -1, followLink
	if flags&unix.O_NOFOLLOW != 0 || flags&exclusive == exclusive {
		last = keepLink
	}
	err := f.at("open", path, OpenUse(flags), last, func(p place) (err error) {
		fd, err = p.open(flags, mode)
		return err
	})
	return File(fd), err
}

// ReadFile returns the content of a file.
func (f FS) ReadFile(path string) ([]byte, error) {
	file, err := f.Open(path, unix.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	content, err := file.ReadAll(0, math.MaxInt32)
	return content, cmp.Or(err, file.Close())
}

// Stat describes the file at path, following symbolic links.
func (f FS) Stat(path string) (status Stat, err error) {
	if m := f.mounted(path); m != nil {
		status, err = m.stat()
		return status, pathError("stat", path, err)
	}
	err = f.at("stat", path, Inspecting, followLink, func(p place) error { return statAt(p.dir, p.name, p.atFlags(), &status) })
	return status, err
}

// Lstat is Stat, but describes a symbolic link itself.
func (f FS) Lstat(path string) (status Stat, err error) {
	if m := f.mounted(path); m != nil {
		status, err = m.stat()
		return status, pathError("lstat", path, err)
	}
	err = f.at("lstat", path, Inspecting, keepLink, func(p place) error {
		return statAt(p.dir, p.name, unix.AT_SYMLINK_NOFOLLOW, &status)
	})
	return status, err
}

// StatFS describes the file system that holds path.
func (f FS) StatFS(path string) (StatFS, error) {
	var raw unix.Statfs_t
	err := f.at("statfs", path, Inspecting, followLink, func(p place) error {
		if p.dir == unix.AT_FDCWD {
			return unix.Statfs(p.name, &raw)
		}
		fd, err := p.open(searchOnly, 0)
		if err != nil {
			return err
		}
		return cmp.Or(unix.Fstatfs(fd, &raw), unix.Close(fd))
	})
	return fromStatfs(&raw), err
}

// Access checks that path exists and permits mode, a set of R_OK, W_OK and X_OK.
func (f FS) Access(path string, mode uint32) error {
	if m := f.mounted(path); m != nil && mode&unix.W_OK == 0 {
		_, err := m.stat()
		return pathError("access", path, err)
	} else if m != nil {
		return pathError("access", path, syscall.EROFS)
	}
	return f.at("access", path, Inspecting, followLink, func(p place) error { return accessAt(p, mode) })
}

// Unlink removes a name that is not a directory.
func (f FS) Unlink(path string) error {
	return f.at("unlink", path, Writing, keepEntry, func(p place) error { return unix.Unlinkat(p.dir, p.name, 0) })
}

// Rmdir removes an empty directory.
func (f FS) Rmdir(path string) error {
	return f.at("rmdir", path, Writing, keepEntry, func(p place) error { return unix.Unlinkat(p.dir, p.name, unix.AT_REMOVEDIR) })
}

// Mkdir creates one directory.
func (f FS) Mkdir(path string, mode uint32) error {
	return f.at("mkdir", path, Writing, keepEntry, func(p place) error { return unix.Mkdirat(p.dir, p.name, mode) })
}

// giveName runs a system call that gives the file at path the name dest, under which it
// might be read or written.
func (f FS) giveName(op, path, dest string, call func(from, to place) error) error {
	return twoPathError(op, path, dest, f.locate(path, Reading|Writing, keepEntry, func(from place) error {
		return f.locate(dest, Writing, keepEntry, func(to place) error { return call(from, to) })
	}))
}

// Rename moves path to dest, replacing what is there.
func (f FS) Rename(path, dest string) error {
	return f.giveName("rename", path, dest, func(from, to place) error { return unix.Renameat(from.dir, from.name, to.dir, to.name) })
}

// Link makes dest another name for the file at path.
func (f FS) Link(path, dest string) error {
	return f.giveName("link", path, dest, func(from, to place) error {
		if f.Gate == nil {
			return unix.Link(from.name, to.name) // Whether this follows a link is the system's choice.
		}
		return unix.Linkat(from.dir, from.name, to.dir, to.name, 0)
	})
}

// Symlink creates a symbolic link at path whose content is target.
func (f FS) Symlink(target, path string) error {
	return twoPathError("symlink", target, path, f.locate(path, Writing, keepEntry, func(p place) error {
		return unix.Symlinkat(target, p.dir, p.name)
	}))
}

// Readlink returns the content of a symbolic link.
func (f FS) Readlink(path string) (target string, err error) {
	err = f.at("readlink", path, Inspecting, keepLink, func(p place) (err error) {
		target, err = readlinkAt(p.dir, p.name)
		return err
	})
	return target, err
}

// Chmod sets the permission bits of path.
func (f FS) Chmod(path string, mode uint32) error {
	return f.at("chmod", path, Writing, followLink, func(p place) error { return chmodAt(p, mode) })
}

// Chown sets the owner and group of path. -1 leaves either as it is.
func (f FS) Chown(path string, uid, gid int) error {
	return f.at("chown", path, Writing, followLink, func(p place) error { return unix.Fchownat(p.dir, p.name, uid, gid, p.atFlags()) })
}

// Lchown is Chown, but changes a symbolic link itself.
func (f FS) Lchown(path string, uid, gid int) error {
	return f.at("lchown", path, Writing, keepLink, func(p place) error {
		return unix.Fchownat(p.dir, p.name, uid, gid, unix.AT_SYMLINK_NOFOLLOW)
	})
}

// Utimes sets the times at which path was last read and last modified.
func (f FS) Utimes(path string, accessed, modified Timespec) error {
	return f.at("utime", path, Writing, followLink, func(p place) error { return setTimes(p, accessed, modified, p.atFlags()) })
}

// Lutimes is Utimes, but changes a symbolic link itself.
func (f FS) Lutimes(path string, accessed, modified Timespec) error {
	return f.at("lutime", path, Writing, keepLink, func(p place) error { return setTimes(p, accessed, modified, unix.AT_SYMLINK_NOFOLLOW) })
}

func setTimes(p place, accessed, modified Timespec, flags int) error {
	return unix.UtimesNanoAt(p.dir, p.name, []unix.Timespec{unix.Timespec(accessed), unix.Timespec(modified)}, flags)
}

// Admits reports whether the Gate allows a use of an open file, which must still be at path.
func (f FS) Admits(file File, path string, use Use) bool {
	held, err := file.Stat()
	return err == nil && f.locate(path, use, followLink, func(p place) error {
		var named Stat
		if p.real != "" && (statAt(p.dir, p.name, p.atFlags(), &named) != nil || !named.SameFile(&held)) {
			return syscall.ENOENT
		}
		return nil
	}) == nil
}
