package fs

import (
	"errors"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gonode/gonode/internal/lib/glob"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// watcher is the state of an FSWatcher.
type watcher struct {
	events.Emitter
	// tree is nil once the watcher is closed.
	tree *watchTree
	// forgetSignal stops listening to the abort signal.
	forgetSignal func()
}

type watcherClass struct{ *jsbind.Class[watcher] }

func (class *watcherClass) setup(r *jsbind.Realm) {
	class.Class = jsbind.NewClass[watcher](r, jsbind.ClassSpec{Name: "FSWatcher", Parent: events.Constructor(r)})
	class.Method("close", 0, func(w *watcher, _ call) value {
		w.close()
		return nil
	})
	for name, referenced := range map[string]bool{"ref": true, "unref": false} {
		class.Method(name, 0, func(w *watcher, _ call) value {
			if w.tree != nil {
				w.tree.setRef(referenced)
			}
			return w.Object
		})
	}
}

func (w *watcher) close() {
	if w.tree == nil {
		return
	}
	w.tree.close()
	w.tree = nil
	w.forgetSignal()
	w.Realm.NextTick(func() { w.Emit("close") })
}

func (m *module) watch(c call) value {
	r := m.r
	options, listener := m.options(c.Argument(1)), c.Argument(2)
	if jsbind.IsFunction(c.Argument(1)) {
		listener = c.Argument(1)
	}

	w := &watcher{}
	newEmitter(r, jsbind.Shared(r, (*watcherClass).setup).Class, w, &w.Emitter)
	if jsbind.Truthy(listener) {
		events.OnFunc(r, w.Object, "change", r.CheckFunc(listener, "listener"))
	}
	w.tree = m.startWatch(c.Argument(0), &options,
		func(eventType, name value) { w.Emit("change", eventType, name) },
		func(failure value) { w.Emit("error", failure) })
	w.tree.watches[""].SetOwner(jsbind.Held{Object: w.Object})
	w.forgetSignal = events.OnAbort(r, options.signal, w.close)
	return w.Object
}

// startWatch is the part that the two forms of watch share.
func (m *module) startWatch(target value, o *options, changed func(eventType, name value), failed func(value)) *watchTree {
	r, context := m.r, m.r.Context()
	files, path := m.path(target, "filename", reading)
	if files.IsMounted(path) {
		m.r.Check(&uv.Error{Op: "watch", Path: path, Errno: syscall.ENOTSUP})
	}
	ignored := m.ignoreTest(o.get("ignore"))

	tree := &watchTree{
		loop:       r.Loop,
		root:       uv.FS{Dir: files.Resolve(path), Gate: files.Gate},
		recursive:  m.flag(o.object, "recursive", false),
		referenced: m.flag(o.object, "persistent", true),
		changed: func(name string, change uv.FSChange) {
			r.Enter(context, func() {
				eventType := "rename"
				if change == uv.Changed {
					eventType = "change"
				}
				if !ignored(name) {
					changed(r.String(eventType), m.name(name, o))
				}
			})
		},
		failed: func(name string, err error) {
			r.Enter(context, func() { failed(m.watchError(uv.JoinPath(path, name), err)) })
		},
	}
	if err := tree.start(); err != nil {
		panic(m.watchError(path, err))
	}
	return tree
}

func (m *module) watchError(path string, err error) value {
	r := m.r
	if _, refused := errors.AsType[*uv.RefusedError](err); refused {
		return r.ErrorValue(err)
	}
	failure := r.ErrorValue(&uv.Error{Op: "watch", Path: path, Errno: uv.ErrnoOf(err)}).(*jsbind.Object)
	jsbind.Define(failure, "filename", r.String(path))
	if failedWith(err, syscall.ENOSPC) {
		jsbind.Set(failure, "message", r.String("ENOSPC: System limit for number of file watchers reached, watch '"+path+"'"))
	}
	return failure
}

// ignoreTest accepts a glob, a RegExp, a function or an array of those.
func (m *module) ignoreTest(v value) func(name string) bool {
	r := m.r
	object, _ := v.(*jsbind.Object)
	switch {
	case jsbind.IsNullish(v):
		return func(string) bool { return false }
	case jsbind.IsArray(v):
		var tests []func(string) bool
		for _, item := range jsbind.Items(object) {
			tests = append(tests, m.ignoreTest(item))
		}
		return func(name string) bool {
			return slices.ContainsFunc(tests, func(test func(string) bool) bool { return test(name) })
		}
	case jsbind.IsFunction(v):
		test, _ := jsbind.AsFunc(v)
		return func(name string) bool { return test.Call(jsbind.Undefined, r.String(name)).ToBoolean() }
	case object != nil && object.ClassName() == "RegExp":
		return func(name string) bool { return r.Invoke(object, "test", r.String(name)).ToBoolean() }
	case jsbind.TypeOf(v) != "string":
		panic(r.InvalidArgType("options.ignore", v, "string", "RegExp", "Function"))
	}

	patterns := m.patterns(v, "options.ignore")
	return func(name string) bool {
		return slices.ContainsFunc(patterns, func(p glob.Pattern) bool {
			return p.Match(name) || len(p.Segments) == 1 && p.Match(filepath.Base(name))
		})
	}
}

// A watchQueue holds the events that the promise form of watch has yet to yield.
type watchQueue struct {
	m    *module
	call call

	tree         *watchTree
	forgetSignal func()
	events       []value
	failure      value
	// waiting is the reader, while there is nothing to give it.
	waiting outcome
}

func (m *module) watchIterator(c call) value {
	c.Arguments = slices.Clone(c.Arguments)
	queue := &watchQueue{m: m, call: c}
	return (&asyncIterator{r: m.r, pull: queue.pull, release: queue.release}).object()
}

func (q *watchQueue) pull(deliver outcome) {
	if q.tree == nil {
		q.start()
	}
	q.waiting = deliver
	q.flush()
}

func (q *watchQueue) start() {
	r, given := q.m.r, q.call.Argument(1)
	if !jsbind.IsUndefined(given) {
		r.CheckObject(given, "options")
	}
	options := q.m.options(given)
	limit := r.IntOption(given, "maxQueue", 2048, -jsbind.MaxSafeInteger, jsbind.MaxSafeInteger)
	overflow := "ignore"
	if v := options.get("overflow"); !jsbind.IsUndefined(v) {
		overflow = r.CheckOneOf(v, "options.overflow", "ignore", "error")
	}
	if events.Aborted(options.signal) {
		panic(events.AbortError(r, options.signal))
	}

	q.tree = q.m.startWatch(q.call.Argument(0), &options, func(eventType, name value) {
		switch {
		case len(q.events) < limit:
			event := r.CreateObject(nil)
			jsbind.Define(event, "eventType", eventType)
			jsbind.Define(event, "filename", name)
			q.events = append(q.events, event)
			q.flush()
		case overflow == "error":
			q.fail(r.Error("ERR_FS_WATCH_QUEUE_OVERFLOW", "fs.watch() queued more than %d events", limit))
		default:
			r.Warn("fs.watch maxQueue exceeded", "Warning", "")
		}
	}, q.fail)
	q.forgetSignal = events.OnAbort(r, options.signal, func() { q.fail(events.AbortError(r, options.signal)) })
}

func (q *watchQueue) fail(failure value) {
	q.failure = failure
	q.tree.close()
	q.flush()
}

func (q *watchQueue) flush() {
	deliver := q.waiting
	if deliver == nil || q.failure == nil && len(q.events) == 0 {
		return
	}
	q.waiting = nil
	if q.failure != nil {
		deliver(q.failure, nil)
		return
	}
	event := q.events[0]
	q.events = q.events[1:]
	deliver(nil, event)
}

func (q *watchQueue) release(done outcome) {
	if q.tree != nil {
		q.tree.close()
		q.forgetSignal()
	}
	done(nil, nil)
}
