package gonode

import (
	"errors"
	"fmt"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/host/convert"
	"github.com/gonode/gonode/internal/host/thread"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
)

var (
	// ErrClosed is the error of using a runtime or pool after Close.
	ErrClosed = errors.New("gonode: closed")
	// ErrTimeout ends a runtime whose callback outlasted Config.CallbackTimeout, or ran on after
	// the context of its call had ended and could not be stopped in any other way.
	ErrTimeout = errors.New("gonode: a callback ran past its time limit")
	// ErrMemory ends a runtime that has passed Limits.Memory.
	ErrMemory = thread.ErrMemory
	// ErrDeadlock is the error of a call that would wait for the synchronous host
	// function that is waiting for it. Make that function [Async].
	ErrDeadlock = errors.New("gonode: the runtime is inside a synchronous host function")
)

// An Error is a JavaScript exception, or the reason of a rejected promise. If it
// began as a host function's error, it unwraps to that. Its Get method reads any other
// property, as [Object.Get] does.
type Error = convert.Error

// An ExitError says that a script has ended its runtime: by process.exit, by an
// uncaught exception, or by running out of work.
type ExitError struct {
	Code int
	// Uncaught is the exception that ended the script, if one did, and Report is
	// what Node would print for it.
	Uncaught *Error
	Report   string
}

func (e *ExitError) Error() string {
	if e.Uncaught != nil {
		return "gonode: uncaught " + e.Uncaught.Error()
	}
	return fmt.Sprintf("gonode: the script exited with code %d", e.Code)
}

// Unwrap returns the uncaught exception, if any.
func (e *ExitError) Unwrap() error {
	if e.Uncaught == nil {
		return nil
	}
	return e.Uncaught
}

// publicError converts the reason that a realm halted.
func publicError(r *jsbind.Realm, reason error) error {
	if interrupt, ok := errors.AsType[*goja.InterruptedError](reason); ok {
		return interrupt.Unwrap()
	}
	exit, ok := errors.AsType[*process.Exit](reason)
	if !ok {
		return reason
	}
	public := &ExitError{Code: exit.Code, Report: exit.Report}
	if exit.Thrown != nil {
		public.Uncaught = convert.ErrorFrom(r, exit.Thrown)
	}
	return public
}
