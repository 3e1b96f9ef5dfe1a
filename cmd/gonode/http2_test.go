package main

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

const http2Server = `
const version = require('./version.json');
const server = require('http2').createServer((req, res) => {
  req.resume().on('end', () => setTimeout(() => res.end(String(version)), 2));
});
server.listen(0, '127.0.0.1', () => console.log('listening on 127.0.0.1:' + server.address().port));`

func TestReloadLosesNoHTTP2Stream(t *testing.T) {
	s := newService(t, "", "--loops=2")
	s.write("server.js", http2Server)
	url := "http://" + s.start().serve()

	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	defer transport.CloseIdleConnections()
	post := func() (string, error) {
		body := strings.NewReader("upload")
		request, err := http.NewRequest(http.MethodPost, url, body)
		if err != nil {
			return "", err
		}
		// Go may try another connection, but only for a request that it has not sent.
		request.GetBody = func() (io.ReadCloser, error) {
			if body.Len() == 0 {
				return nil, errors.New("a stream was refused")
			}
			return io.NopCloser(body), nil
		}
		response, err := transport.RoundTrip(request)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		return string(answer), err
	}

	var clients sync.WaitGroup
	var over atomic.Bool
	defer clients.Wait()
	defer over.Store(true)
	for range 16 {
		clients.Go(func() {
			for !over.Load() {
				if _, err := post(); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	for _, version := range strings.Fields("2 3 4 5 6 7 8 9 10 11") {
		s.write("version.json", version)
		s.signal(syscall.SIGHUP)
		s.awaitNotice("RELOADING=1\nMONOTONIC_USEC=")
		s.awaitNotice("READY=1")
		for answer := ""; answer != version; {
			var err error
			answer, err = post()
			s.check(err)
		}
	}
}
