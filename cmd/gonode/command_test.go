package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCommandLine(t *testing.T) {
	for _, c := range []struct {
		args           []string
		stdout, stderr string
		code           int
	}{
		{args: []string{"-p", "6 * 7"}, stdout: "42\n"},
		{args: []string{"-e", "console.log(process.argv.slice(1))", "--", "-x"}, stdout: "[ '-x' ]\n"},
		{args: []string{"--version"}, stdout: "v24."},
		{args: []string{"--help"}, stdout: "Usage: gonode"},
		{args: []string{"--no-such-flag"}, stderr: "gonode: bad option: --no-such-flag", code: exitUsage},
		{args: []string{"-e"}, stderr: "gonode: -e requires an argument", code: exitUsage},
	} {
		got := runGonode(t, c.args...)
		if !strings.HasPrefix(got.stdout, c.stdout) || !strings.HasPrefix(got.stderr, c.stderr) || got.code != c.code {
			t.Errorf("gonode %q: %+v", c.args, got)
		}
	}
}

func TestMissingScriptGetsOneLine(t *testing.T) {
	got := runGonode(t, "absent.js")
	if got.code != 1 || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, "absent.js") {
		t.Errorf("got %+v", got)
	}
}

func TestUncaughtErrorShowsItsLine(t *testing.T) {
	script := filepath.Join(t.TempDir(), "fails.js")
	if err := os.WriteFile(script, []byte("console.log('before');\n  throw new TypeError('bad');\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	got := runGonode(t, script)
	for _, want := range []string{"fails.js:2\n  throw new TypeError('bad');\n", "^\n", "TypeError: bad\n    at "} {
		if got.code != 1 || got.stdout != "before\n" || !strings.Contains(got.stderr, want) {
			t.Errorf("want %q in %+v", want, got)
		}
	}
}

func TestOutputSurvivesExit(t *testing.T) {
	got := runGonode(t, "-e", "process.stdout.write('a'.repeat(1e6)); console.log('b'); process.exit(3)")
	if got.code != 3 || got.stdout != strings.Repeat("a", 1e6)+"b\n" {
		t.Errorf("exit code %d after %d bytes", got.code, len(got.stdout))
	}
}

func TestExampleServer(t *testing.T) {
	server := command(t, gonodePath, "../../examples/server.js")
	server.Env = append(server.Env, "PORT=0")
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // The test's context kills it.
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}

	sent := strings.Repeat("echo ", 1e6)
	response, err := http.Post(strings.TrimSpace(strings.TrimPrefix(line, "Listening on"))+"/echo", "text/plain", strings.NewReader(sent))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); err != nil || string(body) != sent {
		t.Errorf("got %d bytes, %v", len(body), err)
	}
}
