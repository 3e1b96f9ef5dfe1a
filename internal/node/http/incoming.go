package http

import (
	"bytes"
	"strconv"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// incoming is an IncomingMessage: a request on a server, or a response on a client.
type incoming struct {
	stream.Input
	wire   wire
	socket jsbind.Value // as the script sees it
	head   httpparser.Head
	// wantsData tells the connection that the body's reader has room.
	wantsData func()

	headers           fieldViews
	trailers          *fieldViews // nil until needed
	joinDuplicates    bool
	complete, aborted bool
	consuming, dumped bool
}

func (m *module) initIncoming(object *jsbind.Object, in *incoming, w wire) {
	in.wire = w
	if w.present() {
		in.socket = w.object
	}
	in.Input.Init(m.realm, object, in)
	in.AddOwnFields()
	m.incoming.AddOwnFields(object)
	if w.socket != nil {
		in.Readable.HighWaterMark = w.socket.Readable.HighWaterMark
	} else if mark := jsbind.Get(w.object, "readableHighWaterMark"); !jsbind.IsNullish(mark) {
		in.Readable.HighWaterMark = int(mark.ToInteger())
	}
	// Until somebody reads, a message must not look consumed.
	in.Readable.SuspendReadAhead(true)
}

// newIncoming makes a message of the given class, which may be a script's subclass.
func (m *module) newIncoming(class *jsbind.Object, w wire, head *httpparser.Head, maxFields int) *incoming {
	var in *incoming
	if class == m.incoming.Constructor {
		var object *jsbind.Object
		object, in = m.incoming.BlankWithState()
		m.initIncoming(object, in, w)
	} else {
		in = m.incoming.Self(m.realm.Construct(class, w.value()))
	}
	in.head, in.headers.fields = *head, head.Fields
	if maxFields > 0 && len(head.Fields) > maxFields {
		in.headers.fields = head.Fields[:maxFields]
	}
	return in
}

// field returns the first value of a header.
func (in *incoming) field(name string) (string, bool) {
	for _, f := range in.head.Fields {
		if sameName(f.Name, name) {
			return f.Value, true
		}
	}
	return "", false
}

// pushBody reports whether the message has room for more.
func (in *incoming) pushBody(data []byte) bool {
	return in.dumped || in.Readable.Lend(data) || in.Readable.PushBytes(bytes.Clone(data))
}

func (in *incoming) pushEnd(trailers []httpparser.Field) {
	in.complete = true
	if len(trailers) > 0 {
		in.trailers = &fieldViews{fields: trailers}
	}
	in.Readable.PushEnd()
}

// OnRead implements [stream.Source].
func (in *incoming) OnRead(int) {
	if !in.consuming {
		in.consuming = true
		in.Readable.SuspendReadAhead(false)
	}
	if in.wantsData != nil {
		in.wantsData()
	}
}

// dump calls _dump.
func (in *incoming) dump() { in.Realm.Invoke(in.Object, "_dump") }

// discard is the built-in _dump: it drops a body that nobody is going to read.
func (in *incoming) discard() {
	if !in.dumped {
		in.dumped = true
		in.Realm.Invoke(in.Object, "removeAllListeners", in.Realm.String("data"))
		in.Readable.Resume()
	}
}

// OnDestroy implements [stream.Destroyer].
func (in *incoming) OnDestroy(err jsbind.Value, done stream.Done) {
	r := in.Realm
	if !in.Readable.EndEmitted() || !in.complete {
		in.aborted = true
		in.Emit("aborted")
	}
	// Servers seldom listen for errors on a request, and must not die of a client's.
	report := func(err jsbind.Value) {
		r.NextTick(func() {
			if in.Count("error") == 0 {
				err = nil
			}
			done(err)
		})
	}
	if !in.aborted || !in.wire.present() || in.wire.destroyed() {
		report(err)
		return
	}
	in.wire.destroy(err)
	var cleanup func()
	cleanup = stream.Finished(r, in.wire.object, stream.FinishedOptions{}, func(cause jsbind.Value) {
		cleanup()
		if cause == nil || jsbind.Get(cause, "code").String() == "ERR_STREAM_PREMATURE_CLOSE" {
			cause = err
		}
		report(cause)
	})
}

// closeSignal is the state of a message whose signal has been asked for.
type closeSignal struct{ jsbind.Value }

// signal returns an AbortSignal that aborts when the message closes.
func (in *incoming) signal() jsbind.Value {
	if known := jsbind.OwnStateOf[closeSignal](in.Object); known != nil {
		return known.Value
	}
	r := in.Realm
	controller := r.Construct(events.Web("AbortController")(r))
	jsbind.Attach(in.Object, &closeSignal{controller.Get("signal")})
	if jsbind.Truthy(in.Object.Get("destroyed")) {
		r.Invoke(controller, "abort")
	} else {
		events.Once(r, in.Object, "close", func([]jsbind.Value) { r.Invoke(controller, "abort") })
	}
	return controller.Get("signal")
}

func (m *module) defineIncoming() {
	r := m.realm
	class := jsbind.NewClass[incoming](r, jsbind.ClassSpec{
		Name: "IncomingMessage", Length: 1, Style: jsbind.Mixin, Parent: stream.Class(r, "Readable"),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			m.initIncoming(this, new(incoming), wireOf(r, c.Argument(0)))
		},
	})
	m.incoming = class
	stream.Implement[*incoming](r, class.Prototype)
	m.addIncomingHead()
	m.addIncomingFields()

	for _, name := range []string{"socket", "connection", "client"} {
		class.Accessor(name,
			func(in *incoming) jsbind.Value { return in.socket },
			func(in *incoming, v jsbind.Value) { in.socket, in.wire = v, wireOf(r, v) })
	}
	addFlags(r, class, map[string]func(*incoming) *bool{
		"complete":             func(in *incoming) *bool { return &in.complete },
		"aborted":              func(in *incoming) *bool { return &in.aborted },
		"upgrade":              func(in *incoming) *bool { return &in.head.Upgrade },
		"joinDuplicateHeaders": func(in *incoming) *bool { return &in.joinDuplicates },
		"_consuming":           func(in *incoming) *bool { return &in.consuming },
		"_dumped":              func(in *incoming) *bool { return &in.dumped },
	})
	class.Method("setTimeout", 2, func(in *incoming, c jsbind.Call) jsbind.Value {
		if callback, ok := jsbind.AsFunc(c.Argument(1)); ok {
			events.OnFunc(r, in.Object, "timeout", callback)
		}
		in.wire.call("setTimeout", c.Argument(0))
		return c.This
	})
	class.Getter("signal", (*incoming).signal)
	action(class, "_dump", 0, func(in *incoming, _ jsbind.Call) { in.discard() })
	class.OwnFields("socket", "httpVersionMajor", "httpVersionMinor", "httpVersion", "complete", "rawHeaders", "rawTrailers",
		"joinDuplicateHeaders", "aborted", "upgrade", "url", "method", "statusCode", "statusMessage", "client", "_consuming", "_dumped")
}

