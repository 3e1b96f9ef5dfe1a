package fs

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// Access is what an operation is about to do with a path.
type Access uint8

// The kinds of access. They combine with |.
const (
	Read Access = 1 << iota
	Write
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
func (m *module) path(v value, name string, access Access) (uv.FS, string) {
	path := PathText(m.r, v, name)
	m.permit(path, access)
	return m.files(), path
}

func (m *module) permit(path string, access Access) {
	if access&Read != 0 {
		m.r.Check(m.guarded().permit(jsbind.ReadFiles, path))
	}
	if access&Write != 0 {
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
	case isURL(v):
		v = r.Invoke(r.Require("url").(*jsbind.Object), "fileURLToPath", v)
		path = v.String()
	default:
		panic(r.InvalidArgType(name, v, "string", "Buffer", "URL"))
	}

	if strings.IndexByte(path, 0) >= 0 {
		panic(r.InvalidArgValue(name, v, "must be a string, Uint8Array, or URL without null bytes"))
	}
	return path
}

// isURL accepts any library's WHATWG URL, but not the result of url.parse.
func isURL(v value) bool {
	return jsbind.Get(v, "href").ToBoolean() && jsbind.Get(v, "protocol").ToBoolean() &&
		jsbind.IsUndefined(jsbind.Get(v, "auth")) && jsbind.IsUndefined(jsbind.Get(v, "path"))
}
