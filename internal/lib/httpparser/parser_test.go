package httpparser

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

type message struct {
	head     Head
	body     string
	trailers []Field
}

// parse feeds the input in pieces of the given size, and returns the whole messages.
func parse(p *Parser, input string, size int) (messages []message, err error) {
	var current message
	for piece := range slices.Chunk([]byte(input), size) {
		for event := HeadDone; event != NeedMore; {
			var body []byte
			event, body, piece, err = p.Next(piece)
			if err != nil {
				return messages, err
			}
			current.body += string(body)
			if event == HeadDone {
				current.head = p.Head
			}
			if event == End {
				current.trailers = p.Trailers
				messages, current = append(messages, current), message{}
			}
		}
	}
	return messages, nil
}

const pipelined = "POST /a HTTP/1.1\r\nHost:  x \r\nTransfer-Encoding: gzip, chunked\r\n\r\n" +
	"3;note=1\r\nabc\r\nA\r\n0123456789\r\n0\r\nSum: 1\r\n\r\n" +
	"\r\nPUT http://x/b HTTP/1.0\r\nContent-Length: 2\r\n\r\nhi"

func TestInputMaySplitAnywhere(t *testing.T) {
	const want = "[{{POST /a 0  1 1 [{Host x} {Transfer-Encoding gzip, chunked}] true false} abc0123456789 [{Sum 1}]} " +
		"{{PUT http://x/b 0  1 0 [{Content-Length 2}] false false} hi []}]"
	for size := 1; size <= len(pipelined); size++ {
		if messages, err := parse(new(Parser), pipelined, size); err != nil || fmt.Sprint(messages) != want {
			t.Fatalf("in pieces of %d: %v, %v", size, messages, err)
		}
	}
}

func TestMalformedRequestsAreNamed(t *testing.T) {
	const post, chunked = "POST / HTTP/1.1\r\n", "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
	for input, want := range map[string]string{
		"\x16\x03\x01":       "INVALID_METHOD",
		"GET x HTTP/1.1\r\n": "INVALID_URL",
		"GET / HTTP/1.2\r\n": "INVALID_VERSION",
		post + "A: b\n":      "CR_EXPECTED",
		post + "A : b\r\n":   "INVALID_HEADER_TOKEN",

		post + "A: b\r\n c\r\n":                                      "INVALID_HEADER_TOKEN",
		post + "Content-Length: +1\r\n":                              "INVALID_CONTENT_LENGTH",
		post + "Content-Length: 99999999999999999999\r\n":            "INVALID_CONTENT_LENGTH",
		post + "Content-Length: 1\r\nContent-Length: 1\r\n":          "UNEXPECTED_CONTENT_LENGTH",
		post + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n": "INVALID_TRANSFER_ENCODING",
		post + "Transfer-Encoding: chunked, gzip\r\n":                "INVALID_TRANSFER_ENCODING",
		post + "Transfer-Encoding: gzip\r\n\r\n":                     "INVALID_TRANSFER_ENCODING",
		post + "Connection: close\r\n\r\nGET":                        "CLOSED_CONNECTION",
		post + "A: " + strings.Repeat("b", DefaultMaxHeadSize):       "HEADER_OVERFLOW",
		chunked + "10000000000000000\r\n":                            "INVALID_CHUNK_SIZE",
		chunked + "1\r\nab":                                          "STRICT",
		chunked + "1;" + strings.Repeat("x", 17000):                  "CHUNK_EXTENSIONS_OVERFLOW",
	} {
		for _, size := range []int{1, len(input)} {
			_, err := parse(new(Parser), input, size)
			if fault, ok := errors.AsType[*Error](err); !ok || fault.Code != "HPE_"+want {
				t.Errorf("%.60q in pieces of %d: got %#v, want %s", input, size, err, want)
			}
		}
	}
}

func TestResponseWithoutLengthEndsAtClose(t *testing.T) {
	p := &Parser{Responses: true}
	messages, err := parse(p, "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 Fine\r\n\r\nbody", 7)
	if err != nil || len(messages) != 1 || p.Head.Reason != "Fine" || p.Head.KeepAlive {
		t.Fatalf("got %v, %v, %v", messages, p.Head, err)
	}
	if ended, err := p.Finish(); !ended || err != nil {
		t.Errorf("Finish = %v, %v", ended, err)
	}
}

func TestAnOldRequestWithATransferCodingEndsItsConnection(t *testing.T) {
	messages, err := parse(new(Parser), "POST / HTTP/1.0\r\nConnection: keep-alive\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", 1)
	if err != nil || len(messages) != 1 || messages[0].head.KeepAlive {
		t.Errorf("got %v, %v", messages, err)
	}
}

func BenchmarkRequest(b *testing.B) {
	request := []byte("GET /items/7?name=ada HTTP/1.1\r\nHost: 127.0.0.1:8080\r\nAccept: */*\r\nUser-Agent: bench\r\n\r\n")
	var p Parser
	b.ReportAllocs()
	for b.Loop() {
		for event, data := HeadDone, request; event != NeedMore; {
			event, _, data, _ = p.Next(data)
		}
	}
}
