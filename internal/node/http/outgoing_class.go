package http

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// chained adds a method that returns its receiver.
func chained[T any](class *jsbind.Class[T], name string, length int, body func(*T, jsbind.Call)) jsbind.Value {
	return class.Method(name, length, func(self *T, c jsbind.Call) jsbind.Value {
		body(self, c)
		return c.This
	})
}

// action adds a method that returns nothing.
func action[T any](class *jsbind.Class[T], name string, length int, body func(*T, jsbind.Call)) {
	class.Method(name, length, func(self *T, c jsbind.Call) jsbind.Value {
		body(self, c)
		return nil
	})
}

func (m *module) defineOutgoing() {
	r := m.realm
	class := jsbind.NewClass[outgoing](r, jsbind.ClassSpec{
		Name: "OutgoingMessage", Length: 1, Style: jsbind.Mixin, Parent: stream.Class(r, "Stream"),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			// Mocking libraries derive from ClientRequest, but skip its constructor, which would connect.
			if r.VM.InstanceOf(this, m.request.Constructor) {
				m.attachRequest(this)
				return
			}
			o := new(outgoing)
			o.init(m, this, nil)
			o.highWaterMark = r.IntOption(c.Argument(0), "highWaterMark", o.highWaterMark, 0, jsbind.MaxSafeInteger)
			jsbind.Attach(this, &o.Emitter, o)
		},
	})
	m.outgoing = class
	m.addOutgoingFields()
	m.addOutgoingProperties()

	class.Method("write", 3, func(o *outgoing, c jsbind.Call) jsbind.Value { return r.Bool(o.write(stream.WriteArguments(c))) })
	chained(class, "end", 3, func(o *outgoing, c jsbind.Call) { o.end(stream.EndArguments(c)) })
	chained(class, "destroy", 1, func(o *outgoing, c jsbind.Call) { o.destroy(stream.AsError(c.Argument(0))) })
	action(class, "flushHeaders", 0, func(o *outgoing, _ jsbind.Call) {
		o.ensureHead()
		o.send(nil, stream.Callback{})
	})
	action(class, "cork", 0, func(o *outgoing, _ jsbind.Call) {
		o.corked++
		o.wire.cork()
	})
	action(class, "uncork", 0, func(o *outgoing, _ jsbind.Call) {
		o.corked = max(o.corked-1, 0)
		o.wire.uncork()
	})
	chained(class, "setTimeout", 2, func(o *outgoing, c jsbind.Call) {
		if callback, ok := jsbind.AsFunc(c.Argument(1)); ok {
			events.OnFunc(r, o.Object, "timeout", callback)
		}
		milliseconds := c.Argument(0)
		o.withWire(func(w wire) { w.call("setTimeout", milliseconds) })
	})
	action(class, "pipe", 0, func(o *outgoing, _ jsbind.Call) {
		o.Emit("error", r.Error("ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"))
	})
	class.SymbolMethod(r.SymbolFor("nodejs.rejection"), func(o *outgoing, c jsbind.Call) jsbind.Value {
		return r.Invoke(o.Object, "destroy", c.Argument(0))
	})
	m.addOutgoingInternals()
}

// addOutgoingInternals adds the undocumented methods that packages call and wrap.
func (m *module) addOutgoingInternals() {
	r, class := m.realm, m.outgoing
	action(class, "_implicitHeader", 0, func(o *outgoing, _ jsbind.Call) {
		if o.kind == nil {
			panic(r.Error("ERR_METHOD_NOT_IMPLEMENTED", "The _implicitHeader() method is not implemented"))
		}
		o.kind.fixHead()
	})
	sender := func(name string, send func(*outgoing, []byte, stream.Callback) bool) {
		class.Method(name, 3, func(o *outgoing, c jsbind.Call) jsbind.Value {
			value, encodingName, callback := stream.WriteArguments(c)
			return r.Bool(send(o, o.bodyBytes(value, encodingName), callback))
		})
	}
	sender("_send", (*outgoing).sendWithHead)
	sender("_writeRaw", (*outgoing).transmit)
	action(class, "_storeHeader", 2, func(o *outgoing, c jsbind.Call) { o.storeHead(c.Argument(0), c.Argument(1)) })
	action(class, "_flush", 0, func(o *outgoing, _ jsbind.Call) { o.catchUp() })
	action(class, "_finish", 0, func(o *outgoing, _ jsbind.Call) { o.Emit("prefinish") })
}

