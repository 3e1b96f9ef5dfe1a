package worker

import (
	"context"
	"errors"
	"strings"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/internal/host/thread"
	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/internal/node/events"
	loader "github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/internal/node/process"
	v8 "github.com/gonode/gonode/internal/node/v8"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

var errTerminated = errors.New("the worker was terminated")

// A worker is the state of a Worker, in its parent's realm.
type worker struct {
	*events.Emitter
	m       *module
	context *jsbind.Context

	thread         *thread.Thread
	id             int
	birth          *birth
	alive          *uv.Async // keeps the parent's loop alive
	online, exited bool

	port           mailbox
	stdin          *input // nil unless asked for
	stdout, stderr output
}

func (m *module) newWorker(this *jsbind.Object, c jsbind.Call) {
	r, options := m.r, c.Argument(1)
	r.Check(r.Host.Permit(jsbind.StartWorkers, ""))
	b := &birth{entry: readEntry(r, c.Argument(0), options), limits: readLimits(jsbind.Get(options, "resourceLimits"))}
	b.servesHooks = loader.IsHooksThread(options)
	b.keepsFiles = jsbind.IsFalse(jsbind.Get(options, "trackUnmanagedFds"))
	host := readHost(r, b.entry, options)
	if name := jsbind.Get(options, "name"); name.ToBoolean() {
		b.name = strings.TrimSpace(r.CheckString(name, "options.name"))
	}
	environmentData := jsbind.Undefined
	if m.environmentData != nil {
		environmentData = m.environmentData
	}
	b.data = m.seal(r.NewArray(jsbind.Get(options, "workerData"), environmentData), transferList(r, jsbind.Get(options, "transferList")))

	w := &worker{Emitter: events.Own(r, this), m: m, context: r.Context(), birth: b}
	w.start(host, options)
	w.Watcher = w
	jsbind.Attach(this, w)
	if b.servesHooks {
		return
	}
	r.NextTick(func() { events.Emit(r, process.Object(r), "worker", this) })
	diagnostics.Announce(r, "worker_threads", diagnostics.Field{Name: "worker", Value: this})
}

func (w *worker) start(host *jsbind.Host, options jsbind.Value) {
	r, m := w.Realm, w.m
	w.stdout = output{w: w, fd: process.Stdout, captured: jsbind.Get(options, "stdout").ToBoolean()}
	w.stderr = output{w: w, fd: process.Stderr, captured: jsbind.Get(options, "stderr").ToBoolean()}
	host.Stdout = stdio.Relay{Writer: &w.stdout, Direct: r.Host.Stdout}
	host.Stderr = stdio.Relay{Writer: &w.stderr, Direct: r.Host.Stderr}
	if jsbind.Get(options, "stdin").ToBoolean() {
		w.stdin, host.Stdin = newInput(r)
	}

	near, far := newPair()
	w.birth.parentPort, w.id = far, int(m.family.lastID.Add(1))
	var err error
	w.thread, err = thread.Spawn(r, host, w.finished)
	if err != nil {
		w.birth.data.discard()
		panic(r.Error("ERR_WORKER_INIT_FAILED", "Worker initialization failure: %s", uv.ErrnoName(uv.ErrnoOf(err))))
	}
	v8.SetThreadID(w.thread.Realm, w.id)
	w.birth.limits.enforce(w.thread)
	if w.stdin != nil {
		context.AfterFunc(host.Lifetime, func() { _ = w.stdin.pipe.Close() }) // It cannot fail.
	}
	w.alive = r.Loop.NewAsync(func() {})
	w.port.deliver = func(event string, data jsbind.Value, _ []jsbind.Value) {
		w.announceOnline() // A message can overtake that news.
		w.Emit(event, data)
	}
	w.port.open(m, near, w.Object)
	w.port.start()
	m.workers[w] = struct{}{}
	process.OnChangeDir(r, m.shareDir)

	inside := jsbind.Shared(w.thread.Realm, func(inside *module, r *jsbind.Realm) {
		inside.setup(r, m.family, w.id)
		inside.birth = w.birth
	})
	w.thread.Enter(func() { inside.run(func() { w.fromThread(w.announceOnline) }) })
}

func (w *worker) announceOnline() {
	if !w.online {
		w.online = true
		w.Emit("online")
	}
}

// shareDir passes the working directory on to the threads below.
func (m *module) shareDir() {
	dir := m.r.Host.Dir
	for w := range m.workers {
		r := w.thread.Realm
		r.Loop.Post(func() {
			r.Host.Dir = dir
			moduleOf(r).shareDir()
		})
	}
}

// fromThread runs f as a callback of the parent. Any goroutine may call it.
func (w *worker) fromThread(f func()) {
	w.Realm.Loop.Post(func() { w.Realm.Enter(w.context, f) })
}

// finished is called off the loop, once the thread is over.
func (w *worker) finished() {
	w.m.family.realms.Delete(w.id)
	w.birth.data.discard()
	if unused := w.birth.parentPort; unused != nil {
		unused.close()
	}
	w.Realm.Loop.Post(w.announceExit)
}

func (w *worker) announceExit() {
	r, code := w.Realm, 1
	if exit, ok := errors.AsType[*process.Exit](w.thread.Err()); ok {
		code = exit.Code
	}
	for w.port.deliverNext() {
	}
	if failure := w.birth.failure; failure != nil {
		r.Enter(w.context, func() { w.Emit("error", failure(r)) })
	} else if errors.Is(w.thread.Err(), thread.ErrMemory) {
		const message = "Worker terminated due to reaching memory limit: JS heap out of memory"
		r.Enter(w.context, func() { w.Emit("error", r.Error("ERR_WORKER_OUT_OF_MEMORY", message)) })
	}

	w.exited, w.thread, w.birth = true, nil, nil
	delete(w.m.workers, w)
	w.port.close()
	w.alive.Close(nil)
	r.Enter(w.context, func() {
		w.stdout.end()
		w.stderr.end()
		w.Emit("exit", r.Int(code))
	})
}

// ListenerAdded implements events.Watcher.
func (w *worker) ListenerAdded(name string, _ bool) {
	if name == "message" && w.Count(name) == 1 {
		w.port.setListening(true)
	}
}

// ListenerRemoved implements events.Watcher.
func (w *worker) ListenerRemoved(name string) {
	if name == "message" && w.Count(name) == 0 {
		w.port.setListening(false)
	}
}

func (w *worker) setRef(ref bool) {
	setRef(w.alive, ref)
	setRef(w.port.handle, ref)
}

func (w *worker) terminate() *jsbind.Object {
	return w.Realm.Async(func(result *jsbind.Deferred) {
		if w.exited {
			result.Resolve(nil)
			return
		}
		w.setRef(true)
		w.thread.Stop(errTerminated)
		events.Once(w.Realm, w.Object, "exit", func(args []jsbind.Value) { result.Resolve(args[0]) })
	})
}

func (m *module) defineWorker() jsbind.Value {
	r := m.r
	class := jsbind.NewClass[worker](r, jsbind.ClassSpec{
		Name: "Worker", Length: 1, Style: jsbind.Modern, Parent: events.Constructor(r), Init: m.newWorker,
	})
	class.Method("postMessage", 0, func(w *worker, c jsbind.Call) jsbind.Value {
		if !w.exited {
			w.port.post(c.Argument(0), transferList(r, c.Argument(1)))
		}
		return jsbind.Undefined
	})
	class.Method("terminate", 0, func(w *worker, _ jsbind.Call) jsbind.Value { return w.terminate() })
	class.SymbolMethod(r.WellKnownSymbol("asyncDispose"), func(w *worker, _ jsbind.Call) jsbind.Value {
		return r.Invoke(w.terminate(), "then", r.NewFunc(func(jsbind.Call) jsbind.Value { return jsbind.Undefined }).Object)
	})
	for _, name := range []string{"ref", "unref"} {
		class.Method(name, 0, func(w *worker, _ jsbind.Call) jsbind.Value {
			w.setRef(name == "ref")
			return jsbind.Undefined
		})
	}
	class.Method("getHeapSnapshot", 1, (*worker).heapSnapshot)
	for _, name := range []string{"getHeapStatistics", "cpuUsage", "startCpuProfile", "startHeapProfile"} {
		class.Method(name, 0, func(*worker, jsbind.Call) jsbind.Value {
			return r.Async(func(*jsbind.Deferred) { panic(r.Unsupported("worker." + name)) })
		})
	}

	whileRunning := func(name string, get func(*worker) jsbind.Value, afterwards func() jsbind.Value) {
		class.Getter(name, func(w *worker) jsbind.Value {
			if w.exited {
				return afterwards()
			}
			return get(w)
		})
	}
	whileRunning("threadId", func(w *worker) jsbind.Value { return r.Int(w.id) }, func() jsbind.Value { return r.Int(-1) })
	whileRunning("threadName", func(w *worker) jsbind.Value { return r.String(w.birth.name) }, func() jsbind.Value { return jsbind.Null })
	whileRunning("resourceLimits", func(w *worker) jsbind.Value { return w.birth.limits.value(r) }, func() jsbind.Value { return r.NewObject() })
	class.Getter("stdout", func(w *worker) jsbind.Value { return w.stdout.stream().Object })
	class.Getter("stderr", func(w *worker) jsbind.Value { return w.stderr.stream().Object })
	class.Getter("stdin", func(w *worker) jsbind.Value {
		if w.stdin == nil {
			return jsbind.Null
		}
		return w.stdin.Object
	})
	return class.Constructor
}
