package permission

import (
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// Disk returns the file system as a host's module loader may see it.
func Disk(host *jsbind.Host) resolve.FileSystem { return disk{files: host.Files()} }

type disk struct {
	// OS reads links, since the way to a permitted file can lead through forbidden ones.
	resolve.OS
	files uv.FS
}

func (d disk) Stat(name string) (fs.FileInfo, error) {
	status, err := d.files.Stat(name)
	if err != nil {
		return nil, err
	}
	return fileInfo{filepath.Base(name), status}, nil
}

// ReadFile hides a forbidden file, such as a package.json further up the tree.
func (d disk) ReadFile(name string) ([]byte, error) {
	content, err := d.files.ReadFile(name)
	if _, refused := errors.AsType[*uv.RefusedError](err); refused {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return content, err
}

type fileInfo struct {
	name   string
	status uv.Stat
}

func (f fileInfo) Name() string       { return f.name }
func (f fileInfo) Size() int64        { return f.status.Size }
func (f fileInfo) ModTime() time.Time { return time.Unix(f.status.Mtime.Sec, f.status.Mtime.Nsec) }
func (f fileInfo) IsDir() bool        { return f.status.IsDir() }
func (f fileInfo) Sys() any           { return nil }

func (f fileInfo) Mode() fs.FileMode {
	mode := fs.FileMode(f.status.Mode).Perm()
	switch f.status.Type() {
	case unix.S_IFREG:
		return mode
	case unix.S_IFDIR:
		return mode | fs.ModeDir
	}
	return mode | fs.ModeIrregular
}
