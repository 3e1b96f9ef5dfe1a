package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gonode/gonode"
)

const (
	supervisionGroup = "Operating"
	maxLoops         = 1024
	// watchDrainTimeout keeps a developer from waiting on a browser's open WebSocket.
	watchDrainTimeout = 5 * time.Second
)

// isSupervisionOption reports whether an option is one that child processes must
// not inherit, or each would supervise copies of its own.
func isSupervisionOption(name string) bool {
	return slices.ContainsFunc(optionGroups, func(group optionGroup) bool {
		return group.title == supervisionGroup && slices.ContainsFunc(group.options, func(o option) bool { return o.name == name })
	})
}

func (c commandLine) restarts() bool { return c.has("supervise") || c.has("loops") || c.has("metrics") }

func (c commandLine) supervises() bool { return c.restarts() || c.has("watch") && !c.has("test") }

// supervision reads and checks the options of supervisionGroup.
func (c commandLine) supervision() (how gonode.Supervision, err error) {
	switch {
	case !c.supervises() && (c.has("drain-timeout") || c.has("start-timeout")):
		return how, errors.New("--drain-timeout and --start-timeout need --supervise, --loops or --watch")
	case !c.restarts() && c.has("block-timeout"):
		return how, errors.New("--block-timeout needs --supervise or --loops")
	case !c.supervises():
		return how, nil
	case len(c.args) == 0 || c.args[0] == "-" || slices.ContainsFunc([]string{"eval", "explore", "test", "check"}, c.has):
		return how, errors.New("--supervise, --loops, --metrics and --watch are only for running a script file")
	case c.traceFiles()[".json"] != "":
		return how, errors.New("--trace-file must end in .html for a supervised script")
	}
	how.TraceFile = c.traceFiles()[".html"]
	how.Watch, how.NoRestart = c.has("watch"), !c.restarts()
	how.Loops, err = c.loops()
	if err != nil {
		return how, err
	}
	how.DrainTimeout, err = c.timeout("drain-timeout")
	if err != nil {
		return how, err
	}
	if how.NoRestart && how.DrainTimeout == 0 {
		how.DrainTimeout = watchDrainTimeout
	}
	how.StartTimeout, err = c.timeout("start-timeout")
	if err != nil {
		return how, err
	}
	how.BlockTimeout, err = c.timeout("block-timeout")
	if err != nil {
		return how, err
	}
	how.Metrics, err = c.metricsAddress()
	return how, err
}

func (c commandLine) loops() (int, error) {
	text, given := c.value("loops")
	if !given {
		return 1, nil
	}
	if text == "auto" {
		return usableCPUs(), nil
	}
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > maxLoops {
		return 0, fmt.Errorf("--loops must be auto or from 1 to %d, not %q", maxLoops, text)
	}
	return count, nil
}

// usableCPUs is GOMAXPROCS, which follows affinity and a container's quota, except
// that Go rounds a quota of one CPU or less up to two.
func usableCPUs() int {
	var quota, period int
	limit, _ := os.ReadFile("/sys/fs/cgroup/cpu.max")
	if _, err := fmt.Sscan(string(limit), &quota, &period); err == nil && quota <= period {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}

// timeout returns zero for an option that was not given. A bare number is seconds.
func (c commandLine) timeout(name string) (time.Duration, error) {
	text, given := c.value(name)
	if !given {
		return 0, nil
	}
	limit, err := time.ParseDuration(text)
	if err != nil {
		limit, err = time.ParseDuration(text + "s")
	}
	if err != nil || limit < 0 {
		return 0, fmt.Errorf("--%s needs a time such as 30s or 500ms, not %q", name, text)
	}
	return max(limit, time.Nanosecond), nil
}

func (c commandLine) metricsAddress() (string, error) {
	text, given := c.value("metrics")
	if !given {
		return "", nil
	}
	address := text
	if !strings.Contains(text, ":") {
		address = "127.0.0.1:" + text
	}
	_, port, _ := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("--metrics needs PORT or HOST:PORT, not %q", text)
	}
	return address, nil
}

func supervise(line commandLine, config gonode.Config) error {
	how, err := line.supervision()
	if err != nil {
		return err
	}
	return gonode.Supervise(context.Background(), config, line.args[0], how)
}
