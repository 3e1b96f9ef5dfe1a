package gonode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gonode/gonode/internal/host/supervisor"
	"github.com/gonode/gonode/internal/host/thread"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// Supervision says how [Supervise] keeps a script running.
type Supervision struct {
	// Loops is the number of copies, each with its own JavaScript state. The default is 1.
	Loops int
	// Watch reloads when a file that was loaded from disk changes. A script that has
	// ended then waits for a change.
	Watch bool
	// NoRestart leaves a loop that has crashed alone, and SIGHUP to its default.
	NoRestart bool
	// StartTimeout limits the wait for a new loop to listen, and DrainTimeout that
	// for an old one to finish. Both default to 30 seconds.
	StartTimeout, DrainTimeout time.Duration
	// BlockTimeout is how long a loop that listens may go without looking for events, before it
	// is restarted. The default is 30 seconds.
	BlockTimeout time.Duration
	// Metrics, if set, is the host:port that serves /metrics, /healthz and /readyz.
	Metrics string
	// TraceFile, if set, makes every loop record a trace page, which is written when the loop ends
	// and, with a Config.Command, on SIGUSR1. Before the extension come the loop's number, if
	// there are several, and ".crash" after a crash.
	TraceFile string
}

const defaultTimeout = 30 * time.Second

// Supervise runs copies of a file that share their listening sockets, and restarts
// those that crash. Cancelling ctx drains them. With a Config.Command it also handles
// SIGTERM, SIGINT, SIGHUP and SIGUSR1, and talks to systemd. Stdout and Stderr must be safe
// for concurrent use.
//
// It returns once the script has finished or been drained. The result is an
// [*ExitError] if the script cannot start, or its draining fails or is cut short.
func Supervise(ctx context.Context, config Config, path string, how Supervision) error {
	switch loop := config.Loop; {
	case how.Loops < 0 || how.StartTimeout < 0 || how.DrainTimeout < 0 || how.BlockTimeout < 0:
		return errors.New("gonode: a Supervision cannot have a negative count or timeout")
	case loop.TraceHTML != nil:
		return errors.New("gonode: supervised loops cannot share Loop.TraceHTML: set Supervision.TraceFile")
	case loop.VirtualTime || loop.Replay != "" || loop.TraceJSON != nil || loop.WhyAlive:
		return errors.New("gonode: virtual time, replays, JSON traces and why-alive cannot be supervised")
	}
	host, err := config.host()
	if err != nil {
		return err
	}
	script := host.Abs(path)
	name, err := filepath.Rel(host.Dir, script)
	if err != nil {
		name = script
	}
	if how.TraceFile != "" {
		how.TraceFile = host.Abs(how.TraceFile)
	}
	code, err := supervisor.Run(ctx, supervisor.Options{
		Script: script, Name: name, NewThread: config.newSupervised,
		Loops: max(how.Loops, 1), Watch: how.Watch, NoRestart: how.NoRestart, Metrics: how.Metrics,
		StartTimeout: cmp.Or(how.StartTimeout, defaultTimeout), DrainTimeout: cmp.Or(how.DrainTimeout, defaultTimeout),
		BlockTimeout: cmp.Or(how.BlockTimeout, defaultTimeout),
		TraceFile:    how.TraceFile, Dir: host.Dir, Browser: config.Loop.Browser,
		OwnsProcess: host.OwnsProcess(), Stdout: host.Stdout, Stderr: host.Stderr,
	})
	if err != nil {
		return fmt.Errorf("gonode: %w", err)
	}
	if code != 0 {
		return &ExitError{Code: code}
	}
	return nil
}

func (c Config) newSupervised(index int, instrument func(*uv.Options)) (*thread.Thread, error) {
	if index > 0 {
		c.Stdin = io.MultiReader() // Several readers would each get a random part.
	}
	rt, err := newRuntime(c, instrument)
	if err != nil {
		return nil, err
	}
	rt.release()
	rt.thread.Explain = nil

	host := rt.realm.Host
	if host.OwnsProcess() {
		host.Role = jsbind.Supervised
	}
	host.Env.Set("GONODE_LOOP", strconv.Itoa(index))
	for _, name := range []string{"NOTIFY_SOCKET", "WATCHDOG_USEC", "WATCHDOG_PID"} {
		host.Env.Unset(name) // The supervisor speaks for the service.
	}
	return rt.thread, nil
}
