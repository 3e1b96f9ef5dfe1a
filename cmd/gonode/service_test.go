package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A service is a supervised gonode in a directory of its own, with the test as its systemd.
type service struct {
	*testing.T
	cmd           *exec.Cmd
	output        *bufio.Scanner
	notifications net.Conn
}

// newService prepares testdata/supervision/server.js, with more source appended.
func newService(t *testing.T, more string, flags ...string) *service {
	t.Parallel()
	s := &service{T: t, cmd: command(t, gonodePath, append(flags, "server.js")...)}
	// The name of a Unix socket must be shorter than those of t.TempDir.
	dir, err := os.MkdirTemp("", "service")
	s.check(err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	s.cmd.Dir = dir
	source, err := os.ReadFile("testdata/supervision/server.js")
	s.check(err)
	s.write("server.js", string(source)+more)
	s.write("version.json", "1")

	socket := filepath.Join(dir, "notify")
	s.notifications, err = net.ListenUnixgram("unixgram", &net.UnixAddr{Name: socket})
	s.check(err)
	s.check(s.notifications.SetDeadline(time.Now().Add(time.Minute)))
	t.Cleanup(func() { s.notifications.Close() })
	s.cmd.Env = append(s.cmd.Env, "NOTIFY_SOCKET="+socket)
	return s
}

func (s *service) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *service) write(name, content string) {
	s.check(os.WriteFile(filepath.Join(s.cmd.Dir, name), []byte(content), 0o600))
}

func (s *service) start() *service {
	pipe, err := s.cmd.StdoutPipe()
	s.check(err)
	s.cmd.Stderr, s.output = s.cmd.Stdout, bufio.NewScanner(pipe)
	s.check(s.cmd.Start())
	s.Cleanup(func() { _ = s.cmd.Wait() }) // The test's context kills it.
	return s
}

// serve waits until the service is ready, and returns its address.
func (s *service) serve() string {
	address := s.await("listening on ")
	s.awaitNotice("READY=1")
	return address
}

// await skips to the next line of output that has text in it, and returns the rest.
func (s *service) await(text string) string {
	s.Helper()
	for s.output.Scan() {
		s.Log(s.output.Text())
		if _, rest, found := strings.Cut(s.output.Text(), text); found {
			return rest
		}
	}
	s.Fatalf("the output ended before %q", text)
	return ""
}

func (s *service) awaitNotice(prefix string) {
	s.Helper()
	for message := make([]byte, 256); ; {
		size, err := s.notifications.Read(message)
		s.check(err)
		if strings.HasPrefix(string(message[:size]), prefix) {
			return
		}
	}
}

func (s *service) signal(signal syscall.Signal) { s.check(s.cmd.Process.Signal(signal)) }

func (s *service) expectExit(code int) {
	s.Helper()
	_ = s.cmd.Wait()
	if s.cmd.ProcessState.ExitCode() != code {
		s.Errorf("%v, want code %d", s.cmd.ProcessState, code)
	}
}

// A client is one keep-alive connection, which unlike net/http's never retries.
type client struct {
	net.Conn
	reader *bufio.Reader
}

func dial(address string) (*client, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	return &client{conn, bufio.NewReader(conn)}, conn.SetDeadline(time.Now().Add(time.Minute))
}

type reply struct {
	status int
	body   string
	last   bool
}

func (c *client) send(path string) {
	fmt.Fprintf(c, "GET %s HTTP/1.1\r\nHost: test\r\n\r\n", path)
}

func (c *client) receive() (reply, error) {
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return reply{}, err
	}
	body, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, string(body), response.Close}, err
}

func (s *service) connect(address string) *client {
	s.Helper()
	c, err := dial(address)
	s.check(err)
	s.Cleanup(func() { c.Close() })
	return c
}

func (s *service) ask(c *client, path string) reply {
	s.Helper()
	c.send(path)
	got, err := c.receive()
	s.check(err)
	return got
}

// get makes a request on a connection of its own.
func (s *service) get(address, path string) reply {
	s.Helper()
	c := s.connect(address)
	defer c.Close()
	return s.ask(c, path)
}

func (s *service) expectVersion(address, version string) {
	s.Helper()
	if got := s.get(address, "/"); !strings.HasPrefix(got.body, version+" ") {
		s.Errorf("got %+v, want version %s", got, version)
	}
}
