package uv

import (
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Use is what an operation does to a file. Uses combine with |.
type Use uint8

const (
	// Inspecting learns that a file exists, and its attributes.
	Inspecting Use = 1 << iota
	// Reading learns its content.
	Reading
	// Writing creates, changes or removes it.
	Writing
)

// OpenUse returns what opening a file with the flags of open(2) can do to it.
func OpenUse(flags int) (use Use) {
	if flags&unix.O_ACCMODE != unix.O_WRONLY {
		use |= Reading
	}
	if flags&(unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC|unix.O_APPEND) != 0 {
		use |= Writing
	}
	return use
}

// A Gate decides which files an FS may reach. Any goroutine may ask it.
type Gate interface {
	// Admits reports whether a use is allowed. path is absolute and has no symbolic
	// links. To admit a directory is to admit all that is below it.
	Admits(path string, use Use) bool
	// Refusal returns the error for a use that was not admitted. path is as it was given:
	// where its links lead may be a secret.
	Refusal(path string, use Use) error
}

// RefusedError is the failure of an operation that a Gate did not admit.
type RefusedError struct{ Cause error }

func (e *RefusedError) Error() string { return e.Cause.Error() }

// Unwrap returns Cause.
func (e *RefusedError) Unwrap() error { return e.Cause }

// lastStep says what an operation makes of a symbolic link at the end of its path.
type lastStep uint8

const (
	followLink lastStep = iota
	// keepLink follows it only before a trailing slash, as lstat does.
	keepLink
	// keepEntry never follows it, since the operation changes the directory that holds it.
	keepEntry
)

// A place is a file as the *at system calls name it.
type place struct {
	dir  int
	name string
	// real is the path that a Gate admitted, or empty if none had to.
	real string
	// pinned means that the call must not follow a link at name: any that was there has
	// been followed already, so another would have been put there since.
	pinned bool
}

func (p place) atFlags() int {
	if p.pinned {
		return unix.AT_SYMLINK_NOFOLLOW
	}
	return 0
}

func (p place) open(flags int, mode uint32) (int, error) {
	if p.pinned {
		flags |= unix.O_NOFOLLOW
	}
	return unix.Openat(p.dir, p.name, flags|unix.O_CLOEXEC, mode)
}

// locate runs call on the place that path leads to. Behind a Gate it follows the path
// itself, holding each directory open, so that what is admitted is what gets used
// however the names change meanwhile.
func (f FS) locate(path string, use Use, last lastStep, call func(place) error) error {
	if f.IsMounted(path) {
		if use&Writing != 0 {
			return syscall.EROFS
		}
		return syscall.EINVAL // It has no links, and no place on a disk.
	}
	path = f.Resolve(path)
	if f.Gate == nil || path == "" || f.Gate.Admits("/", use) {
		return retry(func() error { return call(place{dir: unix.AT_FDCWD, name: path}) })
	}
	if len(path) >= unix.PathMax {
		return syscall.ENAMETOOLONG
	}
	if path[0] != '/' {
		dir, err := unix.Getwd()
		if err != nil {
			return err
		}
		path = JoinPath(dir, path)
	}

	var walk pathWalk
	defer walk.leave(0)
	found, err := walk.follow(path, last)
	// The refusal comes first, since even ENOENT would tell of a forbidden directory.
	for _, each := range [...]Use{Inspecting, Reading, Writing} {
		if use&each != 0 && !f.Gate.Admits(found.real, each) {
			return &RefusedError{f.Gate.Refusal(path, each)}
		}
	}
	if err != nil {
		return err
	}
	return retry(func() error { return call(found) })
}

// maxLinks is how many symbolic links Linux follows in one path.
const maxLinks = 40

// A pathWalk is the open directories from the root down to where a path has led so far.
type pathWalk struct {
	dirs  []int
	names []string
}

func (w *pathWalk) enter(parent int, name string) error {
	return retry(func() error {
		dir, err := unix.Openat(parent, name, searchOnly|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		if err == nil {
			w.dirs, w.names = append(w.dirs, dir), append(w.names, name)
		}
		return err
	})
}

// leave closes all but the first depth directories.
func (w *pathWalk) leave(depth int) {
	for _, dir := range w.dirs[depth:] {
		_ = unix.Close(dir) // It was only searched.
	}
	w.dirs, w.names = w.dirs[:depth], w.names[:depth]
}

func (w *pathWalk) placeOf(name string) place {
	return place{dir: w.dirs[len(w.dirs)-1], name: name, real: filepath.Join(filepath.Join(w.names...), name), pinned: true}
}

// follow returns where an absolute path leads. After a failure, real is where it got
// stuck, with the plain names that were still to come.
func (w *pathWalk) follow(path string, last lastStep) (place, error) {
	if err := w.enter(unix.AT_FDCWD, "/"); err != nil {
		return place{real: "/"}, err
	}
	for links := 0; ; {
		name, rest, hasSlash := strings.Cut(strings.TrimLeft(path, "/"), "/")
		path = rest
		switch name {
		case "":
			return w.placeOf("."), nil
		case ".":
			continue
		case "..":
			w.leave(max(len(w.dirs)-1, 1))
			continue
		}

		dir := w.dirs[len(w.dirs)-1]
		var failure error
		switch {
		case last == keepEntry && strings.Trim(rest, "/") == "":
			return w.placeOf(name), checkEntry(dir, name, hasSlash)
		case last == keepLink && !hasSlash:
			return w.placeOf(name), nil
		case hasSlash:
			failure = w.enter(dir, name)
			if failure == nil {
				continue
			}
		}

		target, err := readlinkAt(dir, name)
		switch {
		case err != nil && hasSlash:
			plain, _, _ := strings.Cut(rest, "..")
			return w.placeOf(name + "/" + plain), failure
		case err != nil:
			return w.placeOf(name), nil
		case links == maxLinks:
			return w.placeOf(name), syscall.ELOOP
		case !hasSlash && w.isAnonymous(target):
			return place{dir: dir, name: name, real: w.placeOf(target).real}, nil
		}
		links++
		path = target
		if hasSlash {
			path += "/" + rest
		}
		if filepath.IsAbs(target) {
			w.leave(1)
		}
	}
}

// isAnonymous recognises the link from /proc/PID/fd to a pipe or socket, such as
// /dev/stdin leads to. Only the kernel can follow it.
func (w *pathWalk) isAnonymous(target string) bool {
	return len(w.names) == 4 && w.names[1] == "proc" && w.names[3] == "fd" && !filepath.IsAbs(target)
}

// checkEntry does the work of a trailing slash, which some kernels would follow through a link.
func checkEntry(dir int, name string, mustBeDir bool) error {
	var status Stat
	if mustBeDir && statAt(dir, name, unix.AT_SYMLINK_NOFOLLOW, &status) == nil && !status.IsDir() {
		return syscall.ENOTDIR
	}
	return nil
}

func readlinkAt(dir int, name string) (string, error) {
	var buffer [unix.PathMax]byte
	size, err := unix.Readlinkat(dir, name, buffer[:])
	return string(buffer[:max(size, 0)]), err
}
