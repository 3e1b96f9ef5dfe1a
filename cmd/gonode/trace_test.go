package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// expectPage checks that a file is a whole trace page, with some texts in it.
func expectPage(t *testing.T, path string, texts ...string) {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range append(texts, "</html>") {
		if !strings.Contains(string(page), text) {
			t.Errorf("%s does not have %s", path, text)
		}
	}
}

func TestTracePageOutlivesAClosedStandardError(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()

	page := filepath.Join(t.TempDir(), "trace.html")
	cmd := command(t, gonodePath, "--trace-phases", "--trace-file", page, "-e", "setTimeout(function last() {})")
	cmd.Stderr = writer
	if err := cmd.Run(); err != nil {
		t.Error(err)
	}
	expectPage(t, page, `"function":"last"`, `"kind":"exit"`)
}

func TestTracePageIsWrittenWhenASignalEndsABlockedLoop(t *testing.T) {
	s := newService(t, "setTimeout(function spin() { console.log('spinning'); for (;;); })", "--trace-file=trace.html").start()
	s.await("spinning")
	s.signal(syscall.SIGHUP)
	s.expectExit(-1)
	expectPage(t, filepath.Join(s.cmd.Dir, "trace.html"), `"signal":"SIGHUP"`, `"function":"spin"`)
}

func TestSupervisedServerRecordsWhenAsked(t *testing.T) {
	const handler = `server.keepAliveTimeout = 0;
		server.on('request', (req) => setImmediate(() => console.log('served', req.url)));`
	for name, flags := range map[string][]string{"alone": {"--supervise"}, "with another tool": {"--supervise", "--warn-blocked=1h"}} {
		t.Run(name, func(t *testing.T) {
			s := newService(t, handler, flags...).start()
			earlier := s.connect(s.serve())
			for _, path := range []string{"/first", "/second"} {
				s.signal(syscall.SIGUSR1)
				s.await("recording loop 0")
				s.ask(earlier, path)
				s.await("served " + path)
				s.signal(syscall.SIGUSR1)

				page := s.await("wrote the trace of loop 0 to ")
				expectPage(t, page, `"script":"server.js"`, `"kind":"running"`, "served "+path)
				if info, err := os.Stat(page); err != nil || info.Mode().Perm() != 0o600 {
					t.Errorf("others can read the page: %v, %v", info, err)
				}
				s.ask(earlier, "/unrecorded")
			}
		})
	}
}

func TestSupervisedScriptKeepsItsOwnSIGUSR1(t *testing.T) {
	s := newService(t, "process.on('SIGUSR1', () => console.log('reopened the log'));", "--supervise").start()
	s.serve()
	s.signal(syscall.SIGUSR1)
	s.await("reopened the log")
	s.signal(syscall.SIGTERM)
	s.expectExit(0)
	if pages, _ := filepath.Glob(filepath.Join(s.cmd.Dir, "*.html")); len(pages) > 0 {
		t.Errorf("it wrote %q", pages)
	}
}

func TestSupervisedTraceFileShowsABlockedLoopAndACrash(t *testing.T) {
	s := newService(t, "", "--supervise", "--trace-file=trace.html").start()
	address := s.serve()
	page := filepath.Join(s.cmd.Dir, "trace.html")

	s.connect(address).send("/block")
	s.await("blocking")
	s.signal(syscall.SIGUSR1)
	s.await("wrote the trace")
	expectPage(t, page, `"kind":"running"`, `"text":"blocking\n"`)

	s.write("unblock", "")
	s.connect(address).send("/crash")
	s.await("trace.crash.html")
	s.get(address, "/")
	s.signal(syscall.SIGTERM)
	s.expectExit(0)
	expectPage(t, filepath.Join(s.cmd.Dir, "trace.crash.html"), `"kind":"crash"`, "Error: crashed on request")
	expectPage(t, page, `"kind":"exit"`)
}

func TestEachLoopHasItsOwnTraceFile(t *testing.T) {
	s := newService(t, "", "--loops=2", "--trace-file=trace.html").start()
	s.serve()
	s.signal(syscall.SIGTERM)
	s.expectExit(0)
	expectPage(t, filepath.Join(s.cmd.Dir, "trace.0.html"))
	expectPage(t, filepath.Join(s.cmd.Dir, "trace.1.html"))
}

func TestBadSupervisedTraceFilesNameTheCause(t *testing.T) {
	for file, want := range map[string]string{"x.json": "must end in .html", "/missing/x.html": "no such file"} {
		if got := runGonode(t, "--supervise", "--trace-file="+file, "a.js"); got.code == 0 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: %+v", file, got)
		}
	}
}
