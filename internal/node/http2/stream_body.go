package http2

import (
	"bytes"
	"errors"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// OnRead implements [stream.Source].
func (st *httpStream) OnRead(int) {
	if !st.didRead {
		st.didRead = true
		st.Readable.SuspendReadAhead(false)
	}
	if s := st.session; !st.isPending() && !s.destroyed {
		s.conn.SetReading(st.wire, true)
		s.scheduleFlush()
	}
}

func (st *httpStream) receiveData(data []byte, last bool) {
	in := st.Readable
	if stats := st.stats; stats != nil {
		stats.bytesRead += len(data)
		stats.mark(&stats.firstByte)
	}
	if len(data) > 0 && !in.Ended() && !in.Lend(data) && !in.PushBytes(bytes.Clone(data)) {
		st.session.conn.SetReading(st.wire, false)
	}
	if last {
		// The ticks that the data has queued come first, as if this were another frame.
		st.Realm.NextTickTask((*endOfBody)(st))
	}
}

type endOfBody httpStream

func (t *endOfBody) RunTask() {
	st := (*httpStream)(t)
	st.endReading()
	st.Readable.Read(0)
}

// OnWrite implements [stream.Sink]. The write is done when the socket has taken it.
func (st *httpStream) OnWrite(chunks []stream.Chunk, done stream.Done) {
	if st.isPending() {
		kept := append([]stream.Chunk(nil), chunks...)
		st.written = done
		st.whenOpen(func() { st.OnWrite(kept, done) })
		return
	}
	s := st.session
	if s.isServer && !st.headersSent && !st.closed {
		st.Realm.Invoke(st.Object, "respond")
	}
	st.idle.touch()
	st.written = done
	accepted := !s.destroyed
	for _, chunk := range chunks {
		data := chunk.Bytes()
		accepted = accepted && s.conn.Write(st.wire, data)
		if stats := st.stats; stats != nil {
			stats.bytesWritten += len(data)
			stats.mark(&stats.firstByteSent)
		}
	}
	s.scheduleFlush()
	if !s.isServer {
		st.publishChunks(chunks)
	}
	if !accepted {
		st.finishWrite()
	}
}

func (st *httpStream) finishWrite() {
	if done := st.written; done != nil {
		st.written = nil
		done(nil)
	}
}

// isLastWrite reports whether the script has ended the body after the write in progress.
func (st *httpStream) isLastWrite() bool {
	return st.Writable.Ending() && !st.aborted && st.Errored() == nil && len(st.Writable.Queued()) == 0
}

// OnFinal implements [stream.Finalizer].
func (st *httpStream) OnFinal(done stream.Done) {
	if st.isPending() {
		st.whenOpen(func() { st.OnFinal(done) })
		return
	}
	s := st.session
	if !st.aborted && !s.destroyed {
		s.conn.End(st.wire)
		s.scheduleFlush()
	}
	if !s.isServer {
		st.publish(bodyChannel, nil)
	}
	done(nil)
}

// hasTrailers lets a response of the compatibility API, which always could have some,
// end with its last data.
func (st *httpStream) hasTrailers() bool {
	return st.waitsForTrailers && (st.compat == nil || st.compat.hasTrailers() || st.Count("wantTrailers") > 0)
}

func (st *httpStream) askForTrailers() {
	st.trailersDue = true
	if st.compat.hasTrailers() {
		st.sendTrailers(st.compat.response.trailers)
	}
	if !st.Emit("wantTrailers") && st.trailersDue && !st.closed {
		st.sendTrailers(headerList{})
	}
}

func (st *httpStream) sendTrailersMethod(c jsbind.Call) jsbind.Value {
	r := st.Realm
	st.checkOpen()
	if st.extras().trailers != nil {
		panic(r.Error("ERR_HTTP2_TRAILERS_ALREADY_SENT", "Trailing headers have already been sent"))
	}
	if !st.trailersDue {
		panic(r.Error("ERR_HTTP2_TRAILERS_NOT_READY", "Trailing headers cannot be sent until after the wantTrailers event is emitted"))
	}
	st.sendTrailers(st.session.module.readHeaders(c.Argument(0)))
	return nil
}

func (st *httpStream) sendTrailers(list headerList) {
	s := st.session
	fields := s.module.appendFields(nil, list, nil)
	st.trailersDue, st.extras().trailers = false, s.module.headersObject(list)
	st.afterSending(s.conn.SendTrailers(st.wire, fields))
}

// afterSending follows up a block of fields. One for a stream that has ended is just lost.
func (st *httpStream) afterSending(err error) {
	st.idle.touch()
	st.session.scheduleFlush()
	if errors.Is(err, h2.ErrBlockTooLarge) {
		st.reportTooLarge(func() { st.close(h2.FrameSizeError) })
	}
}

func (st *httpStream) reportTooLarge(then func()) {
	const headersFrame = 1
	r := st.Realm
	r.NextTick(func() {
		st.Emit("frameError", r.Int(headersFrame), r.Int(int(h2.FrameSizeError)))
		then()
		st.session.close()
	})
}
