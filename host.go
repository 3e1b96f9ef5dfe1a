package gonode

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strconv"

	"github.com/dop251/goja_nodejs/require"

	"github.com/gonode/gonode/internal/host/convert"
	"github.com/gonode/gonode/jsbind"
)

// A HostModule is a module written in Go: [Exports] or a [Loader].
type HostModule interface {
	exports(rt *Runtime) jsbind.Value
}

// Exports is a module of Go values, which cross as the arguments of a call do.
//
// A function may take a context.Context first, and may return a value, an error or
// both. It runs on the runtime's goroutine, and so blocks the script, unless it is
// wrapped in [Async]. Its error is thrown, as is a panic.
type Exports map[string]any

func (e Exports) exports(rt *Runtime) jsbind.Value {
	object := rt.realm.NewObject()
	for _, name := range slices.Sorted(maps.Keys(e)) {
		value, err := rt.converter.ToJS(e[name])
		if err != nil {
			rt.realm.Check(fmt.Errorf("export %s: %w", name, err))
		}
		jsbind.Define(object, name, value)
	}
	return object
}

// A Loader is a module written for goja_nodejs.
type Loader require.ModuleLoader

func (load Loader) exports(rt *Runtime) jsbind.Value {
	module := rt.realm.NewObject()
	jsbind.Define(module, "exports", rt.realm.NewObject())
	load(rt.realm.VM, module)
	return module.Get("exports")
}

// An AsyncFunc is the result of [Async].
type AsyncFunc struct{ function any }

// Async marks a Go function to run on its own goroutine. Scripts get a promise. Its
// context is cancelled when the runtime ends, and it may call back into the runtime.
func Async(function any) AsyncFunc { return AsyncFunc{function} }

// extension adds functions, in both directions, to the values that can cross.
type extension struct{ rt *Runtime }

func (e extension) ToJS(value reflect.Value) (jsbind.Value, error) {
	if value.Kind() == reflect.Func {
		return e.rt.hostFunction(value, e.rt.callSync)
	}
	switch special := value.Interface().(type) {
	case AsyncFunc:
		return e.rt.hostFunction(reflect.ValueOf(special.function), e.rt.callAsync)
	case *Function:
		if special.rt != e.rt {
			return nil, fmt.Errorf("a %T belongs to the runtime that it came from", special)
		}
		return special.fn.Object, nil
	}
	return nil, nil
}

func (e extension) Handles(t reflect.Type) bool {
	return t.Kind() == reflect.Func || t == reflect.TypeFor[AsyncFunc]() || t == reflect.TypeFor[*Function]()
}

func (e extension) FunctionToGo(fn jsbind.Func) any { return &Function{e.rt, fn} }

func (rt *Runtime) hostFunction(function reflect.Value, call func(*convert.Func, []reflect.Value) jsbind.Value) (jsbind.Value, error) {
	f, err := convert.NewFunc(function)
	if err != nil {
		return nil, err
	}
	return rt.realm.NewFunction("", f.Length(), func(c jsbind.Call) jsbind.Value {
		return call(f, rt.converter.Arguments(f, c.Arguments))
	}), nil
}

func (rt *Runtime) callSync(f *convert.Func, args []reflect.Value) jsbind.Value {
	var result any
	rt.callHost(f.Name, func(ctx context.Context) (err error) {
		result, err = f.Call(ctx, args)
		return err
	})
	return rt.converter.Result(result)
}

func (rt *Runtime) callAsync(f *convert.Func, args []reflect.Value) jsbind.Value {
	r := rt.realm
	promise := r.NewDeferred()
	var result any
	rt.converter.Go(func() error {
		return convert.Recovering(func() (err error) {
			result, err = f.Call(rt.lifetime, args)
			return err
		})
	}, func(thrown jsbind.Value) {
		if thrown == nil {
			thrown = r.Try(func() { promise.Resolve(rt.converter.Result(result)) })
		}
		if thrown != nil {
			promise.Reject(thrown)
		}
	})
	return promise.Promise
}

// A hostCall is one run of a synchronous host function, and its context.
type hostCall struct {
	context.Context
	rt   *Runtime
	name string
}

func (c *hostCall) Value(key any) any {
	if key == c.rt {
		return c
	}
	return c.Context.Value(key)
}

// callHost runs the host's code on the loop, and throws its error.
func (rt *Runtime) callHost(name string, f func(ctx context.Context) error) {
	if rt.goroutine.Load() == 0 {
		rt.goroutine.Store(goroutineID())
	}
	current := &hostCall{rt.lifetime, rt, name}
	defer rt.hostCall.Store(rt.hostCall.Swap(current))
	if err := convert.Recovering(func() error { return f(current) }); err != nil {
		panic(rt.converter.ErrorToJS(err))
	}
}

// onLoop reports whether the caller is a host function of this runtime. Not all of
// them pass their context on, so only the goroutine can tell.
func (rt *Runtime) onLoop() bool {
	return rt.hostCall.Load() != nil && rt.goroutine.Load() == goroutineID()
}

// checkNotAwaited refuses a call made, from another goroutine, on behalf of the host
// function that is blocking the loop.
func (rt *Runtime) checkNotAwaited(ctx context.Context) error {
	if blocker := rt.hostCall.Load(); blocker != nil && ctx.Value(rt) == blocker {
		return fmt.Errorf("%w, %s", ErrDeadlock, blocker.name)
	}
	return nil
}

func goroutineID() uint64 {
	var trace [32]byte
	words := bytes.Fields(trace[:runtime.Stack(trace[:], false)]) // "goroutine 7 [running]:"
	id, _ := strconv.ParseUint(string(words[1]), 10, 64)
	return id
}
