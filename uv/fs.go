package uv

import (
	"errors"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// FS performs file operations by path. They block, and any goroutine may call
// them: run one with Request to keep it off the loop. Every error is an *Error
// that shows the path as it was given.
type FS struct {
	// Dir is where relative paths start. Empty means the process's own directory.
	Dir string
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
func (f FS) at(op, path string, call func(resolved string) error) error {
	resolved := f.Resolve(path)
	return pathError(op, path, retry(func() error { return call(resolved) }))
}

// Open opens path close-on-exec, with the flags and mode of open(2).
func (f FS) Open(path string, flags int, mode uint32) (File, error) {
	fd := -1
	err := f.at("open", path, func(resolved string) (err error) {
		fd, err = unix.Open(resolved, flags|unix.O_CLOEXEC, mode)
		return err
	})
	return File(fd), err
}

// Stat describes the file at path, following symbolic links.
func (f FS) Stat(path string) (status Stat, err error) {
	err = f.at("stat", path, func(resolved string) error { return statPath(resolved, 0, &status) })
	return status, err
}

// Lstat is Stat, but describes a symbolic link itself.
func (f FS) Lstat(path string) (status Stat, err error) {
	err = f.at("lstat", path, func(resolved string) error {
		return statPath(resolved, unix.AT_SYMLINK_NOFOLLOW, &status)
	})
	return status, err
}

// StatFS describes the file system that holds path.
func (f FS) StatFS(path string) (StatFS, error) {
	var raw unix.Statfs_t
	err := f.at("statfs", path, func(resolved string) error { return unix.Statfs(resolved, &raw) })
	return fromStatfs(&raw), err
}

// Access checks that path exists and permits mode, a set of R_OK, W_OK and X_OK.
func (f FS) Access(path string, mode uint32) error {
	return f.at("access", path, func(resolved string) error { return unix.Access(resolved, mode) })
}

// Unlink removes a name that is not a directory.
func (f FS) Unlink(path string) error { return f.at("unlink", path, unix.Unlink) }

// Rmdir removes an empty directory.
func (f FS) Rmdir(path string) error { return f.at("rmdir", path, unix.Rmdir) }

// Mkdir creates one directory.
func (f FS) Mkdir(path string, mode uint32) error {
	return f.at("mkdir", path, func(resolved string) error { return unix.Mkdir(resolved, mode) })
}

// Rename moves path to dest, replacing what is there.
func (f FS) Rename(path, dest string) error {
	return twoPathError("rename", path, dest, retry(func() error {
		return unix.Rename(f.Resolve(path), f.Resolve(dest))
	}))
}

// Link makes dest another name for the file at path.
func (f FS) Link(path, dest string) error {
	return twoPathError("link", path, dest, retry(func() error {
		return unix.Link(f.Resolve(path), f.Resolve(dest))
	}))
}

// Symlink creates a symbolic link at path whose content is target.
func (f FS) Symlink(target, path string) error {
	return twoPathError("symlink", target, path, retry(func() error {
		return unix.Symlink(target, f.Resolve(path))
	}))
}

// Readlink returns the content of a symbolic link.
func (f FS) Readlink(path string) (string, error) {
	var buffer [unix.PathMax]byte
	var size int
	err := f.at("readlink", path, func(resolved string) (err error) {
		size, err = unix.Readlink(resolved, buffer[:])
		return err
	})
	if err != nil {
		return "", err
	}
	return string(buffer[:size]), nil
}

// Chmod sets the permission bits of path.
func (f FS) Chmod(path string, mode uint32) error {
	return f.at("chmod", path, func(resolved string) error { return unix.Chmod(resolved, mode) })
}

// Chown sets the owner and group of path. -1 leaves either as it is.
func (f FS) Chown(path string, uid, gid int) error {
	return f.at("chown", path, func(resolved string) error { return unix.Chown(resolved, uid, gid) })
}

// Lchown is Chown, but changes a symbolic link itself.
func (f FS) Lchown(path string, uid, gid int) error {
	return f.at("lchown", path, func(resolved string) error { return unix.Lchown(resolved, uid, gid) })
}

// Utimes sets the times at which path was last read and last modified.
func (f FS) Utimes(path string, accessed, modified Timespec) error {
	return f.utimes("utime", path, accessed, modified, 0)
}

// Lutimes is Utimes, but changes a symbolic link itself.
func (f FS) Lutimes(path string, accessed, modified Timespec) error {
	return f.utimes("lutime", path, accessed, modified, unix.AT_SYMLINK_NOFOLLOW)
}

func (f FS) utimes(op, path string, accessed, modified Timespec, flags int) error {
	times := []unix.Timespec{unix.Timespec(accessed), unix.Timespec(modified)}
	return f.at(op, path, func(resolved string) error {
		return unix.UtimesNanoAt(unix.AT_FDCWD, resolved, times, flags)
	})
}
