package browser

import (
	_ "embed"
	"strings"
	"time"

	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed window.js
	windowSource string
	//go:embed channel.js
	channelSource string
	//go:embed scheduler.js
	schedulerSource string

	windowScript    = jsbind.NewScript("node:internal/window", windowSource)
	channelScript   = jsbind.NewScript("node:internal/channel", channelSource)
	schedulerScript = jsbind.NewScript("node:internal/scheduler", schedulerSource)
)

// Install gives a realm the browser's loop and globals in place of Node's. It runs
// JavaScript, so it belongs at the start of the realm's first callback.
func Install(r *jsbind.Realm) {
	l, global := jsbind.Shared(r, (*loop).setup), r.VM.GlobalObject()
	define := func(name string, native jsbind.Native) { jsbind.Define(global, name, r.NewFunction(name, 1, native)) }
	canceller := func(list *requestList) jsbind.Native {
		return func(c jsbind.Call) jsbind.Value {
			l.withdraw(list, long(c.Argument(0)))
			return jsbind.Undefined
		}
	}
	define("setTimeout", func(c jsbind.Call) jsbind.Value { return l.setTimer(c, false) })
	define("setInterval", func(c jsbind.Call) jsbind.Value { return l.setTimer(c, true) })
	define("clearTimeout", l.clearTimer)
	define("clearInterval", l.clearTimer)
	define("requestAnimationFrame", l.requestAnimationFrame)
	define("cancelAnimationFrame", canceller(&l.frames.requests))
	define("requestIdleCallback", l.requestIdleCallback)
	define("cancelIdleCallback", canceller(&l.idle.requests))
	r.Check(global.Delete("setImmediate"))
	r.Check(global.Delete("clearImmediate"))
	hideNextTick(r)

	native := l.natives()
	for _, script := range []*jsbind.Script{channelScript, schedulerScript} {
		exports := script.Run(r, native).(*jsbind.Object)
		for _, name := range exports.Keys() {
			jsbind.DefineHidden(global, name, exports.Get(name))
		}
	}
	reportThrough(r, windowScript.Run(r, native).(*jsbind.Object))
}

// hideNextTick leaves process.nextTick to the built-in modules, which are written on it.
func hideNextTick(r *jsbind.Realm) {
	object := process.Object(r)
	nextTick := object.Get("nextTick")
	r.HiddenAccessor(object, "nextTick", func(jsbind.Value) jsbind.Value {
		if frames := r.Engine.Stack.CallStack(1); len(frames) > 0 && strings.HasPrefix(frames[0].SrcName(), "node:") {
			return nextTick
		}
		return jsbind.Undefined
	}, func(_, polyfill jsbind.Value) { jsbind.Define(object, "nextTick", polyfill) })
}

// reportThrough turns uncaught exceptions and unhandled rejections into events.
func reportThrough(r *jsbind.Realm, window *jsbind.Object) {
	r.Hooks.Uncaught = func(r *jsbind.Realm, thrown jsbind.Value) { r.Invoke(window, "uncaught", thrown) }
	r.Hooks.UnhandledRejection = func(r *jsbind.Realm, promise *jsbind.Object, reason jsbind.Value) {
		r.Invoke(window, "rejected", promise, reason)
	}
	r.Hooks.RejectionHandled = func(r *jsbind.Realm, promise *jsbind.Object) { r.Invoke(window, "handled", promise) }
	// The failure of an ES module goes to process, and not through the hooks.
	r.Invoke(process.Object(r), "setUncaughtExceptionCaptureCallback", window.Get("uncaught"))
}

// natives are what the scripts build on.
func (l *loop) natives() *jsbind.Object {
	r := l.realm
	native := r.NewObject()
	method := func(name string, body func(jsbind.Call)) {
		r.Method(native, name, 0, func(c jsbind.Call) jsbind.Value {
			body(c)
			return jsbind.Undefined
		})
	}

	// queueTask(kind, callback, priority?, delay?) returns a handle.
	r.Method(native, "queueTask", 2, func(c jsbind.Call) jsbind.Value {
		callback, handle := r.CheckFunc(c.Argument(1), "callback"), r.NewObject()
		t := &task{context: r.Capture(c.Argument(0).String()), priority: normalPriority}
		t.run = func() { callback.Call(jsbind.Undefined) }
		if !jsbind.IsUndefined(c.Argument(2)) {
			t.priority = long(c.Argument(2))
		}
		jsbind.Attach(handle, t)
		l.queue(t, time.Duration(long(c.Argument(3)))*time.Millisecond)
		return handle
	})
	method("cancelTask", func(c jsbind.Call) { l.cancel(jsbind.StateOf[task](c.Argument(0))) })
	method("setPriority", func(c jsbind.Call) { l.setPriority(jsbind.StateOf[task](c.Argument(0)), long(c.Argument(1))) })
	method("checkpoint", func(jsbind.Call) { r.WithContext(r.CurrentContext(), r.RunMicrotasks) })
	method("bequeath", func(c jsbind.Call) { r.SetContext(r.CurrentContext().With(l.inherited, c.Argument(0))) })
	r.Method(native, "inherited", 0, func(jsbind.Call) jsbind.Value { return jsbind.OrUndefined(r.CurrentContext().Get(l.inherited)) })
	r.Method(native, "throwSite", 1, func(c jsbind.Call) jsbind.Value {
		at, _ := r.Engine.Stack.ThrowSite(c.Argument(0))
		return r.NewArray(r.String(at.File), r.Int(at.Line), r.Int(at.Column))
	})
	return native
}
