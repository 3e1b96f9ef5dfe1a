package http2

import (
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/perf"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
)

// An httpStream is the state of an Http2Stream. This file has its life cycle: it is
// closed when either end is done with it, and destroyed once the script has its data.
type httpStream struct {
	*stream.Stream
	session *session
	wire    *h2.Stream // nil while pending
	context *jsbind.Context
	serial  int
	idle    idleTimer
	stats   *streamStats

	// opening is the request of a stream that the peer opened.
	opening      receivedHeaders
	openingFlags uint8
	sent         headerList
	extra        *streamExtras
	compat       *exchange // nil unless the compatibility API serves the stream

	written stream.Done // of the write in progress
	code    h2.Code

	headersSent, headRequest, endAfterHeaders bool
	waitsForTrailers, trailersDue             bool
	didRead, closed, aborted, finishedCleanly bool
}

// streamExtras is what the usual stream of a server does without.
type streamExtras struct {
	request     []h2.Field // until it is sent
	endsAtOnce  bool
	whenOpen    []func()
	sentHeaders jsbind.Value
	sentInfo    []jsbind.Value
	trailers    jsbind.Value
}

func (st *httpStream) extras() *streamExtras {
	if st.extra == nil {
		st.extra = new(streamExtras)
	}
	return st.extra
}

func (s *session) newStream(options jsbind.Value) *httpStream {
	r, class := s.Realm, s.module.clientStream
	if s.isServer {
		class = s.module.serverStream
	}
	s.stats.streams++
	st := &httpStream{session: s, context: r.Context(), serial: s.stats.streams}
	st.Stream = stream.NewDuplex(r, class.Blank(), options, st)
	st.AddOwnFields()
	st.AutoDestroy, st.Writable.DecodeStrings = false, false
	st.Readable.SuspendReadAhead(true) // Only a script's reading opens the window.
	s.streams[st] = struct{}{}
	s.stats.mostStreams = max(s.stats.mostStreams, len(s.streams))
	if perf.Observed(r, "http2") {
		st.stats = &streamStats{began: time.Now()}
	}
	return st
}

func (st *httpStream) bind(wire *h2.Stream) { st.wire, wire.Owner = wire, st }

func (st *httpStream) isPending() bool { return st.wire == nil }

// whenOpen runs f now, or once the stream has its number.
func (st *httpStream) whenOpen(f func()) {
	if st.isPending() {
		st.extras().whenOpen = append(st.extras().whenOpen, f)
	} else {
		f()
	}
}

func (st *httpStream) checkOpen() {
	if st.Destroyed() || st.closed || st.isPending() {
		panic(invalidStream(st.Realm))
	}
}

func (st *httpStream) endWriting() { st.Realm.Invoke(st.Object, "end") }

func (st *httpStream) endReading() {
	if !st.Readable.Ended() {
		st.Readable.PushEnd()
	}
}

// hasReader reports whether a script has shown any interest in the data.
func (st *httpStream) hasReader() bool {
	return st.didRead || !goja.IsNull(st.Lookup("readableFlowing"))
}

// markClosed gives the stream its code, and aborts what the script was still writing.
func (st *httpStream) markClosed(code h2.Code) {
	if st.closed {
		return
	}
	st.closed, st.code = true, code
	st.idle.stop()
	if !st.Writable.Ending() {
		st.aborted = true
		st.compat.aborted()
		st.Emit("aborted")
		st.endWriting()
	}
	st.publish(closeChannel, nil)
}

// close resets the stream. Without an error, a body that has ended is sent first.
func (st *httpStream) close(code h2.Code) {
	if st.closed {
		return
	}
	waits := code == h2.NoError && st.Writable.Ending() && !st.Writable.Finished()
	st.markClosed(code)
	st.endReading()
	if waits {
		events.Once(st.Realm, st.Object, "finish", func([]jsbind.Value) { st.reset() })
	} else {
		st.reset()
	}
}

func (st *httpStream) reset() {
	st.whenOpen(func() {
		if s := st.session; !s.destroyed {
			s.conn.Reset(st.wire, st.code)
			s.scheduleFlush()
		}
	})
}

func (st *httpStream) progressed(progress h2.Progress) {
	if progress&h2.Closed != 0 {
		st.wireClosed(st.wire.Code)
		return
	}
	if progress&h2.WantsTrailers != 0 {
		st.askForTrailers()
	}
	if progress&h2.Sent != 0 {
		st.finishWrite()
	}
	// A client that is still sending a request which nobody reads is told to stop.
	if responded, _ := st.wire.Ended(); responded && st.session.isServer && !st.closed && !st.hasReader() {
		timers.SetImmediate(st.Realm, func() {
			if !st.hasReader() {
				st.close(h2.NoError)
			}
		})
	}
}

func (st *httpStream) wireClosed(code h2.Code) {
	st.markClosed(code)
	if code != h2.NoError {
		st.Destroy(nil)
		return
	}
	st.finishedCleanly, st.AutoDestroy = true, true
	in := st.Readable
	if in.EndEmitted() && st.Writable.Finished() || st.Errored() != nil {
		st.Destroy(nil)
		return
	}
	st.endReading()
	if st.session.isServer && !st.hasReader() {
		in.Resume()
	}
	in.Read(0)
	st.finishWrite()
}

// OnDestroy implements [stream.Destroyer].
func (st *httpStream) OnDestroy(err jsbind.Value, done stream.Done) {
	s := st.session
	st.markClosed(st.codeFor(err))
	if !st.isPending() && !st.finishedCleanly {
		st.reset()
	}
	st.endReading()
	st.finishWrite()
	if err == nil && st.code != h2.NoError && st.code != h2.Cancel {
		err = streamError(st.Realm, st.code)
	}
	if err != nil {
		st.publish(errorChannel, func(message *jsbind.Object) { jsbind.Define(message, "error", err) })
	}
	st.recordTiming()
	s.removeStream(st)
	done(err)
}

// codeFor chooses the code of a stream that is destroyed while open.
func (st *httpStream) codeFor(err jsbind.Value) h2.Code {
	switch s := st.session; {
	case err == nil:
		return h2.NoError
	case s.goAwayCode != h2.NoError:
		return s.goAwayCode
	case s.destroyCode != h2.NoError:
		return s.destroyCode
	case jsbind.Get(err, "code").String() == "ABORT_ERR":
		return h2.Cancel
	}
	return h2.InternalError
}
