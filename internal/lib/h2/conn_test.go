package h2

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/http2"
)

// exchange passes bytes both ways, in pieces of any size, until neither end has more.
func exchange(t *testing.T, random *rand.Rand, client, server *recorder) {
	t.Helper()
	pass := func(from, to *recorder) {
		for output := from.flush(); len(output) > 0; {
			size := 1 + random.IntN(min(len(output), 1<<random.IntN(16)))
			if fault := to.conn.Receive(output[:size]); fault != nil {
				t.Fatal(fault)
			}
			output = output[size:]
		}
	}
	for client.conn.Pending() || server.conn.Pending() {
		pass(client, server)
		pass(server, client)
	}
}

func TestBodiesArriveWholeUnderAnyWindowAndPadding(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		pad := func(c *Config) { c.Padding = Padding(random.IntN(3)) }
		window := Setting{ID: http2.SettingInitialWindowSize, Val: 300 << random.IntN(10)}
		client := newRecorder(false, pad, window)
		server := newRecorder(true, pad, window, Setting{ID: http2.SettingMaxConcurrentStreams, Val: 3})
		client.conn.SetWindow(1000 << random.IntN(10))
		exchange(t, random, client, server)

		bodies := map[uint32][]byte{}
		send := func(conn *Conn, s *Stream) {
			conn.SetReading(s, true)
			for piece := range slices.Chunk(bodies[s.ID], 7000) {
				conn.Write(s, piece)
			}
			conn.End(s)
		}
		server.onBlock = func(s *Stream, _ BlockKind) {
			_ = server.conn.Respond(s, fieldsOf(":status", "200"), false)
			send(server.conn, s)
		}
		for range 8 {
			s, _ := client.conn.Request(request(), false)
			bodies[s.ID] = make([]byte, random.IntN(100_000))
			_, _ = rand.NewChaCha8([32]byte{byte(s.ID)}).Read(bodies[s.ID])
			send(client.conn, s)
		}
		exchange(t, random, client, server)

		for _, end := range []*recorder{client, server} {
			for id, body := range bodies {
				if code, closed := end.closed[id]; !closed || code != NoError || !bytes.Equal(end.bodies[id], body) {
					t.Fatalf("seed %d, stream %d: closed %v with %v, %d of %d bytes", seed, id, closed, code, len(end.bodies[id]), len(body))
				}
			}
			if end.conn.usage.memory != 0 || len(end.conn.streams) != 0 {
				t.Fatalf("seed %d: %d bytes are still counted", seed, end.conn.usage.memory)
			}
		}
	}
}

func TestEveryKindOfBlockAndControlFrame(t *testing.T) {
	client, server := newRecorder(false, nil), newRecorder(true, nil)
	large := strings.Repeat("~", 40_000) // needs CONTINUATION frames
	server.onBlock = func(s *Stream, _ BlockKind) {
		conn := server.conn
		_ = conn.Inform(s, fieldsOf(":status", "103"))
		pushed, _ := conn.Promise(s, request("large", large))
		_ = conn.Respond(pushed, fieldsOf(":status", "204"), true)
		_ = conn.Respond(s, fieldsOf(":status", "200"), false)
		s.Owner = fieldsOf("sum", large)
		conn.End(s)
		conn.AltSvc(s.ID, "", "clear")
		conn.Origins([]string{"https://a"})
	}
	client.conn.Ping([8]byte([]byte("12345678")))
	_, _ = client.conn.Request(request(), true)
	exchange(t, rand.New(rand.NewPCG(1, 0)), client, server)

	if want := []BlockKind{Interim, Promise, Response, Response, Trailers}; !slices.Equal(client.kinds, want) || client.fields[0].Value != large {
		t.Errorf("blocks %v, want %v", client.kinds, want)
	}
	if want := []string{"12345678", "clear", "https://a"}; !slices.Equal(client.notes, want) || len(client.closed) != 2 {
		t.Errorf("heard %q, and closed %v", client.notes, client.closed)
	}
}

func TestGoAwayRefusesOnlyLaterStreams(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	client, server := newRecorder(false, nil), newRecorder(true, nil)
	first, _ := client.conn.Request(request(), true)
	exchange(t, random, client, server)
	server.conn.GoAway(NoError, server.conn.LastPeerStream, nil)
	second, _ := client.conn.Request(request(), true)
	_ = server.conn.Respond(server.opened[0], fieldsOf(":status", "200"), true)
	exchange(t, random, client, server)
	if len(server.opened) != 1 || len(client.closed) != 2 || first.Code != NoError || second.Code != RefusedStream {
		t.Errorf("served %d, closed %v", len(server.opened), client.closed)
	}
}

func TestMalformedRequestsAreResetAlone(t *testing.T) {
	for name, fields := range map[string][]Field{
		"upper case":        request("Name", "a"),
		"connection":        request("connection", "close"),
		"late pseudo":       request("a", "b", ":protocol", "c"),
		"repeated pseudo":   request(":path", "/"),
		"no path":           request()[:3],
		"missing body":      request("content-length", "1"),
		"two lengths":       request("content-length", "0", "content-length", "0"),
		"signed length":     request("content-length", "+0"),
		"space in the path": append(request()[:3], Field{Name: ":path", Value: "/a b"}),
	} {
		server, peer := newRecorder(true, nil), newScript()
		peer.headers(1, true, fields)
		peer.headers(3, true, request("split", "a\r\nb: c"))
		if fault := peer.sendTo(server); fault != nil {
			t.Fatalf("%s: %v", name, fault)
		}
		if codes := resets(server.flush()); !slices.Equal(codes, []Code{ProtocolError}) || len(server.opened) != 1 || len(server.fields) != 4 {
			t.Errorf("%s: resets %v, %d streams, fields %v", name, codes, len(server.opened), server.fields)
		}
	}
}
