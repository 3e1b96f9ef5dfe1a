package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

func TestLoopsSharePortZero(t *testing.T) {
	s := newService(t, "", "--loops=3").start()
	address := s.serve()
	second := s.await("listening on ")
	third := s.await("listening on ")
	if second != address || third != address {
		t.Fatalf("listening on %s, %s and %s", address, second, third)
	}
	// A loop that the machine stalls is passed over, so it may take a while to see five even rounds.
	forwards, backwards := strings.Repeat("012", 5), strings.Repeat("210", 5)
	for turns := ""; !strings.Contains(turns, forwards) && !strings.Contains(turns, backwards); {
		turns += strings.TrimPrefix(s.get(address, "/").body, "1 ")
		if len(turns) > 2000 {
			t.Fatalf("served by: %s", turns)
		}
	}
}

func TestReloadFailsNoRequest(t *testing.T) {
	s := newService(t, "", "--loops=2").start()
	address := s.serve()
	var clients sync.WaitGroup
	var over atomic.Bool
	defer clients.Wait()
	defer over.Store(true)
	for range 4 {
		clients.Go(func() {
			for !over.Load() {
				c, err := dial(address)
				for got := (reply{}); err == nil && !got.last && !over.Load(); {
					c.send("/")
					got, err = c.receive()
				}
				if err != nil {
					t.Error(err)
					return
				}
				c.Close()
			}
		})
	}
	for _, version := range []string{"2", "3", "4", "5"} {
		s.write("version.json", version)
		s.signal(syscall.SIGHUP)
		s.awaitNotice("RELOADING=1\nMONOTONIC_USEC=")
		s.awaitNotice("READY=1")
		s.expectVersion(address, version)
	}
}

func TestFailedReloadKeepsTheOldCode(t *testing.T) {
	s := newService(t, "if (require('./version.json') === 2) server.on('listening', () => notDefined);", "--supervise", "--start-timeout=2").start()
	address := s.serve()
	for _, attempt := range []struct{ file, content, cause string }{
		{"version.json", "2", "notDefined is not defined"},
		{"server.js", "let let", "SyntaxError"},
		{"server.js", "console.log('spinning'); for (;;);", "spinning"},
	} {
		s.write(attempt.file, attempt.content)
		s.signal(syscall.SIGHUP)
		s.await(attempt.cause)
		s.await("reload failed")
		s.expectVersion(address, "1")
	}
}

func TestReloadOutlivesAListenerThatRaisesItsSignal(t *testing.T) {
	s := newService(t, "process.once('SIGTERM', () => { console.log('cleaned up'); process.kill(process.pid); });", "--supervise").start()
	address := s.serve()
	for range 2 {
		s.signal(syscall.SIGHUP)
		s.await("cleaned up")
		s.expectVersion(address, "1")
	}
}

func TestDrainFinishesRequestsBeforeTheScriptsListener(t *testing.T) {
	s := newService(t, "process.on('SIGINT', (name) => server.close((error) => console.log(name, error)));", "--metrics=0").start()
	metrics := strings.TrimSuffix(s.await("metrics on http://"), "/metrics")
	address := s.serve()
	silent, kept, uploading := s.connect(address), s.connect(address), s.connect(address)
	fmt.Fprint(uploading, "POST /upload HTTP/1.1\r\nHost: test\r\nContent-Length: 1\r\n\r\n")
	s.await("uploading")
	s.ask(kept, "/")

	s.signal(syscall.SIGINT)
	s.awaitNotice("STOPPING=1")
	for got := (reply{}); !got.last; {
		got = s.ask(kept, "/")
	}
	if got := s.get(metrics, "/readyz"); got.status != http.StatusServiceUnavailable {
		t.Errorf("/readyz: %+v", got)
	}
	if _, err := dial(address); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("connecting: %v", err)
	}
	if _, err := silent.reader.ReadByte(); !errors.Is(err, io.EOF) {
		t.Errorf("the unused connection: %v", err)
	}
	fmt.Fprint(uploading, "x")
	if got, err := uploading.receive(); got != (reply{http.StatusOK, "1 0", true}) {
		t.Errorf("the upload: %+v, %v", got, err)
	}
	s.await("SIGINT undefined")
	s.expectExit(0)
}

func TestDrainDoesNotWaitForIntervals(t *testing.T) {
	s := newService(t, "setInterval(() => {}, 1000); process.on('exit', (code) => console.log('exit', code));", "--supervise").start()
	s.serve()
	s.signal(syscall.SIGTERM)
	s.await("exit 0")
	s.expectExit(0)
}

