package fs

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/url"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// An intent is what an operation is about to do with a path.
type intent uint8

// The intents. They combine with |.
const (
	reading intent = 1 << iota
	writing
)

// files returns the file system as it looks from the realm's working directory.
func (m *module) files() uv.FS {
	if m.r.Host.OwnsProcess {
		return uv.FS{}
	}
	return uv.FS{Dir: m.r.Host.Dir}
}

func (m *module) guarded() guardedFS { return guardedFS{m.files(), m.r.Host} }

// path checks a path argument. Every path that reaches the system comes from here.
func (m *module) path(v value, name string, access intent) (uv.FS, string) {
	path := PathText(m.r, v, name)
	m.permit(path, access)
	return m.files(), path
}

func (m *module) permit(path string, access intent) {
	if access&reading != 0 {
		m.r.Check(m.guarded().permit(jsbind.ReadFiles, path))
	}
	if access&writing != 0 {
		m.r.Check(m.guarded().permit(jsbind.WriteFiles, path))
	}
}

// PathText accepts a string, a Buffer or a file URL, and returns the path's bytes.
func PathText(r *jsbind.Realm, v jsbind.Value, name string) string {
	var path string
	switch {
	case goja.IsString(v):
		path = v.String()
	case jsbind.IsUint8Array(v):
		data, _ := r.Bytes(v)
		path = string(data)
	case url.Is(v):
		path = url.ToPath(r, v)
		v = r.String(path)
	default:
		panic(r.InvalidArgType(name, v, "string", "Buffer", "URL"))
	}

	if strings.IndexByte(path, 0) >= 0 {
		panic(r.InvalidArgValue(name, v, "must be a string, Uint8Array, or URL without null bytes"))
	}
	return path
}
