package gonode

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gonode/gonode/internal/host/convert"
	"github.com/gonode/gonode/internal/host/permission"
	"github.com/gonode/gonode/internal/host/platform"
	"github.com/gonode/gonode/internal/host/thread"
	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A Runtime is one JavaScript realm on its own event loop.
type Runtime struct {
	thread    *thread.Thread
	realm     *jsbind.Realm
	converter *convert.Converter
	tools     *loopTools
	// dir is the first working directory, if modules come from a guarded disk.
	dir string

	lifetime context.Context
	release  func() // stops keeping the loop alive for calls

	modules map[string]func() HostModule

	// These belong to the loop.
	calls                     int // with HTTP requests
	asyncCalls, maxAsyncCalls int
	starting                  *call // the one whose function has yet to return
	overrun                   overrun

	goroutine atomic.Uint64            // the loop's, once a host function has run
	hostCall  atomic.Pointer[hostCall] // the synchronous host function in progress
}

// New makes a runtime. Close releases it.
func New(config Config) (*Runtime, error) { return newRuntime(config, func(*uv.Options) {}) }

// newRuntime lets instrument add to the options of the loop.
func newRuntime(config Config, instrument func(*uv.Options)) (*Runtime, error) {
	if err := engine.Check(); err != nil {
		return nil, err
	}
	host, err := config.host()
	if err != nil {
		return nil, err
	}
	tools, options, err := config.Loop.tools()
	if err != nil {
		return nil, err
	}
	instrument(&options)
	own, err := platform.NewThread(host, options)
	if err != nil {
		return nil, err
	}
	rt := &Runtime{thread: own, realm: own.Realm, lifetime: host.Lifetime, tools: tools}
	own.Explain = func(reason error) error { return publicError(rt.realm, reason) }
	rt.converter = &convert.Converter{Realm: rt.realm, Extension: extension{rt}}
	rt.release = rt.realm.Loop.Hold()
	tools.attach(rt)
	if config.Source != nil {
		module.SetFileSystem(rt.realm, resolve.FromFS(config.Source))
	} else if host.Guard != nil {
		module.SetFileSystem(rt.realm, permission.Disk(host))
		rt.dir = host.Dir
	}
	if config.Cache != nil {
		module.SetCache(rt.realm, &config.Cache.modules)
	}
	rt.provide(config.Modules)
	rt.limit(config)
	rt.report(config)
	return rt, nil
}

func (rt *Runtime) provide(modules map[string]HostModule) {
	rt.modules = make(map[string]func() HostModule, len(modules))
	for name, provided := range modules {
		built := sync.OnceValue(func() HostModule {
			if build, ok := provided.(PerRuntime); ok {
				return build(rt)
			}
			return provided
		})
		rt.modules[name] = built
		rt.realm.Provide(name, func(*jsbind.Realm) (exports jsbind.Value) {
			rt.callHost("the module "+name, func(context.Context) error {
				exports = built().exports(rt)
				return nil
			})
			return exports
		})
	}
}

func (rt *Runtime) limit(config Config) {
	limits := config.limits()
	rt.maxAsyncCalls = limits.HostCalls
	if limits.Memory > 0 {
		rt.thread.LimitMemory(limits.Memory)
	}
	if config.Command == nil {
		rt.realm.Engine.RegExps.MatchLimit = matchLimit
		rt.thread.OnLongRun(rt.stopIfOverdue)
	}
	if config.CallbackTimeout > 0 {
		rt.thread.LimitCallbacks(config.CallbackTimeout, ErrTimeout)
	}
}

func (rt *Runtime) report(config Config) {
	if onUncaught := config.OnUncaught; onUncaught != nil {
		rt.realm.Hooks.Survive = func(thrown jsbind.Value) {
			if failure := rt.realm.Try(func() {
				rt.callHost("OnUncaught", func(ctx context.Context) error {
					onUncaught(ctx, rt.converter.Thrown(thrown))
					return nil
				})
			}); failure != nil {
				rt.realm.Halt(convert.ErrorFrom(rt.realm, failure)) // Reporting that would never end.
			}
		}
	}
	if onExit := config.OnExit; onExit != nil {
		context.AfterFunc(rt.lifetime, func() { onExit(rt.Err()) })
	}
}

// matchLimit is how long one match of a backtracking regular expression may take.
const matchLimit = 2 * time.Second

