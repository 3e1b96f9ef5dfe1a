package wasi

import (
	"cmp"
	"errors"
	"slices"
	"syscall"

	wasmsys "github.com/tetratelabs/wazero/experimental/sys"

	"github.com/gonode/gonode/internal/web/webassembly"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// This file makes a system call, and mends where wazero's answer is not Node's.

// Codes of preview 1.
const (
	codeNotImplemented = 52
	codeNotPermitted   = 63
	codeNotCapable     = 76
)

var codes = map[syscall.Errno]int{
	syscall.EACCES: 2, syscall.EBUSY: 10, syscall.EEXIST: 20, syscall.EFBIG: 22, syscall.EINVAL: 28, syscall.EIO: 29,
	syscall.EISDIR: 31, syscall.ELOOP: 32, syscall.EMFILE: 33, syscall.ENAMETOOLONG: 37, syscall.ENOENT: 44,
	syscall.ENOSPC: 51, syscall.ENOTDIR: 54, syscall.ENOTEMPTY: 55, syscall.EPERM: codeNotPermitted, syscall.EROFS: 69,
	syscall.ESPIPE: 70, syscall.EXDEV: 75,
}

// errno gives wazero an error, and notes its code, since wazero has no name for some.
func (s *system) errno(err error) wasmsys.Errno {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errNotCapable):
		s.exactCode = codeNotCapable
		return wasmsys.EPERM
	}
	s.exactCode = codes[uv.ErrnoOf(err)]
	return wasmsys.UnwrapOSError(uv.ErrnoOf(err))
}

func (s *system) call(name string, args []jsbind.Value) (code int) {
	s.exactCode = 0
	code = s.forward(name, args)
	// wazero gives up if the two paths are in different preopened directories.
	switch {
	case code == codeNotImplemented && name == "path_rename":
		code = s.across(uv.FS.Rename, args[0], args[1:])
	case code == codeNotImplemented && name == "path_link":
		code = s.across(uv.FS.Link, args[0], args[2:])
	}
	switch {
	case code != 0 && s.exactCode != 0:
		return s.exactCode
	case code == codeNotPermitted: // wazero's own refusal, of a path that starts with ".."
		return codeNotCapable
	}
	return code
}

func (s *system) forward(name string, args []jsbind.Value) (code int) {
	if s.forwarder == nil {
		panic(s.Error("ERR_WASI_NOT_STARTED", "wasi.start() has not been called"))
	}
	if s.forwarded[name] == nil {
		shared, _ := sharedCalls() // It has succeeded already.
		signature := shared.signatures[slices.Index(shared.names, name)]
		s.forwarded[name] = webassembly.Native(s.Realm, s.forwarder.ExportedFunction(name), signature)
	}
	return int(s.forwarded[name](jsbind.Call{Arguments: args}).ToInteger())
}

// A location is what wazero makes of a descriptor and a path.
type location struct {
	directory *preopen
	path      string
}

// locate has wazero start an lstat, since only it knows the module's descriptors.
func (s *system) locate(descriptor, path, length jsbind.Value) (found location) {
	s.located = &found
	defer func() { s.located = nil }()
	s.forward("path_filestat_get", []jsbind.Value{descriptor, s.Int(0), path, length, s.Int(0)})
	return found
}

// eitherGate admits what is in one of two directories.
type eitherGate struct {
	*preopen
	other *preopen
}

func (g eitherGate) Admits(path string, use uv.Use) bool {
	return g.preopen.Admits(path, use) || g.other.Admits(path, use)
}

// across does an operation on two paths. rest is the first path and its length, then the second's
// descriptor, path and length.
func (s *system) across(operation func(files uv.FS, from, to string) error, descriptor jsbind.Value, rest []jsbind.Value) (code int) {
	if len(rest) < 5 {
		return codeNotImplemented
	}
	from, to := s.locate(descriptor, rest[0], rest[1]), s.locate(rest[2], rest[3], rest[4])
	if from.directory == nil || to.directory == nil {
		return codeNotImplemented
	}
	files := uv.FS{Mounts: s.Host.Mounts, Gate: eitherGate{from.directory, to.directory}}
	err := operation(files, from.directory.files.Resolve(from.path), to.directory.files.Resolve(to.path))
	if s.errno(err) == 0 {
		return 0
	}
	return cmp.Or(s.exactCode, codes[syscall.EIO])
}
