package http2

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// An exchange joins a stream to the request and response of the compatibility API.
// The stream calls its methods, which do nothing on nil, in place of emitting to them.
type exchange struct {
	request  *serverRequest
	response *serverResponse
	socket   jsbind.Value // made on first use
}

// compatShared is what all exchanges have in common.
type compatShared struct {
	onError, onClose, onEnd, onData, onDrain events.Reaction
	// The methods that a response calls on itself, to tell when a script has replaced one.
	write, writeHead events.Method
	// Those that it calls on its stream.
	respond, streamWrite events.Method

	warnedOfStatusMessage, warnedOfConnection bool
}

func (m *module) defineCompatibility() {
	r, shared := m.realm, &m.compat
	on := func(name string, react func(x *exchange, argument jsbind.Value)) events.Reaction {
		return events.NewReaction(r, name, func(object *jsbind.Object, args []jsbind.Value) {
			if st := jsbind.StateOf[httpStream](object); st != nil && st.compat != nil {
				react(st.compat, events.Arg(args, 0))
			}
		})
	}
	// A client that resets its stream must not end a server that has no error listener.
	shared.onError = on("error", func(*exchange, jsbind.Value) {})
	shared.onClose = on("close", func(x *exchange, _ jsbind.Value) { x.closed() })
	shared.onEnd = on("end", func(x *exchange, _ jsbind.Value) { x.request.Readable.PushEnd() })
	shared.onData = on("data", func(x *exchange, chunk jsbind.Value) { x.request.receive(chunk) })
	shared.onDrain = on("drain", func(x *exchange, _ jsbind.Value) { x.response.Emit("drain") })
	shared.respond, shared.streamWrite = events.MethodOf(m.serverStream.Prototype, "respond"), events.MethodOf(m.serverStream.Prototype, "write")
	m.defineRequest()
	m.defineResponse()
}

// streamArgument returns the stream that a constructor was given, with its exchange.
func (m *module) streamArgument(c jsbind.Call) *httpStream {
	st := jsbind.StateOf[httpStream](c.Argument(0))
	if st == nil {
		panic(m.realm.InvalidArgType("stream", c.Argument(0), "Http2Stream"))
	}
	st.startExchange()
	return st
}

func (st *httpStream) startExchange() {
	if st.compat == nil {
		shared := &st.session.module.compat
		st.compat = new(exchange)
		shared.onError.Add(st.Realm, st.Object)
		shared.onClose.Add(st.Realm, st.Object)
	}
}

// serve emits the request that opened a stream.
func (s *server) serve(st *httpStream) {
	r, m := s.Realm, s.module
	st.startExchange()
	if s.requestClass == m.request.Constructor {
		m.initRequest(m.request.Blank(), st, nil)
	} else {
		r.Construct(s.requestClass, st.Object, st.opening.object(m), jsbind.Undefined, st.opening.array(m))
	}
	if s.responseClass == m.response.Constructor {
		m.initResponse(m.response.Blank(), st)
	} else {
		r.Construct(s.responseClass, st.Object)
	}
	if st.compat.request == nil || st.compat.response == nil {
		panic(r.NewError("TypeError", "A server's request and response classes must extend those of node:http2"))
	}
	req, res := st.compat.request.Object, st.compat.response.Object
	refuse := func(status int) {
		st.compat.response.status = status
		r.Invoke(res, "end")
	}
	switch expectation := st.opening.value("expect"); {
	case st.opening.value(":method") == "CONNECT":
		if !s.Emit("connect", req, res) {
			refuse(405)
		}
	case expectation == "":
		s.Emit("request", req, res)
	case expectation != "100-continue":
		if !s.Emit("checkExpectation", req, res) {
			refuse(417)
		}
	case !s.Emit("checkContinue", req, res):
		r.Invoke(res, "writeContinue")
		s.Emit("request", req, res)
	}
}

func (x *exchange) closed() {
	if x.request != nil {
		x.request.streamClosed()
	}
	if x.response != nil {
		x.response.streamClosed()
	}
}

func (x *exchange) aborted() {
	if x != nil && x.request != nil {
		x.request.aborted = true
		x.request.Emit("aborted")
	}
}

func (x *exchange) timedOut() {
	if x != nil && x.request != nil {
		x.request.Emit("timeout")
	}
	if x != nil && x.response != nil {
		x.response.Emit("timeout")
	}
}

func (x *exchange) receiveTrailers(trailers *receivedHeaders) {
	if x != nil && x.request != nil {
		x.request.receiveTrailers(trailers)
	}
}

func (x *exchange) hasTrailers() bool {
	return x != nil && x.response != nil && len(x.response.trailers.items) > 0
}

// socketView returns the socket of the stream's request and response.
func (st *httpStream) socketView() jsbind.Value {
	if st.compat.socket == nil {
		st.compat.socket = st.Realm.Invoke(st.session.module.internals, "streamSocketView", st.Object)
	}
	return st.compat.socket
}
