package http2

import (
	"slices"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// A serverResponse is the state of an Http2ServerResponse.
type serverResponse struct {
	events.Emitter
	module *module
	sink   *httpStream

	headers, trailers headerList
	status            int

	sendDate, watchesDrain    bool
	ending, closed, destroyed bool
}

func (m *module) initResponse(object *jsbind.Object, st *httpStream) {
	res := &serverResponse{module: m, sink: st, status: 200, sendDate: true}
	res.Init(m.realm, object)
	jsbind.Attach(object, &res.Emitter, res)
	res.AddOwnFields()
	st.compat.response = res
}

// streamClosed finishes the response. The stream of a HEAD request closes with its
// headers, so then that is left to the end method.
func (res *serverResponse) streamClosed() {
	if res.closed || res.sink.headRequest && res.sink.headersSent && !res.ending {
		return
	}
	res.closed = true
	res.Emit("finish")
	res.Emit("close")
}

func (res *serverResponse) checkUnsent() {
	if res.sink.headersSent {
		panic(alreadyResponded(res.Realm))
	}
}

func (res *serverResponse) setStatus(value jsbind.Value) {
	r, status := res.Realm, int(int32(value.ToInteger()))
	if status >= 100 && status < 200 {
		panic(r.RangeError("ERR_HTTP2_INFO_STATUS_NOT_ALLOWED", "Informational status codes cannot be used"))
	}
	if status < 100 || status > 599 {
		panic(invalidStatus(r, status))
	}
	res.status = status
}

func (res *serverResponse) writeHeadMethod(c jsbind.Call) jsbind.Value {
	if res.closed || res.sink.closed {
		return c.This
	}
	res.checkUnsent()
	headers := c.Argument(2)
	if jsbind.TypeOf(c.Argument(1)) == "string" {
		res.module.warnOfStatusMessage()
	} else if jsbind.IsUndefined(headers) {
		headers = c.Argument(1)
	}
	if object, ok := headers.(*jsbind.Object); ok {
		res.mergeHeaders(object)
	}
	res.setStatus(c.Argument(0))
	res.sendHead()
	return c.This
}

func (res *serverResponse) sendHead() {
	r, st := res.Realm, res.sink
	// The script can still read its headers, but no longer change them.
	list := headerList{items: slices.Grow(res.headers.items, 2), sensitive: res.headers.sensitive}
	list.items = append(list.items, header{":status", r.Int(res.status)})
	options := responseOptions{endStream: res.ending && !st.compat.hasTrailers(), waitForTrailers: true, sendDate: res.sendDate}
	if !st.Replaced(&res.module.compat.respond) {
		st.respond(list, options)
		return
	}
	given := r.NewObject()
	jsbind.Define(given, "endStream", r.Bool(options.endStream))
	jsbind.Define(given, "waitForTrailers", r.Bool(options.waitForTrailers))
	jsbind.Define(given, "sendDate", r.Bool(options.sendDate))
	r.Invoke(st.Object, "respond", res.module.headersObject(list), given)
}

// flushHead sends the headers if that is still to do, through writeHead.
func (res *serverResponse) flushHead() {
	switch st := res.sink; {
	case st.headersSent || st.closed:
	case res.Replaced(&res.module.compat.writeHead):
		res.Realm.Invoke(res.Object, "writeHead", res.Realm.Int(res.status))
	default:
		res.sendHead()
	}
}

func (res *serverResponse) write(chunk, encoding jsbind.Value, callback stream.Callback) bool {
	r, st := res.Realm, res.sink
	refuse := func(err jsbind.Value) { r.NextTick(func() { callback.Call(err) }) }
	switch {
	case res.ending:
		err := stream.WriteAfterEndError(r)
		refuse(err)
		r.Invoke(res.Object, "destroy", err)
		return false
	case res.closed:
		refuse(invalidStream(r))
		return false
	case res.destroyed:
		return false
	}
	res.flushHead()
	if st.headRequest && !st.Writable.Open() {
		refuse(nil) // The body is dropped, and a pipe must not wait for it to drain.
		return true
	}
	var room bool
	if st.Replaced(&res.module.compat.streamWrite) {
		room = r.Invoke(st.Object, "write", chunk, jsbind.OrUndefined(encoding), callback.Value(r)).ToBoolean()
	} else {
		room = st.Writable.Write(chunk, encoding, callback)
	}
	if !room && !res.watchesDrain {
		res.watchesDrain = true
		res.module.compat.onDrain.Add(r, st.Object)
	}
	return room
}

func (res *serverResponse) endMethod(c jsbind.Call) jsbind.Value {
	r, st := res.Realm, res.sink
	chunk, encoding, callback := stream.EndArguments(c)
	if res.closed || res.ending {
		if callback.Present() {
			r.NextTickCall(callback.Func)
		}
		return c.This
	}
	switch {
	case jsbind.IsNullish(chunk):
	case res.Replaced(&res.module.compat.write):
		r.Invoke(res.Object, "write", chunk, jsbind.OrUndefined(encoding))
	default:
		res.write(chunk, encoding, stream.Callback{})
	}
	res.ending = true
	if callback.Present() {
		finisher := res.Object
		if st.Writable.Open() {
			finisher = st.Object
		}
		res.callWhenFinished(finisher, callback.Func)
	}
	res.flushHead()
	if st.Destroyed() {
		res.streamClosed()
	} else if !st.Writable.Ending() {
		st.endWriting()
	}
	return c.This
}

// callWhenFinished calls back once: when the finisher has finished, or else the response.
func (res *serverResponse) callWhenFinished(finisher *jsbind.Object, callback jsbind.Func) {
	called := false
	call := func([]jsbind.Value) {
		if !called {
			called = true
			callback.Call(finisher)
		}
	}
	events.Once(res.Realm, finisher, "finish", call)
	events.Once(res.Realm, res.Object, "finish", call)
}

// inform sends an interim response, and reports whether that was still possible.
func (res *serverResponse) inform(status int, list headerList) jsbind.Value {
	r, st := res.Realm, res.sink
	if st.headersSent || st.closed {
		return r.Bool(false)
	}
	list.set(":status", r.Int(status))
	st.inform(list)
	return r.Bool(true)
}

func (res *serverResponse) writeEarlyHintsMethod(c jsbind.Call) jsbind.Value {
	r := res.Realm
	hints := r.CheckObject(c.Argument(0), "hints")
	links := http.EarlyHintLinks(r, hints)
	if links == "" {
		return r.Bool(false)
	}
	list := res.module.readHeaders(hints)
	list.set("link", http.FromWire(r, links))
	return res.inform(103, list)
}

func (res *serverResponse) createPushResponseMethod(c jsbind.Call) jsbind.Value {
	r, m := res.Realm, res.module
	callback := r.CheckFunc(c.Argument(1), "callback")
	if res.closed {
		r.NextTickCall(callback, invalidStream(r))
		return nil
	}
	r.Invoke(res.sink.Object, "pushStream", c.Argument(0), r.NewFunc(func(pushed jsbind.Call) jsbind.Value {
		if err := stream.AsError(pushed.Argument(0)); err != nil {
			return callback.Call(jsbind.Undefined, err)
		}
		return callback.Call(jsbind.Undefined, jsbind.Null, r.Construct(m.response.Constructor, pushed.Argument(1)))
	}).Object)
	return nil
}
