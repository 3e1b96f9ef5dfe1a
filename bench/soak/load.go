package main

import (
	"bufio"
	"bytes"
	cryptorand "crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	patience    = time.Minute
	maxInFlight = 32
)

// A load is the clients of the mixed work, and their tally.
type load struct {
	server                *server
	tls                   *tls.Config
	client                *http.Client
	right, wrong, aborted atomic.Int64
}

func newLoad(s *server) *load {
	config := &tls.Config{RootCAs: s.roots, ServerName: "127.0.0.1"}
	transport := &http.Transport{TLSClientConfig: config, IdleConnTimeout: time.Second}
	return &load{server: s, tls: config, client: &http.Client{Transport: transport, Timeout: patience}}
}

func (l *load) String() string {
	return fmt.Sprintf("%d right, %d wrong, %d aborted", l.right.Load(), l.wrong.Load(), l.aborted.Load())
}

// send makes requests at a steady rate, and leaves no connection open.
func (l *load) send(count, rate int) {
	pace := time.NewTicker(time.Second / time.Duration(rate))
	defer pace.Stop()
	var running sync.WaitGroup
	slots := make(chan struct{}, maxInFlight)
	for i := range count {
		<-pace.C
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			act, tally := l.complete, &l.right
			if i%10 == 0 {
				act, tally = l.abort, &l.aborted
			}
			route, body := randomRequest()
			if err := act(route, body, rand.N(2) == 0); err != nil {
				fmt.Fprintf(os.Stderr, "%s with %d bytes: %v\n", route, len(body), err)
				tally = &l.wrong
			}
			tally.Add(1)
		})
	}
	running.Wait()
	l.client.CloseIdleConnections()
}

func randomRequest() (route string, body []byte) {
	routes := [...]string{"/echo", "/zlib", "/file", "/child", "/https", "/fetch", "/websocket"}
	route = routes[rand.N(len(routes))]
	largest := 200_000
	if route == "/websocket" {
		largest = 2_000 // the server unmasks frames in JavaScript
	}
	body = make([]byte, 1+rand.N(largest))
	cryptorand.Read(body)
	return route, body
}

func (l *load) complete(route string, body []byte, secure bool) error {
	origin := "http://" + l.server.Plain
	if secure {
		origin = "https://" + l.server.Secure
	}
	response, err := l.client.Post(origin+route, "application/octet-stream", bytes.NewReader(body))
	if err != nil {
		return err
	}
	return checkEcho(response, body)
}

func checkEcho(response *http.Response, sent []byte) error {
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	if err == nil && (response.StatusCode != http.StatusOK || !bytes.Equal(got, sent)) {
		return fmt.Errorf("status %d and a different body of %d bytes", response.StatusCode, len(got))
	}
	return err
}

func echoRequest(route string, body []byte) []byte {
	return fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: soak\r\nContent-Length: %d\r\n\r\n%s", route, len(body), body)
}

// abort closes or resets a connection before, during or just after its request.
func (l *load) abort(route string, body []byte, secure bool) error {
	address := l.server.Plain
	if secure {
		address = l.server.Secure
	}
	socket, err := net.DialTimeout("tcp", address, patience)
	if err != nil {
		return err
	}
	defer socket.Close()
	if err := errors.Join(socket.SetDeadline(time.Now().Add(patience)), socket.(*net.TCPConn).SetLinger(rand.N(2)-1)); err != nil {
		return err
	}
	conn := socket
	if secure {
		conn = tls.Client(socket, l.tls)
	}

	request := echoRequest(route, body)
	switch rand.N(5) {
	case 0: // before a word, or a handshake
	case 1:
		_, err = conn.Write(request[:20])
	case 2:
		_, err = conn.Write(request[:len(request)-len(body)/2])
		time.Sleep(rand.N(20 * time.Millisecond))
	case 3:
		_, err = conn.Write(request)
	default:
		_, err = conn.Write(request)
		if err == nil {
			_, err = conn.Read(make([]byte, 1))
		}
	}
	return err
}

// maxTimerGap is generous, since the clients compete with the server for processors.
const maxTimerGap = 1000 // milliseconds

// crowd opens many connections, then sends a request on each before reading any response.
func crowd(s *server, count int) error {
	if _, err := s.usage(); err != nil {
		return err
	}
	start := time.Now()
	conns := make([]net.Conn, count)
	for i := range conns {
		conn, err := net.DialTimeout("tcp", s.Plain, patience)
		if err != nil {
			return fmt.Errorf("connection %d: %w", i, err)
		}
		defer conn.Close()
		conns[i] = conn
	}
	bodyOf := func(i int) []byte { return fmt.Append(nil, "client ", i) }
	for i, conn := range conns {
		if _, err := conn.Write(echoRequest("/echo", bodyOf(i))); err != nil {
			return fmt.Errorf("connection %d: %w", i, err)
		}
	}
	for i, conn := range conns {
		if err := readEcho(conn, bodyOf(i)); err != nil {
			return fmt.Errorf("connection %d: %w", i, err)
		}
	}
	elapsed := time.Since(start).Round(time.Millisecond)

	u, err := s.usage()
	if err != nil {
		return err
	}
	fmt.Printf("%d connections served in %v: %v; the 10 ms timer fired %d times, at most %.0f ms apart\n",
		count, elapsed, u, u.Ticks, u.LongestGap)
	if u.LongestGap > maxTimerGap {
		return errors.New("the timer was starved")
	}
	return nil
}

func readEcho(conn net.Conn, sent []byte) error {
	if err := conn.SetDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return err
	}
	return checkEcho(response, sent)
}
