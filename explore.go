package gonode

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/gonode/gonode/internal/tools/explore"
)

type (
	// An Exploration is the result of [Explore].
	Exploration = explore.Report
	// An Outcome is one distinct result of a program.
	Outcome = explore.Outcome
	// Choices records the points at which a replayed run could have gone another way.
	Choices = explore.Log
)

// Explore runs a file under the orders of timers, pool work and its own connections that
// Node could produce, each time in a new runtime, and reports the distinct outcomes. It makes at
// most the given number of runs, or 200 for 0, and one more to check them. Side
// effects repeat. The standard streams of config are not used.
func Explore(ctx context.Context, config Config, path string, runs int) (Exploration, error) {
	return explore.Search(cmp.Or(runs, explore.DefaultRuns), func(token string) (run explore.Run, err error) {
		var output sharedOutput
		config.Loop.Replay, config.Stdin, config.Stdout, config.Stderr = token, nil, &output, &output
		rt, err := New(config)
		if err != nil {
			return run, err
		}
		err = rt.Run(ctx, path)
		if closing := rt.Close(); closing != nil || ctx.Err() != nil {
			return run, cmp.Or(ctx.Err(), closing)
		}

		run.Output, run.Log = output.text.String(), rt.Choices()
		if exit, ended := errors.AsType[*ExitError](err); ended {
			run.Output, run.Code = run.Output+exit.Report, exit.Code
		} else if run.Log.Stuck {
			run.Output, run.Code = run.Output+err.Error()+"\n", 1
		} else if err != nil && !run.Log.Diverged {
			return run, err
		}
		return run, nil
	})
}

// Choices is for a runtime with Config.Loop.Replay whose Run has returned.
func (rt *Runtime) Choices() Choices {
	if rt.tools.schedule == nil {
		return Choices{}
	}
	return rt.tools.schedule.Log()
}

// sharedOutput gathers what a script and its children print.
type sharedOutput struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *sharedOutput) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}
