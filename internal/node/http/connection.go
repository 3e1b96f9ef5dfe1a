package http

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// A connection turns one client's bytes into requests, and sends the responses
// back in the same order.
type connection struct {
	server *server
	wire   wire
	parser httpparser.Parser

	reading   *incoming   // the request whose body is arriving
	responses []*response // oldest first; only the first is on the wire
	requests  int64

	// began is when the request now arriving began, or negative between requests.
	began      time.Duration
	keptAlive  bool // the keep-alive timeout is running
	congested  bool // responses are piling up
	paused     bool
	broken     bool
	handedOver bool
	wasQuiet   bool // nothing has arrived since a drain found it unused
	resume     func()
}

func (s *server) serve(w wire) {
	r := s.Realm
	c := &connection{server: s, wire: w, began: r.Loop.Now()}
	c.parser.MaxHeadSize, c.parser.Lenient = s.module.parserSettings(s.Object)
	c.resume = c.resumeReading
	s.connections[c] = struct{}{}
	jsbind.Set(w.object, "server", s.Object)
	if timeout := s.setting(s.settings.timeout); timeout > 0 {
		w.setTimeout(timeout)
	}
	jsbind.Attach(w.object, c)
	if w.socket != nil {
		w.socket.Shortcut, w.socket.ServesHTTP = c, true
	}
	for _, reaction := range s.module.connectionReactions {
		reaction.Add(r, w.object)
	}
}

// defineConnectionReactions makes the listeners that a server puts on every socket.
func (m *module) defineConnectionReactions() {
	r := m.realm
	on := func(name string, react func(c *connection, argument jsbind.Value)) {
		m.connectionReactions = append(m.connectionReactions, events.NewReaction(r, name, func(socket *jsbind.Object, args []jsbind.Value) {
			if c := jsbind.StateOf[connection](socket); c != nil {
				react(c, events.Arg(args, 0))
			}
		}))
	}
	on("timeout", func(c *connection, _ jsbind.Value) { c.timedOut() })
	on("data", func(c *connection, chunk jsbind.Value) { c.received(chunkBytes(r, chunk), false) })
	on("error", func(c *connection, err jsbind.Value) {
		if !c.broken { // or else this is the error that we destroyed it with
			c.failed(err)
		}
	})
	on("end", func(c *connection, _ jsbind.Value) { c.inputEnded() })
	on("close", func(c *connection, _ jsbind.Value) { c.closed() })
	on("drain", func(c *connection, _ jsbind.Value) { c.drained() })
}

// Consume implements [net.Consumer].
func (c *connection) Consume(packet []byte) { c.received(packet, true) }

// received parses a packet. If it is direct, no script is on the stack, so ticks may be run.
func (c *connection) received(packet []byte, direct bool) {
	r := c.server.Realm
	for data := packet; !c.handedOver; {
		event, body, rest, err := c.parser.Next(data)
		data = rest
		if !c.parser.Idle() {
			c.noteActivity()
		}
		switch {
		case err != nil:
			c.failed(parseError(r, err, packet, len(packet)-len(rest)))
			return
		case event == httpparser.NeedMore:
			return
		}
		// A listener that throws must not lose the rest of the packet.
		r.Isolate(func() {
			switch event {
			case httpparser.HeadDone:
				c.startRequest(data)
			case httpparser.End:
				c.endRequest()
			default:
				c.continueRequest(body, direct)
			}
		})
	}
}

// noteActivity swaps the keep-alive timeout for those of a request. Blank lines
// between requests do not count.
func (c *connection) noteActivity() {
	c.wasQuiet = false
	if c.began < 0 {
		c.began = c.server.Realm.Loop.Now()
	}
	if c.keptAlive {
		c.keptAlive = false
		c.wire.setTimeout(c.server.setting(c.server.settings.timeout))
	}
}

func (c *connection) continueRequest(body []byte, direct bool) {
	if c.reading != nil && !c.reading.pushBody(body) {
		c.pauseReading()
	}
	if direct {
		c.server.Realm.Drain()
	}
}

func parseError(r *jsbind.Realm, cause error, packet []byte, parsed int) jsbind.Value {
	fault, _ := errors.AsType[*httpparser.Error](cause)
	err := r.NewError("Error", fault.Error())
	jsbind.Define(err, "bytesParsed", r.Int(parsed))
	jsbind.Define(err, "code", r.String(fault.Code))
	jsbind.Define(err, "reason", r.String(fault.Reason))
	if packet != nil {
		jsbind.Define(err, "rawPacket", buffer.New(r, bytes.Clone(packet)))
	}
	return err
}

