package websocket

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/websocket"
)

// A content is the data that a client has been given, with the opcode of each byte.
type content []uint16

func (c *content) add(opcode byte, payload []byte) {
	for _, b := range payload {
		*c = append(*c, uint16(opcode)<<8|uint16(b))
	}
}

// A cannedServer accepts a handshake, and then sends its frames.
type cannedServer struct {
	frames  []byte
	request bytes.Buffer
	reply   io.Reader
}

func (s *cannedServer) Write(p []byte) (int, error) { return s.request.Write(p) }
func (s *cannedServer) Close() error                { return nil }

func (s *cannedServer) Read(p []byte) (int, error) {
	if s.reply == nil {
		request, err := http.ReadRequest(bufio.NewReader(&s.request))
		if err != nil {
			return 0, err
		}
		proof := sha1.Sum([]byte(request.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
		head := "HTTP/1.1 101\r\nUpgrade: websocket\r\nConnection: upgrade\r\n" +
			"Sec-WebSocket-Accept: " + base64.StdEncoding.EncodeToString(proof[:]) + "\r\n\r\n"
		s.reply = io.MultiReader(strings.NewReader(head), bytes.NewReader(s.frames))
	}
	return s.reply.Read(p)
}

func readWithXNet(t *testing.T, frames []byte) (received content) {
	config, err := websocket.NewConfig("ws://canned", "http://canned")
	if err != nil {
		t.Fatal(err)
	}
	client, err := websocket.NewClient(config, &cannedServer{frames: frames})
	if err != nil {
		t.Fatal(err)
	}
	codec := websocket.Codec{Unmarshal: func(payload []byte, opcode byte, _ any) error {
		received.add(opcode, payload)
		return nil
	}}
	for err == nil {
		err = codec.Receive(client, nil)
	}
	return received
}

type parsing struct {
	events   []string
	received content // before any close frame
	complete bool    // there was no fault, and nothing is left over
}

func parseInPieces(t *testing.T, frames []byte, size int) (result parsing) {
	p, closed := parser{limit: 256}, false
	for chunk := range slices.Chunk(frames, size) {
		fault := p.feed(chunk, func(opcode byte, payload []byte) {
			result.events = append(result.events, fmt.Sprint(opcode, payload))
			closed = closed || opcode == opClose
			if !closed && opcode < opClose {
				result.received.add(opcode, payload)
			}
		})
		if len(p.message) > p.limit || len(p.control) > maxControlPayload || len(p.header) > 10 {
			t.Fatalf("the parser holds too much: %+v", p)
		}
		if fault != nil {
			result.events = append(result.events, fault.reason)
			return result
		}
	}
	result.complete = !closed && len(p.header) == 0 && p.opcode == opContinuation
	return result
}

func FuzzParserAgreesWithXNet(f *testing.F) {
	f.Add([]byte("\x01\x02he\x89\x01p\x80\x03llo\x88\x02\x03\xe8"), uint8(0))
	f.Add([]byte("\x82\x7e\x00\x02ab\x81\x7f\x00\x00\x00\x00\x00\x00\x00\x01c"), uint8(3))
	f.Add([]byte("\x82\x7f\xff\xff\xff\xff\xff\xff\xff\xff"), uint8(2))
	f.Add([]byte("\x81\x7e\x00\x01\xff"), uint8(1))
	f.Fuzz(func(t *testing.T, frames []byte, step uint8) {
		ours := parseInPieces(t, frames, len(frames)+1)
		if pieces := parseInPieces(t, frames, int(step)+1); !slices.Equal(ours.events, pieces.events) {
			t.Fatalf("whole: %q, in pieces: %q", ours.events, pieces.events)
		}

		// x/net is less strict, and does not wait for the end of a message.
		theirs := readWithXNet(t, frames)
		if !ours.complete {
			theirs = theirs[:min(len(theirs), len(ours.received))]
		}
		if !slices.Equal(ours.received, theirs) {
			t.Fatalf("received %x, but x/net has %x", ours.received, theirs)
		}
	})
}
