package fs

import (
	"math"
	"path/filepath"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// dir is the state of an fs.Dir.
type dir struct {
	m          *module
	path       string
	options    options
	recursive  bool
	bufferSize int

	// The fields below belong to the one operation in progress.
	files uv.FS
	// current is being read, and has the path currentPath. Those in unread follow.
	current     uv.Dir
	currentPath string
	unread      []string
	buffered    []uv.Entry

	operations serial
	closed     bool
}

func (m *module) opendir(c call) job {
	d := &dir{m: m}
	d.files, d.path = m.path(c.Argument(0), "path", reading)
	d.options = m.options(c.Argument(1))
	d.recursive = d.options.get("recursive").ToBoolean()
	d.bufferSize = m.r.IntOption(d.options.object, "bufferSize", 32, 1, math.MaxUint32)
	d.currentPath = d.path

	return job{
		Work: func() error {
			return withinQuota(m.r.Host.Descriptors, "opendir", d.path, func() (err error) {
				d.current, err = d.files.OpenDir(d.path)
				return err
			})
		},
		Result: func() value { return dirClassOf(m.r).Wrap(d) },
	}
}

type dirClass struct{ *jsbind.Class[dir] }

func dirClassOf(r *jsbind.Realm) *dirClass { return jsbind.Shared(r, (*dirClass).setup) }

func (class *dirClass) setup(r *jsbind.Realm) {
	class.Class = jsbind.NewClass[dir](r, jsbind.ClassSpec{
		Name: "Dir", Length: 3, Style: jsbind.Modern,
		Init: func(*jsbind.Object, call) { panic(r.MissingArgs("handle")) },
	})
	r.HiddenAccessor(class.Prototype, "path", func(this value) value { return r.String(class.Self(this).path) }, nil)

	class.Method("read", 1, func(d *dir, c call) value { return d.async(c.Argument(0), d.read) })
	class.Method("close", 1, func(d *dir, c call) value { return d.async(c.Argument(0), d.close) })
	class.Method("readSync", 0, func(d *dir, _ call) value { return d.sync(d.read) })
	class.Method("closeSync", 0, func(d *dir, _ call) value { return d.sync(d.close) })

	entries := class.Method("entries", 0, func(d *dir, _ call) value { return d.entries() })
	jsbind.DefineSymbol(class.Prototype, r.WellKnownSymbol("asyncIterator"), entries)
	class.SymbolMethod(r.WellKnownSymbol("dispose"), func(d *dir, _ call) value { return d.sync(d.closeIfOpen) })
	class.SymbolMethod(r.WellKnownSymbol("asyncDispose"), func(d *dir, _ call) value {
		return d.async(jsbind.Undefined, d.closeIfOpen)
	})
}

func (d *dir) sync(operate func() job) value {
	if d.operations.busy() {
		panic(d.m.r.Error("ERR_DIR_CONCURRENT_OPERATION",
			"Cannot do synchronous work on directory handle with concurrent asynchronous operations"))
	}
	return d.m.r.Perform(operate())
}

// async returns a promise if there is no callback.
func (d *dir) async(callback value, operate func() job) value {
	r := d.m.r
	if jsbind.IsUndefined(callback) {
		return r.Async(func(deferred *jsbind.Deferred) { d.enqueue(operate, jsbind.Settle(deferred)) })
	}
	d.enqueue(operate, d.m.r.CallBack(r.CheckFunc(callback, "callback"), nil))
	return jsbind.Undefined
}

func (d *dir) enqueue(operate func() job, done outcome) {
	d.operations.add(func() {
		d.m.r.Submit(operate(), func(failure, result value) {
			d.operations.next()
			done(failure, result)
		})
	})
}

func closedDir() job {
	return job{Work: func() error {
		return &jsbind.CodedError{Code: "ERR_DIR_CLOSED", Message: "Directory handle was closed"}
	}}
}

func (d *dir) read() job {
	if d.closed {
		return closedDir()
	}
	return job{Work: d.fill, Result: d.take}
}

// fill reads more entries if none are buffered.
func (d *dir) fill() (err error) {
	for len(d.buffered) == 0 {
		d.buffered, err = d.current.Read(d.bufferSize)
		if err != nil {
			return err
		}
		if len(d.buffered) > 0 || len(d.unread) == 0 {
			return nil
		}

		path := d.unread[0]
		d.unread = d.unread[1:]
		next, err := d.files.OpenDir(path)
		if err != nil {
			return err
		}
		_ = d.current.Close() // It was only read.
		d.current, d.currentPath = next, path
	}
	return nil
}

// take returns the next buffered Dirent, or null.
func (d *dir) take() value {
	if len(d.buffered) == 0 {
		return jsbind.Null
	}
	entry := d.buffered[0]
	d.buffered = d.buffered[1:]
	if d.recursive && entry.Type.IsDir() {
		d.unread = append(d.unread, filepath.Join(d.currentPath, entry.Name))
	}
	return direntClassOf(d.m.r).create(d.m.name(entry.Name, &d.options), entry.Type, d.m.r.String(d.currentPath))
}

func (d *dir) close() job {
	if d.closed {
		return closedDir()
	}
	d.closed = true
	d.m.r.Host.Descriptors.Return()
	return job{Work: d.current.Close, Releases: true}
}

func (d *dir) closeIfOpen() job {
	if d.closed {
		return job{Work: func() error { return nil }}
	}
	return d.close()
}

func (d *dir) entries() value {
	iterator := &asyncIterator{
		r: d.m.r,
		pull: func(deliver outcome) {
			if !d.closed && !d.operations.busy() && len(d.buffered) > 0 {
				deliver(nil, d.take())
				return
			}
			d.enqueue(d.read, func(failure, entry value) {
				if jsbind.IsNullish(entry) {
					entry = nil
				}
				deliver(failure, entry)
			})
		},
		release: func(done outcome) { d.enqueue(d.close, done) },
	}
	return iterator.object()
}
