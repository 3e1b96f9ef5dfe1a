package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// runIn runs the command in a directory.
func runIn(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	cmd := command(t, gonodePath, args...)
	cmd.Dir = dir
	return finish(t, cmd)
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func requireParts(t *testing.T, result outcome, code int, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if result.code != code || !strings.Contains(result.stdout+result.stderr, part) {
			t.Fatalf("want exit code %d and %q, got %d:\n%s%s", code, part, result.code, result.stdout, result.stderr)
		}
	}
}

// tokens.json holds what the first release printed under tokens from its own --explore.
// Those are a stored format: mend the runtime, and never record the file again.
func TestReleasedTokensKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	var recorded []struct{ Program, Token, Output string }
	text, err := os.ReadFile("testdata/released/tokens.json")
	if err != nil || json.Unmarshal(text, &recorded) != nil || len(recorded) == 0 {
		t.Fatal("no tokens:", err)
	}
	for _, want := range recorded {
		got := runIn(t, t.TempDir(), "--replay="+want.Token, absolute(t, "testdata/released/"+want.Program))
		if got != (outcome{stdout: want.Output}) {
			t.Errorf("%+v gave %+v", want, got)
		}
	}
}

// Each list is the orders that Node 24 has shown on Linux: see docs/event-loop.md.
func TestExploreFindsJustNodesOrdersAmongSockets(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]string{
		"accept":          {"abc abc"},
		"handshakes":      {"ab"},
		"lookup":          {"ab", "ba"},
		"requests":        {"/a /A /b /B"},
		"requeued":        {"first a b"},
		"timer":           {"a b timer", "a timer b"},
		"work-after-work": {"a immediate stat", "stat a immediate"},
		"work-then-write": {"a b stat", "a stat b", "stat a b"},
		"write-then-work": {"a stat"},
		"writes":          {"b a"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, program := t.TempDir(), absolute(t, "testdata/sockets/"+name+".cjs")
			result := runIn(t, dir, "--explore", program)
			requireParts(t, result, min(len(want)-1, 1), "covering every order")
			var found []string
			for _, match := range regexp.MustCompile(`(--replay=\S+)\n(?:  because .*\n)?  │ (.*)`).FindAllStringSubmatch(result.stdout, -1) {
				found = append(found, match[2])
				if again := runIn(t, dir, match[1], program); again.stdout != match[2]+"\n" {
					t.Errorf("%s gave %+v, not %q", match[1], again, match[2])
				}
			}
			slices.Sort(found)
			if !slices.Equal(found, want) {
				t.Errorf("found %q, want %q", found, want)
			}
		})
	}
}

func TestLargeTransfersReplayChunkForChunk(t *testing.T) {
	t.Parallel()
	first := runGonode(t, "--replay=s0", "testdata/sockets/transfers.cjs")
	for range 2 {
		if again := runGonode(t, "--replay=s0", "testdata/sockets/transfers.cjs"); again != first || first.code != 0 || first.stdout == "" {
			t.Fatalf("%+v, then %+v", first, again)
		}
	}
}

func TestReplayCommandReproducesAFlakyTestInAShell(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("../../examples/event-loop/signup.test.js")
	if err != nil {
		t.Fatal(err)
	}
	dir := project(t, map[string]string{`it's "a" $name.test.js`: string(source)})
	result := runIn(t, dir, "--test", "--explore=20", "--test-name-pattern", "only once$")
	requireParts(t, result, 1, "flaky: a name can be taken only once", "because ", "1 flaky, 0 always failing", "cut short")

	pasted := command(t, "/bin/sh", "-c", regexp.MustCompile(`.* --test --replay=.*`).FindString(result.stdout))
	pasted.Dir = dir
	requireParts(t, finish(t, pasted), 1, "✖ a name can be taken only once", "2 == 1")
}

func TestExploringTestsNamesEachKindOfFailure(t *testing.T) {
	t.Parallel()
	explore := func(args ...string) outcome {
		return runIn(t, "testdata/flaky", append([]string{"--test", "--explore"}, args...)...)
	}

	requireParts(t, explore("--test-concurrency=2", "kinds.cjs", "unloadable.cjs"), 1,
		"always fails: wrong (kinds.cjs:",
		"flaky: suite > needs a slow machine (kinds.cjs:", "on a fast machine, but passes (--replay=s1.1)\n    if ",
		"always fails: unloadable.cjs, outside its tests", "Error: cannot load",
		"3 tests in 2 files: 1 flaky, 2 always failing.\n")
	requireParts(t, explore("--test-skip-pattern=wrong|slow", "--test-reporter=tap", "kinds.cjs"), 0,
		"✔ kinds.cjs: 1 test in", "covering every order", "ignoring --test-reporter=tap")
	requireParts(t, explore("missed-event.cjs"), 1, "flaky: hears the response", "is slow", "did not finish")
	requireParts(t, explore("--test-timeout=60000", "missed-event.cjs"), 1, "timed out after 60000ms", "--test-timeout=60000 missed-event.cjs")
	requireParts(t, explore("missing.cjs"), exitUnexplored, "Could not find 'missing.cjs'")
	requireParts(t, runIn(t, "testdata/flaky", "--test", "--replay=s0", "*.cjs"), exitUsage, "one test file")
}

func TestExploreDoesNotBlameTheOrderForAnEarlierRun(t *testing.T) {
	t.Parallel()
	dir := project(t, map[string]string{"a.test.js": `require('node:test')('once', () => require('fs').mkdirSync('made')); setTimeout(() => {})`})
	requireParts(t, runIn(t, dir, "--test", "--explore"), 1, "flaky: once", "chance or an earlier run decides")
}

func TestExploreRefusesAServerThatNeverEnds(t *testing.T) {
	requireParts(t, runGonode(t, "--explore", "-e", "require('net').createServer().listen(0, '127.0.0.1')"), exitUnexplored, "never ends")
}