func (m *module) addOutgoingProperties() {
	r, class := m.realm, m.outgoing
	jsbind.DefineHidden(class.Prototype, "writableObjectMode", r.Bool(false))
	for _, name := range []string{"socket", "connection"} {
		class.Accessor(name,
			func(o *outgoing) jsbind.Value { return o.wire.value() },
			func(o *outgoing, v jsbind.Value) { o.wire = wireOf(r, v) })
	}
	addFlags(r, class, map[string]func(*outgoing) *bool{
		"finished":                    func(o *outgoing) *bool { return &o.ended },
		"destroyed":                   func(o *outgoing) *bool { return &o.destroyed },
		"strictContentLength":         func(o *outgoing) *bool { return &o.strictLength },
		"writable":                    func(o *outgoing) *bool { return &o.claimsWritable },
		"sendDate":                    func(o *outgoing) *bool { return &o.framing.sendDate },
		"chunkedEncoding":             func(o *outgoing) *bool { return &o.framing.chunked },
		"shouldKeepAlive":             func(o *outgoing) *bool { return &o.framing.keepAlive },
		"useChunkedEncodingByDefault": func(o *outgoing) *bool { return &o.framing.chunksByDefault },
		"_last":                       func(o *outgoing) *bool { return &o.framing.last },
		"_hasBody":                    func(o *outgoing) *bool { return &o.framing.hasBody },
		"_headerSent":                 func(o *outgoing) *bool { return &o.headSent },
		"_closed":                     func(o *outgoing) *bool { return &o.closed },
	})
	flag := func(name string, get func(*outgoing) bool) {
		class.Field(name, func(o *outgoing) jsbind.Value { return r.Bool(get(o)) })
	}
	flag("headersSent", func(o *outgoing) bool { return o.head != nil })
	flag("closed", func(o *outgoing) bool { return o.closed })
	flag("writableEnded", func(o *outgoing) bool { return o.ended })
	flag("writableFinished", (*outgoing).allSent)
	flag("writableNeedDrain", func(o *outgoing) bool { return o.needDrain && !o.destroyed && !o.ended })
	class.Field("errored", func(o *outgoing) jsbind.Value {
		if o.destroyed {
			return o.errored
		}
		return jsbind.Null
	})
	class.Field("writableCorked", func(o *outgoing) jsbind.Value { return r.Int(o.corked) })
	class.Field("writableLength", func(o *outgoing) jsbind.Value { return r.Int(o.buffered()) })
	class.Field("outputSize", func(o *outgoing) jsbind.Value { return r.Int(o.backlogSize) })
	class.Field("writableHighWaterMark", func(o *outgoing) jsbind.Value {
		if o.wire.present() {
			return o.wire.object.Get("writableHighWaterMark")
		}
		return r.Int(o.highWaterMark)
	})
	class.Accessor("_header", func(o *outgoing) jsbind.Value {
		if o.head == nil {
			return jsbind.Null
		}
		return FromWire(r, string(o.head))
	}, func(o *outgoing, v jsbind.Value) {
		o.head = nil
		if v.ToBoolean() {
			o.head = o.bodyBytes(v, r.String("latin1"))
		}
	})
	class.OwnFields("outputSize", "writable", "destroyed", "_last", "chunkedEncoding", "shouldKeepAlive", "useChunkedEncodingByDefault",
		"sendDate", "strictContentLength", "_hasBody", "finished", "_headerSent", "_closed", "_header")
	class.Enumerate("headersSent")
}
