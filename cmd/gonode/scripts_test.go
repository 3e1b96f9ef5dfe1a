package main

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gonode/gonode/internal/lib/race"
)

// scriptRuntime is gonode, or the Node named by GONODE_TEST_RUNTIME, which checks
// the scripts themselves.
func scriptRuntime() string { return cmp.Or(os.Getenv("GONODE_TEST_RUNTIME"), gonodePath) }

// TestScripts runs every testdata/NAME.test.EXT in the project. A script passes
// if it exits with 0, and prints NAME.out if that exists.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// In a worktree .git is a file, and skipping that would skip everything beside it.
		if entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		dir := filepath.Dir(path)
		if name, _, isTest := strings.Cut(entry.Name(), ".test."); isTest && filepath.Base(dir) == "testdata" {
			t.Run(filepath.Base(filepath.Dir(dir))+"/"+name, func(t *testing.T) {
				if race.Enabled && (name == "growth" || name == "limits") {
					t.Skip("it works through huge inputs on one goroutine")
				}
				t.Parallel()
				checkScript(t, path, filepath.Join(dir, name+".out"))
			})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// runScript gives another runtime a second and a third try. Running on Node checks that a test
// expects what Node does, and Node's own timing varies. gonode gets one try.
func runScript(t *testing.T, script string, passes func(outcome) bool) outcome {
	for try := 1; ; try++ {
		cmd := command(t, scriptRuntime(), script)
		cmd.Dir = t.TempDir()
		got := finish(t, cmd)
		if passes(got) || scriptRuntime() == gonodePath || try == 3 {
			return got
		}
		t.Logf("try %d failed:\n%s%s", try, got.stdout, got.stderr)
	}
}

func checkScript(t *testing.T, script, expectation string) {
	want, err := os.ReadFile(expectation)
	printsRightly := func(got outcome) bool { return err != nil || got.stdout == string(want) }

	got := runScript(t, script, func(got outcome) bool { return got.code == 0 && printsRightly(got) })
	if got.code != 0 {
		t.Fatalf("exit code %d\n%s%s", got.code, got.stdout, got.stderr)
	}
	if !printsRightly(got) {
		t.Errorf("printed:\n%s\nwant:\n%s", got.stdout, want)
	}
}

// TestCallbackOrder runs programs whose output, and exit code, pin Node's order.
func TestCallbackOrder(t *testing.T) {
	forOrderCases(t, "", func(t *testing.T, program, want string) {
		script, err := filepath.Abs(program)
		if err != nil {
			t.Fatal(err)
		}
		checkOrder(t, runScript(t, script, func(got outcome) bool { return transcript(got) == want }), want)
	})
}
