package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/gonode/gonode"
	"github.com/gonode/gonode/internal/tools/explore"
	"github.com/gonode/gonode/uv"
)

// isLoopOption reports whether an option belongs to this process alone. A child that
// inherited --trace-file, for one, would write over its parent's.
func isLoopOption(name string) bool {
	return slices.Contains([]string{
		"trace-phases", "trace-file", "warn-blocked", "why-alive", "virtual-time", "explore", "replay", "replay-log", "event-loop",
	}, name)
}

// inheritedArgs is process.execArgv: the options, without those of the loop and its supervisor.
func (c commandLine) inheritedArgs() []string {
	return c.typedOptions(func(name string) bool { return !isLoopOption(name) && !isSupervisionOption(name) })
}

// typedOptions returns the words of the options that keep accepts.
func (c commandLine) typedOptions(keep func(name string) bool) []string {
	kept := []string{}
	for i := 0; i < len(c.execArgs); i++ {
		spelling, _, joined := strings.Cut(c.execArgs[i], "=")
		o, known := findOption(spelling)
		words := c.execArgs[i : i+1]
		if known && o.takesValue() && !joined {
			words = c.execArgs[i:min(i+2, len(c.execArgs))]
			i++
		}
		if keep(o.name) {
			kept = append(kept, words...)
		}
	}
	return kept
}

// passReplayToTestFile takes the loop's options from a --test that replays what --test
// --explore found, and leaves them for the runner to give to the file's own process.
func (c commandLine) passReplayToTestFile() {
	if token, _ := c.value("replay"); !c.has("test") || !explore.SteersSockets(token) {
		return
	}
	c.flags["replay-file"] = c.typedOptions(isLoopOption)
	maps.DeleteFunc(c.flags, func(name string, _ []string) bool { return isLoopOption(name) })
}

// checkLoopOptions finds the mistakes that need no file to be opened.
func (c commandLine) checkLoopOptions() error {
	if kind, given := c.value("event-loop"); given && kind != "node" && kind != "browser" {
		return fmt.Errorf("--event-loop must be node or browser, not %q", kind)
	} else if kind == "browser" && (c.has("explore") || c.has("replay")) {
		return errors.New("--explore and --replay are for Node's loop, not --event-loop=browser")
	}
	if limit, given := c.value("warn-blocked"); given && parseLimit(limit) <= 0 {
		return fmt.Errorf("--warn-blocked needs a time such as 100ms, not %q", limit)
	}
	if runs, _ := c.value("explore"); runs != "" {
		if count, err := strconv.Atoi(runs); err != nil || count < 1 {
			return fmt.Errorf("--explore needs a number of runs, not %q", runs)
		}
	}
	if token, given := c.value("replay"); given {
		if _, err := explore.NewSchedule(token); err != nil {
			return err
		}
	} else if c.has("explore") && (c.has("trace-phases") || c.has("trace-file")) {
		return errors.New("--explore cannot be traced: trace one of its outcomes with --replay")
	}
	if c.has("explore") && c.has("watch") {
		return errors.New("either --explore or --watch can be used, not both")
	}
	for _, path := range c.flags["trace-file"] {
		if format := traceFormat(path); format != ".json" && format != ".html" {
			return fmt.Errorf("--trace-file must end in .json or .html: %q", path)
		}
	}
	return nil
}

func traceFormat(path string) string { return strings.ToLower(filepath.Ext(path)) }

// traceFiles returns the last path given for each format.
func (c commandLine) traceFiles() map[string]string {
	paths := map[string]string{}
	for _, path := range c.flags["trace-file"] {
		paths[traceFormat(path)] = path
	}
	return paths
}

// standardError drops what nobody is left to read. A write to os.Stderr would then
// kill the process, before its trace files were written.
type standardError struct{}

func (standardError) Write(data []byte) (int, error) {
	err := uv.File(syscall.Stderr).WriteAll(data)
	if err != nil && !errors.Is(err, syscall.EPIPE) && !errors.Is(err, syscall.ECONNRESET) {
		return 0, err
	}
	return len(data), nil
}

// parseLimit reads a duration, in milliseconds if it has no unit. It gives 0 for a bad one.
func parseLimit(text string) time.Duration {
	limit, err := time.ParseDuration(text)
	if err != nil {
		limit, _ = time.ParseDuration(text + "ms")
	}
	return limit
}

// loopConfig creates any trace files, which stay open until the process ends.
func (c commandLine) loopConfig() (gonode.LoopConfig, error) {
	kind, _ := c.value("event-loop")
	config := gonode.LoopConfig{
		Browser:     kind == "browser",
		VirtualTime: c.has("virtual-time"),
		WhyAlive:    c.has("why-alive"),
		Report:      func(text string) { fmt.Fprint(standardError{}, text) },
	}
	config.Replay, _ = c.value("replay")
	if limit, given := c.value("warn-blocked"); given {
		config.WarnBlocked = parseLimit(limit)
	}
	if c.has("trace-phases") {
		config.TracePhases = standardError{}
		config.TraceColor = term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}

	if c.supervises() {
		return config, nil // The supervisor writes its loops' pages.
	}
	for format, path := range c.traceFiles() {
		file, err := os.Create(path)
		switch {
		case err != nil:
			return config, fmt.Errorf("--trace-file: %w", err)
		case format == ".json":
			config.TraceJSON = file
		default:
			config.TraceHTML = file
		}
	}
	return config, nil
}
