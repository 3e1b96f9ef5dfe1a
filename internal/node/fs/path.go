package fs

import (
	"cmp"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/url"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

const (
	reading = uv.Reading
	writing = uv.Writing
)

// files returns the file system for one kind of work, from the realm's working directory.
// It is what enforces permissions.
func (m *module) files(use uv.Use) uv.FS {
	files := m.r.Host.FilesFor(use)
	if m.r.Host.OwnsProcess() && files.Mounts == nil {
		files.Dir = "" // The process's own is right even after it has been moved.
	}
	return files
}

// path checks a path argument.
func (m *module) path(v value, name string, use uv.Use) (uv.FS, string) {
	path := PathText(m.r, v, name)
	m.permit(path, use)
	return m.files(use), path
}

// permit throws at the call, as Node does, for a path that is plainly forbidden.
func (m *module) permit(path string, use uv.Use) {
	host := m.r.Host
	if host.Guard == nil || host.Files().IsMounted(path) {
		return
	}
	path = uv.FS{Dir: host.Dir}.Resolve(path)
	if use&reading != 0 {
		m.r.Check(host.Permit(jsbind.ReadFiles, path))
	}
	if use&writing != 0 {
		m.r.Check(host.Permit(jsbind.WriteFiles, path))
	}
}

// permitLinks allows making symbolic links only to a script that may go anywhere.
// Another could mislead the programs that use its files later.
func permitLinks(host *jsbind.Host) error {
	return cmp.Or(host.Permit(jsbind.WriteFiles, "/"), host.Permit(jsbind.ReadFiles, "/"))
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
