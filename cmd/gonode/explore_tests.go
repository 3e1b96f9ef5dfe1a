package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gonode/gonode"
	"github.com/gonode/gonode/internal/tools/explore"
)

// exploredFile is the search of one test file. The rest may be read once done is closed.
type exploredFile struct {
	name string
	done chan struct{}

	verdicts []*explore.Verdict
	report   explore.Report
	err      error
}

// runTestExplorer is --test --explore. Files are searched side by side, but the runs of one file
// follow each other, since they may use the same ports and paths.
func runTestExplorer(line commandLine) int {
	names, err := findTestFiles(line.args)
	if err != nil {
		fmt.Fprintln(os.Stderr, "gonode: --explore:", err)
		return exitUnexplored
	}
	if ignored := line.typedOptions(isReportOption); len(ignored) > 0 {
		fmt.Fprintf(os.Stderr, "gonode: ignoring %s: --explore writes its own report\n", strings.Join(ignored, " "))
	}
	options := line.typedOptions(func(name string) bool {
		return name != "test" && name != "test-concurrency" && !isReportOption(name) && !isLoopOption(name) && !isSupervisionOption(name)
	})

	queue := make(chan *exploredFile, len(names))
	var files []*exploredFile
	for _, name := range names {
		file := &exploredFile{name: name, done: make(chan struct{})}
		files = append(files, file)
		queue <- file
	}
	close(queue)
	for range min(line.testConcurrency(), len(files)) {
		go func() {
			for file := range queue {
				file.search(options, line.exploredRuns())
			}
		}()
	}

	report := testReport{out: os.Stdout, options: options}
	for _, file := range files {
		<-file.done
		report.addFile(file)
	}
	return report.end()
}

func isReportOption(name string) bool {
	return strings.HasPrefix(name, "test-reporter") || strings.HasPrefix(name, "test-coverage") || name == "experimental-test-coverage"
}

func (c commandLine) testConcurrency() int {
	given, _ := c.value("test-concurrency")
	files, _ := strconv.Atoi(given) // It is a number, or empty.
	return cmp.Or(files, max(runtime.GOMAXPROCS(0)-1, 1))
}

func findTestFiles(patterns []string) ([]string, error) {
	finder, err := gonode.New(gonode.Config{Permissions: gonode.AllowAll()})
	if err != nil {
		return nil, err
	}
	defer finder.Close()
	names, err := finder.FindTests(context.Background(), patterns)
	if exit, ok := errors.AsType[*gonode.ExitError](err); ok && exit.Uncaught != nil {
		return nil, errors.New(exit.Uncaught.Message)
	}
	if err == nil && len(names) == 0 {
		err = errors.New("found no test files")
	}
	return names, err
}

func (f *exploredFile) search(options []string, runs int) {
	defer close(f.done)
	path, err := scriptPath(f.name, false)
	if err != nil {
		f.err = err
		return
	}
	// This is how the runner behind --test starts a file, and so how a replay does.
	program := explored{
		args: append(slices.Clip(options), path),
		env:  append(os.Environ(), "NODE_TEST_CONTEXT=child", fmt.Sprint("GONODE_TEST_PARENT=", os.Getpid())),
	}
	f.verdicts, f.report, f.err = explore.SearchTests(runs, func(token string) (explore.Run, error) {
		run, err := program.run(token)
		unfinished := ""
		switch {
		case errors.Is(err, errEndless):
			unfinished, run.Endless = "the process "+errEndless.Error(), true
		case err != nil:
			return run, err
		case run.Log.Stuck:
			unfinished = "the process waits for ever on its own servers or connections"
		}
		run.Tests = explore.ReadTests(run, unfinished)
		return run, nil
	})
}

// testReport prints what the searches found, and adds it up.
type testReport struct {
	out     io.Writer
	options []string

	files, tests, flaky, failing, cutShort, unexplored int
}

