package wasi

import (
	"maps"
	"runtime"
	"slices"
	"sync"
	"syscall"

	wasmsys "github.com/tetratelabs/wazero/experimental/sys"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// descriptors counts what a runtime's modules have open against its limit. A module need not
// close its files: that happens when it is collected, or when the runtime ends.
type descriptors struct {
	sync.Mutex
	quota *uv.Quota
	held  map[*descriptor]bool
}

// A descriptor is [noFile] for a preopened directory, or one in a mount.
type descriptor struct{ uv.File }

const noFile uv.File = -1

func (d *descriptors) setup(r *jsbind.Realm) {
	d.quota, d.held = r.Host.Descriptors, map[*descriptor]bool{}
	r.AtEnd(func() {
		d.Lock()
		remaining := slices.Collect(maps.Keys(d.held))
		d.Unlock()
		for _, each := range remaining {
			d.abandon(each)
		}
	})
}

func (d *descriptors) open(files uv.FS, path string, flags int) (*descriptor, error) {
	if !d.quota.Take() {
		return nil, syscall.EMFILE
	}
	opened, err := files.Open(path, flags, 0o666)
	if uv.ErrnoOf(err) == syscall.EISDIR && files.IsMounted(path) {
		opened, err = noFile, nil
	}
	if err != nil {
		d.quota.Return()
		return nil, err
	}
	held := &descriptor{opened}
	d.Lock()
	defer d.Unlock()
	d.held[held] = true
	return held, nil
}

// close may be called again, and from any goroutine.
func (d *descriptors) close(held *descriptor) error {
	d.Lock()
	defer d.Unlock()
	if !d.held[held] {
		return nil
	}
	delete(d.held, held)
	d.quota.Return()
	if held.File == noFile {
		return nil
	}
	return held.Close()
}

func (d *descriptors) abandon(held *descriptor) { _ = d.close(held) } // There is nobody to tell.

func (p *preopen) open(path string, flags int) (wasmsys.File, error) {
	table := jsbind.Shared(p.Realm, (*descriptors).setup)
	// wazero opens the directory itself before anything else, and traps if that fails.
	if path == "." && !p.isOpen {
		p.isOpen = true
		return &file{preopen: p, path: path, held: &descriptor{noFile}, table: table, isDir: true}, nil
	}
	held, err := table.open(p.files, path, flags)
	if err != nil {
		return nil, err
	}
	opened := &file{preopen: p, path: path, held: held, table: table, flags: flags}
	opened.cleanup = runtime.AddCleanup(opened, table.abandon, held)
	status, err := opened.stat()
	opened.isDir = status.IsDir()
	if err == nil && flags&unix.O_DIRECTORY != 0 && !opened.isDir {
		err = syscall.ENOTDIR
	}
	if err != nil {
		table.abandon(held)
		return nil, err
	}
	return opened, nil
}
