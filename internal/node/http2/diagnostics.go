package http2

import (
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/internal/node/perf"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// A channelPair names the diagnostics channel of one event, for each side.
type channelPair struct{ client, server string }

var (
	createdChannel = channelPair{"http2.client.stream.created", "http2.server.stream.created"}
	startChannel   = channelPair{"http2.client.stream.start", "http2.server.stream.start"}
	finishChannel  = channelPair{"http2.client.stream.finish", "http2.server.stream.finish"}
	errorChannel   = channelPair{"http2.client.stream.error", "http2.server.stream.error"}
	closeChannel   = channelPair{"http2.client.stream.close", "http2.server.stream.close"}
	chunkChannel   = channelPair{client: "http2.client.stream.bodyChunkSent"}
	bodyChannel    = channelPair{client: "http2.client.stream.bodySent"}
)

// publish announces the stream, if anyone subscribes. Describe may add to the message.
func (st *httpStream) publish(pair channelPair, describe func(message *jsbind.Object)) {
	name := pair.client
	if st.session.isServer {
		name = pair.server
	}
	channel := diagnostics.Active(st.Realm, name)
	if channel == nil {
		return
	}
	message := st.Realm.NewObject()
	jsbind.Define(message, "stream", st.Object)
	if describe != nil {
		describe(message)
	}
	channel.Publish(message)
}

func (st *httpStream) publishHeaders(pair channelPair, headers func() jsbind.Value) {
	st.publish(pair, func(message *jsbind.Object) { jsbind.Define(message, "headers", headers()) })
}

func (st *httpStream) publishResponse(headers func() jsbind.Value, flags int) {
	st.publish(finishChannel, func(message *jsbind.Object) {
		jsbind.Define(message, "headers", headers())
		jsbind.Define(message, "flags", st.Realm.Int(flags))
	})
}

func (st *httpStream) publishChunks(chunks []stream.Chunk) {
	st.publish(chunkChannel, func(message *jsbind.Object) {
		r := st.Realm
		list := stream.ChunkList(r, chunks)
		data, encoding := list, r.String("")
		if len(chunks) == 1 {
			only := valuesOf(list)[0]
			data, encoding = jsbind.Get(only, "chunk"), jsbind.Get(only, "encoding")
		} else if !slices.ContainsFunc(chunks, func(c stream.Chunk) bool { return goja.IsString(c.Value) }) {
			buffers := valuesOf(list)
			for i, item := range buffers {
				buffers[i] = jsbind.Get(item, "chunk")
			}
			data = r.NewArray(buffers...)
		}
		jsbind.Define(message, "writev", r.Bool(len(chunks) > 1))
		jsbind.Define(message, "data", data)
		jsbind.Define(message, "encoding", encoding)
	})
}

type sessionStats struct {
	began, pingTime, streamTime time.Duration
	bytesRead, bytesWritten     int
	streams, mostStreams        int
}

// streamStats are kept only for a performance observer.
type streamStats struct {
	began                                 time.Time
	firstHeader, firstByte, firstByteSent time.Duration
	bytesRead, bytesWritten               int
}

func (s *streamStats) mark(first *time.Duration) {
	if *first == 0 {
		*first = time.Since(s.began)
	}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (st *httpStream) recordTiming() {
	stats := st.stats
	if stats == nil || st.wire == nil {
		return
	}
	st.session.stats.streamTime += time.Since(stats.began)
	perf.Record(st.Realm, "Http2Stream", "http2", stats.began, record(st.Realm,
		number{"bytesRead", float64(stats.bytesRead)},
		number{"bytesWritten", float64(stats.bytesWritten)},
		number{"id", float64(st.wire.ID)},
		number{"timeToFirstByte", milliseconds(stats.firstByte)},
		number{"timeToFirstByteSent", milliseconds(stats.firstByteSent)},
		number{"timeToFirstHeader", milliseconds(stats.firstHeader)}))
}

func (s *session) recordTiming() {
	r, stats := s.Realm, &s.stats
	if !perf.Observed(r, "http2") {
		return
	}
	detail := record(r,
		number{"bytesRead", float64(stats.bytesRead)},
		number{"bytesWritten", float64(stats.bytesWritten)},
		number{"framesReceived", float64(s.conn.FramesReceived)},
		number{"framesSent", float64(s.conn.FramesSent)},
		number{"maxConcurrentStreams", float64(stats.mostStreams)},
		number{"pingRTT", milliseconds(stats.pingTime)},
		number{"streamAverageDuration", milliseconds(stats.streamTime) / float64(max(stats.streams, 1))},
		number{"streamCount", float64(stats.streams)})
	side := "client"
	if s.isServer {
		side = "server"
	}
	jsbind.Define(detail, "type", r.String(side))
	perf.Record(r, "Http2Session", "http2", time.Now().Add(stats.began-r.Loop.Now()), detail)
}
