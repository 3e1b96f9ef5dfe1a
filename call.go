package gonode

import (
	"context"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/host/convert"
	"github.com/gonode/gonode/internal/js/promise"
	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/jsbind"
)

// A call is one trip from a Go goroutine to the loop and back.
type call struct {
	rt     *Runtime
	result reflect.Value // a new value of the type that the caller wants, if any
	done   chan error

	// args belong to the caller, who may change them once it has given up.
	lock      sync.Mutex
	args      []any
	abandoned bool
}

// call runs start on the loop, awaits the value that it gives, and stores that in
// result, which is a pointer or nil.
func (rt *Runtime) call(ctx context.Context, result any, args []any, start func(args []jsbind.Value) jsbind.Value) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c := &call{rt: rt, args: args, done: make(chan error, 1)}
	target := reflect.ValueOf(result)
	if result != nil {
		if target.Kind() != reflect.Pointer || target.IsNil() {
			return fmt.Errorf("gonode: a result must be nil or a non-nil pointer, not %T", result)
		}
		c.result = reflect.New(target.Type().Elem()).Elem()
	}

	var err error
	if rt.onLoop() {
		err = c.runNested(start)
	} else {
		err = rt.checkNotAwaited(ctx)
		if err == nil {
			rt.thread.Enter(func() { c.run(start) })
			err = c.wait(ctx)
		}
	}
	if err == nil && result != nil {
		target.Elem().Set(c.result)
	}
	return err
}

func (c *call) run(start func(args []jsbind.Value) jsbind.Value) {
	r := c.rt.realm
	args, err := c.convertArguments()
	if err != nil {
		c.done <- err
		return
	}
	if thrown := r.Try(func() {
		if value := start(args); jsbind.IsThenable(value) {
			r.Await(value, c.fulfil, c.reject)
		} else {
			c.fulfil(value)
		}
	}); thrown != nil {
		c.reject(thrown)
	}
}

// runNested serves a host function that calls back, and so cannot wait.
func (c *call) runNested(start func(args []jsbind.Value) jsbind.Value) error {
	c.run(func(args []jsbind.Value) jsbind.Value {
		value := start(args)
		if state, result, ok := promise.Inspect(value); ok && state == goja.PromiseStateFulfilled {
			return result
		}
		return value
	})
	select {
	case err := <-c.done:
		return err
	default:
		return fmt.Errorf("%w, so it cannot await a promise", ErrDeadlock)
	}
}

func (c *call) convertArguments() ([]jsbind.Value, error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.abandoned {
		return nil, context.Canceled
	}
	values := make([]jsbind.Value, len(c.args))
	for i, arg := range c.args {
		var err error
		values[i], err = c.rt.converter.ToJS(arg)
		if err != nil {
			return nil, fmt.Errorf("gonode: argument %d: %w", i+1, err)
		}
	}
	return values, nil
}

func (c *call) fulfil(value jsbind.Value) {
	var err error
	if c.result.IsValid() {
		err = c.rt.converter.ToGo(value, c.result)
		if err != nil {
			err = fmt.Errorf("gonode: result: %w", err)
		}
	}
	c.done <- err
}

func (c *call) reject(reason jsbind.Value) { c.done <- convert.ErrorFrom(c.rt.realm, reason) }

// deadlockAfter is how long a call waits on one synchronous host function before
// concluding that the function is waiting for the call.
const deadlockAfter = 5 * time.Second

func (c *call) wait(ctx context.Context) (err error) {
	var suspicion <-chan time.Time
	blocker := c.rt.hostCall.Load()
	if blocker != nil {
		suspicion = time.After(deadlockAfter)
	}
	for err == nil {
		select {
		case err = <-c.done:
			return err
		case <-ctx.Done():
			err = ctx.Err()
		case <-c.rt.Done():
			err = c.rt.Err()
		case <-suspicion:
			if c.rt.hostCall.Load() == blocker {
				err = fmt.Errorf("%w, %s, which has not returned in %v", ErrDeadlock, blocker.name, deadlockAfter)
			}
		}
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.abandoned = true
	select {
	case err = <-c.done: // The answer came at the same moment.
	default:
	}
	return err
}

// Eval runs source as a script in the global scope, awaits its value if that is a
// promise, and stores it in result, which may be nil.
func (rt *Runtime) Eval(ctx context.Context, source string, result any) error {
	return rt.call(ctx, result, nil, func([]jsbind.Value) jsbind.Value {
		return rt.realm.Engine.RunScript(module.CompileScript(rt.realm, transform.File{Name: "[eval]", Text: source}))
	})
}

// Do runs f on the loop with the goja runtime, which is valid only during the call.
// Ticks and microtasks that f causes run after it returns.
func (rt *Runtime) Do(ctx context.Context, f func(vm *goja.Runtime) error) error {
	return rt.call(ctx, nil, nil, func([]jsbind.Value) jsbind.Value {
		rt.callHost("the function given to Do", func(context.Context) error { return f(rt.realm.VM) })
		return jsbind.Undefined
	})
}

// A Function is a script's function. Ask for one as a result, or as a parameter of
// a host function.
type Function struct {
	rt *Runtime
	fn jsbind.Func
}

// Call calls the function, as [Module.Call] calls an export.
func (f *Function) Call(ctx context.Context, result any, args ...any) error {
	return f.rt.call(ctx, result, args, func(args []jsbind.Value) jsbind.Value { return f.fn.Call(jsbind.Undefined, args...) })
}
