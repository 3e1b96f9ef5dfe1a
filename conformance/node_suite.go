package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const nodeTestTimeout = 20 * time.Second

// nodeSuite is test/parallel. The name "net/net-bytes-read" is its file
// test-net-bytes-read.js, counted in the group net.
type nodeSuite struct{ checkout, scratch string }

func openNodeSuite(checkout, scratch string) (suite, []string, error) {
	if _, err := os.Stat(filepath.Join(checkout, "test", "parallel")); err != nil {
		return nil, nil, fmt.Errorf("%s does not hold Node's tests: %w", checkout, err)
	}
	names, err := readList(listFile("node", "tests"))
	return &nodeSuite{checkout, scratch}, names.sorted(), err
}

func (*nodeSuite) row(name string) string { return path.Dir(name) }

func (s *nodeSuite) checkVerdicts(ctx context.Context, runtime []string) error {
	start := fmt.Sprintf("const common = require(%q), assert = require('assert');\n", filepath.Join(s.checkout, "test", "common"))
	probes := []probe{
		{start + "setImmediate(common.mustCall());", true},
		{start + "common.mustCall();", false},
		{start + "common.skip('for no reason');", false},
		{start + "setImmediate(() => assert.deepStrictEqual([{ n: 1 }], [{ n: 2 }]));", false},
		{start + "assert.throws(() => null.field, RangeError);", false},
		{start + "Promise.reject(new Error('unhandled'));", false},
	}
	return checkProbes(probes, s.scratch, func(file string) verdict { return s.runFile(ctx, runtime, file) })
}

func (s *nodeSuite) run(ctx context.Context, runtime []string, name string) verdict {
	return s.runFile(ctx, runtime, filepath.Join(s.checkout, "test", "parallel", "test-"+fileName(path.Base(name))))
}

var flagsComment = regexp.MustCompile(`(?m)^// Flags:(.*)`)

func (s *nodeSuite) runFile(ctx context.Context, runtime []string, file string) verdict {
	output, err := s.execute(ctx, runtime, file)
	if err != nil {
		return verdict{output: fmt.Sprintf("%v\n%s", err, output)}
	}
	return verdict{!strings.Contains(output, "1..0 # Skipped"), output}
}

func (s *nodeSuite) execute(ctx context.Context, runtime []string, file string) (string, error) {
	source, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	var flags []string
	if match := flagsComment.FindSubmatch(source); match != nil {
		flags = strings.Fields(string(match[1]))
	}
	// Tests make Unix sockets here, so the path must be short.
	dir, err := os.MkdirTemp("", "n")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	log, err := os.CreateTemp(s.scratch, "log")
	if err != nil {
		return "", err
	}
	defer log.Close()

	ctx, cancel := context.WithTimeout(ctx, nodeTestTimeout)
	defer cancel()
	cmd, err := isolatedCommand(ctx, slices.Concat(runtime, flags, []string{file}))
	if err != nil {
		return "", err
	}
	cmd.Dir = s.checkout
	cmd.Env = append(os.Environ(), "NODE_SKIP_FLAG_CHECK=1", "NODE_TEST_DIR="+dir, "TEST_SERIAL_ID=0", "TEST_THREAD_ID=0", "NO_COLOR=1")
	cmd.Stdout, cmd.Stderr = log, log
	failure := cmd.Run()
	if ctx.Err() != nil {
		failure = ctx.Err()
	}
	output, err := os.ReadFile(log.Name())
	if err != nil {
		return "", err
	}
	return string(output), failure
}
