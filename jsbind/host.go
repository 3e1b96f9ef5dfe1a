package jsbind

import (
	"context"
	"io"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/gonode/gonode/internal/js/optimize"
	"github.com/gonode/gonode/internal/lib/timezone"
	"github.com/gonode/gonode/uv"
)

// A Role says how much of the process belongs to a realm.
type Role uint8

const (
	// Embedded is a guest in a Go program, or a worker of one. It leaves the process alone.
	Embedded Role = iota
	// ProcessOwner is a command's only main script. It may change what the whole process
	// shares: signal handlers, the umask, user ids and the real working directory.
	ProcessOwner
	// CommandWorker is a worker in a command. It may signal the process, and its
	// child processes outlive it.
	CommandWorker
	// Supervised is one of a command's several main scripts. It may do what an owner
	// may, but has its own working directory, is cleaned up after, and leaves SIGTERM,
	// SIGINT and SIGHUP to the supervisor.
	Supervised
)

// Host is what a realm knows of the world outside it. Many realms share one
// process, so modules read these fields and never the process's own.
type Host struct {
	ExecPath string   // process.execPath
	ExecArgs []string // process.execArgv
	Args     []string // process.argv, after ExecPath
	Env      Env
	Dir      string // the working directory, absolute
	Zone     timezone.Local

	// The standard streams. An *os.File is used by its descriptor.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Logger, if set, receives what the global console would print.
	Logger *slog.Logger
	// Mounts are file systems that the script may read.
	Mounts uv.Mounts
	// Descriptors limits the open files and sockets of a realm together with its workers.
	Descriptors *uv.Quota
	// PoolJobs, if positive, limits the realm's unfinished jobs.
	PoolJobs int
	// NativeMemory, if positive, limits the bytes that one decompression or key derivation may
	// take, and that SQLite may hold. The walk over the heap cannot see those.
	NativeMemory int64

	// Guard limits what the script may do. Nil allows everything.
	Guard Guard

	// Lifetime is done once the realm is being closed. Calls that block the loop,
	// or that work on for it elsewhere, give up then.
	Lifetime context.Context

	Role Role
	// Origin is when the main thread began, by the system's clock.
	Origin time.Time

	// Optimize says which code is compiled.
	Optimize optimize.Mode

	// Flags holds the values of Node's command-line options by their long name
	// without dashes, such as "no-warnings". A switch has one empty value.
	Flags map[string][]string
	// ParseFlags, if set, reads options into the form of Flags, for a worker.
	ParseFlags func(words []string) (map[string][]string, error)
	// AllowedFlags, if set, lists the options that NODE_OPTIONS may hold.
	AllowedFlags func() []string
}

// Flag returns the last value given for a command-line option.
func (h *Host) Flag(name string) (value string, given bool) {
	values := h.Flags[name]
	if len(values) == 0 {
		return "", false
	}
	return values[len(values)-1], true
}

// HasFlag reports whether a command-line option was given.
func (h *Host) HasFlag(name string) bool {
	return len(h.Flags[name]) > 0
}

// Abs resolves a path against the working directory and cleans it.
func (h *Host) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(h.Dir, path)
}

// OwnsProcess reports whether the role is [ProcessOwner].
func (h *Host) OwnsProcess() bool { return h.Role == ProcessOwner }

// IsMainScript reports whether the realm runs a command's main script, supervised or not.
func (h *Host) IsMainScript() bool { return h.Role == ProcessOwner || h.Role == Supervised }
