package convert

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// An Error is a thrown JavaScript value.
type Error struct {
	// Name is such as "TypeError". It is empty if what was thrown is not an Error.
	Name    string
	Message string
	// Code is the error's code property, such as "ENOENT", if it has one.
	Code  string
	Stack string

	cause error
	get   *Getter // A pointer, so that errors can be compared.
}

// A Getter stores a property in result.
type Getter func(ctx context.Context, name string, result any) error

// Get stores a property of the thrown value in result. The runtime must still be alive.
func (e *Error) Get(ctx context.Context, name string, result any) error {
	if e.get == nil {
		return errors.New("gonode: the thrown value is gone")
	}
	return (*e.get)(ctx, name, result)
}

// Thrown is ErrorFrom for an error whose properties can be read.
func (c *Converter) Thrown(thrown jsbind.Value) *Error {
	e := ErrorFrom(c.Realm, thrown)
	e.get = new(c.Extension.Getter(thrown))
	return e
}

func (e *Error) Error() string {
	if e.Name == "" {
		return e.Message
	}
	return e.Name + ": " + e.Message
}

// Unwrap returns the Go error that this one began as, or its JavaScript cause.
func (e *Error) Unwrap() error { return e.cause }

// origin is attached to a JavaScript error that began in Go.
type origin struct{ err error }

// ErrorFrom describes a thrown value. It never throws.
func ErrorFrom(r *jsbind.Realm, thrown jsbind.Value) *Error { return errorFrom(r, thrown, 10) }

func errorFrom(r *jsbind.Realm, thrown jsbind.Value, causes int) *Error {
	e := &Error{Message: "a value that cannot be described"}
	text := func(name string) string {
		if value := jsbind.Get(thrown, name); !jsbind.IsNullish(value) {
			return value.String()
		}
		return ""
	}
	// Reading the value can run the script's getters, which can do anything.
	defer func() { _ = recover() }()
	r.Try(func() {
		switch {
		case goja.IsString(thrown):
			e.Message = thrown.String()
		case !goja.IsString(jsbind.Get(thrown, "message")):
			e.Message = r.Hooks.Inspect(r, thrown)
		default:
			e.Name, e.Message, e.Code, e.Stack = text("name"), text("message"), text("code"), text("stack")
		}
		if began := jsbind.StateOf[origin](thrown); began != nil {
			e.cause = began.err
		} else if cause := jsbind.Get(thrown, "cause"); !jsbind.IsNullish(cause) && causes > 0 {
			e.cause = errorFrom(r, cause, causes-1)
		}
	})
	return e
}

// ErrorToJS converts a Go error. It becomes the same error again on its way back.
func (c *Converter) ErrorToJS(err error) jsbind.Value {
	r := c.Realm
	if exception, ok := errors.AsType[*goja.Exception](err); ok {
		return exception.Value()
	}
	if errors.Is(err, errRevoked) {
		return r.ErrorValue(errRevoked)
	}
	object := r.NewError("Error", err.Error())
	if described, ok := errors.AsType[*Error](err); ok {
		if error(described) == err && described.Name != "" {
			object = r.NewError("Error", described.Message)
			jsbind.DefineHidden(object, "name", r.String(described.Name))
		}
		if described.Code != "" {
			jsbind.Define(object, "code", r.String(described.Code))
		}
	} else if errno, ok := errors.AsType[syscall.Errno](err); ok {
		jsbind.Define(object, "code", r.String(uv.ErrnoName(errno)))
	}
	jsbind.Attach(object, &origin{err})
	return object
}

// Recovering calls the host's code, and turns its panic into an error.
func Recovering(f func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *goja.InterruptedError, jsbind.Halted, jsbind.Value:
			panic(cause) // JavaScript is unwinding through the host's code.
		case error:
			err = fmt.Errorf("panic in a host function: %w", cause)
		default:
			err = fmt.Errorf("panic in a host function: %v", cause)
		}
	}()
	return f()
}
