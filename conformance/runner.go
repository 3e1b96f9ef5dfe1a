package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A suite is a checkout of outside tests. Its methods may be called from many goroutines.
type suite interface {
	// run runs one test, in its own process. A runtime is a program and its flags.
	run(ctx context.Context, runtime []string, name string) verdict
	// checkVerdicts returns an error unless a sound test passes and broken ones
	// fail. Without that, a score would mean nothing.
	checkVerdicts(ctx context.Context, runtime []string) error
	// row names the row of the table that counts a test.
	row(name string) string
}

type verdict struct {
	passed bool
	output string
}

// A probe is a test of the runner's own, whose verdict is known.
type probe struct {
	source string
	passes bool
}

func checkProbes(probes []probe, scratch string, run func(file string) verdict) error {
	file := filepath.Join(scratch, "probe.js")
	for _, probe := range probes {
		if err := os.WriteFile(file, []byte(probe.source), 0o644); err != nil {
			return err
		}
		if got := run(file); got.passed != probe.passes {
			return fmt.Errorf("no score, because this test got the wrong verdict:\n%s\n%s", probe.source, got.output)
		}
	}
	return nil
}

type runner struct {
	suite              suite
	runtime, reference []string
	jobs               int
	logs               string
}

// changes are the tests whose outcome is not the one in the lists.
type changes struct {
	regressions map[string]string // with their output
	newPasses   []string
	unsteady    []string // failed, and then passed
	failOnNode  []string
}

func (r *runner) compare(ctx context.Context, names []string, known expectations) (changes, error) {
	var c changes
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return known.excluded[name] })
	failures := r.failures(ctx, r.runtime, names)

	var unexpected []string
	for _, name := range names {
		_, failed := failures[name]
		switch {
		case failed && !known.failing[name]:
			unexpected = append(unexpected, name)
		case !failed && known.failing[name]:
			c.newPasses = append(c.newPasses, name)
		}
	}

	if r.reference != nil {
		shared := r.failures(ctx, r.reference, unexpected)
		c.failOnNode, unexpected = partition(unexpected, shared)
	}
	// Some tests depend on timing, so it takes two failures to make a regression.
	c.regressions = r.failures(ctx, r.runtime, unexpected)
	_, c.unsteady = partition(unexpected, c.regressions)

	if err := ctx.Err(); err != nil {
		return c, err
	}
	return c, r.writeLogs(failures)
}

func partition(names []string, failures map[string]string) (failed, passed []string) {
	for _, name := range names {
		if _, found := failures[name]; found {
			failed = append(failed, name)
		} else {
			passed = append(passed, name)
		}
	}
	return failed, passed
}

// failures runs tests, and returns the output of each that fails.
func (r *runner) failures(ctx context.Context, runtime, names []string) map[string]string {
	var (
		queue    = make(chan string)
		workers  sync.WaitGroup
		mutex    sync.Mutex
		failures = map[string]string{}
	)
	for range r.jobs {
		workers.Go(func() {
			for name := range queue {
				if got := r.suite.run(ctx, runtime, name); !got.passed {
					mutex.Lock()
					failures[name] = got.output
					mutex.Unlock()
				}
			}
		})
	}
	for i, name := range names {
		if ctx.Err() != nil {
			break
		}
		if i > 0 && i%1000 == 0 {
			fmt.Fprintf(os.Stderr, "%d of %d\n", i, len(names))
		}
		queue <- name
	}
	close(queue)
	workers.Wait()
	return failures
}

func (r *runner) writeLogs(failures map[string]string) error {
	if r.logs == "" {
		return nil
	}
	for name, output := range failures {
		file := filepath.Join(r.logs, name+".log")
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(output), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (c changes) print(out io.Writer) {
	list := func(label string, names []string) {
		for _, name := range names {
			fmt.Fprintf(out, "%s: %s\n", label, name)
		}
	}
	list("fails on Node too", c.failOnNode)
	list("unsteady", c.unsteady)
	list("new pass", c.newPasses)
	for _, name := range sortedKeys(c.regressions) {
		fmt.Fprintf(out, "regression: %s: %.160s\n", name, strings.Join(strings.Fields(c.regressions[name]), " "))
	}
}