func (c *connection) pauseReading() {
	c.paused = true
	c.wire.pause()
}

func (c *connection) resumeReading() {
	if c.paused && !c.congested && !c.handedOver {
		c.paused = false
		c.wire.resume()
	}
}

func (c *connection) startRequest(rest []byte) {
	s := c.server
	in := s.module.newIncoming(s.incomingClass, c.wire, &c.parser.Head, maxFields(s.settings.maxHeadersCount.Get(s.Object)))
	in.wantsData, in.joinDuplicates = c.resume, s.joinDuplicates
	c.reading = in
	in.head.Upgrade = in.head.Upgrade && s.takesUpgrade(in)
	if in.head.Upgrade {
		c.upgrade(in, rest)
		return
	}

	if s.optimizeEmpty && !c.parser.DeclaresBody() {
		in.dumped = true
		in.Readable.SkipToClosed()
	}
	res := s.module.newResponse(s.responseClass, in)
	res.incoming, res.connection = in, c
	res.fields.unique, res.rejectBodies = s.uniqueHeaders, s.rejectBodies
	res.framing.keepAlive = in.head.KeepAlive
	if s.draining && (len(rest) == 0 || c.parser.ExpectsBody()) { // or else another request follows
		res.framing.makeFinal()
	}
	if timeout := s.setting(s.settings.keepAliveTimeout); timeout > 0 {
		res.framing.keepAliveSeconds = timeout / 1000
	}
	c.responses = append(c.responses, res)
	res.startTiming()
	s.module.publish("http.server.request.start", res)
	if len(c.responses) == 1 {
		res.takeFirstTurn(c.wire)
	}
	c.congested = c.hasBackPressure()
	if c.congested {
		c.pauseReading()
	}
	c.dispatch(in, res)
}

// The server stops reading from a client that has this many requests unanswered, or
// this many bytes unread in the bodies before its latest.
const (
	maxPipelined      = 1024
	maxPipelinedBytes = 1 << 20
)

func (c *connection) hasBackPressure() bool {
	if len(c.responses) > maxPipelined {
		return true
	}
	waiting, unread := 0, 0
	for _, res := range c.responses {
		waiting += res.backlogSize
		if waiting >= res.highWaterMark || unread > maxPipelinedBytes {
			return true
		}
		unread += res.incoming.Readable.Length()
	}
	return len(c.responses) > 1 && c.wire.needsDrain()
}

// dispatch emits the event that suits a request, or answers it if none does.
func (c *connection) dispatch(in *incoming, res *response) {
	s := c.server
	reject := func(status int) {
		res.status = s.Realm.Int(status)
		res.fixHead()
		s.Realm.Invoke(res.Object, "end")
	}
	if in.head.Major != 1 || in.head.Minor != 1 {
		s.Emit("request", in.Object, res.Object)
		return
	}
	c.requests++
	limit := s.setting(s.settings.maxRequestsPerSocket)
	res.framing.maxRequests, res.framing.atMaxRequests = limit, limit > 0 && c.requests >= limit
	_, hasHost := in.field("host")
	expectation, expects := in.field("expect")
	res.expectsContinue = expects && hasToken(expectation, "100-continue")
	switch {
	case !hasHost && jsbind.Truthy(s.Lookup("requireHostHeader")):
		res.fields.set("Connection", s.Realm.String("close"))
		reject(400)
	case limit > 0 && c.requests > limit:
		s.Emit("dropRequest", in.Object, c.wire.object)
		reject(503)
	case !expects:
		s.Emit("request", in.Object, res.Object)
	case !res.expectsContinue:
		if !s.Emit("checkExpectation", in.Object, res.Object) {
			reject(417)
		}
	case !s.Emit("checkContinue", in.Object, res.Object):
		s.Realm.Invoke(res.Object, "writeContinue")
		s.Emit("request", in.Object, res.Object)
	}
}

func (c *connection) endRequest() {
	in := c.reading
	c.reading, c.began = nil, -1
	if in != nil {
		in.pushEnd(c.parser.Trailers)
	}
	c.resumeReading()
	if len(c.responses) == 0 {
		c.awaitNextRequest()
	}
}

// upgrade gives the connection to the script, with the bytes that followed the head.
func (c *connection) upgrade(in *incoming, rest []byte) {
	s, event := c.server, "upgrade"
	if in.head.Method == "CONNECT" {
		event = "connect"
	}
	c.handedOver = true
	for _, reaction := range s.module.connectionReactions {
		reaction.Remove(s.Realm, c.wire.object)
	}
	delete(s.connections, c)
	in.pushEnd(nil)
	if s.Count(event) == 0 {
		c.wire.destroy(nil)
		return
	}
	c.wire.handOver()
	s.Emit(event, in.Object, c.wire.object, buffer.New(s.Realm, bytes.Clone(rest)))
}

