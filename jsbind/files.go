package jsbind

import "github.com/gonode/gonode/uv"

// Files returns the file system as the script may use it, from its working directory.
// Whatever takes a path from a script goes through it. Any goroutine may use the result.
func (h *Host) Files() uv.FS { return h.FilesFor(uv.Reading) }

// FilesFor is Files for one kind of work. Work that writes may also inspect what it may
// only write, as removing or replacing a file has to.
func (h *Host) FilesFor(use uv.Use) uv.FS {
	if h.Guard == nil {
		return uv.FS{Dir: h.Dir, Mounts: h.Mounts}
	}
	return uv.FS{Dir: h.Dir, Mounts: h.Mounts, Gate: fileGate{h.Guard, use&uv.Writing != 0}}
}

type fileGate struct {
	guard  Guard
	writes bool
}

func (g fileGate) Admits(path string, use uv.Use) bool {
	if use == uv.Inspecting {
		return g.guard.PermitsReal(ReadFiles, path) || g.writes && g.guard.PermitsReal(WriteFiles, path)
	}
	return (use&uv.Reading == 0 || g.guard.PermitsReal(ReadFiles, path)) && (use&uv.Writing == 0 || g.guard.PermitsReal(WriteFiles, path))
}

func (fileGate) Refusal(path string, use uv.Use) error {
	if use == uv.Writing {
		return &AccessError{WriteFiles, path}
	}
	return &AccessError{ReadFiles, path}
}

// Confine lets a Unix socket go only where Connect, or Listen, is permitted.
func (h *Host) Confine(pipe *uv.Pipe, access Access) {
	if h.Guard != nil {
		pipe.Confine(socketGate{h.Guard, access})
	}
}

type socketGate struct {
	guard  Guard
	access Access
}

func (g socketGate) Admits(path string, _ uv.Use) bool   { return g.guard.PermitsReal(g.access, path) }
func (g socketGate) Refusal(path string, _ uv.Use) error { return &AccessError{g.access, path} }
