// Command gonode runs Node.js programs.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/gonode/gonode"
	_ "github.com/gonode/gonode/ext/sqlite"
	"github.com/gonode/gonode/ext/wasm"
	"github.com/gonode/gonode/internal/lib/i18n/langtag"
	"github.com/gonode/gonode/internal/lib/timezone"
	"github.com/gonode/gonode/internal/lib/version"
	"github.com/gonode/gonode/uv"
)

// exitUsage is Node's code for a bad command line.
const exitUsage = 9

// setUpSignals is mostly waiting for other threads, so it runs beside the rest of start-up. A
// second call waits for it, and must come before any script or child process.
var setUpSignals = sync.OnceFunc(uv.UseDefaultSignalActions)

func main() {
	go setUpSignals()

	// Go reads the local zone on first use, and settles for UTC if no descriptor is free then.
	_ = time.Local.String()
	if zone, set := os.LookupEnv("TZ"); set {
		time.Local = timezone.FromTZ(zone)
	}
	langtag.UseEnvironment()
	os.Exit(run(os.Args[1:]))
}

func run(arguments []string) int {
	line, err := readCommandLine(arguments)
	if err == nil && (line.has("run") || line.has("explore") || line.supervises()) {
		setUpSignals()
	}
	switch {
	case err != nil:
		fmt.Fprintln(os.Stderr, "gonode:", err)
		return exitUsage
	case line.has("help"):
		fmt.Print(helpText())
		return 0
	case line.has("version"):
		fmt.Printf("v%s (gonode %s)\n", version.Node, version.Gonode())
		return 0
	case line.has("run"):
		fmt.Fprintln(os.Stderr, "gonode:", runPackageScript(line))
		return 1
	case line.has("explore") && !line.has("replay") && line.has("test"):
		return runTestExplorer(line)
	case line.has("explore") && !line.has("replay"):
		return runExplorer(line)
	}

	if ignored := line.ignoredOptions(); len(ignored) > 0 && !line.has("no-warnings") {
		fmt.Fprintf(os.Stderr, "gonode: ignoring %s: there is no V8 to tune\n", strings.Join(ignored, ", "))
	}
	paceCollector()
	err = runProgram(line)
	if exit, ok := errors.AsType[*gonode.ExitError](err); ok {
		printLastWords(report(exit))
		return exit.Code
	}
	if errors.Is(err, gonode.ErrMemory) {
		printLastWords("FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory\n")
		return exitOutOfMemory
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gonode:", strings.TrimPrefix(err.Error(), "gonode: "))
		return 1
	}
	return 0
}

func runProgram(line commandLine) (err error) {
	stopProfile, err := startCPUProfile(line)
	if err != nil {
		return err
	}
	defer stopProfile()

	source, evaluates := line.value("eval")
	hasScript := !evaluates && !line.has("test") && len(line.args) > 0 && line.args[0] != "-"
	if hasScript {
		line.args[0], err = scriptPath(line.args[0], line.supervises())
		if err != nil {
			return err
		}
	}
	line.passReplayToTestFile()
	loop, err := line.loopConfig()
	if err != nil {
		return err
	}
	optimize, _ := line.value("optimize")
	config := gonode.Config{
		Args: line.args, Env: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Loop:        loop,
		Limits:      gonode.Limits{Memory: line.memoryLimit()},
		Optimize:    optimizations[optimize],
		Permissions: line.permissions(hasScript),
		Command: &gonode.Command{
			ExecArgs: line.inheritedArgs(), Flags: line.flags, ParseFlags: parseWorkerFlags, AllowedFlags: environmentOptions,
		},
	}
	if !line.has("permission") {
		wasm.CacheIn(os.Getenv("NODE_COMPILE_CACHE"))
	}
	if line.supervises() {
		return supervise(line, config)
	}
	// The runtime is never closed: the process is about to end.
	runtime, err := gonode.New(config)
	if err != nil {
		return err
	}
	setUpSignals()
	defer saveChoices(line, runtime)
	switch {
	case line.has("test"):
		return runtime.RunTests(context.Background(), line.args)
	case hasScript && line.has("check"):
		return runtime.Check(context.Background(), line.args[0])
	case hasScript:
		return runtime.Run(context.Background(), line.args[0])
	case line.has("interactive"), !evaluates && !line.has("check") && term.IsTerminal(0):
		return runtime.RunREPL(context.Background(), source)
	case evaluates:
		return runtime.RunSource(context.Background(), "[eval]", source)
	}
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return fmt.Errorf("reading the script: %w", err)
	}
	if line.has("check") {
		return runtime.CheckSource(context.Background(), "[stdin]", string(input))
	}
	return runtime.RunSource(context.Background(), "[stdin]", string(input))
}

// scriptPath makes a script's name absolute, from the real working directory. One that will
// be reloaded keeps the shell's name for that directory, so as to follow a switched link.
func scriptPath(name string, reloads bool) (string, error) {
	if filepath.IsAbs(name) || reloads && filepath.IsLocal(name) {
		return filepath.Abs(name)
	}
	dir, err := syscall.Getwd()
	return filepath.Join(dir, name), err
}

// printLastWords writes to stderr, but does not let a stalled reader keep a failed
// program from ending.
func printLastWords(text string) {
	if uv.KindOf(syscall.Stderr) == uv.KindTTY {
		fmt.Fprint(os.Stderr, text)
		return
	}
	written := make(chan struct{})
	go func() {
		defer close(written)
		_ = uv.File(syscall.Stderr).WriteAll([]byte(text)) // There is nobody left to tell.
	}()
	select {
	case <-written:
	case <-time.After(2 * time.Second):
	}
}

// report is what to print for a failed program. A missing script has no line of
// source or stack to show.
func report(exit *gonode.ExitError) string {
	if e := exit.Uncaught; e != nil && e.Code == "MODULE_NOT_FOUND" && !strings.Contains(e.Message, "\n") &&
		strings.Contains(exit.Report, "requireStack: []") {
		return fmt.Sprintf("Error: %s (%s)\n", e.Message, e.Code)
	}
	return exit.Report
}
