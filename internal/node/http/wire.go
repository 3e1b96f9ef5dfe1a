package http

import (
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// A wire is what a message travels on: a net.Socket, which is driven directly, or
// any object that acts like a Duplex. The zero wire is none.
type wire struct {
	realm  *jsbind.Realm
	object *jsbind.Object
	socket *net.Socket
}

func wireOf(r *jsbind.Realm, v jsbind.Value) wire {
	object, ok := v.(*jsbind.Object)
	if !ok {
		return wire{}
	}
	return wire{r, object, net.SocketOf(object)}
}

func (w wire) present() bool { return w.object != nil }

func (w wire) value() jsbind.Value {
	if w.object == nil {
		return jsbind.Null
	}
	return w.object
}

func (w wire) flag(name string) bool { return w.object != nil && jsbind.Truthy(w.object.Get(name)) }

// call calls a method if there is one.
func (w wire) call(name string, args ...jsbind.Value) {
	if !w.present() {
		return
	}
	if method, ok := jsbind.AsFunc(w.realm.Lookup(w.object, name)); ok {
		method.Call(w.object, args...)
	}
}

func (w wire) on(name string, handler events.Handler) *events.Listener {
	return events.On(w.realm, w.object, name, handler)
}

func (w wire) writable() bool {
	if w.socket != nil {
		return w.socket.Writable.Open()
	}
	return w.flag("writable")
}

func (w wire) destroyed() bool {
	if w.socket != nil {
		return w.socket.Destroyed()
	}
	return w.flag("destroyed")
}

// buffered returns how much has been written but not yet sent.
func (w wire) buffered() int {
	if w.socket != nil {
		return w.socket.Writable.Length()
	}
	return int(jsbind.Get(w.object, "writableLength").ToInteger())
}

func (w wire) needsDrain() bool {
	if w.socket != nil {
		return w.socket.Writable.NeedsDrain()
	}
	return w.flag("writableNeedDrain")
}

func (w wire) corked() int {
	if w.socket != nil {
		return w.socket.Writable.Corked()
	}
	return int(jsbind.Get(w.object, "writableCorked").ToInteger())
}

func (w wire) cork()   { w.call("cork") }
func (w wire) uncork() { w.call("uncork") }

// write reports whether there is room for more.
func (w wire) write(data []byte, callback stream.Callback) bool {
	if w.socket != nil && w.socket.WritesNatively() {
		return w.socket.Writable.WriteBytes(data, callback)
	}
	args := []jsbind.Value{buffer.New(w.realm, data), jsbind.Null}
	if callback.Present() {
		args = append(args, callback.Value(w.realm))
	}
	return !jsbind.IsFalse(w.realm.Invoke(w.object, "write", args...))
}

func (w wire) pause() { w.call("pause") }

func (w wire) resume() {
	if w.socket != nil {
		if w.socket.Readable.Open() {
			w.socket.Readable.Resume()
		}
	} else if w.flag("readable") {
		w.call("resume")
	}
}

func (w wire) setTimeout(milliseconds int64) {
	if w.socket != nil {
		w.socket.SetTimeout(milliseconds)
	} else if w.present() {
		w.call("setTimeout", w.realm.Int(int(milliseconds)))
	}
}

func (w wire) destroy(err jsbind.Value) { w.call("destroy", jsbind.OrUndefined(err)) }

// finish closes the connection once everything written has gone out.
func (w wire) finish() {
	if jsbind.IsFunction(w.object.Get("destroySoon")) {
		w.call("destroySoon")
	} else {
		w.call("end")
	}
}

// handOver leaves the connection to a script, after an upgrade.
func (w wire) handOver() {
	if w.socket != nil {
		w.socket.Shortcut, w.socket.ServesHTTP = nil, false
	}
	jsbind.Set(w.object, "parser", jsbind.Null)
	_ = w.object.Set("readableFlowing", jsbind.Null) // Other streams may not allow it.
}

// chunkBytes returns what a data event carries, which is a string once an encoding is set.
func chunkBytes(r *jsbind.Realm, chunk jsbind.Value) []byte {
	if data, ok := r.Bytes(chunk); ok {
		return data
	}
	return []byte(chunk.String())
}
