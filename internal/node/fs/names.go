package fs

import (
	"cmp"
	"errors"
	iofs "io/fs"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// This file has the operations that make, move and resolve names.

func (m *module) rename(c call) job {
	files, from := m.path(c.Argument(0), "oldPath", reading|writing)
	_, to := m.path(c.Argument(1), "newPath", writing)
	return job{Work: func() error { return files.Rename(from, to) }}
}

func (m *module) link(c call) job {
	files, existing := m.path(c.Argument(0), "existingPath", reading|writing)
	_, name := m.path(c.Argument(1), "newPath", writing)
	return job{Work: func() error { return files.Link(existing, name) }}
}

func (m *module) symlink(c call) job {
	// The type matters only on Windows.
	switch kind := c.Argument(2); {
	case jsbind.IsNullish(kind):
	case kind.StrictEquals(m.r.String("dir")), kind.StrictEquals(m.r.String("file")), kind.StrictEquals(m.r.String("junction")):
	default:
		panic(m.r.InvalidArgValue("type", kind, "must be one of: 'dir', 'file', 'junction', null, undefined"))
	}

	target := PathText(m.r, c.Argument(0), "target")
	files, path := m.path(c.Argument(1), "path", writing)
	m.r.Check(permitLinks(m.r.Host))
	return job{Work: func() error { return files.Symlink(target, path) }}
}

func (m *module) copyFile(c call) job {
	files, from := m.path(c.Argument(0), "src", reading)
	_, to := m.path(c.Argument(1), "dest", writing)
	flags := uv.CopyFlags(m.modeBits(c.Argument(2)))
	return job{Work: func() error { return files.CopyFile(from, to, flags) }}
}

func (m *module) readlink(c call) job { return m.lookUp(c, uv.FS.Readlink) }

func (m *module) nativeRealpath(c call) job { return m.lookUp(c, uv.FS.Realpath) }

// lookUp makes the job for an operation that turns one path into another.
func (m *module) lookUp(c call, find func(uv.FS, string) (string, error)) job {
	options := m.options(c.Argument(1))
	files, path := m.path(c.Argument(0), "path", reading)
	return job{
		Work: func() (err error) {
			path, err = find(files, path)
			return err
		},
		Result: func() value { return m.name(path, &options) },
	}
}

func (m *module) addRealpath(exports *jsbind.Object) {
	m.addForms(exports, entry{"realpath", 2, m.realpath})
	m.r.Method(exports.Get("realpath").(*jsbind.Object), "native", 3, m.r.CallbackForm("cb", m.nativeRealpath))
	m.r.Method(exports.Get("realpathSync").(*jsbind.Object), "native", 2, m.r.SyncForm(m.nativeRealpath))
}

// realpath differs from the native one: it removes ".." before following links,
// and its errors name the first part of the path that is missing.
func (m *module) realpath(c call) job {
	dir := uv.FS{Dir: m.r.Host.Dir}
	return m.lookUp(c, func(files uv.FS, path string) (string, error) {
		path = filepath.Clean(dir.Resolve(cmp.Or(path, ".")))
		if files.Gate != nil && !files.Gate.Admits("/", reading) {
			return files.Realpath(path)
		}
		resolved, err := filepath.EvalSymlinks(path)
		if err == nil {
			return resolved, nil
		}

		status, statErr := files.Stat(path)
		missing, ok := errors.AsType[*iofs.PathError](err)
		switch {
		case !ok && statErr != nil:
			return "", statErr
		case !ok:
			return "", &uv.Error{Op: "lstat", Path: path, Errno: syscall.ELOOP}
		case statErr == nil && (status.Type() == unix.S_IFIFO || status.Type() == unix.S_IFSOCK):
			// /dev/stdin can lead to a name such as "pipe:[7]", which is in no directory.
			return missing.Path, nil
		}
		return "", &uv.Error{Op: missing.Op, Path: missing.Path, Errno: uv.ErrnoOf(err)}
	})
}
