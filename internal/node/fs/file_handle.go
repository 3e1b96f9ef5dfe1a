package fs

import (
	"cmp"
	_ "embed"
	"fmt"
	"runtime"
	"weak"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

//go:embed file_handle.js
var fileHandleSource string

var fileHandleScript = jsbind.NewScript("node:internal/fs/promises", fileHandleSource)

// fileHandle is the state of a FileHandle.
type fileHandle struct {
	events.Emitter
	m *module
	// file is -1 once it is really being closed.
	file uv.File
	// users counts the operations in flight, which closing has to wait for: the
	// descriptor's number could otherwise pass to another file under them.
	users int
	// closing is set from the call of close until the file is closed.
	closing *jsbind.Deferred
	opened  *openFile
}

func (m *module) openHandle(c call) job {
	return m.openAs(c, func(file uv.File, from origin) value { return m.newHandle(file, from) })
}

func (m *module) newHandle(file uv.File, from origin) *jsbind.Object {
	h := &fileHandle{m: m, file: file}
	object := newEmitter(m.r, handleClassOf(m.r).Class, h, &h.Emitter)
	// Packages detach this method from its handle.
	m.r.Method(object, "close", 0, func(call) value { return h.close() })
	h.opened = m.track(file, from)
	h.opened.cleanup = runtime.AddCleanup(h, closeLostFile, lostFile{file, h.opened, weak.Make(m)})
	return object
}

// Transfer implements clone.Transferable.
func (h *fileHandle) Transfer() clone.Builder {
	if h.users > 0 || h.closing != nil || h.file < 0 {
		panic(events.NewDOMException(h.m.r, "The FileHandle cannot be transferred while in use", "DataCloneError"))
	}
	file, from := h.detachDescriptor(), h.opened.origin
	return func(r *jsbind.Realm) *jsbind.Object { return moduleOf(r).newHandle(file, from) }
}

// newEmitter makes an instance of a class whose state embeds the given Emitter.
func newEmitter[T any](r *jsbind.Realm, class *jsbind.Class[T], state *T, emitter *events.Emitter) *jsbind.Object {
	object := class.Wrap(state)
	emitter.Init(r, object)
	jsbind.Attach(object, emitter)
	return object
}

// A lostFile is the descriptor of a FileHandle that was collected while open. Its
// module is weak, or a handle in a global variable would keep its realm for ever.
type lostFile struct {
	file   uv.File
	opened *openFile
	module weak.Pointer[module]
}

func closeLostFile(lost lostFile) {
	m := lost.module.Value()
	if m == nil {
		_ = lost.file.Close() // There is nobody left to tell.
		return
	}
	// Only the loop knows whether the number still means this file.
	m.r.Loop.Post(func() {
		if m.opened[lost.file] != lost.opened {
			return
		}
		m.forget(lost.file)
		_ = lost.file.Close() // The warning says enough.
		m.r.Enter(nil, func() {
			m.r.Warn(fmt.Sprintf("Closing file descriptor %d on garbage collection", lost.file), "Warning", "")
			m.r.Deprecate("DEP0137", "Closing a FileHandle object on garbage collection is deprecated. "+
				"Please close FileHandle objects explicitly using FileHandle.prototype.close(). In the future, "+
				"an error will be thrown if a file descriptor is closed during garbage collection.")
		})
	})
}

type handleClass struct {
	*jsbind.Class[fileHandle]
	// glue is what file_handle.js returns, once something needs it.
	glue *jsbind.Object
}

func handleClassOf(r *jsbind.Realm) *handleClass { return jsbind.Shared(r, (*handleClass).setup) }

func (class *handleClass) setup(r *jsbind.Realm) {
	class.Class = jsbind.NewClass[fileHandle](r, jsbind.ClassSpec{
		Name: "FileHandle", Style: jsbind.Modern, Parent: events.Constructor(r),
	})
	m := moduleOf(r)
	class.Getter("fd", func(h *fileHandle) value { return r.Int(int(h.file)) })

	methodNames := map[string]string{
		"fchmod": "chmod", "fchown": "chown", "fdatasync": "datasync", "fstat": "stat",
		"fsync": "sync", "ftruncate": "truncate", "futimes": "utimes",
	}
	for _, e := range append(m.descriptorOperations(), entry{"readFile", 2, m.readFile}) {
		class.Method(cmp.Or(methodNames[e.name], e.name), e.length-1, func(h *fileHandle, c call) value {
			return h.perform(e, c)
		})
	}
	// The flags of open decide whether either of these appends.
	for _, name := range []string{"writeFile", "appendFile"} {
		class.Method(name, 2, func(h *fileHandle, c call) value {
			if isIterable(r, c.Argument(0)) {
				return class.callGlue(r, "writeChunks", h.Object, c.Argument(0), c.Argument(1))
			}
			return h.perform(entry{"writeFile", 3, m.writeFile}, c)
		})
	}
	for _, name := range []string{"createReadStream", "createWriteStream", "readLines", "readableWebStream"} {
		class.Method(name, 0, func(h *fileHandle, c call) value { return class.callGlue(r, name, h.Object, c.Argument(0)) })
	}
	class.SymbolMethod(r.WellKnownSymbol("asyncDispose"), func(h *fileHandle, _ call) value { return h.close() })
}

func (class *handleClass) callGlue(r *jsbind.Realm, name string, args ...value) value {
	if class.glue == nil {
		native := r.NewObject()
		r.Method(native, "isClosing", 1, func(c call) value { return r.Bool(class.Self(c.Argument(0)).closing != nil) })
		r.Method(native, "checkOptions", 1, func(c call) value {
			m := moduleOf(r)
			m.flag(m.options(c.Argument(0)).object, "flush", false)
			return jsbind.Undefined
		})
		class.glue = fileHandleScript.Run(r, native).(*jsbind.Object)
	}
	return r.Invoke(class.glue, name, args...)
}

// isIterable recognises the data that the promise forms write piece by piece.
func isIterable(r *jsbind.Realm, data value) bool {
	object, ok := data.(*jsbind.Object)
	if _, isView := r.Bytes(data); !ok || isView {
		return false
	}
	return jsbind.IsFunction(object.GetSymbol(r.WellKnownSymbol("asyncIterator"))) ||
		jsbind.IsFunction(object.GetSymbol(goja.SymIterator))
}

// addHandleForms lets the whole-file promise forms take a FileHandle for a path,
// and iterables for data.
func (m *module) addHandleForms(exports *jsbind.Object) {
	r := m.r
	for _, e := range []struct {
		entry
		flags string
	}{
		{entry{"readFile", 2, m.readFile}, ""},
		{entry{"writeFile", 3, m.writeFile}, "w"},
		{entry{"appendFile", 3, m.appendFile}, "a"},
	} {
		byPath := m.r.PromiseForm(func(c call) job {
			if isDescriptor(c.Argument(0)) {
				PathText(r, c.Argument(0), "path")
			}
			return e.operation(c)
		})
		r.Method(exports, e.name, e.length, func(c call) value {
			if h := jsbind.StateOf[fileHandle](c.Argument(0)); h != nil {
				return r.Invoke(h.Object, e.name, jsbind.Rest(c, 1)...)
			}
			if e.flags != "" && isIterable(r, c.Argument(1)) {
				return handleClassOf(r).callGlue(r, "writeChunksTo", c.Argument(0), c.Argument(1), c.Argument(2), r.String(e.flags))
			}
			return byPath(c)
		})
	}
}

// perform runs an operation on the handle's descriptor.
func (h *fileHandle) perform(e entry, c call) value {
	r := h.m.r
	return r.Async(func(d *jsbind.Deferred) {
		if h.file < 0 {
			err := r.NewError("Error", "file closed")
			jsbind.Define(err, "code", r.String("EBADF"))
			jsbind.Define(err, "syscall", r.String(e.name))
			panic(err)
		}

		j := e.operation(prepend(r.Int(int(h.file)), c))
		h.users++
		h.m.r.Submit(j.Holding(d), func(failure, result value) {
			if failure == nil && j.Echo != nil {
				shape, shaped := shapeOf(e.name), r.CreateObject(nil)
				jsbind.Define(shaped, shape.count, result)
				jsbind.Define(shaped, shape.buffer, j.Echo)
				result = shaped
			}
			jsbind.Settle(d)(failure, result)
			h.users--
			h.closeIfUnused()
		})
	})
}

func (h *fileHandle) close() value {
	if h.closing != nil {
		return h.closing.Promise
	}
	d := h.m.r.NewDeferred()
	if h.file < 0 {
		d.Resolve(nil)
		return d.Promise
	}
	h.closing = d
	h.closeIfUnused()
	h.Emit("close")
	return d.Promise
}

// detachDescriptor takes the descriptor away from the handle, still open.
func (h *fileHandle) detachDescriptor() uv.File {
	file := h.file
	h.file = -1
	// If the script has closed it by number, that number may be another file's now.
	if h.m.opened[file] != h.opened {
		return notAFile(0)
	}
	h.m.forget(file)
	return file
}

func (h *fileHandle) closeIfUnused() {
	if h.closing == nil || h.users > 0 || h.file < 0 {
		return
	}
	h.m.r.Submit(job{Work: h.detachDescriptor().Close, Releases: true}, func(failure, _ value) {
		d := h.closing
		h.closing = nil
		jsbind.Settle(d)(failure, nil)
	})
}
