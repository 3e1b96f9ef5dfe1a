// Conformance runs test262 or Node's own tests on gonode, and compares the
// outcome with the committed lists. See CONTRIBUTING.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
)

const usage = `Usage, from the project's root:

	go run ./conformance [flags] test262 CHECKOUT [FOLDER...]
	go run ./conformance [flags] node CHECKOUT [GROUP...]

`

type options struct {
	suite, checkout string
	selection       []string

	runtime, flags, node string
	logs                 string
	update               bool
	jobs                 int
}

func main() {
	runIsolatedIfAsked()

	var o options
	flag.StringVar(&o.runtime, "runtime", "", "the `program` to test (default: a fresh build of ./cmd/gonode)")
	flag.StringVar(&o.flags, "flags", "", "`flags` for the runtime, such as --optimize=always")
	flag.StringVar(&o.node, "node", "", "Node 24's `program`: new failures that it shares do not count")
	flag.StringVar(&o.logs, "logs", "", "a `folder` for the output of each test that fails")
	flag.BoolVar(&o.update, "update", false, "write the outcome to the lists, and the table to "+tablePage)
	flag.IntVar(&o.jobs, "jobs", runtime.NumCPU(), "how many tests run at once")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() < 2 || o.jobs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	o.suite, o.checkout, o.selection = flag.Arg(0), flag.Arg(1), flag.Args()[2:]

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := o.run(ctx, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		os.Exit(1)
	}
}

func (o options) run(ctx context.Context, out io.Writer) error {
	scratch, err := os.MkdirTemp("", "conformance")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	suite, all, err := o.openSuite(scratch)
	if err != nil {
		return err
	}
	selected, err := selectTests(all, o.selection)
	if err != nil {
		return err
	}
	known, err := readExpectations(o.suite)
	if err != nil {
		return err
	}
	runner, err := o.newRunner(ctx, suite, scratch)
	if err != nil {
		return err
	}
	changes, err := runner.compare(ctx, selected, known)
	if err != nil {
		return err
	}

	changes.print(out)
	known.apply(changes)
	fmt.Fprint(out, known.table(suite, selected))
	if o.update {
		return errors.Join(known.write(o.suite), replaceTable(o.suite, known.table(suite, all)))
	}
	if len(changes.regressions) > 0 {
		return fmt.Errorf("%d failed that should pass", len(changes.regressions))
	}
	return nil
}

func (o options) openSuite(scratch string) (suite, []string, error) {
	checkout, err := filepath.Abs(o.checkout)
	if err != nil {
		return nil, nil, err
	}
	switch o.suite {
	case "test262":
		return openTest262(checkout, scratch)
	case "node":
		return openNodeSuite(checkout, scratch)
	}
	return nil, nil, fmt.Errorf("the suites are test262 and node, not %q", o.suite)
}

func (o options) newRunner(ctx context.Context, suite suite, scratch string) (*runner, error) {
	if o.runtime == "" {
		o.runtime = filepath.Join(scratch, "gonode")
		output, err := exec.CommandContext(ctx, "go", "build", "-o", o.runtime, "./cmd/gonode").CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("building gonode: %w\n%s", err, output)
		}
	}
	program, err := findProgram(o.runtime)
	if err != nil {
		return nil, err
	}
	r := &runner{suite: suite, runtime: append([]string{program}, strings.Fields(o.flags)...), jobs: o.jobs, logs: o.logs}
	if o.node != "" {
		node, err := findProgram(o.node)
		if err != nil {
			return nil, err
		}
		r.reference = []string{node}
	}
	return r, suite.checkVerdicts(ctx, r.runtime)
}

// findProgram returns an absolute path, since tests run in other directories.
func findProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// selectTests returns the tests that are named, or are in a named folder or group.
func selectTests(all, selection []string) ([]string, error) {
	if len(selection) == 0 {
		return all, nil
	}
	chosen := set{}
	for _, wanted := range selection {
		wanted = shortName(strings.TrimSuffix(wanted, "/"))
		found := false
		for _, name := range all {
			if name == wanted || strings.HasPrefix(name, wanted+"/") {
				chosen[name] = true
				found = true
			}
		}
		if !found {
			return nil, fmt.Errorf("no test is in %q", wanted)
		}
	}
	return chosen.sorted(), nil
}
