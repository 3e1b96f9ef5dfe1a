package convert

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// A Func is a Go function whose signature has been checked for scripts to call.
type Func struct {
	Name string

	value                reflect.Value
	parameters           []reflect.Type // without the context
	hasContext, hasError bool
}

// NewFunc accepts a function that may take a context first, and that returns at
// most a value and an error.
func NewFunc(function reflect.Value) (*Func, error) {
	if function.Kind() != reflect.Func || function.IsNil() {
		return nil, fmt.Errorf("%v is not a function", function)
	}
	f, err := signatureOf(function.Type())
	if err != nil {
		return nil, err
	}
	f.Name, f.value = runtime.FuncForPC(function.Pointer()).Name(), function
	return f, nil
}

func signatureOf(t reflect.Type) (*Func, error) {
	f := new(Func)
	for parameter := range t.Ins() {
		f.parameters = append(f.parameters, parameter)
	}
	f.hasContext = t.NumIn() > 0 && t.In(0) == reflect.TypeFor[context.Context]()
	if f.hasContext {
		f.parameters = f.parameters[1:]
	}
	f.hasError = t.NumOut() > 0 && t.Out(t.NumOut()-1) == reflect.TypeFor[error]()
	if t.NumOut() > 2 || t.NumOut() == 2 && !f.hasError {
		return nil, fmt.Errorf("a %s returns more than a value and an error", t)
	}
	return f, nil
}

// Length is the number of fixed parameters.
func (f *Func) Length() int {
	if f.value.Type().IsVariadic() {
		return len(f.parameters) - 1
	}
	return len(f.parameters)
}

// Arguments converts a script's arguments, or throws. Missing ones are zero.
func (c *Converter) Arguments(f *Func, values []jsbind.Value) []reflect.Value {
	count := f.Length()
	if f.value.Type().IsVariadic() {
		count = max(count, len(values))
	}
	args := make([]reflect.Value, count)
	for i := range args {
		t := f.parameters[min(i, len(f.parameters)-1)]
		if i >= f.Length() {
			t = t.Elem()
		}
		args[i] = reflect.New(t).Elem()
		err := Recovering(func() error { return c.toGo(jsbind.Call{Arguments: values}.Argument(i), args[i], 0) })
		if exception, ok := errors.AsType[*goja.Exception](err); ok {
			panic(exception)
		}
		if err != nil {
			panic(c.Realm.TypeError("ERR_INVALID_ARG_TYPE", "Argument %d: %v", i+1, err))
		}
	}
	return args
}

// noResult is the result of a function that returns no value.
type noResult struct{}

// Call calls the function. Any goroutine may.
func (f *Func) Call(ctx context.Context, args []reflect.Value) (result any, err error) {
	if f.hasContext {
		args = append([]reflect.Value{reflect.ValueOf(ctx)}, args...)
	}
	results := f.value.Call(args)
	if f.hasError {
		err, _ = results[len(results)-1].Interface().(error)
		results = results[:len(results)-1]
	}
	if len(results) == 0 {
		return noResult{}, err
	}
	// A value that can both read and write does only what its declared type says.
	return narrowed(results[0]), err
}

// Result converts the result of Call, or throws.
func (c *Converter) Result(result any) jsbind.Value {
	if result == (noResult{}) {
		return jsbind.Undefined
	}
	var value jsbind.Value
	err := Recovering(func() (err error) {
		value, err = c.toJS(reflect.ValueOf(result), 0)
		return err
	})
	if err != nil {
		panic(c.ErrorToJS(err))
	}
	return value
}
