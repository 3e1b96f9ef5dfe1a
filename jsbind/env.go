package jsbind

import (
	"slices"
	"strings"
	"sync"
)

// Env is a set of environment variables, in the order they were added. Copies of
// one that NewEnv made share its variables, and any goroutine may use them.
type Env struct{ shared *variables }

type variables struct {
	sync.Mutex
	names  []string
	values map[string]string
}

// NewEnv makes an Env from NAME=value entries.
func NewEnv(entries []string) Env {
	env := Env{&variables{values: make(map[string]string, len(entries))}}
	for _, entry := range entries {
		if name, value, ok := strings.Cut(entry, "="); ok {
			env.Set(name, value)
		}
	}
	return env
}

// lock returns the variables, for the caller to unlock.
func (e *Env) lock() *variables {
	if e.shared == nil {
		*e = NewEnv(nil)
	}
	e.shared.Lock()
	return e.shared
}

// Get returns a variable's value, or "" if it is not set.
func (e *Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Lookup returns a variable's value and whether it is set.
func (e *Env) Lookup(name string) (string, bool) {
	v := e.lock()
	defer v.Unlock()
	value, ok := v.values[name]
	return value, ok
}

// Set adds or changes a variable.
func (e *Env) Set(name, value string) {
	v := e.lock()
	defer v.Unlock()
	if _, ok := v.values[name]; !ok {
		v.names = append(v.names, name)
	}
	v.values[name] = value
}

// Unset removes a variable.
func (e *Env) Unset(name string) {
	v := e.lock()
	defer v.Unlock()
	if i := slices.Index(v.names, name); i >= 0 {
		v.names = slices.Delete(v.names, i, i+1)
		delete(v.values, name)
	}
}

// Names returns the names of all variables.
func (e *Env) Names() []string {
	v := e.lock()
	defer v.Unlock()
	return slices.Clone(v.names)
}

// Entries returns all variables as NAME=value.
func (e *Env) Entries() []string {
	v := e.lock()
	defer v.Unlock()
	entries := make([]string, len(v.names))
	for i, name := range v.names {
		entries[i] = name + "=" + v.values[name]
	}
	return entries
}
