// Package convert carries values between Go and JavaScript, by the rules of
// encoding/json where it has them. It copies, so neither side sees the other's
// later changes, unless it is given a [Reference].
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

	lending
	prototypes   map[reflect.Type]*jsbind.Object // of references
	hasReferents bool
}

// An Extension converts functions and held objects, which need more than a realm.
type Extension interface {
	// Handles reports whether values of a type are for ToJS.
	Handles(t reflect.Type) bool
	ToJS(value reflect.Value) (jsbind.Value, error)
	// Hold returns the Go value of a type that it Handles, or nil if there is none for object.
	Hold(object *jsbind.Object, t reflect.Type) any
	// CallSync runs a host function on the loop, and returns its result or throws.
	CallSync(f *Func, args []reflect.Value) jsbind.Value
	// Getter returns what reads a thrown value's properties from any goroutine.
	Getter(thrown jsbind.Value) Getter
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