func (m *module) addIncomingHead() {
	r := m.realm
	field := func(name string, present func(*httpparser.Head) bool, get func(*httpparser.Head) jsbind.Value) {
		m.incoming.Field(name, func(in *incoming) jsbind.Value {
			if !present(&in.head) {
				return jsbind.Null
			}
			return get(&in.head)
		})
	}
	isRequest := func(h *httpparser.Head) bool { return h.Method != "" }
	isResponse := func(h *httpparser.Head) bool { return h.StatusCode != 0 }
	isParsed := func(h *httpparser.Head) bool { return h.Major+h.Minor > 0 }
	m.incoming.Field("url", func(in *incoming) jsbind.Value { return FromWire(r, in.head.Target) })
	field("method", isRequest, func(h *httpparser.Head) jsbind.Value { return r.String(h.Method) })
	field("statusCode", isResponse, func(h *httpparser.Head) jsbind.Value { return r.Int(h.StatusCode) })
	field("statusMessage", isResponse, func(h *httpparser.Head) jsbind.Value { return FromWire(r, h.Reason) })
	field("httpVersionMajor", isParsed, func(h *httpparser.Head) jsbind.Value { return r.Int(h.Major) })
	field("httpVersionMinor", isParsed, func(h *httpparser.Head) jsbind.Value { return r.Int(h.Minor) })
	field("httpVersion", isParsed, func(h *httpparser.Head) jsbind.Value {
		return r.String(strconv.Itoa(h.Major) + "." + strconv.Itoa(h.Minor))
	})
}

func addFlags[T any](r *jsbind.Realm, class *jsbind.Class[T], flags map[string]func(*T) *bool) {
	for name, field := range flags {
		class.Accessor(name,
			func(self *T) jsbind.Value { return r.Bool(*field(self)) },
			func(self *T, v jsbind.Value) { *field(self) = v.ToBoolean() })
	}
}
