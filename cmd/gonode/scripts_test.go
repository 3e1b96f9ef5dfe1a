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

func checkScript(t *testing.T, script, expectation string) {
	cmd := command(t, scriptRuntime(), script)
	cmd.Dir = t.TempDir()
	got := finish(t, cmd)
	if got.code != 0 {
		t.Fatalf("exit code %d\n%s%s", got.code, got.stdout, got.stderr)
	}
	if want, err := os.ReadFile(expectation); err == nil && got.stdout != string(want) {
		t.Errorf("printed:\n%s\nwant:\n%s", got.stdout, want)
	}
}

// TestCallbackOrder runs programs whose output, and exit code, pin Node's order.
func TestCallbackOrder(t *testing.T) {
	forOrderCases(t, "", func(t *testing.T, program, want string) {
		checkOrder(t, finish(t, command(t, scriptRuntime(), program)), want)
	})
}
