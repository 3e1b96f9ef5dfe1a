package fetch

import (
	"bytes"
	"slices"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// dispatcher returns the undici dispatcher that the request names, or else the global one, or nil.
func (f *call) dispatcher() *jsbind.Object {
	chosen := f.query.dispatcher
	if jsbind.IsNullish(chosen) {
		chosen = f.VM.GlobalObject().GetSymbol(f.SymbolFor("undici.globalDispatcher.1"))
	}
	if jsbind.IsNullish(chosen) {
		return nil
	}
	return chosen.ToObject(f.VM)
}

// A dispatch is an exchange that a dispatcher carries out.
type dispatch struct {
	*exchange
	abortRequest, resumeBody jsbind.Func // the dispatcher's, once it has given them
}

func (x *exchange) sendThrough(dispatcher *jsbind.Object, length int) {
	f, q := x.call, x.call.query
	fields := f.NewObject()
	x.addFields(func(name, value string) { jsbind.Define(fields, name, f.String(value)) }, length)

	content := jsbind.Null
	switch {
	case q.body == nil:
	case q.body.source == nil:
		content = f.Invoke(q.body.stream.Object, "values")
	case jsbind.Truthy(jsbind.Get(dispatcher, "isMockActive")):
		content = f.String(string(q.body.source)) // Mocks match bodies as text.
	default:
		content = buffer.New(f.Realm, bytes.Clone(q.body.source))
	}
	options := objects.Fill(f.NewObject(), []string{"path", "origin", "method", "body", "headers", "maxRedirections"},
		f.String(q.url.Path+q.url.Query), f.String(q.url.Origin()), f.String(q.method), content, fields, f.Int(0))
	x.dispatch = &dispatch{exchange: x}
	f.Invoke(dispatcher, "dispatch", options, x.dispatch.handler())
}

func (d *dispatch) isOver() bool { return d.exchange.dispatch == nil }

func (d *dispatch) handler() *jsbind.Object {
	f, handler := d.call, d.call.NewObject()
	f.Method(handler, "onConnect", 1, func(c jsbind.Call) jsbind.Value {
		d.abortRequest, _ = jsbind.AsFunc(c.Argument(0))
		if d.isOver() {
			d.abort()
		}
		return jsbind.Undefined
	})
	// Each answers whether the dispatcher may go on reading.
	on := func(event string, react func(jsbind.Call)) {
		f.Method(handler, event, 1, func(c jsbind.Call) jsbind.Value {
			if !d.isOver() {
				react(c)
			}
			return f.Bool(!d.paused)
		})
	}
	on("onHeaders", d.onHeaders)
	on("onData", func(c jsbind.Call) {
		d.receiveBody(f.CheckBytes(c.Argument(0), "chunk"))
		d.paused = d.feed != nil && d.feed.size > readAhead
	})
	on("onComplete", func(jsbind.Call) {
		d.exchange.dispatch = nil
		if d.response == nil {
			f.refuse("the dispatcher gave no response")
		} else {
			d.complete(false)
		}
	})
	on("onError", func(c jsbind.Call) {
		d.exchange.dispatch = nil
		d.fail(c.Argument(0))
	})
	return handler
}

func (d *dispatch) onHeaders(c jsbind.Call) {
	s := &response{status: int(c.Argument(0).ToInteger())}
	if s.status < 200 {
		return
	}
	if statusText := c.Argument(3); !jsbind.IsNullish(statusText) {
		s.statusText = statusText.String()
	}
	d.resumeBody, _ = jsbind.AsFunc(c.Argument(2))
	s.headers = &headers{}
	for pair := range slices.Chunk(d.call.CheckArray(c.Argument(1), "headers"), 2) {
		values := pair[1:]
		if len(values) > 0 && jsbind.IsArray(values[0]) {
			values = d.call.CheckArray(values[0], "values")
		}
		for _, value := range values {
			s.headers.fields = append(s.headers.fields, field{Name: d.fieldText(pair[0]), Value: d.fieldText(value)})
		}
	}
	d.receiveResponse(s, s.headers.get("content-length") != "0")
}

func (d *dispatch) fieldText(value jsbind.Value) string {
	if data, ok := d.call.Bytes(value); ok {
		return string(data)
	}
	return value.String()
}

// resume waits for a microtask, since the reader that asks is not ready to be given more.
func (d *dispatch) resume() {
	if d.paused && d.resumeBody.Valid() {
		d.paused = false
		d.call.QueueMicrotask(func() { d.resumeBody.Call(jsbind.Undefined) })
	}
}

func (d *dispatch) abort() {
	if d.abortRequest.Valid() {
		d.abortRequest.Call(jsbind.Undefined, d.call.AbortError(nil))
	}
}
