package http2

import (
	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/jsbind"
)

const flagEndStream = 1

// accept makes the stream for a request that a client has sent, or a server promised.
func (s *session) accept(wire *h2.Stream, fields []h2.Field, flags uint8) {
	st := s.newStream(nil)
	st.bind(wire)
	st.opening.fields, st.openingFlags = fields, flags
	st.endAfterHeaders = flags&flagEndStream != 0
	st.headRequest = s.isServer && st.opening.value(":method") == "HEAD"
	headers := func() jsbind.Value { return st.opening.object(s.module) }
	st.publishHeaders(createdChannel, headers)
	st.publishHeaders(startChannel, headers)
	if st.endAfterHeaders {
		st.endReading()
	}
	if st.headRequest || !s.isServer {
		st.endWriting()
	}
	s.Realm.NextTickTask((*announcement)(st))
}

// An announcement emits a new stream, on the server and then on the session.
type announcement httpStream

func (a *announcement) RunTask() {
	st, s := (*httpStream)(a), a.session
	if s.server != nil {
		if s.server.compatible {
			s.server.serve(st)
		}
		st.announceTo(s.server.Emitter)
	}
	if !st.announceTo(&s.Emitter) && !s.isServer {
		st.Readable.Resume() // No script can read this push, so it must not pile up.
	}
}

func (st *httpStream) respondMethod(c jsbind.Call) jsbind.Value {
	r := st.Realm
	st.checkOpen()
	if st.headersSent {
		panic(alreadyResponded(r))
	}
	options := optionsAt(r, c, 1, "options")
	list := st.session.module.readHeaders(c.Argument(0))
	if options == nil {
		st.respond(list, responseOptions{sendDate: true})
		return nil
	}
	sendDate := jsbind.Get(options, "sendDate")
	st.respond(list, responseOptions{
		endStream:       jsbind.Get(options, "endStream").ToBoolean(),
		waitForTrailers: jsbind.Get(options, "waitForTrailers").ToBoolean(),
		sendDate:        jsbind.IsNullish(sendDate) || sendDate.ToBoolean(),
	})
	return nil
}

type responseOptions struct{ endStream, waitForTrailers, sendDate bool }

func hasNoBody(status int) bool { return status == 204 || status == 205 || status == 304 }

func (st *httpStream) respond(list headerList, options responseOptions) {
	r, s := st.Realm, st.session
	m := s.module
	status := int(int32(list.get(":status").ToInteger()))
	if status == 0 {
		status = 200
		list.set(":status", r.Int(status))
	}
	if status < 200 || status > 599 {
		panic(invalidStatus(r, status))
	}
	if options.sendDate && !list.has("date") {
		list.set("date", m.recentDate.of(r, m.date.Now(r)))
	}
	fields := m.fields[:0]
	m.fields = nil // Converting a value can run a script.
	fields = m.appendFields(fields, list, responsePseudoHeaders)
	end := options.endStream || hasNoBody(status) || st.headRequest
	st.sent, st.headersSent, st.waitsForTrailers = list, true, options.waitForTrailers
	st.afterSending(s.conn.Respond(st.wire, fields, end))
	m.fields = fields
	flags := 0
	if end {
		flags = flagEndStream
		st.endWriting()
	}
	st.publishResponse(st.sentHeaders, flags)
}

func (st *httpStream) additionalHeadersMethod(c jsbind.Call) jsbind.Value {
	st.inform(st.session.module.readHeaders(c.Argument(0)))
	return nil
}

// inform sends an interim response.
func (st *httpStream) inform(list headerList) {
	r, s := st.Realm, st.session
	st.checkOpen()
	if st.headersSent {
		panic(r.Error("ERR_HTTP2_HEADERS_AFTER_RESPOND", "Cannot specify additional headers after response initiated"))
	}
	switch status := list.get(":status").ToInteger(); {
	case jsbind.IsNullish(list.get(":status")):
	case status == 101:
		panic(r.Error("ERR_HTTP2_STATUS_101", "HTTP status code 101 (Switching Protocols) is forbidden in HTTP/2"))
	case status < 100 || status > 199:
		panic(r.RangeError("ERR_HTTP2_INVALID_INFO_STATUS", "Invalid informational status code: %d", status))
	}
	fields := s.module.appendFields(nil, list, responsePseudoHeaders)
	st.extras().sentInfo = append(st.extras().sentInfo, s.module.headersObject(list))
	st.afterSending(s.conn.Inform(st.wire, fields))
}

func (st *httpStream) pushAllowed() bool {
	s := st.session
	return s.isServer && !st.Destroyed() && !st.closed && !s.closed && !s.destroyed && s.conn.Remote.EnablePush
}

func (st *httpStream) pushStreamMethod(c jsbind.Call) jsbind.Value {
	r, s := st.Realm, st.session
	m := s.module
	if !st.pushAllowed() {
		panic(r.Error("ERR_HTTP2_PUSH_DISABLED", "HTTP/2 client has disabled push streams"))
	}
	if st.wire.ID%2 == 0 {
		panic(r.Error("ERR_HTTP2_NESTED_PUSH", "A push stream cannot initiate another push stream."))
	}
	var options jsbind.Value
	callback, isSecond := jsbind.AsFunc(c.Argument(1))
	if !isSecond {
		callback = r.CheckFunc(c.Argument(2), "callback")
		options = optionsAt(r, c, 1, "options")
	}
	list := m.readHeaders(c.Argument(0))
	st.completePromise(&list)
	wire, err := s.conn.Promise(st.wire, m.appendFields(nil, list, requestPseudoHeaders))
	if err != nil {
		r.NextTickCall(callback, openingError(r, err))
		return nil
	}
	s.scheduleFlush()
	pushed, headers := s.newStream(nil), m.headersObject(list)
	pushed.bind(wire)
	pushed.headRequest = list.get(":method").String() == "HEAD"
	pushed.endReading()
	if pushed.headRequest || jsbind.Get(options, "endStream").ToBoolean() {
		pushed.endWriting()
	}
	pushed.publishHeaders(createdChannel, func() jsbind.Value { return headers })
	r.NextTick(func() {
		pushed.publishHeaders(startChannel, func() jsbind.Value { return headers })
		callback.Call(jsbind.Undefined, jsbind.Null, pushed.Object, headers, r.Int(0))
	})
	return nil
}

// completePromise gives a promised request what it lacks, from the stream's own.
func (st *httpStream) completePromise(list *headerList) {
	r := st.Realm
	list.setDefault(":method", r.String("GET"))
	if !list.has("host") {
		list.setDefault(":authority", st.authority())
	}
	list.setDefault(":scheme", r.String(st.opening.value(":scheme")))
	list.setDefault(":path", r.String("/"))
}

func (st *httpStream) authority() jsbind.Value {
	headers := st.opening.object(st.session.module)
	if authority := jsbind.Get(headers, ":authority"); !jsbind.IsUndefined(authority) {
		return authority
	}
	return jsbind.Get(headers, "host")
}
