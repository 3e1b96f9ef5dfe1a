// Package convert carries values between Go and JavaScript, by the rules of
// encoding/json where it has them. It copies: neither side sees the other's
// later changes.
package convert

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/gonode/gonode/jsbind"
)

// maxDepth bounds nesting, and so ends a cycle.
const maxDepth = 1000

var errTooDeep = errors.New("the value is cyclic, or nested more than 1000 deep")

// A Converter works for one realm, on its goroutine.
type Converter struct {
	Realm     *jsbind.Realm
	Extension Extension
}

// An Extension converts functions, which need more than a realm.
type Extension interface {
	// Handles reports whether values of a type are for ToJS.
	Handles(t reflect.Type) bool
	ToJS(value reflect.Value) (jsbind.Value, error)
	FunctionToGo(fn jsbind.Func) any
}

// A pathError says where in a value a conversion failed.
type pathError struct {
	path string
	err  error
}

func (e *pathError) Error() string { return fmt.Sprintf("at %s: %v", e.path, e.err) }
func (e *pathError) Unwrap() error { return e.err }

// within adds a step, such as ".name" or "[2]", to the front of an error's path.
func within(step string, err error) error {
	if errors.Is(err, errTooDeep) {
		return err
	}
	if inner, ok := errors.AsType[*pathError](err); ok {
		return &pathError{step + inner.path, inner.err}
	}
	return &pathError{step, err}
}

// Go runs work on its own goroutine, keeping the loop alive meanwhile. Then it
// enters done, with the work's error as a JavaScript value, or nil.
func (c *Converter) Go(work func() error, done func(thrown jsbind.Value)) {
	r := c.Realm
	release, context := r.Loop.Hold(), r.Context()
	go func() {
		err := work()
		r.Loop.Post(func() {
			release()
			r.Enter(context, func() {
				if err != nil {
					done(c.ErrorToJS(err))
				} else {
					done(nil)
				}
			})
		})
	}()
}
