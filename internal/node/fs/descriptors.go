package fs

import (
	"cmp"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// This file has the operations that open, flush, truncate and close descriptors.

// An opening is a call of open whose arguments have been checked.
type opening struct {
	files uv.FS
	path  string
	flags int
	mode  uint32
}

func (m *module) opening(path, flags value, defaultFlags string, mode value) opening {
	o := opening{files: m.files(reading), path: PathText(m.r, path, "path"), flags: m.flags(flags, defaultFlags)}
	o.mode = m.modeOr(mode, defaultFileMode)
	m.permit(o.path, uv.OpenUse(o.flags))
	return o
}

func (o opening) open() (uv.File, error) { return o.files.Open(o.path, o.flags, o.mode) }

// use opens the file for as long as work takes.
func (o opening) use(work func(uv.File) error) error {
	file, err := o.open()
	if err != nil {
		return err
	}
	return cmp.Or(work(file), file.Close())
}

func (m *module) open(c call) job {
	return m.openAs(c, func(file uv.File, from origin) value {
		if m.opened[file] != nil {
			m.warnOfDescriptor(file, "opened in unmanaged mode twice")
		}
		m.track(file, from)
		return m.r.Int(int(file))
	})
}

func (m *module) openAs(c call, present func(uv.File, origin) value) job {
	opening := m.opening(c.Argument(0), c.Argument(1), "r", c.Argument(2))
	from := origin{uv.FS{Dir: m.r.Host.Dir}.Resolve(opening.path), uv.OpenUse(opening.flags)}
	quota := m.r.Host.Descriptors // Forgetting the file returns what opening it takes.
	var file uv.File
	return job{
		Work: func() error {
			return withinQuota(quota, "open", opening.path, func() (err error) {
				file, err = opening.open()
				return err
			})
		},
		Result: func() value { return present(file, from) },
	}
}

// withinQuota runs open, and counts its descriptor if it succeeds.
func withinQuota(quota *uv.Quota, op, path string, open func() error) error {
	if !quota.Take() {
		return &uv.Error{Op: op, Path: path, Errno: unix.EMFILE}
	}
	err := open()
	if err != nil {
		quota.Return()
	}
	return err
}

func (m *module) close(c call) job {
	fd := m.descriptorNumber(c.Argument(0))
	if m.isBorrowed(fd) {
		return job{Work: func() error { return nil }}
	}
	file := m.fileOf(fd)
	if m.opened[file] == nil {
		m.warnOfDescriptor(file, "closed but not opened in unmanaged mode")
	}
	m.forget(file)
	return job{Work: file.Close, Releases: true}
}

// addClose adds close, whose callback is optional.
func (m *module) addClose(exports *jsbind.Object) {
	m.r.Method(exports, "closeSync", 1, m.r.SyncForm(m.close))
	m.r.Method(exports, "close", 1, func(c call) value {
		j := m.close(c)
		done := func(failure, _ value) {
			if failure != nil {
				panic(failure)
			}
		}
		if !jsbind.IsUndefined(c.Argument(1)) {
			done = m.r.CallBack(m.r.CheckFunc(c.Argument(1), "cb"), nil)
		}
		m.r.Submit(j, done)
		return jsbind.Undefined
	})
}

func (m *module) fsync(c call) job     { return job{Work: m.descriptor(c.Argument(0)).Sync} }
func (m *module) fdatasync(c call) job { return job{Work: m.descriptor(c.Argument(0)).DataSync} }

func (m *module) ftruncate(c call) job {
	file, size := m.descriptor(c.Argument(0)), m.truncatedSize(c.Argument(1))
	return job{Work: func() error { return file.Truncate(size) }}
}

func (m *module) truncate(c call) job {
	size := m.truncatedSize(c.Argument(1))
	opening := m.opening(c.Argument(0), m.r.Int(unix.O_RDWR), "", nil)
	return job{Work: func() error {
		return opening.use(func(file uv.File) error { return file.Truncate(size) })
	}}
}

func (m *module) truncatedSize(v value) int64 {
	if jsbind.IsUndefined(v) {
		return 0
	}
	return int64(max(m.r.CheckInt(v, "len", -jsbind.MaxSafeInteger, jsbind.MaxSafeInteger), 0))
}
