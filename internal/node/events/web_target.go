package events

import (
	"fmt"
	"slices"

	"github.com/gonode/gonode/jsbind"
)

// A target is the state of an EventTarget.
type target struct {
	web    *web
	object *jsbind.Object
	lists  map[string]*listenerList
	added  int // how many listeners it has ever had

	maxListeners jsbind.Value // nil for the default
	warned       bool
	handlers     map[string]*attributeHandler
	// changed, if set, is told how many listeners a kind of event has.
	changed func(kind string, count int)
}

// A listenerList has the listeners of one kind of event.
type listenerList struct {
	// ordered is only ever appended to or replaced, so a dispatch keeps the list that it
	// started with. Up to half of it may have been removed.
	ordered    []*targetListener
	byCallback map[identity]*targetListener
	count      int
	position   int // among the target's lists
}

// A callback may be added once for each phase.
type identity struct {
	callback *jsbind.Object // a function, or an object with handleEvent
	capture  bool
}

type targetListener struct {
	identity
	native  func(e *event) jsbind.Value // in place of callback
	release func()                      // stops listening to the signal option

	once, passive, removed bool
	plain                  bool // added as to an emitter, so it gets a value and no event
	resistsStop            bool // stopImmediatePropagation does not stop it
}

func (t *target) add(kind string, l *targetListener) (added bool) {
	list := t.lists[kind]
	if list == nil {
		list = (&listenerList{position: t.added})
		if t.lists == nil {
			t.lists = map[string]*listenerList{}
		}
		t.lists[kind] = list
	}
	if l.callback != nil {
		if list.byCallback[l.identity] != nil {
			return false
		}
		if list.byCallback == nil {
			list.byCallback = map[identity]*targetListener{}
		}
		list.byCallback[l.identity] = l
	}
	list.ordered = append(list.ordered, l)
	list.count++
	t.added++
	t.warnOfLeak(kind, list.count)
	t.announce(kind, list.count)
	return true
}

func (t *target) announce(kind string, count int) {
	if t.changed != nil {
		t.changed(kind, count)
	}
}

func (t *target) limit() jsbind.Value {
	if t.maxListeners != nil {
		return t.maxListeners
	}
	return moduleOf(t.web.Realm).defaultMaxListeners
}

func (t *target) warnOfLeak(kind string, count int) {
	w := t.web
	if count == 1 || t.warned || w.report.Valid() {
		return
	}
	if limit := t.limit(); limit.ToFloat() > 0 && float64(count) > limit.ToFloat() {
		t.warned = true
		warning := t.newWarning("MaxListenersExceededWarning", w.String(kind), fmt.Sprintf(
			"Possible EventTarget memory leak detected. %d %s listeners added to %s. MaxListeners is %s. "+
				"Use events.setMaxListeners() to increase limit", count, kind, jsbind.Get(t.object.Get("constructor"), "name"), limit))
		jsbind.Define(warning, "count", w.Int(count))
		emitWarning(w.Realm, warning)
	}
}

func (t *target) newWarning(name string, kind jsbind.Value, message string) *jsbind.Object {
	warning := t.web.NewError("Error", message)
	jsbind.Define(warning, "name", t.web.String(name))
	jsbind.Define(warning, "target", t.object)
	jsbind.Define(warning, "type", kind)
	return warning
}

// find returns a script's listener, or nil.
func (t *target) find(kind string, id identity) *targetListener {
	if list := t.lists[kind]; list != nil {
		return list.byCallback[id]
	}
	return nil
}

// remove does nothing if the listener is nil or gone.
func (t *target) remove(kind string, l *targetListener) {
	if l == nil || l.removed {
		return
	}
	list := t.lists[kind]
	l.removed = true
	delete(list.byCallback, l.identity)
	list.count--
	if list.count == 0 {
		delete(t.lists, kind)
	} else if list.count < len(list.ordered)/2 {
		list.ordered = t.listeners(kind)
	}
	if l.release != nil {
		l.release()
	}
	t.announce(kind, list.count)
}

// listeners returns a new slice of those that have not been removed.
func (t *target) listeners(kind string) []*targetListener {
	return slices.DeleteFunc(slices.Clone(t.snapshot(kind)), func(l *targetListener) bool { return l.removed })
}

func (t *target) snapshot(kind string) []*targetListener {
	if list := t.lists[kind]; list != nil {
		return list.ordered
	}
	return nil
}

// A delivery is what the listeners of one dispatch are given.
type delivery struct {
	this       jsbind.Value
	event      *event       // may be nil if every listener is plain
	plainValue jsbind.Value // for plain listeners
	after      jsbind.Func  // runs after each listener, if set
}

// dispatch reports whether the event's default may go ahead.
func (t *target) dispatch(d delivery) bool {
	e := d.event
	e.target, e.dispatching = d.this, true
	for _, l := range t.snapshot(e.kind) {
		if l.removed || e.stoppedAtOnce && !l.resistsStop {
			continue
		}
		e.passive = l.passive
		t.notify(e.kind, l, d)
		if d.after.Valid() {
			d.after.Call(jsbind.Undefined)
		}
	}
	e.dispatching, e.passive = false, false
	return !e.prevented
}

// notify runs one listener, whose failure does not concern the others.
func (t *target) notify(kind string, l *targetListener, d delivery) {
	w := t.web
	if l.once {
		t.remove(kind, l)
	}
	thrown := w.Try(func() {
		if result := l.call(w.Realm, d); !w.report.Valid() && jsbind.IsThenable(result) {
			w.Invoke(result.(*jsbind.Object), "then", jsbind.Undefined, w.NewFunc(func(c jsbind.Call) jsbind.Value {
				w.listenerFailed(c.Argument(0))
				return jsbind.Undefined
			}).Object)
		}
	})
	if thrown != nil {
		w.listenerFailed(thrown)
	}
}

func (l *targetListener) call(r *jsbind.Realm, d delivery) jsbind.Value {
	if l.native != nil {
		return l.native(d.event)
	}
	argument := jsbind.OrUndefined(d.plainValue)
	if !l.plain {
		argument = d.event.object
	}
	if function, ok := jsbind.AsFunc(l.callback); ok {
		return function.Call(d.this, argument)
	}
	if jsbind.IsNullish(l.callback.Get("handleEvent")) {
		return jsbind.Undefined
	}
	return r.Invoke(l.callback, "handleEvent", argument)
}

func (w *web) listenerFailed(err jsbind.Value) {
	if w.report.Valid() {
		w.report.Call(jsbind.Undefined, err)
	} else {
		w.NextTick(func() { panic(err) })
	}
}
