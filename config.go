package gonode

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/gonode/gonode/internal/js/optimize"
	"github.com/gonode/gonode/internal/lib/timezone"
	"github.com/gonode/gonode/internal/node/module"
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
	// One with the name of a built-in module takes its place.
	Modules map[string]HostModule
	// Mounts are file systems that node:fs can read, by their paths. They need no permission.
	Mounts map[string]fs.FS
	// Cache, if set, shares compiled code with the other runtimes that have it.
	Cache *Cache

	// Permissions says what the script may do.
	Permissions Permissions
	// Limits says how much it may use.
	Limits Limits

	// Args is process.argv after the executable: the script, then its arguments.
	Args []string
	// Env holds NAME=value entries. If it is nil, Permissions.Environment decides.
	// NODE_ENV is "production" unless it is given, or there is a Command. TZ sets the
	// runtime's time zone, which is otherwise [time.Local].
	Env []string
	// Dir is the working directory. The default is "/" if there is a Source, and
	// else the process's.
	Dir string
	// Stdin is empty by default. Stdout and Stderr discard by default, and are
	// written from the runtime's goroutine.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Logger, if set, receives the console's output in their place, with its levels and the
	// context of the call.
	Logger *slog.Logger

	// OnUncaught, if set, receives the exceptions and rejections that the script does not handle,
	// which then do not end the runtime. It runs as a synchronous host function.
	OnUncaught func(ctx context.Context, err *Error)
	// OnExit, if set, receives [Runtime.Err] once the runtime is over, on a goroutine of its own.
	OnExit func(err error)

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

// A Cache holds compiled modules. The zero value is ready for any number of runtimes to use.
// It keeps the newest text of each path, and never gives one text's code for another.
type Cache struct{ modules module.Cache }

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
	for name, provided := range c.Modules {
		if provided == nil {
			return nil, fmt.Errorf("gonode: the module %q is nil", name)
		}
	}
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
		Logger:   c.Logger,

		Descriptors: quotaOf(c.limits().Descriptors),
		PoolJobs:    c.limits().PoolJobs,
	}
	if _, given := host.Env.Lookup("NODE_ENV"); !given && c.Command == nil {
		host.Env.Set("NODE_ENV", "production") // Otherwise packages show stack traces to clients.
	}
	host.Zone = timezone.NewLocal(time.Local)
	if zone, given := host.Env.Lookup("TZ"); given {
		host.Zone.Set(timezone.FromTZ(zone))
	}
	if c.Command != nil {
		host.Role = jsbind.ProcessOwner
		host.ExecArgs, host.Flags = c.Command.ExecArgs, c.Command.Flags
		host.ParseFlags, host.AllowedFlags = c.Command.ParseFlags, c.Command.AllowedFlags
	} else {
		host.NativeMemory = c.limits().Memory
	}
	if c.Source != nil {
		host.Dir = filepath.Join("/", c.Dir)
	} else {
		host.Dir, err = realDir(c.Dir)
		if err != nil {
			return nil, fmt.Errorf("gonode: finding the working directory: %w", err)
		}
	}
	if len(c.Mounts) > 0 {
		host.Mounts = uv.Mounts{}
		for path, files := range c.Mounts {
			if files == nil {
				return nil, fmt.Errorf("gonode: the mount %q is nil", path)
			}
			host.Mounts[host.Abs(path)] = files
		}
	}
	host.Guard, err = c.guard(host.Dir)
	if err != nil {
		return nil, fmt.Errorf("gonode: %w", err)
	}
	host.ExecPath, err = executable()
	return host, err
}
