package h2

import (
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/http2"
)

func TestFloodsEndTheConnection(t *testing.T) {
	floods := map[string]struct {
		within int
		send   func(peer *script, id uint32)
	}{
		"too many reset streams": {1001, func(peer *script, id uint32) {
			peer.headers(id, false, request())
			_ = peer.WriteRSTStream(id, Cancel)
		}},
		"too many CONTINUATION frames": {10, func(peer *script, id uint32) {
			if id == 1 {
				_ = peer.WriteHeaders(http2.HeadersFrameParam{StreamID: 1, BlockFragment: peer.encode(request())})
			} else {
				_ = peer.WriteContinuation(1, false, nil)
			}
		}},
		"too many unread replies":  {10_001, func(peer *script, _ uint32) { _ = peer.WritePing(false, [8]byte{}) }},
		"too many settings":        {1001, func(peer *script, _ uint32) { _ = peer.WriteSettings() }},
		"too many refused streams": {10_000, func(peer *script, id uint32) { peer.headers(id, false, request()) }},
		"too many invalid frames": {1002, func(peer *script, id uint32) {
			peer.headers(id, true, request())
			_ = peer.WriteData(id, false, []byte("makes the server reset the stream"))
		}},
	}
	for reason, flood := range floods {
		server, peer := newRecorder(true, nil), newScript()
		var fault *Error
		for i := 0; i < flood.within && fault == nil; i++ {
			flood.send(peer, uint32(2*i+1))
			fault = peer.sendTo(server)
		}
		if fault == nil || fault.Reason != reason || fault.Code != EnhanceYourCalm {
			t.Errorf("got %v, want %s", fault, reason)
		}
	}
}

func TestSteadyResetsAreNoFlood(t *testing.T) {
	server, peer := newRecorder(true, nil), newScript()
	for id := uint32(1); id < 10_000; id += 2 {
		server.now += time.Second / 30
		peer.headers(id, false, request())
		_ = peer.WriteRSTStream(id, Cancel)
		if fault := peer.sendTo(server); fault != nil {
			t.Fatal(fault)
		}
	}
}

func TestOversizedHeaderListsAreRefused(t *testing.T) {
	server, peer := newRecorder(true, nil, Setting{ID: http2.SettingMaxHeaderListSize, Val: 10_000}), newScript()
	_ = peer.WriteSettingsAck()
	peer.headers(1, true, request(slices.Repeat([]string{"a", "b"}, 200)...))
	peer.headers(3, true, request("a", strings.Repeat("b", 10_000)))
	peer.headers(5, true, request("a", "b"))
	fault := peer.sendTo(server)
	if codes := resets(server.flush()); fault != nil || !slices.Equal(codes, []Code{EnhanceYourCalm, EnhanceYourCalm}) || len(server.opened) != 1 {
		t.Errorf("fault %v, resets %v, %d streams", fault, codes, len(server.opened))
	}
}

func TestAWindowThatNeverOpensStopsNewStreams(t *testing.T) {
	server, peer, body := newRecorder(true, nil), newScript(), make([]byte, 1_000_000)
	server.onBlock = func(s *Stream, _ BlockKind) {
		_ = server.conn.Respond(s, fieldsOf(":status", "200"), false)
		server.conn.Write(s, body)
	}
	_ = peer.WriteSettings(Setting{ID: http2.SettingInitialWindowSize, Val: 0})
	for id := uint32(1); id < 100; id += 2 {
		peer.headers(id, true, request())
	}
	fault := peer.sendTo(server)
	if codes := resets(server.flush()); fault != nil || len(server.opened) != 10 || len(codes) != 40 || server.conn.Pending() {
		t.Errorf("fault %v, %d streams, %d resets", fault, len(server.opened), len(codes))
	}
}

func TestUnreadUploadsAreBounded(t *testing.T) {
	server, peer := newRecorder(true, func(c *Config) { c.MaxMemory = 100_000 }), newScript()
	for id := uint32(1); id < 80; id += 2 {
		peer.headers(id, false, request())
		for range 3 {
			_ = peer.WriteData(id, false, make([]byte, defaultFrameSize))
		}
	}
	fault := peer.sendTo(server)
	if fault != nil || len(server.conn.streams) != 20 || server.closed[79] != EnhanceYourCalm {
		t.Errorf("fault %v, %d streams open, closed %v", fault, len(server.conn.streams), server.closed)
	}
}
