// Command record runs programs in headless Chromium, and saves what each logs beside
// it as NAME.out. It saves nothing for a program whose runs disagree.
//
//	go run ./internal/web/browser/record internal/web/browser/testdata/chromium/*.js
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

//go:embed page.html
var page string

func main() {
	chromium := flag.String("chromium", "chromium", "the browser to run")
	runs := flag.Int("runs", 3, "how many runs must agree")
	flag.Parse()
	log.SetFlags(0)
	if err := record(*chromium, *runs, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

// A session hands a browser one program for each load of the page.
type session struct {
	programs, outputs chan []byte
	over              <-chan struct{}
}

func (s session) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	switch request.URL.Path {
	case "/program.js":
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		select {
		case program := <-s.programs:
			_, _ = w.Write(program) // If this fails, so does the wait for output.
		case <-s.over:
		}
	case "/output":
		if output, err := io.ReadAll(request.Body); err == nil {
			s.outputs <- output
		}
	default:
		_, _ = io.WriteString(w, page)
	}
}

func (s session) run(program []byte) (string, error) {
	s.programs <- program
	select {
	case output := <-s.outputs:
		return string(output), nil
	case <-time.After(time.Minute):
		return "", errors.New("the browser did not answer")
	}
}

func record(chromium string, runs int, paths []string) (failures error) {
	profile, err := os.MkdirTemp("", "gonode-record")
	if err != nil {
		return err
	}
	defer os.RemoveAll(profile)

	ctx, cancel := context.WithCancel(context.Background())
	s := session{programs: make(chan []byte, 1), outputs: make(chan []byte, 1), over: ctx.Done()}
	server := httptest.NewServer(s)
	defer server.Close()
	defer cancel()

	browser := exec.CommandContext(ctx, chromium, arguments(profile, server.URL)...)
	browser.Cancel = func() error { return browser.Process.Signal(syscall.SIGTERM) }
	browser.WaitDelay = 5 * time.Second
	if err := browser.Start(); err != nil {
		return err
	}
	for _, path := range paths {
		if err := s.save(path, runs); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", path, err))
		}
	}
	cancel()
	_ = browser.Wait() // It ends by our signal.
	return failures
}

func arguments(profile, url string) []string {
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
		"--disable-background-networking", "--disable-component-update", "--user-data-dir=" + profile,
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it.
	}
	return append(args, url)
}

func (s session) save(path string, runs int) error {
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var first string
	for i := range runs {
		output, err := s.run(program)
		switch {
		case err != nil:
			return err
		case i == 0:
			first = output
		case output != first:
			return fmt.Errorf("one run logged\n%sand another\n%s", first, output)
		}
	}
	return os.WriteFile(strings.TrimSuffix(path, ".js")+".out", []byte(first), 0o644)
}
