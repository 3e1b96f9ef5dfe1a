// Package fs owns node:fs and node:fs/promises. Each operation is written once,
// as a function that checks its arguments and returns a job; forms.go makes the
// sync, callback and promise functions of it. The system calls are package uv's.
package fs

import (
	"github.com/gonode/gonode/internal/node/constants"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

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

	warnedOfTemplate bool
}

func moduleOf(r *jsbind.Realm) *module {
	return jsbind.Shared(r, func(m *module, r *jsbind.Realm) { m.r = r })
}

// An entry names an operation. length counts its arguments without the callback.
type entry struct {
	name      string
	length    int
	operation operation
}

// pathOperations have all three forms.
func pathOperations() []entry {
	return []entry{
		{"access", 2, (*module).access},
		{"appendFile", 3, (*module).appendFile},
		{"chmod", 2, (*module).chmod},
		{"chown", 3, (*module).chown},
		{"copyFile", 3, (*module).copyFile},
		{"cp", 3, (*module).cp},
		{"lchown", 3, (*module).lchown},
		{"link", 2, (*module).link},
		{"lstat", 1, (*module).lstat},
		{"lutimes", 3, (*module).lutimes},
		{"mkdir", 2, (*module).mkdir},
		{"mkdtemp", 2, (*module).mkdtemp},
		{"opendir", 2, (*module).opendir},
		{"readdir", 2, (*module).readdir},
		{"readFile", 2, (*module).readFile},
		{"readlink", 2, (*module).readlink},
		{"rename", 2, (*module).rename},
		{"rm", 2, (*module).rm},
		{"rmdir", 2, (*module).rmdir},
		{"stat", 1, (*module).stat},
		{"statfs", 1, (*module).statfs},
		{"symlink", 3, (*module).symlink},
		{"truncate", 2, (*module).truncate},
		{"unlink", 1, (*module).unlink},
		{"utimes", 3, (*module).utimes},
		{"writeFile", 3, (*module).writeFile},
	}
}

// descriptorOperations have their promise form as a method of FileHandle.
func descriptorOperations() []entry {
	return []entry{
		{"fchmod", 2, (*module).fchmod},
		{"fchown", 3, (*module).fchown},
		{"fdatasync", 1, (*module).fdatasync},
		{"fstat", 1, (*module).fstat},
		{"fsync", 1, (*module).fsync},
		{"ftruncate", 1, (*module).ftruncate},
		{"futimes", 3, (*module).futimes},
		{"read", 5, (*module).read},
		{"readv", 3, (*module).readv},
		{"write", 5, (*module).write},
		{"writev", 3, (*module).writev},
	}
}

// Module builds node:fs.
func Module(r *jsbind.Realm) jsbind.Value {
	m, exports := moduleOf(r), r.VM.NewObject()
	for _, e := range append(pathOperations(), descriptorOperations()...) {
		m.addForms(exports, e)
	}
	m.addForms(exports, entry{"open", 3, (*module).open})
	m.addForms(exports, entry{"glob", 2, (*module).glob})
	r.Method(exports, "readSync", 5, m.syncForm((*module).readSync))
	m.addRealpath(exports)
	m.addClose(exports)
	m.addExists(exports)
	m.addPromisifyShapes(exports)

	m.addStreams(exports)
	r.Method(exports, "openAsBlob", 1, m.openAsBlob)
	r.Method(exports, "watch", 3, m.watch)
	r.Method(exports, "watchFile", 3, m.watchFile)
	r.Method(exports, "unwatchFile", 2, m.unwatchFile)
	r.Method(exports, "mkdtempDisposableSync", 2, m.syncForm((*module).mkdtempDisposableSync))
	r.Method(exports, "_toUnixTimestamp", 1, func(c call) value { return r.Number(m.seconds(c.Argument(0), "time")) })
	jsbind.Define(exports, "lchmod", jsbind.Undefined)
	jsbind.Define(exports, "lchmodSync", jsbind.Undefined)

	r.Lazy(exports, "Stats", func() value { return statsClassesOf(r).plain })
	r.Lazy(exports, "Dirent", func() value { return direntClassOf(r).constructor })
	r.Lazy(exports, "Dir", func() value { return dirClassOf(r).Constructor })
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
	m.r.Method(exports, e.name, e.length+1, m.callbackForm(e.operation, callbackName(e.name)))
	m.r.Method(exports, e.name+"Sync", e.length, m.syncForm(e.operation))
}

func callbackName(operation string) string {
	if operation == "opendir" {
		return "callback"
	}
	return "cb"
}

// Promises builds node:fs/promises.
func Promises(r *jsbind.Realm) jsbind.Value {
	m, exports := moduleOf(r), r.VM.NewObject()
	for _, e := range append(pathOperations(),
		entry{"open", 3, (*module).openHandle},
		entry{"realpath", 2, (*module).nativeRealpath},
		entry{"mkdtempDisposable", 2, (*module).mkdtempDisposable},
		entry{"lchmod", 2, (*module).lchmod},
	) {
		r.Method(exports, e.name, e.length, m.promiseForm(e.operation))
	}
	m.addHandleForms(exports)
	r.Method(exports, "glob", 2, m.globIterator)
	r.Method(exports, "watch", 1, m.watchIterator)
	jsbind.Define(exports, "constants", constants.FS(r))
	return exports
}
