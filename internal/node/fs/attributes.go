package fs

import (
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/url"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// This file has the operations that read and change a file's attributes.

func (m *module) access(c call) job {
	files, path := m.path(c.Argument(0), "path", reading)
	mode := m.modeBits(c.Argument(1))
	return job{Work: func() error { return files.Access(path, uint32(mode)) }}
}

func (m *module) addExists(exports *jsbind.Object) {
	r := m.r
	// A path that is no good does not exist either.
	probe := func(path value) (j job, ok bool) {
		return j, r.Try(func() { j = m.access(call{Arguments: []value{path}}) }) == nil
	}
	exists := func(path value, answer func(value)) {
		if j, ok := probe(path); ok {
			m.r.Submit(j, func(failure, _ value) { answer(r.Bool(failure == nil)) })
		} else {
			answer(r.Bool(false))
		}
	}

	function := r.Method(exports, "exists", 2, func(c call) value {
		callback := r.CheckFunc(c.Argument(1), "cb")
		exists(c.Argument(0), func(found value) { callback.Call(jsbind.Undefined, found) })
		return jsbind.Undefined
	})
	jsbind.DefineSymbol(function, r.SymbolFor("nodejs.util.promisify.custom"), r.NewFunction("exists", 1, func(c call) value {
		return r.Async(func(d *jsbind.Deferred) { exists(c.Argument(0), d.Resolve) })
	}))
	r.Method(exports, "existsSync", 1, func(c call) value {
		j, ok := probe(c.Argument(0))
		if path := c.Argument(0); !ok && !goja.IsString(path) && !jsbind.IsUint8Array(path) && !url.Is(path) {
			r.Deprecate("DEP0187", "Passing invalid argument types to fs.existsSync is deprecated")
		}
		return r.Bool(ok && j.Work() == nil)
	})
}

func (m *module) stat(c call) job {
	files, path := m.path(c.Argument(0), "path", reading)
	return m.describe(c.Argument(1), func() (uv.Stat, error) { return files.Stat(path) })
}

func (m *module) lstat(c call) job {
	files, path := m.path(c.Argument(0), "path", reading)
	return m.describe(c.Argument(1), func() (uv.Stat, error) { return files.Lstat(path) })
}

func (m *module) fstat(c call) job {
	return m.describe(c.Argument(1), m.descriptor(c.Argument(0)).Stat)
}

func (m *module) describe(options value, stat func() (uv.Stat, error)) job {
	bigint := jsbind.IsTrue(jsbind.Get(options, "bigint"))
	mayBeMissing := jsbind.IsFalse(jsbind.Get(options, "throwIfNoEntry"))

	var status uv.Stat
	return job{
		Work: func() (err error) {
			status, err = stat()
			if mayBeMissing && (failedWith(err, syscall.ENOENT) || failedWith(err, syscall.ENOTDIR)) {
				status = uv.Stat{}
				return nil
			}
			return err
		},
		Result: func() value {
			if mayBeMissing && status == (uv.Stat{}) {
				return jsbind.Undefined
			}
			return newStats(m.r, &status, bigint)
		},
	}
}

func (m *module) statfs(c call) job {
	files, path := m.path(c.Argument(0), "path", reading)
	bigint := jsbind.IsTrue(jsbind.Get(c.Argument(1), "bigint"))
	var status uv.StatFS
	return job{
		Work: func() (err error) {
			status, err = files.StatFS(path)
			return err
		},
		Result: func() value { return newStatFS(m.r, &status, bigint) },
	}
}

func (m *module) chmod(c call) job {
	files, path := m.path(c.Argument(0), "path", writing)
	mode := m.mode(c.Argument(1))
	return job{Work: func() error { return files.Chmod(path, mode) }}
}

// alterable accepts a descriptor whose attributes are to change. The system allows that
// even if it was opened only for reading.
func (m *module) alterable(v value) uv.File {
	file, host := m.descriptor(v), m.r.Host
	if host.Guard == nil {
		return file
	}
	switch opened := m.opened[file]; {
	case opened == nil:
		// Even a standard stream is the script's only to read or write, so ask about all descriptors.
		if !host.Guard.Permits(jsbind.Descriptors, "") {
			m.r.Check(&jsbind.AccessError{Access: jsbind.Descriptors, Resource: v.String()})
		}
	case opened.use&writing == 0 && !m.files(writing).Admits(file, opened.path, writing):
		m.r.Check(&jsbind.AccessError{Access: jsbind.WriteFiles, Resource: opened.path})
	}
	return file
}

func (m *module) fchmod(c call) job {
	file, mode := m.alterable(c.Argument(0)), m.mode(c.Argument(1))
	return job{Work: func() error { return file.Chmod(mode) }}
}

// lchmod fails, as it does in Node everywhere but on macOS.
func (m *module) lchmod(call) job {
	panic(m.r.Error("ERR_METHOD_NOT_IMPLEMENTED", "The lchmod() method is not implemented"))
}

func (m *module) chown(c call) job {
	files, path := m.path(c.Argument(0), "path", writing)
	uid, gid := m.owner(c)
	return job{Work: func() error { return files.Chown(path, uid, gid) }}
}

func (m *module) lchown(c call) job {
	files, path := m.path(c.Argument(0), "path", writing)
	uid, gid := m.owner(c)
	return job{Work: func() error { return files.Lchown(path, uid, gid) }}
}

func (m *module) fchown(c call) job {
	file := m.alterable(c.Argument(0))
	uid, gid := m.owner(c)
	return job{Work: func() error { return file.Chown(uid, gid) }}
}

func (m *module) utimes(c call) job {
	files, path := m.path(c.Argument(0), "path", writing)
	accessed, modified := m.times(c, "time", "time")
	return job{Work: func() error { return files.Utimes(path, accessed, modified) }}
}

func (m *module) lutimes(c call) job {
	files, path := m.path(c.Argument(0), "path", writing)
	accessed, modified := m.times(c, "time", "time")
	return job{Work: func() error { return files.Lutimes(path, accessed, modified) }}
}

func (m *module) futimes(c call) job {
	file := m.alterable(c.Argument(0))
	accessed, modified := m.times(c, "atime", "mtime")
	return job{Work: func() error { return file.Utimes(accessed, modified) }}
}