func TestDrainIsCutShort(t *testing.T) {
	for name, timeout := range map[string]string{"by its timeout": "100ms", "by a second signal": "1h"} {
		t.Run(name, func(t *testing.T) {
			s := newService(t, "", "--supervise", "--drain-timeout", timeout).start()
			s.connect(s.serve()).send("/block")
			s.await("blocking")
			s.signal(syscall.SIGTERM)
			s.awaitNotice("STOPPING=1")
			if timeout == "1h" {
				s.signal(syscall.SIGTERM)
			}
			s.expectExit(1)
		})
	}
}

func TestClientsWaitForACrashedLoopToRestart(t *testing.T) {
	s := newService(t, "", "--metrics=0").start()
	metrics := strings.TrimSuffix(s.await("metrics on http://"), "/metrics")
	address := s.serve()
	s.connect(address).send("/crash")
	s.await("Error: crashed on request")
	s.expectVersion(address, "1")
	if page := s.get(metrics, "/metrics").body; !strings.Contains(page, `gonode_loop_restarts_total{loop="0"} 1`) {
		t.Error(page)
	}
}

func TestBlockedLoopRestartsOnTheCodeThatWasRunning(t *testing.T) {
	s := newService(t, "", "--supervise", "--block-timeout=1").start()
	address := s.serve()
	s.write("server.js", "let let")
	s.write("version.json", "2")
	s.signal(syscall.SIGHUP)
	s.await("reload failed")
	s.connect(address).send("/block")
	s.await("restarting it")
	s.expectVersion(address, "1")
}

func TestLoopThatOutgrowsItsMemoryIsRestarted(t *testing.T) {
	const leak = "server.on('request', ({ url }) => { for (const kept = []; url === '/leak'; ) kept.push({}); });"
	s := newService(t, leak, "--supervise", "--max-old-space-size=8").start()
	address := s.serve()
	s.connect(address).send("/leak")
	s.await("out of memory")
	s.expectVersion(address, "1")
}

func TestScriptThatNeverStartsEndsTheProcess(t *testing.T) {
	s := newService(t, "process.exit(7)", "--loops=2").start()
	s.await("restarting it in 800ms")
	s.await("giving up")
	s.expectExit(7)
}

func TestFinishedScriptIsNotRestarted(t *testing.T) {
	s := newService(t, "", "--loops=2", "--no-warnings")
	s.write("server.js", "console.log(process.execArgv)")
	if got := finish(t, s.cmd); got != (outcome{stdout: strings.Repeat("[ '--no-warnings' ]\n", 2)}) {
		t.Errorf("got %+v", got)
	}
}

func TestOthersAnswerWhileALoopIsBlocked(t *testing.T) {
	s := newService(t, "", "--loops=2", "--metrics=0").start()
	metrics := strings.TrimSuffix(s.await("metrics on http://"), "/metrics")
	address := s.serve()
	s.connect(address).send("/block")
	s.await("blocking")
	for range 4 {
		s.expectVersion(address, "1")
	}
	for path, want := range map[string]string{
		"/healthz": "ok", "/readyz": "ok", "/metrics": `gonode_loop_phase_seconds_total{loop="1",phase="poll"} `,
	} {
		if got := s.get(metrics, path); got.status != http.StatusOK || !strings.Contains(got.body, want) {
			t.Errorf("%s: %+v", path, got)
		}
	}
}

func TestNotReadyUntilListening(t *testing.T) {
	s := newService(t, "", "--metrics=0")
	s.write("server.js", "const server = require('http').createServer(); const wait = setInterval(() => {}, 1000);\n"+
		"process.on('SIGUSR2', () => server.listen(0, '127.0.0.1')); setTimeout(console.log, 1200, 'waiting');")
	metrics := strings.TrimSuffix(s.start().await("metrics on http://"), "/metrics")
	s.await("waiting")
	before := s.get(metrics, "/readyz")
	s.signal(syscall.SIGUSR2)
	s.awaitNotice("READY=1")
	if after := s.get(metrics, "/readyz"); before.status != http.StatusServiceUnavailable || after.status != http.StatusOK {
		t.Errorf("before: %+v, after: %+v", before, after)
	}
}

