//go:build !linux

package main

import (
	"context"
	"errors"
	"os/exec"
)

func isolatedCommand(context.Context, []string) (*exec.Cmd, error) {
	return nil, errors.New("Node's tests need Linux, whose namespaces keep them off the network")
}

func runIsolatedIfAsked() {}
