package httpparser

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// A reading is a message as net/http sees it.
type reading struct {
	start    string
	fields   http.Header
	body     io.Reader
	trailers *http.Header
	// differs is set where Node, and so the parser, frames a message in another way.
	differs bool
}

func FuzzRequests(f *testing.F) {
	f.Add(pipelined, uint8(3))
	f.Add("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nA: b\r\n\r\nGET /b HTTP/1.1\r\nA: 1\r\na: 2\r\n\r\n", uint8(0))
	f.Add("PUT /a HTTP/1.1\r\nContent-Length: 2\r\n\r\nhiGET * HTTP/1.1\r\n\r\n", uint8(1))
	f.Fuzz(func(t *testing.T, input string, step uint8) {
		compare(t, Parser{}, input, int(step)+1, func(source *bufio.Reader) (reading, error) {
			request, err := http.ReadRequest(source)
			if err != nil {
				return reading{}, err
			}
			start := fmt.Sprint(request.Method, request.RequestURI, 0, request.ProtoMajor, request.ProtoMinor)
			return reading{start, request.Header, request.Body, &request.Trailer, !request.ProtoAtLeast(1, 1)}, nil
		})
	})
}

func FuzzResponses(f *testing.F) {
	f.Add("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\nA: b \r\n\r\nhiHTTP/1.1 304\r\n\r\n", uint8(2))
	f.Add("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1;a=\"b\"\r\na\r\n0\r\nA: b\r\n\r\n", uint8(0))
	f.Fuzz(func(t *testing.T, input string, step uint8) {
		compare(t, Parser{Responses: true}, input, int(step)+1, func(source *bufio.Reader) (reading, error) {
			response, err := http.ReadResponse(source, nil)
			if err != nil {
				return reading{}, err
			}
			start := fmt.Sprint("", "", response.StatusCode, response.ProtoMajor, response.ProtoMinor)
			return reading{start, response.Header, response.Body, &response.Trailer, !response.ProtoAtLeast(1, 1)}, nil
		})
	})
}

// compare checks that splitting changes nothing, and that net/http finds the same in
// each message that both accept. A difference would let a message be smuggled.
func compare(t *testing.T, fresh Parser, input string, size int, read func(*bufio.Reader) (reading, error)) {
	whole, _ := parse(new(fresh), input, len(input)+1)
	if split, _ := parse(new(fresh), input, size); fmt.Sprint(whole) != fmt.Sprint(split) {
		t.Fatalf("whole %v, split %v", whole, split)
	}

	source := bufio.NewReader(strings.NewReader(input))
	for _, ours := range whole {
		theirs, err := read(source)
		if err != nil || theirs.differs {
			return
		}
		body, err := io.ReadAll(theirs.body)
		if err != nil {
			return
		}
		head := ours.head
		if start := fmt.Sprint(head.Method, head.Target, head.StatusCode, head.Major, head.Minor); start != theirs.start || ours.body != string(body) {
			t.Fatalf("%q with %q, but net/http has %q with %q", start, ours.body, theirs.start, body)
		}
		compareFields(t, head.Fields, theirs.fields)
		compareFields(t, ours.trailers, *theirs.trailers)
	}
}

func compareFields(t *testing.T, fields []Field, theirs http.Header) {
	ours := http.Header{}
	for _, field := range fields {
		ours.Add(field.Name, field.Value)
	}
	// net/http takes these out, or puts them in.
	rewritten := []string{"Host", "Transfer-Encoding", "Content-Length", "Trailer", "Connection", "Cache-Control"}
	for _, either := range []http.Header{ours, theirs} {
		for name := range either {
			if !slices.Contains(rewritten, name) && !slices.Equal(ours[name], theirs[name]) {
				t.Fatalf("%s is %q, but net/http has %q", name, ours[name], theirs[name])
			}
		}
	}
}