func TestWatchdogAndReadinessWithoutAServer(t *testing.T) {
	s := newService(t, "", "--supervise")
	s.write("server.js", "process.stdout.write('working'); setInterval(() => {}, 1000)")
	s.cmd.Env = append(s.cmd.Env, "WATCHDOG_USEC=600000")
	s.start().awaitNotice("READY=1")
	s.awaitNotice("WATCHDOG=1")
}

func TestSocketActivation(t *testing.T) {
	for name, options := range map[string]string{"by port": `{"port": PORT}`, "port 0": `{"port": 0}`, "by descriptor": `{"fd": 3}`} {
		t.Run(name, func(t *testing.T) {
			s := newService(t, "", "--loops=2")
			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
			s.check(err)
			defer listener.Close()
			file, err := listener.File()
			s.check(err)
			defer file.Close()
			address := listener.Addr().String()
			_, port, _ := net.SplitHostPort(address)

			s.cmd.ExtraFiles = []*os.File{file}
			s.cmd.Env = append(s.cmd.Env, "LISTEN_FDS=1", "LISTEN="+strings.ReplaceAll(options, "PORT", port))
			s.cmd.Path, s.cmd.Args = "/bin/sh", append([]string{"sh", "-c", `LISTEN_PID=$$ exec "$@"`, "sh"}, s.cmd.Args...)
			s.start().expectVersion(address, "1")
			s.serve()
			s.write("version.json", "2")
			s.signal(syscall.SIGHUP)
			s.await("reloaded")
			s.expectVersion(address, "2")
		})
	}
}

func TestLoopsShareUnixAndDatagramSockets(t *testing.T) {
	s := newService(t, "", "--loops=2")
	s.write("server.js", "require('net').createServer((c) => c.end('stream')).listen('socket');\n"+
		"const udp = require('dgram').createSocket('udp4', (data, from) => udp.send(data, from.port, from.address));\n"+
		"udp.bind(process.env.PORT, '127.0.0.1');")
	spare, err := net.ListenPacket("udp", "127.0.0.1:0")
	s.check(err)
	s.check(spare.Close())
	s.cmd.Env = append(s.cmd.Env, fmt.Sprint("PORT=", spare.LocalAddr().(*net.UDPAddr).Port))
	s.start().awaitNotice("READY=1")
	s.signal(syscall.SIGHUP)
	s.await("reloaded")

	path := filepath.Join(s.cmd.Dir, "socket")
	stream, err := net.Dial("unix", path)
	s.check(err)
	if got, err := io.ReadAll(stream); string(got) != "stream" {
		t.Errorf("got %q, %v", got, err)
	}
	s.check(stream.Close())
	datagrams, err := net.Dial("udp", spare.LocalAddr().String())
	s.check(err)
	defer datagrams.Close()
	s.check(datagrams.SetDeadline(time.Now().Add(time.Minute)))
	fmt.Fprint(datagrams, "x")
	_, err = datagrams.Read(make([]byte, 1))
	s.check(err)

	s.signal(syscall.SIGTERM)
	s.expectExit(0)
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the socket's file: %v", err)
	}
}

func TestWatchReloadsAServer(t *testing.T) {
	s := newService(t, "", "--watch").start()
	address := s.serve()
	s.write("saved", "2")
	s.check(os.Rename(filepath.Join(s.cmd.Dir, "saved"), filepath.Join(s.cmd.Dir, "version.json")))
	s.await("Restarting 'server.js'")
	s.awaitNotice("READY=1")
	s.expectVersion(address, "2")
}

func TestWatchRerunsAScript(t *testing.T) {
	s := newService(t, "", "--watch")
	s.write("server.js", "require('./later')")
	s.start().await("Failed running 'server.js'. Waiting for file changes")
	s.write("later.js", "console.log('spinning'); for (;;);")
	s.await("spinning")
	s.write("server.js", "console.log('version', require('./version.json'))")
	s.await("version 1")
	s.await("Completed running 'server.js'")
	s.write("version.json", "22")
	s.await("version 22")
	s.signal(syscall.SIGINT)
	s.expectExit(0)
}

func TestBadSupervisionOptions(t *testing.T) {
	for _, args := range []string{"--loops=0 a.js", "--metrics=host a.js", "--supervise --drain-timeout=soon a.js", "--drain-timeout=1 a.js", "--watch"} {
		if got := runGonode(t, strings.Fields(args)...); got.code != exitUsage || !strings.HasPrefix(got.stderr, "gonode: --") {
			t.Errorf("gonode %s: %+v", args, got)
		}
	}
}