// Run runs a file as the main module, until the program exits as it would on Node.
// The result is nil for exit code 0, and else usually an [*ExitError]. Cancelling
// ctx stops the script. Either way the runtime is then over.
func (rt *Runtime) Run(ctx context.Context, path string) error {
	if err := rt.checkReadable(path); err != nil {
		return err
	}
	rt.tools.nameScript(path)
	return rt.runProgram(ctx, func() { module.RunMain(rt.realm, path) })
}

// checkReadable tells the host why a file of its own choosing would not be found.
func (rt *Runtime) checkReadable(path string) error {
	if host := rt.realm.Host; rt.dir != "" && host.Permit(jsbind.ReadFiles, uv.FS{Dir: rt.dir}.Resolve(path)) != nil {
		return fmt.Errorf("gonode: %s is outside Permissions.Read, and there is no Source", path)
	}
	return nil
}

// RunSource is Run for source text, as node -e runs it. Stack traces show the name.
func (rt *Runtime) RunSource(ctx context.Context, name, source string) error {
	r := rt.realm
	rt.tools.nameScript(name)
	return rt.runProgram(ctx, func() {
		module.RunSource(r, name, source, func(value jsbind.Value) {
			if r.Host.HasFlag("print") {
				printAtEnd(r, value)
			}
		})
	})
}

func (rt *Runtime) runProgram(ctx context.Context, entry func()) error {
	if err := errors.Join(ctx.Err(), rt.Err()); err != nil {
		return err
	}
	if rt.onLoop() {
		return ErrDeadlock
	}
	rt.thread.Enter(func() {
		rt.release()
		entry()
	})
	select {
	case <-ctx.Done():
		rt.thread.Stop(ctx.Err())
		return ctx.Err()
	case <-rt.lifetime.Done():
		if rt.awaitFinish() {
			if err := rt.tools.finish(); err != nil {
				return err
			}
		}
	}
	if exit, ok := errors.AsType[*ExitError](rt.Err()); ok && exit.Code == 0 && exit.Uncaught == nil {
		return nil
	}
	return rt.Err()
}

// Done is closed when the runtime is over, for the reason that Err gives.
func (rt *Runtime) Done() <-chan struct{} { return rt.lifetime.Done() }

// Err returns why the runtime is over, or nil while it is alive: an [*ExitError],
// [ErrClosed], [ErrTimeout], [ErrMemory], or the error of the context that Run was given.
func (rt *Runtime) Err() error { return rt.thread.Err() }

// Shutdown waits until no call, request, [Async] function or file operation is in progress,
// emits the process's "exit" event, and closes the runtime. Timers and sockets do not delay it.
// If ctx ends first, it closes the runtime at once and returns ctx's error.
func (rt *Runtime) Shutdown(ctx context.Context) error {
	if rt.onLoop() {
		return ErrDeadlock
	}
	rt.stopWhenIdle()
	select {
	case <-rt.Done():
		return rt.Close()
	case <-ctx.Done():
		return errors.Join(ctx.Err(), rt.Close())
	}
}

func (rt *Runtime) stopWhenIdle() {
	r := rt.realm
	isIdle := func() bool { return rt.calls+rt.asyncCalls+r.Loop.PendingWork() == 0 }
	stop := func() {
		if isIdle() {
			r.Try(func() { events.Emit(r, process.Object(r), "exit", r.Int(0)) }) // It is ending either way.
			rt.thread.Abort(ErrClosed)
		}
	}
	rt.thread.Enter(func() {
		r.OnProgress(func(running bool) {
			if !running && isIdle() {
				rt.thread.Enter(stop)
			}
		})
	})
}

// Close stops the script, even in the middle of a loop, and releases its
// descriptors, child processes and goroutines. Calls in progress fail with
// [ErrClosed]. Host functions see their context cancelled; Close reports an error
// if a synchronous one has not returned a few seconds later.
func (rt *Runtime) Close() error {
	rt.thread.Stop(ErrClosed)
	if rt.onLoop() || rt.awaitFinish() {
		return nil
	}
	return errors.New("gonode: the script is in a call that cannot be interrupted, and will stop when that returns")
}

func (rt *Runtime) awaitFinish() (finished bool) {
	select {
	case <-rt.thread.Finished():
		return true
	case <-time.After(2 * matchLimit):
		return false
	}
}