func (c *connection) responseSent(res *response) {
	i := slices.Index(c.responses, res)
	if i < 0 {
		return
	}
	c.server.module.publish("http.server.response.finish", res)
	res.recordTiming()
	c.responses = slices.Delete(c.responses, i, i+1)
	if !res.incoming.consuming {
		c.dumpRequest(res)
	}
	res.endTurn(c.wire)
	c.server.Realm.NextTickTask((*closeTask)(&res.outgoing))
	switch {
	case res.framing.last:
		c.wire.finish()
	case len(c.responses) > 0:
		c.responses[0].takeTurn(c.wire)
	default:
		c.awaitNextRequest()
	}
	c.resumeAfterDrain()
}

// dumpRequest disposes of a request that the script has answered without reading.
func (c *connection) dumpRequest(res *response) {
	in := res.incoming
	// Another response, or closing the socket, would run scripts meanwhile.
	quiet := len(c.responses) == 0 && !res.framing.last && !in.Replaced(&res.module.builtin.dump)
	if quiet && in.Readable.CloseIfUnobserved(&res.Emitter) {
		in.dumped = true
	} else {
		in.dump()
	}
}

type closeTask outgoing

func (t *closeTask) RunTask() { (*outgoing)(t).emitClose() }

func (c *connection) awaitNextRequest() {
	s := c.server
	if timeout := s.setting(s.settings.keepAliveTimeout); timeout > 0 && !c.handedOver {
		// Waiting longer than announced spares a client that is just in time.
		c.keptAlive = true
		c.wire.setTimeout(timeout + s.setting(s.settings.keepAliveTimeoutBuffer))
	}
}

func (c *connection) resumeAfterDrain() {
	if c.congested && !c.hasBackPressure() {
		c.congested = false
		c.resumeReading()
	}
}

func (c *connection) drained() {
	c.resumeAfterDrain()
	if len(c.responses) > 0 {
		c.responses[0].drained()
	}
}

// idle reports whether closing the connection would lose nothing.
func (c *connection) idle() bool {
	return c.began < 0 && len(c.responses) == 0
}

func (c *connection) timedOut() {
	socket := c.wire.object
	handled := c.reading != nil && c.reading.Emit("timeout", socket)
	handled = len(c.responses) > 0 && c.responses[0].Emit("timeout", socket) || handled
	handled = c.server.Emit("timeout", socket) || handled
	if !handled {
		c.wire.destroy(nil)
	}
}

func (c *connection) inputEnded() {
	r := c.server.Realm
	ended, err := c.parser.Finish()
	if ended {
		c.endRequest()
	}
	switch {
	case err != nil:
		c.failed(parseError(r, err, nil, 0))
	case len(c.responses) > 0 && jsbind.Truthy(c.server.Lookup("httpAllowHalfOpen")):
		c.responses[len(c.responses)-1].framing.last = true
	default:
		c.wire.call("end")
	}
}

// failed handles a bad request or a broken socket.
func (c *connection) failed(err jsbind.Value) {
	c.broken = true
	if c.server.Emit("clientError", err, c.wire.object) {
		return
	}
	if c.wire.writable() && (len(c.responses) == 0 || !c.responses[0].headSent) {
		status := 400
		switch jsbind.Get(err, "code").String() {
		case "HPE_HEADER_OVERFLOW":
			status = 431
		case "HPE_CHUNK_EXTENSIONS_OVERFLOW":
			status = 413
		case "ERR_HTTP_REQUEST_TIMEOUT":
			status = 408
		}
		head := httpparser.AppendStatusLine(nil, status, statusText(status))
		head = httpparser.AppendField(head, "Connection", "close")
		c.wire.write(httpparser.EndLine(head), stream.Callback{})
	}
	c.wire.destroy(err)
}

func (c *connection) closed() {
	r := c.server.Realm
	delete(c.server.connections, c)
	responses := c.responses
	c.responses = nil
	for _, res := range responses {
		res.incoming.Destroy(resetError(r, "aborted"))
	}
	if c.reading != nil && len(responses) == 0 {
		c.reading.Destroy(resetError(r, "aborted"))
	}
	for _, res := range responses {
		res.emitClose()
	}
}

func resetError(r *jsbind.Realm, message string) jsbind.Value {
	return r.Error("ECONNRESET", "%s", message)
}
