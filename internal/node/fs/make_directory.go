package fs

import (
	"strings"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

func (m *module) mkdir(c call) job {
	files, path := m.path(c.Argument(0), "path", writing)
	mode, recursive := c.Argument(1), false
	switch jsbind.TypeOf(mode) {
	case "number", "string":
	default:
		recursive = m.r.BoolOption(mode, "recursive", false)
		mode = jsbind.Get(mode, "mode")
	}
	bits := m.modeOr(mode, defaultDirMode)
	if !recursive {
		return job{Work: func() error { return files.Mkdir(path, bits) }}
	}

	var first string
	return job{
		Work: func() (err error) {
			first, err = files.MkdirAll(path, bits)
			return err
		},
		Result: func() value {
			if first == "" {
				return nil
			}
			return m.r.String(first)
		},
	}
}

func (m *module) mkdtemp(c call) job {
	return m.makeTemporary(c, func(name value, _ string) value { return name })
}

func (m *module) mkdtempDisposableSync(c call) job {
	return m.makeDisposable(c, "dispose", m.r.SyncForm)
}

func (m *module) mkdtempDisposable(c call) job {
	return m.makeDisposable(c, "asyncDispose", m.r.PromiseForm)
}

func (m *module) makeDisposable(c call, symbol string, form func(jsbind.Operation) jsbind.Native) job {
	return m.makeTemporary(c, func(name value, absolute string) value {
		object := m.r.NewObject()
		jsbind.Define(object, "path", name)
		remove := m.r.Method(object, "remove", 0, form(func(call) job {
			files := m.files(writing)
			return job{Work: func() error { return files.RemoveAll(absolute) }}
		}))
		jsbind.DefineSymbol(object, m.r.WellKnownSymbol(symbol), remove)
		return object
	})
}

func (m *module) makeTemporary(c call, present func(name value, absolute string) value) job {
	options := m.options(c.Argument(1))
	files, path := m.files(writing), PathText(m.r, c.Argument(0), "prefix")
	m.permit(path+"XXXXXX", writing)
	if strings.HasSuffix(path, "X") {
		m.warnOfTemplate()
	}
	dir := uv.FS{Dir: m.r.Host.Dir}
	return job{
		Work: func() (err error) {
			path, err = files.MkdirTemp(path)
			return err
		},
		Result: func() value { return present(m.name(path, &options), dir.Resolve(path)) },
	}
}

func (m *module) warnOfTemplate() {
	if !m.warnedOfTemplate {
		m.warnedOfTemplate = true
		m.r.Warn("mkdtemp() templates ending with X are not portable. "+
			"For details see: https://nodejs.org/api/fs.html", "Warning", "")
	}
}
