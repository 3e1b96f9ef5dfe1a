package gonode_test

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gonode/gonode"
)

func serve(t *testing.T, text string, host gonode.Exports) string {
	t.Helper()
	mod := load(t, text, host)
	handler, err := mod.Handler(t.Context(), "default")
	check(t, err)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func post(t *testing.T, url string, body io.Reader) (*http.Response, string) {
	t.Helper()
	response, err := http.Post(url, "text/plain", body)
	check(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(t, err)
	return response, string(text)
}

func TestHandlersEchoLargeBodies(t *testing.T) {
	sent := strings.Repeat("0123456789", 300_000)
	for name, text := range map[string]string{
		"node":  `export default (req, res) => req.pipe(res.writeHead(201, { Path: req.url }))`,
		"fetch": `export default { fetch: (request) => new Response(request.body, { status: 201, headers: { Path: request.url.slice(-4) } }) }`,
	} {
		t.Run(name, func(t *testing.T) {
			url := serve(t, text, nil)
			// The second reader hides its length, so it is sent in chunks.
			for _, body := range []io.Reader{strings.NewReader(sent), io.MultiReader(strings.NewReader(sent))} {
				if response, got := post(t, url+"/a?b", body); response.StatusCode != 201 || response.Header.Get("Path") != "/a?b" || got != sent {
					t.Errorf("%s %v with %d bytes", response.Status, response.Header, len(got))
				}
			}
		})
	}
}

func TestHandlerThatThrowsGivesA500(t *testing.T) {
	url := serve(t, `export default async (req, res) => { if (req.url === "/bad") throw new Error("no"); res.end(req.socket.remoteAddress) }`, nil)
	if response, _ := post(t, url+"/bad", nil); response.StatusCode != http.StatusInternalServerError {
		t.Error(response.Status)
	}
	if _, got := post(t, url, nil); got != "127.0.0.1" {
		t.Errorf("got %q", got)
	}
}

func TestHandlerStreamsAndSeesTheClientLeave(t *testing.T) {
	left := make(chan struct{})
	url := serve(t, `import { left } from "host"; export default (req, res) => res.on("close", left).write("first\n")`,
		gonode.Exports{"left": func() { close(left) }})
	response, err := http.Get(url)
	check(t, err)
	if line, err := bufio.NewReader(response.Body).ReadString('\n'); line != "first\n" {
		t.Errorf("got %q, %v", line, err)
	}
	response.Body.Close()
	<-left
}