func (r *testReport) addFile(file *exploredFile) {
	r.files++
	if file.err != nil {
		r.unexplored++
		fmt.Fprintf(r.out, "✖ %s could not be explored: %v\n", file.name, file.err)
		return
	}
	tests, mark := 0, "✔"
	for _, verdict := range file.verdicts {
		if verdict.Name != "" && !verdict.IsSuite {
			tests++
		}
		if verdict.Failed.Runs > 0 {
			mark = "✖"
		}
	}
	r.tests += tests
	if !file.report.Complete {
		r.cutShort++
	}

	fmt.Fprintf(r.out, "%s %s: %s in %s, %s\n", mark, file.name, count(tests, "test"), count(file.report.Runs, "run"), coverageOf(file.report))
	for _, caveat := range caveatsOf(file.report) {
		fmt.Fprintln(r.out, " ", caveat)
	}
	for _, verdict := range file.verdicts {
		if verdict.Failed.Runs > 0 {
			r.addFailure(file.name, verdict)
		}
	}
	if mark == "✖" {
		fmt.Fprintln(r.out)
	}
}

func (r *testReport) addFailure(file string, v *explore.Verdict) {
	if v.Flaky() {
		r.flaky++
		fmt.Fprintf(r.out, "\n  flaky: %s\n", titleOf(file, v.TestID))
		fmt.Fprintf(r.out, "    fails in %d of %s\n", v.Failed.Runs, count(v.Failed.Runs+v.Passed.Runs, "run"))
		r.explain(v)
	} else {
		r.failing++
		fmt.Fprintf(r.out, "\n  always fails: %s\n", titleOf(file, v.TestID))
	}
	for line := range strings.Lines(strings.TrimSpace(v.Failure)) {
		fmt.Fprintln(r.out, strings.TrimRight("    │ "+line, " \n"))
	}
	fmt.Fprintf(r.out, "    %s\n", r.replayCommand(file, v.Failed.Token))
}

// explain gives the choices that decide a flaky test. The first run made none.
func (r *testReport) explain(v *explore.Verdict) {
	switch {
	case v.Unstable:
		fmt.Fprintln(r.out, "    but it also passes and fails in one order, so chance or an earlier run decides")
	case len(v.Failed.Choices) > 0:
		fmt.Fprintf(r.out, "    because %s\n", strings.Join(v.Failed.Choices, "\n    and "))
	default:
		fmt.Fprintf(r.out, "    on a fast machine, but passes (--replay=%s)\n", v.Passed.Token)
		fmt.Fprintf(r.out, "    if %s\n", strings.Join(v.Passed.Choices, "\n    and "))
	}
}

func titleOf(file string, test explore.TestID) string {
	if test.Name == "" {
		return file + ", outside its tests"
	}
	if test.File == "" {
		return test.Name
	}
	dir, _ := scriptPath(".", false) // Without it, the file's name stays absolute.
	if relative, err := filepath.Rel(dir, test.File); err == nil {
		test.File = relative
	}
	return fmt.Sprintf("%s (%s:%d)", test.Name, test.File, test.Line)
}

func (r *testReport) replayCommand(file, token string) string {
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	words := slices.Concat([]string{os.Args[0], "--test", "--replay=" + token}, r.options, []string{file})
	for i, word := range words {
		words[i] = quoteForShell(word)
	}
	return strings.Join(words, " ")
}

func quoteForShell(word string) string {
	if plain, _ := regexp.MatchString(`^[\w./-][\w./=:,+@-]*$`, word); plain {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// end prints the totals, and returns the exit code.
func (r *testReport) end() int {
	fmt.Fprintf(r.out, "%s in %s: %d flaky, %d always failing.\n", count(r.tests, "test"), count(r.files, "file"), r.flaky, r.failing)
	if r.cutShort > 0 {
		fmt.Fprintf(r.out, "The search was cut short in %s.\n", count(r.cutShort, "file"))
	}
	switch {
	case r.flaky+r.failing > 0:
		return 1
	case r.unexplored > 0:
		return exitUnexplored
	}
	return 0
}
