// Package fs owns node:fs and node:fs/promises. Each operation is written once,
// as a function that checks its arguments and returns a job; jsbind makes the
// sync, callback and promise functions of it. The system calls are package uv's.
package fs

import (
	_ "embed"

	"github.com/gonode/gonode/internal/node/constants"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

//go:embed utf8_stream.js
var utf8StreamSource string

var utf8StreamScript = jsbind.NewScript("node:internal/fs/utf8_stream", utf8StreamSource)

type (
	value = jsbind.Value
	call  = jsbind.Call
)

// module is one realm's file system state.
type module struct {
	r *jsbind.Realm

	// pollers holds the watchers of watchFile by absolute path.
	pollers map[string]*statWatcher
	// spareChunks are ReadStreams' buffers that were not handed on.
	spareChunks []chunk

	// opened describes the files that the script has open.
	opened map[uv.File]*openFile

	// A worker either warns of descriptors that it cannot account for, or leaves its own open when it ends.
	warnsOfDescriptors, keepsDescriptors bool

	warnedOfTemplate bool
}

func moduleOf(r *jsbind.Realm) *module {
	return jsbind.Shared(r, func(m *module, r *jsbind.Realm) { m.r = r })
}

// An entry names an operation. length counts its arguments without the callback.
type entry struct {
	name      string
	length    int
	operation jsbind.Operation
}

// listedAs makes an operation's jobs show among the active requests, under Node's name for them.
func listedAs(request string, operation jsbind.Operation) jsbind.Operation {
	return func(c jsbind.Call) jsbind.Job {
		listed := operation(c)
		listed.Request = request
		return listed
	}
}

// pathOperations have all three forms.
func (m *module) pathOperations() []entry {
	return []entry{
		{"access", 2, m.access},
		{"appendFile", 3, m.appendFile},
		{"chmod", 2, m.chmod},
		{"chown", 3, m.chown},
		{"copyFile", 3, m.copyFile},
		{"cp", 3, m.cp},
		{"lchown", 3, m.lchown},
		{"link", 2, m.link},
		{"lstat", 1, m.lstat},
		{"lutimes", 3, m.lutimes},
		{"mkdir", 2, m.mkdir},
		{"mkdtemp", 2, m.mkdtemp},
		{"opendir", 2, m.opendir},
		{"readdir", 2, m.readdir},
		{"readFile", 2, m.readFile},
		{"readlink", 2, m.readlink},
		{"rename", 2, m.rename},
		{"rm", 2, m.rm},
		{"rmdir", 2, m.rmdir},
		{"stat", 1, m.stat},
		{"statfs", 1, m.statfs},
		{"symlink", 3, m.symlink},
		{"truncate", 2, m.truncate},
		{"unlink", 1, m.unlink},
		{"utimes", 3, m.utimes},
		{"writeFile", 3, m.writeFile},
	}
}

// descriptorOperations have their promise form as a method of FileHandle.
func (m *module) descriptorOperations() []entry {
	return []entry{
		{"fchmod", 2, m.fchmod},
		{"fchown", 3, m.fchown},
		{"fdatasync", 1, m.fdatasync},
		{"fstat", 1, m.fstat},
		{"fsync", 1, m.fsync},
		{"ftruncate", 1, m.ftruncate},
		{"futimes", 3, m.futimes},
		{"read", 5, m.read},
		{"readv", 3, m.readv},
		{"write", 5, m.write},
		{"writev", 3, m.writev},
	}
}

// Module builds node:fs.
func Module(r *jsbind.Realm) jsbind.Value {
	m, exports := moduleOf(r), r.NewObject()
	for _, e := range append(m.pathOperations(), m.descriptorOperations()...) {
		m.addForms(exports, e)
	}
	m.addForms(exports, entry{"open", 3, m.open})
	m.addForms(exports, entry{"glob", 2, m.glob})
	r.Method(exports, "readSync", 5, m.r.SyncForm(m.readSync))
	m.addRealpath(exports)
	m.addClose(exports)
	m.addExists(exports)
	m.addPromisifyShapes(exports)

	m.addStreams(exports)
	r.Method(exports, "openAsBlob", 1, m.openAsBlob)
	r.Method(exports, "watch", 3, m.watch)
	r.Method(exports, "watchFile", 3, m.watchFile)
	r.Method(exports, "unwatchFile", 2, m.unwatchFile)
	r.Method(exports, "mkdtempDisposableSync", 2, m.r.SyncForm(m.mkdtempDisposableSync))
	r.Method(exports, "_toUnixTimestamp", 1, func(c call) value { return r.Number(m.seconds(c.Argument(0), "time")) })
	jsbind.Define(exports, "lchmod", jsbind.Undefined)
	jsbind.Define(exports, "lchmodSync", jsbind.Undefined)

	r.Lazy(exports, "Stats", func() value { return statsClassesOf(r).plain })
	r.Lazy(exports, "Dirent", func() value { return direntClassOf(r).constructor })
	r.Lazy(exports, "Dir", func() value { return dirClassOf(r).Constructor })
	r.Lazy(exports, "Utf8Stream", func() value { return utf8StreamScript.Run(r, nil) })
	r.Lazy(exports, "constants", func() value { return constants.FS(r) })
	r.Lazy(exports, "promises", func() value { return r.Require("fs/promises") })
	for name, bit := range map[string]int{"F_OK": 0, "X_OK": 1, "W_OK": 2, "R_OK": 4} {
		r.HiddenAccessor(exports, name, func(value) value {
			r.Deprecate("DEP0176", "fs."+name+" is deprecated, use fs.constants."+name+" instead")
			return r.Int(bit)
		}, nil)
	}
	return exports
}

func (m *module) addForms(exports *jsbind.Object, e entry) {
	m.r.Method(exports, e.name, e.length+1, m.r.CallbackForm(callbackName(e.name), listedAs("FSReqCallback", e.operation)))
	m.r.Method(exports, e.name+"Sync", e.length, m.r.SyncForm(e.operation))
}

func callbackName(operation string) string {
	if operation == "opendir" {
		return "callback"
	}
	return "cb"
}

// Promises builds node:fs/promises.
func Promises(r *jsbind.Realm) jsbind.Value {
	m, exports := moduleOf(r), r.NewObject()
	for _, e := range append(m.pathOperations(),
		entry{"open", 3, m.openHandle},
		entry{"realpath", 2, m.nativeRealpath},
		entry{"mkdtempDisposable", 2, m.mkdtempDisposable},
		entry{"lchmod", 2, m.lchmod},
	) {
		r.Method(exports, e.name, e.length, m.r.PromiseForm(listedAs("FSReqPromise", e.operation)))
	}
	m.addHandleForms(exports)
	r.Method(exports, "glob", 2, m.globIterator)
	r.Method(exports, "watch", 1, m.watchIterator)
	jsbind.Define(exports, "constants", constants.FS(r))
	return exports
}
