package cluster

import (
	"slices"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// A worker is the state of a cluster.Worker, in the primary or in the worker itself.
type worker struct {
	*events.Emitter
	// disconnect and kill depend on the role. They are nil if a script made the object.
	disconnect func()
	kill       func(signal jsbind.Value)
}

func (w *worker) process() *jsbind.Object {
	return jsbind.Get(w.Object, "process").ToObject(w.Realm.VM)
}

func (w *worker) send(m message, fd int) { send(w.Realm, w.process(), m, fd) }

// trySend reports false if there is no room for the copy of fd that sending takes.
func (w *worker) trySend(m message, fd int) bool {
	thrown := w.Realm.Try(func() { w.send(m, fd) })
	if code := jsbind.Get(thrown, "code").String(); thrown != nil && code != "EMFILE" && code != "ENFILE" {
		panic(thrown)
	}
	return thrown == nil
}

func (w *worker) setState(state string) { jsbind.Set(w.Object, "state", w.Realm.String(state)) }

func (w *worker) connected() bool { return jsbind.Truthy(w.process().Get("connected")) }

func (w *worker) dead() bool {
	return !jsbind.IsNullish(w.process().Get("exitCode")) || !jsbind.IsNullish(w.process().Get("signalCode"))
}

func (w *worker) leaving() bool { return jsbind.Truthy(w.Object.Get("exitedAfterDisconnect")) }

func (w *worker) setLeaving(leaving bool) {
	jsbind.Set(w.Object, "exitedAfterDisconnect", w.Realm.Bool(leaving))
}

func (c *cluster) newWorker(id int, state string, process *jsbind.Object) *worker {
	r := c.Realm
	options := r.NewObject()
	jsbind.Define(options, "id", r.Int(id))
	jsbind.Define(options, "state", r.String(state))
	jsbind.Define(options, "process", process)
	return jsbind.StateOf[worker](r.Construct(c.class.Constructor, options))
}

func initWorker(r *jsbind.Realm, this *jsbind.Object, options jsbind.Value) {
	w := &worker{Emitter: events.Own(r, this)}
	jsbind.Attach(this, w)
	jsbind.Set(this, "exitedAfterDisconnect", jsbind.Undefined)
	w.setState("none")
	if jsbind.Get(options, "state").ToBoolean() {
		jsbind.Set(this, "state", jsbind.Get(options, "state"))
	}
	jsbind.Set(this, "id", r.Int(int(int32(jsbind.Get(options, "id").ToInteger()))))
	if process, ok := jsbind.Get(options, "process").(*jsbind.Object); ok {
		jsbind.Set(this, "process", process)
		for _, event := range []string{"error", "message"} {
			events.On(r, process, event, func(args []jsbind.Value) { w.Emit(event, slices.Clone(args)...) })
		}
	}
}

func (c *cluster) defineWorker() {
	r := c.Realm
	class := jsbind.NewClass[worker](r, jsbind.ClassSpec{
		Name: "Worker", Length: 1, Parent: events.Constructor(r),
		Init: func(this *jsbind.Object, call jsbind.Call) { initWorker(r, this, call.Argument(0)) },
	})
	c.class = class
	class.Method("send", 0, func(w *worker, call jsbind.Call) jsbind.Value {
		return r.Invoke(w.process(), "send", slices.Clone(call.Arguments)...)
	})
	class.Method("isDead", 0, func(w *worker, _ jsbind.Call) jsbind.Value { return r.Bool(w.dead()) })
	class.Method("isConnected", 0, func(w *worker, _ jsbind.Call) jsbind.Value { return r.Bool(w.connected()) })
	class.Method("disconnect", 0, func(w *worker, call jsbind.Call) jsbind.Value {
		if w.disconnect != nil {
			w.disconnect()
		}
		return call.This
	})
	for _, name := range []string{"kill", "destroy"} {
		class.Method(name, 0, func(w *worker, call jsbind.Call) jsbind.Value {
			if w.kill != nil {
				w.kill(call.Argument(0))
			}
			return jsbind.Undefined
		})
	}
}
