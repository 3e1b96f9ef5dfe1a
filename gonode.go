// Package gonode runs Node.js programs inside a Go program.
package gonode

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/gonode/gonode/internal/node"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// Config describes the world that a script sees.
type Config struct {
	// Args is process.argv after the executable: the script, then its arguments.
	Args []string
	// Env holds NAME=value entries. The default is none.
	Env []string
	// Dir is the working directory. The default is the process's.
	Dir string
	// Stdin is empty by default, and Stdout and Stderr discard.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// ExecArgs is process.execArgv, and Flags holds the same options parsed, by
	// their long names without dashes.
	ExecArgs []string
	Flags    map[string][]string
	// OwnsProcess lets the script handle signals and change the process's user,
	// umask and working directory.
	OwnsProcess bool
}

// A Runtime is one JavaScript realm on its own event loop.
type Runtime struct {
	realm *jsbind.Realm
}

// An ExitError reports a script that ended with a non-zero code or an exception.
type ExitError struct {
	Code int
	// Report describes the uncaught exception, if there was one.
	Report string
}

func (e *ExitError) Error() string {
	return cmp.Or(strings.TrimSpace(e.Report), fmt.Sprintf("exit status %d", e.Code))
}

// New makes a runtime. Close releases it.
func New(config Config) (*Runtime, error) {
	host, err := config.host()
	if err != nil {
		return nil, err
	}
	loop, err := uv.NewLoop(uv.Options{})
	if err != nil {
		return nil, err
	}
	realm, err := node.NewRealm(loop, host)
	if err != nil {
		return nil, errors.Join(err, loop.Close())
	}
	return &Runtime{realm}, nil
}

func (c Config) host() (host *jsbind.Host, err error) {
	host = &jsbind.Host{
		ExecArgs:    c.ExecArgs,
		Args:        c.Args,
		Env:         jsbind.NewEnv(c.Env),
		Dir:         c.Dir,
		Stdin:       c.Stdin,
		Stdout:      cmp.Or(c.Stdout, io.Discard),
		Stderr:      cmp.Or(c.Stderr, io.Discard),
		OwnsProcess: c.OwnsProcess,
		Flags:       c.Flags,
	}
	if host.Dir == "" {
		if host.Dir, err = os.Getwd(); err != nil {
			return nil, fmt.Errorf("finding the working directory: %w", err)
		}
	}
	host.ExecPath, err = os.Executable()
	return host, err
}

// RunFile runs a script as the main module until the program exits.
func (rt *Runtime) RunFile(path string) error {
	return rt.run(func() { module.RunMain(rt.realm, path) })
}

// RunSource is RunFile for source text, shown in stacks under the given name. If
// print is set, the value of the text is logged, as by node -p.
func (rt *Runtime) RunSource(name, source string, print bool) error {
	r := rt.realm
	return rt.run(func() {
		module.RunSource(r, name, source, func(value jsbind.Value) {
			if print {
				r.Invoke(r.Require("console").(*jsbind.Object), "log", value)
			}
		})
	})
}

func (rt *Runtime) run(entry func()) error {
	err := node.Run(rt.realm, entry)
	exit, ok := errors.AsType[*process.Exit](err)
	switch {
	case !ok:
		return err
	case exit.Code == 0 && exit.Thrown == nil:
		return nil
	}
	return &ExitError{Code: exit.Code, Report: exit.Report}
}

// Close releases every descriptor that the script left open.
func (rt *Runtime) Close() error { return rt.realm.Loop.Close() }
