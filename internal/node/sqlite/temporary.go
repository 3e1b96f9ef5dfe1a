package sqlite

import (
	"syscall"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A temporaryFile is the library's own, which has no name that a script could choose. It needs no
// permission, so a runtime that may not write everywhere gets only as many bytes as it has memory.
type temporaryFile struct {
	vfs.File
	m    *module
	size int64
}

func (f *files) openTemporary(flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	quota := f.host.Descriptors
	if !quota.Take() {
		return nil, flags, f.failure(&uv.Error{Op: "open", Errno: syscall.EMFILE}, cannotOpen)
	}
	opened, flags, err := vfs.Find("").Open("", flags)
	if err != nil {
		quota.Return()
		return nil, flags, err
	}
	return &temporaryFile{File: opened, m: f.m}, flags, nil
}

func (t *temporaryFile) WriteAt(data []byte, offset int64) (int, error) {
	host, growth := t.m.Host, max(offset+int64(len(data))-t.size, 0)
	if host.NativeMemory > 0 && t.m.temporaryBytes+growth > host.NativeMemory && host.Permit(jsbind.WriteFiles, "/") != nil {
		return 0, sqlite3.FULL
	}
	t.size += growth
	t.m.temporaryBytes += growth
	return t.File.WriteAt(data, offset)
}

func (t *temporaryFile) Close() error {
	t.m.temporaryBytes -= t.size
	t.m.Host.Descriptors.Return()
	return t.File.Close()
}
