package fs

import (
	"math"
	"time"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// defaultPollMilliseconds is Node's interval for watchFile.
const defaultPollMilliseconds = 5007

// statWatcher is the state of a StatWatcher, which polls one path for all the
// listeners that watchFile has been given for it.
type statWatcher struct {
	events.Emitter
	context  *jsbind.Context
	path     string
	bigint   bool
	interval time.Duration
	timer    *uv.Timer

	// last is the latest description of the file while it existed.
	last    uv.Stat
	lastErr error
	polled  bool

	// The watcher keeps the loop alive while any listener has a reference.
	references, listeners int
}

type statWatcherClass struct{ *jsbind.Class[statWatcher] }

func (class *statWatcherClass) setup(r *jsbind.Realm) {
	class.Class = jsbind.NewClass[statWatcher](r, jsbind.ClassSpec{Name: "StatWatcher", Parent: events.Constructor(r)})
	class.Method("stop", 0, func(w *statWatcher, _ call) value {
		w.stop()
		return nil
	})
	class.Method("ref", 0, func(w *statWatcher, _ call) value { return w.addReferences(1) })
	class.Method("unref", 0, func(w *statWatcher, _ call) value { return w.addReferences(-1) })
}

func (m *module) watchFile(c call) value {
	r := m.r
	_, path := m.path(c.Argument(0), "path", reading)
	path = r.Host.Abs(path)
	options, callback := c.Argument(1), c.Argument(2)
	if !isObject(options) || jsbind.IsFunction(options) {
		options, callback = jsbind.Undefined, options
	}
	listener := r.CheckFunc(callback, "listener")

	w := m.pollers[path]
	if w == nil {
		w = m.newStatWatcher(path, options)
	}
	events.OnFunc(r, w.Object, "change", listener)
	w.listeners++
	if persistent := jsbind.Get(options, "persistent"); jsbind.IsUndefined(persistent) || persistent.ToBoolean() {
		return w.addReferences(1)
	}
	return w.addReferences(0)
}

func (m *module) newStatWatcher(path string, options value) *statWatcher {
	r := m.r
	interval := defaultPollMilliseconds
	if given := jsbind.Get(options, "interval"); !jsbind.IsUndefined(given) {
		interval = r.CheckInt(given, "interval", 0, math.MaxUint32)
	}

	w := &statWatcher{
		context: r.Context(), path: path, bigint: jsbind.Get(options, "bigint").ToBoolean(),
		interval: time.Duration(max(interval, 1)) * time.Millisecond,
	}
	newEmitter(r, jsbind.Shared(r, (*statWatcherClass).setup).Class, w, &w.Emitter)
	w.timer = r.Loop.NewTimer(w.poll)
	if m.pollers == nil {
		m.pollers = map[string]*statWatcher{}
	}
	m.pollers[path] = w
	w.poll()
	return w
}

func (m *module) unwatchFile(c call) value {
	w := m.pollers[m.r.Host.Abs(PathText(m.r, c.Argument(0), "path"))]
	if w == nil {
		return jsbind.Undefined
	}
	if jsbind.IsFunction(c.Argument(1)) {
		m.r.Invoke(w.Object, "removeListener", m.r.String("change"), c.Argument(1))
	} else {
		w.RemoveAll("change")
	}

	removed := w.listeners - w.Count("change")
	w.listeners -= removed
	w.addReferences(-removed)
	if w.listeners == 0 {
		w.stop()
	}
	return jsbind.Undefined
}

func (w *statWatcher) addReferences(count int) value {
	w.references = min(max(w.references+count, 0), w.listeners)
	if w.references > 0 {
		w.timer.Ref()
	} else {
		w.timer.Unref()
	}
	return w.Object
}

func (w *statWatcher) stop() {
	if w.timer.Closing() {
		return
	}
	w.timer.Close(nil)
	delete(moduleOf(w.Realm).pollers, w.path)
	w.Realm.NextTick(func() { w.Emit("stop") })
}

func (w *statWatcher) poll() {
	files := w.Realm.Host.Files()
	uv.Request(w.Realm.Loop, func() (uv.Stat, error) { return files.Stat(w.path) }, w.compare)
}

// compare reports a change, and once a file that cannot be described, with every
// figure zero. The first description is only remembered.
func (w *statWatcher) compare(current uv.Stat, err error) {
	if w.timer.Closing() {
		return
	}
	w.timer.Start(w.interval, 0)

	previous := w.last
	var changed bool
	if err != nil {
		current, changed = uv.Stat{}, !failedWith(w.lastErr, uv.ErrnoOf(err))
	} else {
		w.last, changed = current, w.polled && (w.lastErr != nil || differ(current, previous))
	}
	w.polled, w.lastErr = true, err

	if changed {
		r := w.Realm
		r.Enter(w.context, func() { w.Emit("change", newStats(r, &current, w.bigint), newStats(r, &previous, w.bigint)) })
	}
}

// differ ignores the access time, since reading a file is no change to it.
func differ(a, b uv.Stat) bool {
	a.Atime = b.Atime
	return a != b
}
