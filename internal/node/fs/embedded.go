package fs

import (
	"io"
	"runtime"
	"slices"
	"strconv"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// This file adapts descriptors to a realm that shares its process. There 0, 1 and 2
// mean the realm's own standard streams, which need not be files at all, and files
// that a script leaves open are closed along with its loop.

// notAFile stands for a standard stream that has no descriptor. System calls on it
// fail with EBADF.
func notAFile(standard int) uv.File { return uv.File(-1 - standard) }

func (m *module) isBorrowed(fd int) bool { return fd <= stdio.Stderr && !m.r.Host.OwnsProcess() }

func (m *module) fileOf(fd int) uv.File {
	if !m.isBorrowed(fd) {
		if _, own := m.opened[uv.File(fd)]; !own && m.r.Host.Guard != nil {
			m.r.Check(m.r.Host.Permit(jsbind.Descriptors, strconv.Itoa(fd)))
		}
		return uv.File(fd)
	}
	if actual, ok := stdio.Descriptor(m.r, fd); ok {
		return uv.File(actual)
	}
	return notAFile(fd)
}

// NewStdinStream makes the ReadStream of a standard input that is a file.
func NewStdinStream(r *jsbind.Realm) *jsbind.Object {
	options := r.NewObject()
	jsbind.Define(options, "fd", r.Int(stdio.Stdin))
	jsbind.Define(options, "autoClose", r.Bool(false))
	return r.Construct(streamClassesOf(r).read.Constructor, jsbind.Null, options)
}

// hostReader returns the embedder's reader if file stands for it, or else nil.
func (m *module) hostReader(file uv.File) io.Reader {
	if file != notAFile(stdio.Stdin) {
		return nil
	}
	if m.r.Host.Stdin == nil {
		return io.MultiReader()
	}
	return m.r.Host.Stdin
}

// hostWrite writes to the embedder's writer if file stands for one, and returns work
// that only reports how it went: the writer belongs to the loop's goroutine.
func (m *module) hostWrite(file uv.File, buffers ...[]byte) (report func() (int, error), ok bool) {
	for _, standard := range []int{stdio.Stdout, stdio.Stderr} {
		if file == notAFile(standard) {
			data := slices.Concat(buffers...)
			err := stdio.Write(m.r, standard, data)
			return func() (int, error) { return len(data), err }, true
		}
	}
	return nil, false
}

// An origin is how a descriptor was opened.
type origin struct {
	path string
	use  uv.Use
}

// An openFile is what is known of a descriptor that the script has opened.
type openFile struct {
	origin
	identity uv.Stat // only where the realm shares its process
	// cleanup would close it when its FileHandle is collected, if it has one.
	cleanup runtime.Cleanup
}

// track notes that a descriptor is the script's, until forget.
func (m *module) track(file uv.File, from origin) *openFile {
	opened, shared := &openFile{origin: from}, !m.r.Host.OwnsProcess()
	if m.opened == nil {
		m.opened = map[uv.File]*openFile{}
		if shared {
			m.r.Loop.OnClose(m.closeOpened)
		}
	}
	if shared {
		opened.identity, _ = file.Stat()
	}
	m.forget(file) // A socket may have taken over the last one with this number.
	m.opened[file] = opened
	return opened
}

func (m *module) forget(file uv.File) {
	if opened := m.opened[file]; opened != nil {
		opened.cleanup.Stop()
		delete(m.opened, file)
		m.r.Host.Descriptors.Return()
	}
}

// BecomeWorker applies a worker's trackUnmanagedFds. A worker of an embedded runtime
// may not leave files open in its host.
func BecomeWorker(r *jsbind.Realm, tracks bool) {
	m := moduleOf(r)
	m.warnsOfDescriptors = tracks
	m.keepsDescriptors = !tracks && r.Host.Role != jsbind.Embedded
}

func (m *module) warnOfDescriptor(file uv.File, problem string) {
	if m.warnsOfDescriptors {
		m.r.Warn("File descriptor "+strconv.Itoa(int(file))+" "+problem, "Warning", "")
	}
}

func (m *module) closeOpened() {
	for file, opened := range m.opened {
		if m.keepsDescriptors && opened.cleanup == (runtime.Cleanup{}) {
			continue // Only a FileHandle has a cleanup, and that is always closed.
		}
		m.forget(file)
		// A socket may have taken the descriptor over and closed it, and the number
		// may be the embedder's by now.
		if current, err := file.Stat(); err == nil && current.SameFile(&opened.identity) {
			_ = file.Close() // There is nobody left to tell.
		}
	}
}
