package gonode

import (
	"context"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/host/caller"
	"github.com/gonode/gonode/internal/host/convert"
	"github.com/gonode/gonode/internal/js/promise"
	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/jsbind"
)

// A call is one trip from a Go goroutine to the loop and back.
type call struct {
	reusable
	rt *Runtime
	// A call runs start, or else an export of module.
	start  func(args []jsbind.Value) jsbind.Value
	module *Module
	export string

	wantsResult bool
	scope       *caller.Scope

	// counted and nested belong to the loop.
	counted, nested bool

	// args belong to the caller, who may change them once it has given up. loan is made when
	// one of them needs it.
	lock             sync.Mutex
	args             []any
	loan             *convert.Loan
	begun, abandoned bool
}

// reusable is what a call that has been answered keeps for the next. Making these would be a
// third of a short call's time.
type reusable struct {
	done   chan error
	result reflect.Value // a copy of the caller's
	// posted is what the loop runs, and entered what that runs in the realm.
	posted, entered func()
}

var spareCalls sync.Pool

func (rt *Runtime) newCall(args []any) *call {
	c, _ := spareCalls.Get().(*call)
	if c == nil {
		c = new(call)
		c.done, c.entered = make(chan error, 1), c.enter
		c.posted = func() { c.rt.realm.Enter(nil, c.entered) }
	}
	c.rt, c.args = rt, args
	return c
}

func (c *call) recycle() {
	if c.wantsResult {
		c.result.SetZero()
	}
	*c = call{reusable: c.reusable}
	spareCalls.Put(c)
}

// call runs start on the loop, awaits the value that it gives, and stores that in
// result, which is a pointer or nil.
func (rt *Runtime) call(ctx context.Context, result any, args []any, start func(args []jsbind.Value) jsbind.Value) error {
	c := rt.newCall(args)
	c.start = start
	_, err := c.perform(ctx, result)
	return err
}

// perform reports whether the loop has started on the call, which is not to be used again.
func (c *call) perform(ctx context.Context, result any) (begun bool, err error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	rt, target := c.rt, reflect.ValueOf(result)
	if result != nil {
		if target.Kind() != reflect.Pointer || target.IsNil() {
			return false, fmt.Errorf("gonode: a result must be nil or a non-nil pointer, not %T", result)
		}
		target = target.Elem()
		if !c.result.IsValid() || c.result.Type() != target.Type() {
			c.result = reflect.New(target.Type()).Elem()
		}
		c.wantsResult = true
		c.result.Set(target)
	}

	if rt.onLoop() {
		err = c.runNested()
	} else {
		err = rt.checkNotAwaited(ctx)
		if err == nil {
			c.scope = caller.New(ctx, rt.lifetime)
			c.post()
			err = c.wait(ctx)
		}
	}
	if err != nil {
		return c.begun, err
	}
	if c.wantsResult {
		target.Set(c.result)
	}
	if !c.abandoned {
		c.recycle()
	}
	return true, nil
}

func (c *call) post() {
	if c.rt.thread.HasStarted() {
		c.rt.realm.Loop.Post(c.posted)
	} else {
		c.rt.thread.Enter(c.entered)
	}
}

func (c *call) enter() {
	c.counted = true
	c.rt.calls++
	if c.scope == nil {
		c.run()
		return
	}
	c.rt.realm.SetContext(c.scope.Async())
	c.runUnwindable()
}

// leave is for when the call has an answer, or nobody to give one to.
func (c *call) leave() {
	if c.counted {
		c.counted = false
		c.rt.calls--
	}
}

func (c *call) run() {
	r := c.rt.realm
	args, err := c.convertArguments()
	if err != nil {
		c.answer(err)
		return
	}
	if thrown := r.Try(func() {
		var value jsbind.Value
		if c.module != nil {
			value = c.module.invoke(c.export, args)
		} else {
			value = c.start(args)
		}
		if c.nested {
			value = resultIfFulfilled(value)
		}
		if jsbind.IsThenable(value) {
			r.Await(value, c.fulfil, c.reject)
		} else {
			c.fulfil(value)
		}
	}); thrown != nil {
		c.reject(thrown)
	}
}

func resultIfFulfilled(value jsbind.Value) jsbind.Value {
	if state, result, ok := promise.Inspect(value); ok && state == goja.PromiseStateFulfilled {
		return result
	}
	return value
}

// runNested serves a host function that calls back, and so cannot wait.
func (c *call) runNested() error {
	c.nested = true
	c.run()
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
	c.begun = true
	values := make([]jsbind.Value, len(c.args))
	for i, arg := range c.args {
		values[i] = c.rt.converter.Scalar(arg)
		if values[i] != nil {
			continue
		}
		if c.loan == nil {
			c.loan = new(convert.Loan)
		}
		var err error
		values[i], err = c.rt.converter.Lend(c.loan, arg)
		if err != nil {
			return nil, fmt.Errorf("gonode: argument %d: %w", i+1, err)
		}
	}
	c.args = nil
	return values, nil
}

func (c *call) fulfil(value jsbind.Value) {
	var err error
	// Once the caller has left, what its result points at is no longer ours to read.
	if c.wantsResult && !c.isAbandoned() {
		err = c.rt.converter.ToGo(value, c.result)
		if err != nil {
			err = fmt.Errorf("gonode: result: %w", err)
		}
	}
	c.answer(err)
}

func (c *call) isAbandoned() bool {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.abandoned
}

func (c *call) reject(reason jsbind.Value) { c.answer(c.rt.converter.Thrown(reason)) }

func (c *call) answer(err error) {
	if c.loan.HasWriters() && !c.nested {
		c.loan.AfterWrites(func() { c.send(err) })
	} else {
		c.send(err)
	}
}

// send is the loop's last use of the call.
func (c *call) send(err error) {
	c.leave()
	c.scope.Finish()
	c.done <- err
}

// deadlockAfter is how long a goroutine that a synchronous host function has started waits
// for that function, before concluding that the function is waiting for it.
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
			c.loan.Return()
			return err
		case <-ctx.Done():
			err = ctx.Err()
		case <-c.rt.Done():
			err = c.rt.Err()
		case <-suspicion:
			if c.rt.hostCall.Load() == blocker && c.rt.startedByHostFunction() {
				err = fmt.Errorf("%w, %s, which has not returned in %v", ErrDeadlock, blocker.name, deadlockAfter)
			}
		}
	}
	return c.abandon(err, ctx.Err() != nil)
}

func (c *call) abandon(reason error, cancelled bool) error {
	c.lock.Lock()
	c.abandoned = true
	c.lock.Unlock()
	select {
	case err := <-c.done: // The answer came at the same moment.
		c.loan.Return()
		return err
	default:
	}
	if cancelled {
		c.scope.Abandon(reason, true)
	}
	c.loan.Revoke()
	c.rt.thread.Enter(c.leave)
	return reason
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
