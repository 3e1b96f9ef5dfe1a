package http

import (
	"bytes"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// exchange is the state of a client's request while it has a socket.
type exchange struct {
	parser   httpparser.Parser
	response *incoming

	inputListeners events.Group // until the response is complete
	lifeListeners  events.Group // until the socket is given up

	watchesTimeout, interim bool
	failed                  bool // an error has been emitted
	released                bool
}

func (req *clientRequest) emitError(err jsbind.Value) {
	req.failed = true
	req.module.publishRequest("http.client.request.error", req, "error", err)
	req.Emit("error", err)
}

// receiveSocket is onSocket: the agent has a socket for the request, or an error.
func (req *clientRequest) receiveSocket(w wire, err jsbind.Value) {
	r := req.Realm
	if w.present() && err == nil {
		// The socket can fail before the next tick.
		req.lifeListeners.Add(w.on("error", func(args []jsbind.Value) { req.socketFailed(events.Arg(args, 0)) }))
	}
	r.NextTick(func() {
		r.SetContext(req.context)
		if err == nil && !req.destroyed && w.present() {
			req.start(w)
			return
		}
		if err == nil && w.socket != nil && !req.failed {
			err = w.socket.Errored()
		}
		req.lifeListeners.Remove()
		req.abandon(w, err)
	})
}

// abandon ends a request that never got to use its socket.
func (req *clientRequest) abandon(w wire, err jsbind.Value) {
	r := req.Realm
	req.destroyed = true
	if w.present() && err == nil && req.framing.pooled && !w.destroyed() {
		events.Emit(r, w.object, "free")
	} else if w.present() {
		w.on("error", func([]jsbind.Value) {})
		w.destroy(err)
	}
	if err == nil {
		err = req.errored
	}
	if err == nil && !req.aborted {
		err = resetError(r, "socket hang up")
	}
	if err != nil && !req.failed {
		req.emitError(err)
	}
	req.emitClose()
}

func (req *clientRequest) start(w wire) {
	req.attach(w)
	req.startTiming()
	req.parser.Responses = true
	req.parser.MaxHeadSize, req.parser.Lenient = req.module.parserSettings(req.Object)
	// A pooled socket has the context of the request that opened it.
	inContext := func(f func()) events.Handler {
		return func([]jsbind.Value) { req.Realm.WithContext(req.context, f) }
	}
	if w.socket != nil {
		w.socket.Shortcut = req
	}
	req.inputListeners.Add(
		w.on("data", func(args []jsbind.Value) { req.Consume(chunkBytes(req.Realm, events.Arg(args, 0))) }),
		w.on("end", inContext(req.inputEnded)))
	req.lifeListeners.Add(
		w.on("close", inContext(req.socketClosed)),
		w.on("drain", inContext(req.drained)))
	if req.timeout != nil || jsbind.Get(jsbind.Get(req.agent, "options"), "timeout").ToBoolean() {
		req.watchTimeout()
	}
	req.Emit("socket", w.object)
	req.module.publishRequest("http.client.request.start", req, "", nil)
	req.flush()
}

func (req *clientRequest) watchTimeout() {
	if req.watchesTimeout {
		return
	}
	req.watchesTimeout = true
	req.withWire(func(w wire) {
		req.lifeListeners.Add(events.Once(req.Realm, w.object, "timeout", func([]jsbind.Value) { req.Emit("timeout") }))
	})
}

func (req *clientRequest) stopReading() {
	req.inputListeners.Remove()
	if req.wire.socket != nil {
		req.wire.socket.Shortcut = nil
	}
}

// Consume implements [net.Consumer].
func (req *clientRequest) Consume(packet []byte) {
	req.Realm.WithContext(req.context, func() { req.received(packet) })
}

func (req *clientRequest) received(packet []byte) {
	for data := packet; len(req.inputListeners) > 0 || req.response != nil && !req.response.head.Upgrade; {
		event, body, rest, err := req.parser.Next(data)
		data = rest
		switch {
		case err != nil:
			req.stopReading()
			req.wire.destroy(nil)
			req.emitError(parseError(req.Realm, err, packet, len(packet)-len(rest)))
			return
		case event == httpparser.NeedMore:
			// After part of an unasked response the connection cannot be used again.
			req.framing.keepAlive = req.framing.keepAlive && (req.parser.Idle() || len(req.inputListeners) > 0)
			return
		case event == httpparser.HeadDone && req.response != nil:
			req.wire.destroy(nil)
			return
		}
		// A listener that throws must not lose the rest of the packet.
		req.Realm.Isolate(func() {
			switch {
			case event == httpparser.HeadDone:
				req.startResponse(data)
			case event == httpparser.Body && !req.response.pushBody(body):
				req.wire.pause()
			case event == httpparser.End && !req.interim:
				req.endResponse()
			}
		})
	}
}

func (req *clientRequest) startResponse(rest []byte) {
	r, m, head := req.Realm, req.module, &req.parser.Head
	if req.method == "HEAD" {
		req.parser.SkipBody()
	}
	in := m.newIncoming(m.incoming.Constructor, req.wire, head, maxFields(req.Lookup("maxHeadersCount")))
	in.wantsData, in.joinDuplicates = req.wire.resume, req.joinDuplicates
	if head.Upgrade || req.method == "CONNECT" {
		req.upgrade(in, rest)
		return
	}
	req.interim = head.StatusCode/100 == 1 && head.StatusCode != 101
	if req.interim {
		req.inform(in)
		return
	}

	req.response = in
	req.framing.keepAlive = req.framing.keepAlive && head.KeepAlive
	jsbind.Set(in.Object, "req", req.Object)
	events.On(r, in.Object, "end", func([]jsbind.Value) { req.responseRead() })
	req.lifeListeners.Add(req.wire.on("timeout", func([]jsbind.Value) { in.Emit("timeout") }))
	req.recordTiming()
	m.publishRequest("http.client.response.finish", req, "response", in.Object)
	if req.aborted || !req.Emit("response", in.Object) {
		in.dump()
	}
}

func (req *clientRequest) inform(in *incoming) {
	if in.head.StatusCode == 100 {
		req.Emit("continue")
	}
	summary := req.Realm.NewObject()
	for _, name := range []string{
		"statusCode", "statusMessage", "httpVersion", "httpVersionMajor", "httpVersionMinor", "headers", "rawHeaders",
	} {
		jsbind.Set(summary, name, in.Lookup(name))
	}
	req.Emit("information", summary)
}

func (req *clientRequest) upgrade(in *incoming, rest []byte) {
	r, w, event := req.Realm, req.wire, "upgrade"
	if req.method == "CONNECT" {
		event = "connect"
	}
	req.response, in.head.Upgrade = in, true
	req.stopReading()
	in.pushEnd(nil)
	if req.Count(event) == 0 {
		w.destroy(nil)
		return
	}
	events.Emit(r, w.object, "agentRemove")
	req.lifeListeners.Remove()
	req.module.currentMessage.Set(w.object, jsbind.Null)
	w.handOver()
	req.Emit(event, in.Object, w.object, buffer.New(r, bytes.Clone(rest)))
	req.emitClose()
}

func (req *clientRequest) endResponse() {
	req.stopReading()
	req.response.pushEnd(req.parser.Trailers)
	req.wire.resume()
}

// responseRead runs when the script has read the whole response.
func (req *clientRequest) responseRead() {
	if !req.framing.keepAlive {
		if req.wire.writable() {
			req.wire.finish()
		}
	} else if req.allSent() && !req.response.aborted {
		req.release()
	}
}

func (req *clientRequest) sent() {
	if req.framing.keepAlive && !req.destroyed && req.response != nil && req.response.Readable.EndEmitted() {
		req.release()
	}
}

// release returns the socket to the agent.
func (req *clientRequest) release() {
	if req.released {
		return
	}
	r, w := req.Realm, req.wire
	req.released, req.destroyed = true, true
	if req.watchesTimeout {
		w.setTimeout(0)
	}
	req.lifeListeners.Remove()
	req.response.socket, req.response.wire, req.response.wantsData = jsbind.Null, wire{}, nil
	r.NextTick(func() {
		req.emitClose()
		events.Emit(r, w.object, "free")
	})
}

// finishInput completes a response that runs until the connection closes.
func (req *clientRequest) finishInput() {
	if ended, _ := req.parser.Finish(); ended && req.response != nil && !req.response.complete {
		req.endResponse()
	}
	req.stopReading()
}

func (req *clientRequest) inputEnded() {
	if req.response == nil && !req.failed {
		req.emitError(resetError(req.Realm, "socket hang up"))
	}
	req.finishInput()
	req.wire.destroy(nil)
}

func (req *clientRequest) socketFailed(err jsbind.Value) {
	req.Realm.WithContext(req.context, func() { req.emitError(err) })
	req.finishInput()
	if !req.wire.destroyed() { // A stream of a script's may only have emitted the error.
		req.wire.destroy(nil)
	}
}

func (req *clientRequest) socketClosed() {
	r, in := req.Realm, req.response
	req.destroyed = true
	req.stopReading()
	if in != nil && !in.complete {
		in.Destroy(resetError(r, "aborted"))
	} else if in == nil && !req.failed {
		req.emitError(resetError(r, "socket hang up"))
	}
	req.emitClose()
}

// cancel is the destroy method.
func (req *clientRequest) cancel(err jsbind.Value) {
	if req.destroyed {
		return
	}
	req.destroyed, req.errored = true, err
	if req.response != nil {
		req.response.dump()
	}
	req.wire.destroy(err)
}
