package fs

import (
	"syscall"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A refusal is an operation that this module turned down itself, in the likeness
// of a failed system call. Scripts see it as a SystemError.
type refusal struct {
	code, title string
	op          string
	errno       syscall.Errno
	detail      string
	path        string
}

func (e *refusal) Error() string {
	return e.title + ": " + e.op + " returned " + uv.ErrnoName(e.errno) + " (" + e.detail + ") " + e.path
}

// JSValue implements jsbind.Throwable.
func (e *refusal) JSValue(r *jsbind.Realm) jsbind.Value {
	err, info := r.Error(e.code, "%s", e.Error()), r.NewObject()
	jsbind.DefineHidden(err, "name", r.String("SystemError"))
	jsbind.DefineHidden(err, "stack", r.String("System"+jsbind.Get(err, "stack").String()))
	jsbind.Define(err, "info", info)

	jsbind.Define(info, "code", r.String(uv.ErrnoName(e.errno)))
	jsbind.Define(info, "message", r.String(e.detail))
	for _, target := range []*jsbind.Object{err, info} {
		jsbind.Define(target, "errno", r.Int(int(e.errno)))
		jsbind.Define(target, "syscall", r.String(e.op))
		jsbind.Define(target, "path", r.String(e.path))
	}
	return err
}

// failedWith reports whether err is the given system error.
func failedWith(err error, errno syscall.Errno) bool {
	return err != nil && uv.ErrnoOf(err) == errno
}
