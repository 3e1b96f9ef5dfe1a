package gonode

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/gonode/gonode/internal/js/optimize"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// Config describes the world that a script sees. The zero value grants nothing.
type Config struct {
	// Source is where modules come from, node_modules included. Scripts see its
	// root as "/". If it is nil they come from disk, within
	// Permissions.Read.
	Source fs.FS
	// Modules are the host's own, by the names that scripts import or require.
	Modules map[string]HostModule

	// Permissions says what the script may do.
	Permissions Permissions

	// Args is process.argv after the executable: the script, then its arguments.
	Args []string
	// Env holds NAME=value entries. If it is nil, Permissions.Environment decides.
	Env []string
	// Dir is the working directory. The default is "/" if there is a Source, and
	// else the process's.
	Dir string
	// Stdin is empty by default. Stdout and Stderr discard by default, and are
	// written from the runtime's goroutine.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// CallbackTimeout, if positive, ends the runtime with [ErrTimeout] when one
	// callback, with the ticks and microtasks that follow it, runs for longer.
	CallbackTimeout time.Duration

	// Loop chooses the event loop and its clock, and traces them.
	Loop LoopConfig

	// Optimize says which code is compiled, rather than interpreted. The default is that which is hot.
	Optimize Optimization

	// Command is for a runtime that is the whole purpose of its process.
	Command *Command
}

// An Optimization is a value of [Config.Optimize]. All give the same results.
type Optimization = optimize.Mode

// The optimizations.
const (
	OptimizeAuto   = optimize.Auto
	OptimizeOff    = optimize.Off
	OptimizeAlways = optimize.Always // Slower to start, and meant for testing.
)

// Command makes a runtime act as the node command does: its script handles the
// process's signals, and may change its directory, user and umask.
type Command struct {
	// ExecArgs is process.execArgv.
	ExecArgs []string
	// Flags holds the values of Node's options, by long name without dashes. A
	// switch has one empty value.
	Flags map[string][]string
	// ParseFlags reads the execArgv option of a Worker into the form of Flags. If it
	// is nil, that option must be empty.
	ParseFlags func(words []string) (map[string][]string, error)
	// AllowedFlags, if set, lists process.allowedNodeEnvironmentFlags.
	AllowedFlags func() []string
}

var executable = sync.OnceValues(os.Executable)

// realDir makes a directory's name absolute and free of links, as getcwd gives it. The
// name in $PWD, which package os prefers, is neither what ".." nor what modules go by.
func realDir(dir string) (string, error) {
	if dir == "" {
		return syscall.Getwd()
	}
	if real, err := (uv.FS{}).Realpath(dir); err == nil {
		return real, nil
	}
	return filepath.Abs(dir) // It may be made later.
}

func (c Config) host() (host *jsbind.Host, err error) {
	if c.Env == nil && c.Permissions.Environment {
		c.Env = os.Environ()
	}
	host = &jsbind.Host{
		Args:     c.Args,
		Env:      jsbind.NewEnv(c.Env),
		Stdin:    c.Stdin,
		Optimize: c.Optimize,
		Stdout:   cmp.Or(c.Stdout, io.Discard),
		Stderr:   cmp.Or(c.Stderr, io.Discard),
	}
	if c.Command != nil {
		host.Role = jsbind.ProcessOwner
		host.ExecArgs, host.Flags = c.Command.ExecArgs, c.Command.Flags
		host.ParseFlags, host.AllowedFlags = c.Command.ParseFlags, c.Command.AllowedFlags
	}
	if c.Source != nil {
		host.Dir = filepath.Join("/", c.Dir)
	} else {
		host.Dir, err = realDir(c.Dir)
		if err != nil {
			return nil, fmt.Errorf("gonode: finding the working directory: %w", err)
		}
	}
	host.Guard, err = c.guard(host.Dir)
	if err != nil {
		return nil, fmt.Errorf("gonode: %w", err)
	}
	host.ExecPath, err = executable()
	return host, err
}
