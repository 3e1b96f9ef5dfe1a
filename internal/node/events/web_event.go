package events

import (
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// An event is the state of an Event. There is no tree of targets, so it only ever has one.
type event struct {
	object *jsbind.Object
	kind   string
	target jsbind.Value // nil until dispatched
	made   time.Duration

	bubbles, cancelable, composed, trusted bool
	dispatching, passive                   bool
	prevented, stopped, stoppedAtOnce      bool
}

type customEvent struct{ detail jsbind.Value }

const atTarget = 2

func (w *web) initEvent(this *jsbind.Object, c jsbind.Call) {
	if len(c.Arguments) == 0 {
		panic(w.MissingArgs("type"))
	}
	options := c.Argument(1)
	if !jsbind.IsNullish(options) && !jsbind.IsFunction(options) {
		w.CheckObject(options, "options")
	}
	flag := func(name string) bool { return jsbind.Get(options, name).ToBoolean() }
	jsbind.Attach(this, &event{
		object: this, kind: w.ToString(c.Argument(0)).String(), made: w.Uptime(),
		bubbles: flag("bubbles"), cancelable: flag("cancelable"), composed: flag("composed"),
	})
}

func (w *web) newTrustedEvent(kind string) *event {
	e := &event{kind: kind, made: w.Uptime(), trusted: true}
	e.object = w.event.Wrap(e)
	return e
}

func (w *web) defineEvent() {
	class := newWebClass[event](w, jsbind.ClassSpec{Name: "Event", Length: 1, Init: w.initEvent})
	w.event = class
	w.addEventMethods()
	w.addEventProperties()
	inspectAs(w, class, "type", "defaultPrevented", "cancelable", "timeStamp")
	for phase, name := range []string{"NONE", "CAPTURING_PHASE", "AT_TARGET", "BUBBLING_PHASE"} {
		jsbind.DefineConstant(class.Constructor, name, w.Int(phase))
		jsbind.DefineConstant(class.Prototype, name, w.Int(phase))
	}

	custom := newWebClass[customEvent](w, jsbind.ClassSpec{
		Name: "CustomEvent", Length: 1, Parent: class.Constructor,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			w.initEvent(this, c)
			jsbind.Attach(this, &customEvent{jsbind.Get(c.Argument(1), "detail")})
		},
	})
	custom.Getter("detail", func(e *customEvent) jsbind.Value {
		if goja.IsUndefined(e.detail) {
			return jsbind.Null
		}
		return e.detail
	})
}

func (w *web) addEventMethods() {
	action := func(name string, length int, body func(*event, jsbind.Call)) {
		w.event.Method(name, length, func(e *event, c jsbind.Call) jsbind.Value {
			body(e, c)
			return nil
		})
	}
	action("initEvent", 1, func(e *event, c jsbind.Call) {
		if len(c.Arguments) == 0 {
			panic(w.MissingArgs("type"))
		}
		if !e.dispatching {
			e.kind, e.bubbles, e.cancelable = w.ToString(c.Argument(0)).String(), c.Argument(1).ToBoolean(), c.Argument(2).ToBoolean()
		}
	})
	action("stopImmediatePropagation", 0, func(e *event, _ jsbind.Call) { e.stopped, e.stoppedAtOnce = true, true })
	action("stopPropagation", 0, func(e *event, _ jsbind.Call) { e.stopped = true })
	action("preventDefault", 0, func(e *event, _ jsbind.Call) { e.prevented = e.prevented || e.cancelable && !e.passive })
	w.event.Method("composedPath", 0, func(e *event, _ jsbind.Call) jsbind.Value {
		if e.dispatching {
			return w.NewArray(e.target)
		}
		return w.NewArray()
	})
}

func (w *web) addEventProperties() {
	class := w.event
	flag := func(name string, get func(*event) bool) {
		class.Getter(name, func(e *event) jsbind.Value { return w.Bool(get(e)) })
	}
	class.Getter("type", func(e *event) jsbind.Value { return w.String(e.kind) })
	for _, name := range []string{"target", "srcElement"} {
		class.Getter(name, func(e *event) jsbind.Value { return jsbind.OrNull(e.target) })
	}
	class.Getter("currentTarget", func(e *event) jsbind.Value {
		if e.dispatching {
			return e.target
		}
		return jsbind.Null
	})
	class.Getter("eventPhase", func(e *event) jsbind.Value {
		if e.dispatching {
			return w.Int(atTarget)
		}
		return w.Int(0)
	})
	class.Getter("timeStamp", func(e *event) jsbind.Value { return w.Number(float64(e.made) / float64(time.Millisecond)) })
	flag("bubbles", func(e *event) bool { return e.bubbles })
	flag("cancelable", func(e *event) bool { return e.cancelable })
	flag("composed", func(e *event) bool { return e.composed })
	flag("isTrusted", func(e *event) bool { return e.trusted })
	flag("defaultPrevented", func(e *event) bool { return e.prevented })
	flag("returnValue", func(e *event) bool { return !e.prevented })
	class.Accessor("cancelBubble",
		func(e *event) jsbind.Value { return w.Bool(e.stopped) },
		func(e *event, value jsbind.Value) { e.stopped = e.stopped || value.ToBoolean() })
}
