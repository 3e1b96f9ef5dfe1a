package h2

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"golang.org/x/net/http2"
)

// busyEnd is a server that answers in several ways, or a client with requests under way.
func busyEnd(isServer bool) *recorder {
	end := newRecorder(isServer, func(c *Config) { c.PeerMaxConcurrentStreams = 2 })
	conn, body := end.conn, make([]byte, 30_000)
	end.onBlock = func(s *Stream, kind BlockKind) {
		conn.SetReading(s, s.ID%3 != 0)
		if kind == Request {
			_ = conn.Respond(s, fieldsOf(":status", "200"), false)
			conn.Write(s, body)
			conn.End(s)
		}
		if s.ID%7 == 0 {
			conn.Reset(s, Cancel)
		}
	}
	for i := 0; i < 4 && !isServer; i++ {
		s, _ := conn.Request(request(), false)
		conn.Write(s, body)
		conn.End(s)
	}
	return end
}

func addSeeds(f *testing.F) {
	peer := newScript()
	_ = peer.WriteSettingsAck()
	peer.headers(1, false, request("content-length", "2"))
	_ = peer.WriteDataPadded(1, false, []byte("ab"), []byte{0})
	peer.headers(1, true, fieldsOf("trailer", "a"))
	peer.headers(3, true, request())
	peer.headers(7, false, request())
	_ = peer.WriteWindowUpdate(0, 100_000)
	_ = peer.WriteRSTStream(3, Cancel)
	_ = peer.WritePing(false, [8]byte{})
	f.Add(true, uint8(5), peer.output.Bytes()[len(http2.ClientPreface):])

	peer = newScript()
	_ = peer.WritePushPromise(http2.PushPromiseParam{StreamID: 1, PromiseID: 2, BlockFragment: peer.encode(request())})
	_ = peer.WriteContinuation(1, true, nil)
	peer.headers(1, false, fieldsOf(":status", "100"))
	peer.headers(1, true, fieldsOf(":status", "200"))
	peer.headers(2, false, fieldsOf(":status", "200"))
	_ = peer.WriteData(2, true, []byte("ab"))
	_ = peer.WriteRawFrame(frameOrigin, 0, 0, appendCounted(nil, "https://a"))
	_ = peer.WriteGoAway(3, NoError, nil)
	f.Add(false, uint8(40), peer.output.Bytes()[len(http2.ClientPreface):])
}

// FuzzConn checks that no input makes either end panic, send a bad frame or lose count.
func FuzzConn(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, isServer bool, step uint8, input []byte) {
		end := busyEnd(isServer)
		conn := end.conn
		if isServer {
			input = append([]byte(http2.ClientPreface), input...)
		}
		output := bytes.TrimPrefix(end.flush(), []byte(http2.ClientPreface))
		for piece := range slices.Chunk(input, int(step)+1) {
			if conn.Receive(piece) != nil {
				return
			}
			output = append(output, end.flush()...)
		}
		for len(conn.streams) > 0 {
			for _, s := range conn.streams {
				conn.Reset(s, Cancel)
			}
		}
		for _, s := range conn.waiting {
			conn.Reset(s, Cancel)
		}
		output = append(output, end.flush()...)
		if conn.usage.memory != 0 || conn.usage.unread != 0 || conn.localOpen != 0 || conn.peerOpen != 0 || conn.reserved != 0 || conn.Pending() {
			t.Fatalf("left over: %+v, %d local, %d remote, %d reserved", conn.usage, conn.localOpen, conn.peerOpen, conn.reserved)
		}
		framer := http2.NewFramer(nil, bytes.NewReader(output))
		for {
			_, err := framer.ReadFrame()
			if err == io.EOF {
				return
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	})
}
