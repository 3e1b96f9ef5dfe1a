package main

import (
	"bytes"
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// gonodePath is a copy of the test binary, which under that name is the command.
var gonodePath string

func TestMain(m *testing.M) {
	self, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	if filepath.Base(self) != "gonode.test" {
		main()
	}
	dir, err := os.MkdirTemp("", "gonode-test")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	gonodePath = filepath.Join(dir, "gonode")
	binary, err := os.ReadFile(self)
	if err == nil {
		err = os.WriteFile(gonodePath, binary, 0o755)
	}
	if err != nil {
		log.Panic(err)
	}
	m.Run()
}

type outcome struct {
	stdout, stderr string
	code           int
}

func command(t *testing.T, runtime string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, runtime, args...)
	cmd.Env = append(os.Environ(), "NO_COLOR=1", "GORACE=atexit_sleep_ms=0")
	cmd.WaitDelay = time.Second
	return cmd
}

func finish(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func runGonode(t *testing.T, args ...string) outcome {
	t.Helper()
	return finish(t, command(t, gonodePath, args...))
}
