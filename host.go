package gonode

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"

	"github.com/dop251/goja_nodejs/require"

	"github.com/gonode/gonode/internal/host/caller"
	"github.com/gonode/gonode/internal/host/convert"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/jsbind"
)

// A HostModule is a module written in Go: [Exports], [PerRuntime] or a [Loader].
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

// PerRuntime is a module with state of its own in each runtime, such as each one of a pool. It is
// called once, when the module is first needed, and must not wait for the runtime.
type PerRuntime func(rt *Runtime) Exports

func (build PerRuntime) exports(rt *Runtime) jsbind.Value { return build(rt).exports(rt) }

// A Loader is a module written for goja_nodejs.
type Loader require.ModuleLoader

func (load Loader) exports(rt *Runtime) jsbind.Value {
	r := rt.realm
	// goja_nodejs's modules load each other through a global.
	if global := r.VM.GlobalObject(); global.Get("require") == nil {
		r.Method(global, "require", 1, func(c jsbind.Call) jsbind.Value { return module.Require(r, c.Argument(0).String()) })
		defer func() { _ = global.Delete("require") }()
	}
	loaded := r.NewObject()
	jsbind.Define(loaded, "exports", r.NewObject())
	load(r.VM, loaded)
	return loaded.Get("exports")
}

// An AsyncFunc is the result of [Async].
type AsyncFunc struct{ function any }

// Async marks a Go function to run on its own goroutine. Scripts get a promise. Its
// context is cancelled when the runtime ends or the call that led to it is cancelled. It may
// call back into the runtime.
func Async(function any) AsyncFunc { return AsyncFunc{function} }

// extension adds functions and held objects, in both directions, to the values that can cross.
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
	case *Object:
		if special.rt != e.rt {
			return nil, fmt.Errorf("a %T belongs to the runtime that it came from", special)
		}
		return special.value, nil
	}
	return nil, nil
}

func (e extension) Handles(t reflect.Type) bool {
	return t.Kind() == reflect.Func || t == reflect.TypeFor[AsyncFunc]() || t == reflect.TypeFor[*Function]() || t == reflect.TypeFor[*Object]()
}

func (e extension) Hold(object *jsbind.Object, t reflect.Type) any {
	if t == reflect.TypeFor[*Object]() {
		return &Object{e.rt, object}
	}
	if fn, ok := jsbind.AsFunc(object); ok {
		return &Function{e.rt, fn}
	}
	return nil
}

func (e extension) CallSync(f *convert.Func, args []reflect.Value) jsbind.Value {
	return e.rt.callSync(f, args)
}

func (e extension) Getter(thrown jsbind.Value) convert.Getter { return (&Object{e.rt, thrown}).Get }

func (rt *Runtime) hostFunction(function reflect.Value, call func(*convert.Func, []reflect.Value) jsbind.Value) (jsbind.Value, error) {
	f, err := convert.NewFunc(function)
	if err != nil {
		return nil, err
	}
	loan := rt.converter.CurrentLoan()
	return rt.realm.NewFunction("", f.Length(), func(c jsbind.Call) jsbind.Value {
		loan.Check(rt.realm)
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
	if rt.maxAsyncCalls > 0 && rt.asyncCalls >= rt.maxAsyncCalls {
		promise.Reject(r.Error("EAGAIN", "Too many host functions are in progress"))
		return promise.Promise
	}
	rt.asyncCalls++
	ctx := rt.hostContext()
	var result any
	rt.converter.Go(func() error {
		return convert.Recovering(func() (err error) {
			result, err = f.Call(ctx, args)
			return err
		})
	}, func(thrown jsbind.Value) {
		rt.asyncCalls--
		if thrown == nil {
			thrown = r.Try(func() { promise.Resolve(rt.converter.Result(result)) })
		}
		if thrown != nil {
			promise.Reject(thrown)
		}
	})
	return promise.Promise
}

// hostContext returns the context for a host function that the running code calls.
func (rt *Runtime) hostContext() context.Context { return caller.Of(rt.realm).ForHost(rt.lifetime) }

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
	current := &hostCall{rt.hostContext(), rt, name}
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

var creatorLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\ncreated by (\S+) in goroutine (\d+)\n`) })

// startedByHostFunction reports whether the host's code, running on the loop, started the
// calling goroutine.
func (rt *Runtime) startedByHostFunction() bool {
	creator := creatorLine().FindSubmatch(debug.Stack())
	return creator != nil && string(creator[2]) == strconv.FormatUint(rt.goroutine.Load(), 10) &&
		!bytes.Contains(creator[1], []byte("gonode/internal/"))
}

func goroutineID() uint64 {
	var trace [32]byte
	words := bytes.Fields(trace[:runtime.Stack(trace[:], false)]) // "goroutine 7 [running]:"
	id, _ := strconv.ParseUint(string(words[1]), 10, 64)
	return id
}
