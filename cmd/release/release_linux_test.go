package main

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gonode/gonode/internal/lib/race"
)

func TestLinuxArchiveHoldsAStaticBinaryThatRuns(t *testing.T) {
	if testing.Short() || race.Enabled {
		t.Skip("builds the whole command")
	}
	dir := t.TempDir()
	t.Chdir("../..")
	if err := release(dir, []string{"linux/" + runtime.GOARCH}); err != nil {
		t.Fatal(err)
	}
	archives, _ := filepath.Glob(filepath.Join(dir, "*.tar.gz"))
	if len(archives) != 1 {
		t.Fatalf("archives: %q", archives)
	}
	if output, err := exec.CommandContext(t.Context(), "tar", "-xzf", archives[0], "-C", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	binary := filepath.Join(strings.TrimSuffix(archives[0], ".tar.gz"), "gonode")
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if file.Section(".interp") != nil {
		t.Error("the binary is dynamically linked")
	}

	run := exec.CommandContext(t.Context(), binary, "-p", "process.versions.gonode")
	run.Env = []string{}
	output, err := run.Output()
	version := strings.TrimPrefix(strings.TrimSpace(string(output)), "0.0.0-")
	if err != nil || version == "" || !strings.Contains(archives[0], version) {
		t.Errorf("%s has version %q: %v", archives[0], output, err)
	}
}
