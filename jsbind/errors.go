package jsbind

import (
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/uv"
)

// NewError makes an error without a code. The kind names its constructor.
func (r *Realm) NewError(kind, message string) *Object {
	return r.Construct(r.Intrinsic(kind), r.String(message))
}

// Error makes an Error with one of Node's codes.
func (r *Realm) Error(code, format string, args ...any) *Object {
	return r.coded("Error", code, fmt.Sprintf(format, args...))
}

// TypeError makes a TypeError with one of Node's codes.
func (r *Realm) TypeError(code, format string, args ...any) *Object {
	return r.coded("TypeError", code, fmt.Sprintf(format, args...))
}

// RangeError makes a RangeError with one of Node's codes.
func (r *Realm) RangeError(code, format string, args ...any) *Object {
	return r.coded("RangeError", code, fmt.Sprintf(format, args...))
}

// codedPrototypes holds, for each kind of error, a prototype whose toString
// shows the code.
type codedPrototypes struct{ byKind map[string]*Object }

func (r *Realm) coded(kind, code, message string) *Object {
	err := r.NewError(kind, message)
	if strings.HasPrefix(code, "ERR_") {
		if stack, ok := strings.CutPrefix(Get(err, "stack").String(), kind); ok {
			DefineHidden(err, "stack", r.String(kind+" ["+code+"]"+stack))
		}
		must(err.SetPrototype(r.codedPrototype(kind)))
	}
	Define(err, "code", r.String(code))
	return err
}

func (r *Realm) codedPrototype(kind string) *Object {
	known := Shared(r, func(p *codedPrototypes, _ *Realm) { p.byKind = map[string]*Object{} }).byKind
	if known[kind] == nil {
		prototype := r.CreateObject(r.Intrinsic(kind + ".prototype"))
		DefineHidden(prototype, "constructor", r.Intrinsic(kind))
		DefineHidden(prototype, "toString", r.NewFunction("toString", 0, func(c Call) Value {
			return r.String(fmt.Sprintf("%s [%s]: %s", Get(c.This, "name"), Get(c.This, "code"), Get(c.This, "message")))
		}))
		known[kind] = prototype
	}
	return known[kind]
}

// AbortError makes the error of an operation that a signal cancelled. The
// signal's reason becomes its cause, unless that is nil or undefined.
func (r *Realm) AbortError(reason Value) *Object {
	err := r.NewError("Error", "The operation was aborted")
	DefineHidden(err, "stack", r.String("Abort"+Get(err, "stack").String()))
	Define(err, "code", r.String("ABORT_ERR"))
	Define(err, "name", r.String("AbortError"))
	if !IsUndefined(reason) {
		DefineHidden(err, "cause", reason)
	}
	return err
}

// Unsupported makes the error for a part of Node that gonode lacks.
func (r *Realm) Unsupported(feature string) *Object {
	return r.Error("ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", "%s is not supported by gonode", feature)
}

// SystemError makes the error of a failed system call, with the errno, code and
// syscall properties.
func (r *Realm) SystemError(errno syscall.Errno, call, message string) *Object {
	err := r.NewError("Error", message)
	Define(err, "errno", r.Int(-int(errno)))
	Define(err, "code", r.String(uv.ErrnoName(errno)))
	Define(err, "syscall", r.String(call))
	return err
}

// SystemFailure makes the other form of such an error, whose class is SystemError and
// whose code is the module's own.
func (r *Realm) SystemFailure(code, summary, call string, errno syscall.Errno) *Object {
	name, message := uv.ErrnoName(errno), uv.ErrnoMessage(errno)
	info := r.NewObject()
	Define(info, "errno", r.Int(-int(errno)))
	Define(info, "code", r.String(name))
	Define(info, "message", r.String(message))
	Define(info, "syscall", r.String(call))

	err := r.Error(code, "%s: %s returned %s (%s)", summary, call, name, message)
	DefineHidden(err, "name", r.String("SystemError"))
	Define(err, "info", info)
	Define(err, "errno", info.Get("errno"))
	Define(err, "syscall", info.Get("syscall"))
	return err
}

// A CodedError is a Go error that becomes a coded JavaScript error. Unlike those,
// it can be made on any goroutine.
type CodedError struct {
	Kind    string // the constructor's name; "Error" if empty
	Code    string
	Message string
}

func (e *CodedError) Error() string { return e.Message }

// A Throwable is a Go error that chooses its own JavaScript form.
type Throwable interface {
	error
	JSValue(r *Realm) Value
}

// JSValue implements [Throwable].
func (e *CodedError) JSValue(r *Realm) Value {
	if e.Kind == "" {
		return r.coded("Error", e.Code, e.Message)
	}
	return r.coded(e.Kind, e.Code, e.Message)
}

// ErrorValue converts a Go error. A *uv.Error takes the form that fs uses:
// "ENOENT: no such file or directory, open 'path'".
func (r *Realm) ErrorValue(err error) Value {
	if throwable, ok := errors.AsType[Throwable](err); ok {
		return throwable.JSValue(r)
	}
	if exception, ok := errors.AsType[*goja.Exception](err); ok {
		return exception.Value()
	}
	failure, ok := uv.AsError(err)
	if !ok {
		return r.NewError("Error", err.Error())
	}
	object := r.SystemError(failure.Errno, failure.Op, failure.Error())
	if failure.HasPath() {
		Define(object, "path", r.String(failure.Path))
	}
	if failure.Dest != "" {
		Define(object, "dest", r.String(failure.Dest))
	}
	return object
}

// Check throws err, unless it is nil.
func (r *Realm) Check(err error) {
	if err != nil {
		panic(r.ErrorValue(err))
	}
}
