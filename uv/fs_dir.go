package uv

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Entry is one name in a directory.
type Entry struct {
	Name string
	// Type holds only the type bits: fs.ModeDir, fs.ModeSymlink, 0 for a file.
	Type fs.FileMode
}

// Dir is an open directory. Its methods block.
type Dir struct{ file dirReader }

type dirReader interface {
	io.Closer
	ReadDir(limit int) ([]fs.DirEntry, error)
}

// OpenDir opens a directory for reading.
func (f FS) OpenDir(path string) (Dir, error) { return f.openDir("opendir", path) }

func (f FS) openDir(op, path string) (Dir, error) {
	if m := f.mounted(path); m != nil {
		dir, err := m.openDir()
		return dir, pathError(op, path, err)
	}
	fd, err := f.Open(path, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return Dir{}, pathError(op, path, err)
	}
	return Dir{os.NewFile(uintptr(fd), f.Resolve(path))}, nil
}

// OpenParent opens the directory that holds the last name in path, if the Gate admits a use of
// that name. The result serves as the directory of an *at system call, and may serve no other.
func (f FS) OpenParent(path string, use Use) (File, error) {
	fd := -1
	err := f.at("open", path, use, keepEntry, func(p place) (err error) {
		fd, err = place{dir: p.dir, name: parentOf(p.name)}.open(searchOnly|unix.O_DIRECTORY, 0)
		return err
	})
	return File(fd), err
}

// parentOf is filepath.Dir, except that it does not clean away ".." and the name before it.
func parentOf(path string) string {
	parent, _ := filepath.Split(path)
	return parent + "."
}

// Read returns up to limit more entries, or all if limit is 0, in the file
// system's order. It returns none at the end.
func (d Dir) Read(limit int) ([]Entry, error) {
	found, err := d.file.ReadDir(limit)
	if err != nil && err != io.EOF {
		return nil, newError("readdir", err)
	}
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{Name: entry.Name(), Type: entry.Type()}
	}
	return entries, nil
}

// Close closes the directory.
func (d Dir) Close() error { return newError("closedir", d.file.Close()) }

// ReadDir returns the entries of a directory, sorted by name.
func (f FS) ReadDir(path string) ([]Entry, error) {
	dir, err := f.openDir("scandir", path)
	if err != nil {
		return nil, err
	}
	entries, err := dir.Read(0)
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, pathError("scandir", path, cmp.Or(err, dir.Close()))
}

// MkdirAll creates path and any missing parents. It returns the first directory
// that it created, or "" if there was nothing to do.
func (f FS) MkdirAll(path string, mode uint32) (first string, err error) {
	err = f.Mkdir(path, mode)
	if err != nil && ErrnoOf(err) == syscall.ENOENT {
		// Not filepath.Dir, which would clean away ".." and the names before it.
		parent, _ := filepath.Split(strings.TrimRight(path, "/"))
		parent = strings.TrimRight(parent, "/")
		if parent == "" {
			return "", err
		}
		first, err = f.MkdirAll(parent, mode)
		if err != nil {
			if ErrnoOf(err) == syscall.EEXIST {
				err = syscall.ENOTDIR
			}
			return "", pathError("mkdir", path, err)
		}
		err = f.Mkdir(path, mode)
	}
	if err == nil {
		return cmp.Or(first, path), nil
	}

	status, statErr := f.Stat(path)
	switch {
	case statErr == nil && status.IsDir():
		return first, nil
	case statErr != nil && ErrnoOf(err) == syscall.EEXIST:
		return "", pathError("mkdir", path, statErr) // a dangling symbolic link
	}
	return "", err
}

// MkdirTemp creates a private directory named prefix plus six random characters.
func (f FS) MkdirTemp(prefix string) (string, error) {
	const suffixLength, attempts = 6, 100
	for attempt := 1; ; attempt++ {
		path := prefix + rand.Text()[:suffixLength]
		err := f.Mkdir(path, 0o700)
		if err == nil {
			return path, nil
		}
		if ErrnoOf(err) != syscall.EEXIST || attempt == attempts {
			return "", pathError("mkdtemp", prefix+"XXXXXX", err)
		}
	}
}

// RemoveAll removes path and everything under it, never following a symbolic
// link. What is already gone is no error.
func (f FS) RemoveAll(path string) error {
	// With a trailing slash, the kernel would follow a link at path itself.
	if trimmed := strings.TrimRight(path, "/"); trimmed != "" {
		path = trimmed
	}
	err := f.locate(path, Writing, keepEntry, func(p place) error { return f.removeAt(p.dir, p.name, path) })
	// A bare number is a failure on the way there.
	if errno, bare := err.(syscall.Errno); bare { //nolint:errorlint
		if errno == syscall.ENOENT {
			return nil
		}
		return pathError("unlink", path, errno)
	}
	return err
}

// removeAt works relative to an open directory, so that swapping a directory for
// a link midway cannot lead it elsewhere.
func (f FS) removeAt(parent int, name, path string) error {
	unlinkErr := retry(func() error { return unix.Unlinkat(parent, name, 0) })
	if unlinkErr == nil || errors.Is(unlinkErr, syscall.ENOENT) {
		return nil
	}

	rmdir := func() error { return unix.Unlinkat(parent, name, unix.AT_REMOVEDIR) }
	err := retry(rmdir)
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		return pathError("unlink", path, unlinkErr)
	case errors.Is(err, syscall.ENOTEMPTY), errors.Is(err, syscall.EEXIST), errors.Is(err, syscall.EACCES):
		if err := f.removeContents(parent, name, path); err != nil {
			if ErrnoOf(err) == syscall.ENOTDIR {
				return pathError("unlink", path, unlinkErr)
			}
			return err
		}
		err = retry(rmdir)
	}
	if errors.Is(err, syscall.ENOENT) {
		return nil
	}
	return pathError("rmdir", path, err)
}

func (f FS) removeContents(parent int, name, path string) error {
	fd, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if errors.Is(err, syscall.ENOENT) {
		return nil
	} else if err != nil {
		return pathError("scandir", path, err)
	}
	dir := os.NewFile(uintptr(fd), path)
	defer dir.Close() //nolint:errcheck // it was only read

	names, err := dir.Readdirnames(0)
	if err != nil && ErrnoOf(err) != syscall.ENOENT {
		return pathError("scandir", path, err)
	}
	for _, child := range names {
		if err := f.removeAt(fd, child, JoinPath(path, child)); err != nil {
			return err
		}
	}
	return nil
}

// Realpath returns the absolute path of an existing file, free of symbolic links.
func (f FS) Realpath(path string) (resolved string, err error) {
	if m := f.mounted(path); m != nil {
		_, err = m.stat()
		return m.path, pathError("realpath", path, err)
	}
	err = f.at("realpath", path, Inspecting, followLink, func(p place) (err error) {
		// The kernel's verdict comes first, since it knows about loops and permissions.
		if err := statAt(p.dir, p.name, p.atFlags(), new(Stat)); err != nil || p.real != "" {
			resolved = p.real
			return err
		}
		resolved = p.name
		if !filepath.IsAbs(resolved) {
			dir, err := unix.Getwd()
			if err != nil {
				return err
			}
			resolved = JoinPath(dir, resolved)
		}
		resolved, err = filepath.EvalSymlinks(resolved)
		return err
	})
	return resolved, err
}
