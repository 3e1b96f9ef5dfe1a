package wasi

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	wasmsys "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"github.com/tetratelabs/wazero/sys"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/web/webassembly"
	"github.com/gonode/gonode/jsbind"
)

// A stream is one of a module's standard streams. It goes through node:fs, which knows what a
// descriptor means in this runtime and whether the script may use it.
type stream struct {
	realm      *jsbind.Realm
	descriptor jsbind.Value
}

func (s stream) transfer(method string, data []byte) (count int, err error) {
	defer webassembly.CarryPanic()
	r := s.realm
	view := buffer.NewUint8Array(r, data[:len(data):len(data)])
	thrown := r.Try(func() {
		count = int(r.Invoke(r.Require("fs").(*jsbind.Object), method, s.descriptor, view).ToInteger())
	})
	if thrown == nil {
		return count, nil
	}
	if jsbind.Get(thrown, "code").String() == "EAGAIN" {
		return 0, wasmsys.EAGAIN
	}
	return 0, wasmsys.EIO
}

func (s stream) Read(data []byte) (int, error) {
	count, err := s.transfer("readSync", data)
	if count == 0 && err == nil {
		return 0, io.EOF
	}
	return count, err
}

func (s stream) Write(data []byte) (int, error) { return s.transfer("writeSync", data) }

// A directory is a preopened one. Each path must stay inside it, and within the runtime's permissions.
type directory struct {
	files wasmsys.FS
	root  string // without symbolic links
	host  *jsbind.Host
}

func newDirectory(r *jsbind.Realm, path string) *directory {
	path = r.Host.Abs(path)
	r.Check(r.Host.Permit(jsbind.ReadFiles, path))
	root, err := filepath.EvalSymlinks(path)
	if err != nil {
		panic(r.Error("UVWASI_ENOENT", "UVWASI_ENOENT, uvwasi_init"))
	}
	return &directory{sysfs.DirFS(root), root, r.Host}
}

// The last part of a path is either followed, if it is a symbolic link, or taken as it is.
const follow, asItIs = true, false

func (d *directory) permits(access jsbind.Access, path string, followLast bool) bool {
	// Joining would clean the path, which changes the meaning of ".." after a link.
	full := d.root + "/" + path
	parent, last := filepath.Split(full)
	resolved, err := filepath.EvalSymlinks(parent)
	if err != nil {
		// The call will fail too, and may say why if the part that exists is within reach.
		return strings.Contains(path, "/") && d.permits(jsbind.ReadFiles, path[:strings.LastIndex(path, "/")], follow)
	}
	resolved = filepath.Join(resolved, last)
	if info, err := os.Lstat(resolved); followLast && err == nil && info.Mode()&fs.ModeSymlink != 0 {
		// Creating a file through a link that dangles could put it anywhere.
		resolved, err = filepath.EvalSymlinks(resolved)
		if err != nil {
			return false
		}
	}
	relative, err := filepath.Rel(d.root, resolved)
	return err == nil && filepath.IsLocal(relative) && (d.host.Guard == nil || d.host.Guard.PermitsReal(access, resolved))
}

// change runs an operation that writes to some paths.
func (d *directory) change(operation func() wasmsys.Errno, followLast bool, paths ...string) wasmsys.Errno {
	for _, path := range paths {
		if !d.permits(jsbind.WriteFiles, path, followLast) {
			return wasmsys.EPERM
		}
	}
	return operation()
}

func (d *directory) OpenFile(path string, flags wasmsys.Oflag, mode fs.FileMode) (wasmsys.File, wasmsys.Errno) {
	writes := flags&(wasmsys.O_RDWR|wasmsys.O_WRONLY|wasmsys.O_CREAT|wasmsys.O_TRUNC) != 0
	followLast := flags&wasmsys.O_NOFOLLOW == 0
	if !d.permits(jsbind.ReadFiles, path, followLast) || writes && !d.permits(jsbind.WriteFiles, path, followLast) {
		return nil, wasmsys.EPERM
	}
	file, errno := d.files.OpenFile(path, flags, mode)
	if errno == 0 && d.host.Guard != nil && !d.permits(jsbind.WriteFiles, path, followLast) {
		file = readOnlyFile{file}
	}
	return file, errno
}

// A readOnlyFile refuses the one change that a descriptor for reading allows.
type readOnlyFile struct{ wasmsys.File }

func (readOnlyFile) Utimens(_, _ int64) wasmsys.Errno { return wasmsys.EPERM }

func (d *directory) Lstat(path string) (sys.Stat_t, wasmsys.Errno) {
	if !d.permits(jsbind.ReadFiles, path, asItIs) {
		return sys.Stat_t{}, wasmsys.EPERM
	}
	return d.files.Lstat(path)
}

func (d *directory) Stat(path string) (sys.Stat_t, wasmsys.Errno) {
	if !d.permits(jsbind.ReadFiles, path, follow) {
		return sys.Stat_t{}, wasmsys.EPERM
	}
	return d.files.Stat(path)
}

func (d *directory) Readlink(path string) (string, wasmsys.Errno) {
	if !d.permits(jsbind.ReadFiles, path, asItIs) {
		return "", wasmsys.EPERM
	}
	return d.files.Readlink(path)
}

func (d *directory) Mkdir(path string, mode fs.FileMode) wasmsys.Errno {
	return d.change(func() wasmsys.Errno { return d.files.Mkdir(path, mode) }, asItIs, path)
}

func (d *directory) Chmod(path string, mode fs.FileMode) wasmsys.Errno {
	return d.change(func() wasmsys.Errno { return d.files.Chmod(path, mode) }, follow, path)
}

func (d *directory) Rename(from, to string) wasmsys.Errno {
	return d.change(func() wasmsys.Errno { return d.files.Rename(from, to) }, asItIs, from, to)
}

func (d *directory) Rmdir(path string) wasmsys.Errno {
	return d.change(func() wasmsys.Errno { return d.files.Rmdir(path) }, asItIs, path)
}

func (d *directory) Unlink(path string) wasmsys.Errno {
	return d.change(func() wasmsys.Errno { return d.files.Unlink(path) }, asItIs, path)
}

func (d *directory) Link(from, to string) wasmsys.Errno {
	return d.change(func() wasmsys.Errno { return d.files.Link(from, to) }, follow, from, to)
}

func (d *directory) Symlink(target, path string) wasmsys.Errno {
	if filepath.IsAbs(target) {
		return wasmsys.EPERM
	}
	return d.change(func() wasmsys.Errno { return d.files.Symlink(target, path) }, asItIs, path)
}

func (d *directory) Utimens(path string, accessed, modified int64) wasmsys.Errno {
	return d.change(func() wasmsys.Errno { return d.files.Utimens(path, accessed, modified) }, follow, path)
}
