package jsbind

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// Host is what a realm knows of the world outside it. Many realms share one
// process, so modules read these fields and never the process's own.
type Host struct {
	ExecPath string   // process.execPath
	ExecArgs []string // process.execArgv
	Args     []string // process.argv, after ExecPath
	Env      Env
	Dir      string // the working directory, absolute

	// The standard streams. An *os.File is used by its descriptor.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Guard limits what the script may do. Nil allows everything.
	Guard Guard

	// Lifetime is done once the realm is being closed. Calls that block the loop,
	// or that work on for it elsewhere, give up then.
	Lifetime context.Context

	// OwnsProcess lets the script change what the whole process shares: signal
	// handlers, the umask, user ids and the real working directory.
	OwnsProcess bool

	// Flags holds the values of Node's command-line options by their long name
	// without dashes, such as "no-warnings". A switch has one empty value.
	Flags map[string][]string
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

// Env is a set of environment variables, in the order they were added.
type Env struct {
	names  []string
	values map[string]string
}

// NewEnv makes an Env from NAME=value entries.
func NewEnv(entries []string) Env {
	env := Env{values: make(map[string]string, len(entries))}
	for _, entry := range entries {
		if name, value, ok := strings.Cut(entry, "="); ok {
			env.Set(name, value)
		}
	}
	return env
}

// Get returns a variable's value, or "" if it is not set.
func (e *Env) Get(name string) string { return e.values[name] }

// Lookup returns a variable's value and whether it is set.
func (e *Env) Lookup(name string) (string, bool) {
	value, ok := e.values[name]
	return value, ok
}

// Set adds or changes a variable.
func (e *Env) Set(name, value string) {
	if e.values == nil {
		e.values = map[string]string{}
	}
	if _, ok := e.values[name]; !ok {
		e.names = append(e.names, name)
	}
	e.values[name] = value
}

// Unset removes a variable.
func (e *Env) Unset(name string) {
	if i := slices.Index(e.names, name); i >= 0 {
		e.names = slices.Delete(e.names, i, i+1)
		delete(e.values, name)
	}
}

// Names returns the names of all variables.
func (e *Env) Names() []string { return slices.Clone(e.names) }

// Entries returns all variables as NAME=value.
func (e *Env) Entries() []string {
	entries := make([]string, len(e.names))
	for i, name := range e.names {
		entries[i] = name + "=" + e.values[name]
	}
	return entries
}
