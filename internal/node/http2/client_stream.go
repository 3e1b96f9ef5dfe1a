package http2

import (
	"errors"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// request is the method of a client's session.
func (s *session) request(c jsbind.Call) jsbind.Value {
	r, m := s.Realm, s.module
	s.checkAlive()
	if s.closed {
		panic(goneAway(r))
	}
	list := m.readHeaders(c.Argument(0))
	method := s.completeRequest(&list)
	options := optionsAt(r, c, 1, "options")
	checkPriority(r, options)
	end := r.BoolOption(options, "endStream", method == "GET" || method == "HEAD" || method == "DELETE")
	signal := r.CheckSignal(jsbind.Get(options, "signal"), "options.signal")
	fields := m.appendFields(make([]h2.Field, 0, len(list.items)), list, requestPseudoHeaders)

	st := s.newStream(nil)
	st.sent, st.headRequest = list, method == "HEAD"
	st.extra = &streamExtras{request: fields, endsAtOnce: end}
	st.waitsForTrailers = jsbind.Get(options, "waitForTrailers").ToBoolean()
	if end {
		st.endWriting()
	}
	st.obey(signal)
	if s.connected && s.pending == nil {
		st.open()
	} else {
		s.pending = append(s.pending, st)
		r.Invoke(st.Object, "cork") // What is written meanwhile goes out together.
		st.whenOpen(func() { r.Invoke(st.Object, "uncork") })
	}
	st.publishHeaders(createdChannel, st.sentHeaders)
	return st.Object
}

// completeRequest adds the pseudo-headers that a request lacks, and returns its method.
func (s *session) completeRequest(list *headerList) string {
	r := s.Realm
	list.setDefault(":method", r.String("GET"))
	method := list.get(":method").String()
	switch {
	case method != "CONNECT" || list.has(":protocol"):
		if !list.has("host") {
			list.setDefault(":authority", s.authority)
		}
		list.setDefault(":scheme", s.scheme)
		list.setDefault(":path", r.String("/"))
	case !list.has(":authority"):
		panic(r.Error("ERR_HTTP2_CONNECT_AUTHORITY", ":authority header is required for CONNECT requests"))
	case list.has(":scheme"):
		panic(r.Error("ERR_HTTP2_CONNECT_SCHEME", "The :scheme header is forbidden for CONNECT requests"))
	case list.has(":path"):
		panic(r.Error("ERR_HTTP2_CONNECT_PATH", "The :path header is forbidden for CONNECT requests"))
	}
	return method
}

// checkPriority checks options that RFC 9113 has left without effect.
func checkPriority(r *jsbind.Realm, options jsbind.Value) {
	if options == nil {
		return
	}
	if !jsbind.IsUndefined(jsbind.Get(options, "weight")) {
		r.Deprecate("DEP0194", "Priority signaling has been deprecated as of RFC 9113.")
	}
	if parent := jsbind.Get(options, "parent"); !jsbind.IsUndefined(parent) {
		r.CheckNumberMin(parent, "options.parent", 0)
	}
	r.BoolOption(options, "exclusive", false)
	r.BoolOption(options, "silent", false)
}

// obey destroys the stream when a signal, which may be nil, aborts.
func (st *httpStream) obey(signal *jsbind.Object) {
	if signal == nil {
		return
	}
	r := st.Realm
	abort := func() { st.Destroy(events.AbortError(r, signal)) }
	if events.Aborted(signal) {
		abort()
		return
	}
	stop := events.OnAbort(r, signal, abort)
	events.Once(r, st.Object, "close", func([]jsbind.Value) { stop() })
}

// open sends a request, on a session that has connected.
func (st *httpStream) open() {
	r, s, extra := st.Realm, st.session, st.extra
	if st.Destroyed() {
		return
	}
	if s.closed {
		st.Destroy(goneAway(r))
		return
	}
	wire, err := s.conn.Request(extra.request, extra.endsAtOnce)
	if errors.Is(err, h2.ErrBlockTooLarge) {
		st.reportTooLarge(func() { st.wireClosed(h2.RefusedStream) })
		return
	}
	if err != nil {
		st.Destroy(openingError(r, err))
		return
	}
	st.bind(wire)
	s.conn.SetReading(wire, st.didRead)
	s.scheduleFlush()
	st.publishHeaders(startChannel, st.sentHeaders)
	waiting := extra.whenOpen
	extra.request, extra.whenOpen = nil, nil
	for _, f := range waiting {
		f()
	}
	st.Emit("ready")
}

// receiveHeaders takes a response, or either end's trailers.
func (st *httpStream) receiveHeaders(kind h2.BlockKind, headers *receivedHeaders, flags uint8) {
	r, m := st.Realm, st.session.module
	if stats := st.stats; stats != nil {
		stats.mark(&stats.firstHeader)
	}
	event := "response"
	switch {
	case kind == h2.Trailers:
		event = "trailers"
		st.compat.receiveTrailers(headers)
	case kind == h2.Interim:
		event = "headers"
	case st.wire.ID%2 == 0:
		event = "push"
	}
	if kind == h2.Response {
		if headers.value(":status") == "421" {
			r.Invoke(m.internals, "forgetOrigin", st.session.Object, st.sent.get(":scheme"), st.sent.get(":authority"))
		}
		st.publishResponse(func() jsbind.Value { return headers.object(m) }, int(flags))
	}
	r.NextTick(func() {
		if kind == h2.Interim && headers.value(":status") == "100" {
			st.Emit("continue")
		}
		st.Emit(event, headers.object(m), r.Int(int(flags)), headers.array(m))
	})
	if flags&flagEndStream != 0 {
		st.endReading()
	}
}
