package gonode

import (
	"context"

	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/internal/node/repl"
	"github.com/gonode/gonode/internal/node/test"
	"github.com/gonode/gonode/jsbind"
)

// RunREPL is Run for a read-eval-print loop on the standard streams, as node -i.
// The source, which may be empty, runs first.
func (rt *Runtime) RunREPL(ctx context.Context, source string) error {
	return rt.runProgram(ctx, func() { repl.RunMain(rt.realm, source) })
}

// RunTests is Run for the test files that the patterns match, as node --test. Each
// runs in a copy of this process, so it needs a [Command].
func (rt *Runtime) RunTests(ctx context.Context, patterns []string) error {
	return rt.runProgram(ctx, func() { test.RunFiles(rt.realm, patterns) })
}

// FindTests returns the files that RunTests would run, and like it ends the runtime.
func (rt *Runtime) FindTests(ctx context.Context, patterns []string) ([]string, error) {
	var files []string
	if err := rt.runProgram(ctx, func() { files = test.FindFiles(rt.realm, patterns) }); err != nil {
		return nil, err
	}
	return files, nil
}

// Check is Run without running the file: it fails only for a syntax error, as node -c.
func (rt *Runtime) Check(ctx context.Context, path string) error {
	return rt.runProgram(ctx, func() { module.CheckFile(rt.realm, path) })
}

// CheckSource is Check for source text.
func (rt *Runtime) CheckSource(ctx context.Context, name, source string) error {
	return rt.runProgram(ctx, func() { module.CheckSource(rt.realm, name, source) })
}

// printAtEnd prints the value of -p once the program has run, so that a promise
// shows its outcome.
func printAtEnd(r *jsbind.Realm, value jsbind.Value) {
	printed := false
	listener := r.NewFunc(func(jsbind.Call) jsbind.Value {
		if !printed {
			printed = true
			r.Invoke(r.Require("console").(*jsbind.Object), "log", value)
		}
		return nil
	})
	for _, event := range []string{"beforeExit", "exit"} {
		r.Invoke(r.Require("process").(*jsbind.Object), "once", r.String(event), listener.Object)
	}
}
