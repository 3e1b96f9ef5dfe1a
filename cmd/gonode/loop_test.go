package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func forOrderCases(t *testing.T, pattern string, check func(t *testing.T, program, want string)) {
	t.Parallel()
	programs, err := filepath.Glob("testdata/order/*.?js")
	if len(programs) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, program := range programs {
		name := strings.TrimSuffix(program, filepath.Ext(program))
		if !regexp.MustCompile(pattern).MatchString(filepath.Base(name)) {
			continue
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			want, err := os.ReadFile(name + ".out")
			if err != nil {
				t.Fatal(err)
			}
			check(t, program, string(want))
		})
	}
}

func transcript(result outcome) string {
	return fmt.Sprintf("%s[exit %d]\n", result.stdout, result.code)
}

func checkOrder(t *testing.T, result outcome, want string) {
	if got := transcript(result); got != want {
		t.Errorf("printed:\n%s%s\nwant:\n%s", got, result.stderr, want)
	}
}

func TestTracingKeepsTheOrder(t *testing.T) {
	forOrderCases(t, "", func(t *testing.T, program, want string) {
		file := "--trace-file=" + filepath.Join(t.TempDir(), "trace")
		result := runGonode(t, "--trace-phases", file+".json", file+".html", "--warn-blocked=1ms", "--why-alive", program)
		checkOrder(t, result, want)
	})
}

func TestOrderCasesHaveOneOutcome(t *testing.T) {
	forOrderCases(t, "^(timer|tick|promise|immediate|io|throw)-", func(t *testing.T, program, _ string) {
		if result := runGonode(t, "--explore", program); result.code != 0 || !strings.Contains(result.stdout, "covering every order") {
			t.Error(result.stdout, result.stderr)
		}
	})
}

// TestDocumentedSessions runs each command that docs/event-loop.md shows with its output.
func TestDocumentedSessions(t *testing.T) {
	text, err := os.ReadFile("../../docs/event-loop.md")
	sessions := regexp.MustCompile("(?s)```console\n\\$ gonode ([^\n]*)\n(.*?)```").FindAllStringSubmatch(string(text), -1)
	if len(sessions) == 0 {
		t.Fatalf("no sessions: %v", err)
	}
	for _, session := range sessions {
		cmd := command(t, gonodePath, strings.Fields(session[1])...)
		cmd.Args[0], cmd.Dir = "gonode", "../../examples/event-loop"
		if got, _ := cmd.CombinedOutput(); string(got) != session[2] {
			t.Errorf("gonode %s printed:\n%s", session[1], got)
		}
	}
}

func TestExploreExitsWithOneForARace(t *testing.T) {
	if result := runGonode(t, "--explore=20", "../../examples/event-loop/race.js"); result.code != 1 {
		t.Errorf("%+v", result)
	}
}

func TestInterruptListsHandlesAndCompletesTheTrace(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace.json")
	cmd := command(t, gonodePath, "--why-alive", "--trace-file", trace, "-e", `setInterval(() => {}, 1e6);
		require('net').createServer().listen(0, '127.0.0.1', () => console.error('ready'));
		setTimeout(() => {}, 1e6).unref();`)
	pipe, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("cannot start:", err)
	}
	stderr := bufio.NewReader(pipe)
	_, _ = stderr.ReadString('\n')
	_ = cmd.Process.Signal(syscall.SIGINT)
	report, _ := io.ReadAll(stderr)
	_ = cmd.Wait()

	if !regexp.MustCompile(`by\n +1 × timer +\[eval\]:1 .*\n +1 × TCP server +\[eval\]:2 .*\n$`).Match(report) {
		t.Errorf("reported:\n%s", report)
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGINT {
		t.Errorf("ended with %v", cmd.ProcessState)
	}
	if text, _ := os.ReadFile(trace); !json.Valid(text) {
		t.Errorf("the trace is incomplete:\n%s", text)
	}
}

func TestBadLoopOptionsNameTheCause(t *testing.T) {
	for option, want := range map[string]string{
		"--event-loop=deno":            "node or browser",
		"--trace-file=x.txt":           ".json or .html",
		"--trace-file=/missing/x.json": "no such file",
		"--warn-blocked=soon":          "such as 100ms",
		"--explore=0":                  "number of runs",
		"--replay=x":                   "not a replay token",
		"--replay=9.9":                 "does not fit",
	} {
		if result := runGonode(t, option, "-e", ""); result.code == 0 || !strings.Contains(result.stderr, want) {
			t.Errorf("%s: %+v", option, result)
		}
	}
}
