// Package resolve finds the file that a module specifier names, by Node's rules
// for require and for import. It reads only through a FileSystem, and knows
// nothing of JavaScript values. Paths are absolute and separated by slashes.
package resolve

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
)

// A FileSystem is where modules come from. It must be safe for concurrent use.
type FileSystem interface {
	// Stat follows symbolic links.
	Stat(name string) (fs.FileInfo, error)
	ReadFile(name string) ([]byte, error)

	// ReadLink fails if name is not a symbolic link.
	ReadLink(name string) (string, error)
}

// OS is the operating system's FileSystem.
type OS struct{}

func (OS) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
func (OS) ReadFile(name string) ([]byte, error)  { return os.ReadFile(name) }
func (OS) ReadLink(name string) (string, error)  { return os.Readlink(name) }

// FromFS returns a FileSystem whose root directory is the root of fsys.
func FromFS(fsys fs.FS) FileSystem {
	return rooted{fsys}
}

type rooted struct{ fsys fs.FS }

func unroot(name string) string { return path.Clean("./" + path.Clean(name)) }

func (r rooted) Stat(name string) (fs.FileInfo, error) { return fs.Stat(r.fsys, unroot(name)) }
func (r rooted) ReadFile(name string) ([]byte, error)  { return fs.ReadFile(r.fsys, unroot(name)) }
func (r rooted) ReadLink(name string) (string, error)  { return fs.ReadLink(r.fsys, unroot(name)) }

// A Resolver resolves specifiers and remembers what it has read. It never
// remembers that a module is missing, so one that is written later is found.
// It is not safe for concurrent use.
type Resolver struct {
	// Files is required.
	Files FileSystem

	// IsBuiltin reports whether a name without the node: prefix is built in.
	IsBuiltin func(name string) bool

	// Conditions are matched in "exports" and "imports" besides Node's own.
	Conditions []string

	// PreserveSymlinks keeps a module's path as it was found.
	PreserveSymlinks bool

	// Warn, if set, receives deprecation warnings.
	Warn func(code, message string)

	packages        map[string]*Package
	scopes          map[string]*Package
	realDirectories map[string]string
}

// Fork returns a resolver for another goroutine, with the same rules, no memory
// and no warnings.
func (r *Resolver) Fork() *Resolver {
	return &Resolver{Files: r.Files, IsBuiltin: r.IsBuiltin, Conditions: r.Conditions, PreserveSymlinks: r.PreserveSymlinks}
}

// An Error is a failure to resolve, as Node reports it.
type Error struct {
	// Class is the JavaScript error class, such as "TypeError".
	Class, Code, Message string

	// URL is the location that was not found, if there is one.
	URL string
}

func (e *Error) Error() string {
	return e.Message
}

func newError(class, code, format string, args ...any) *Error {
	return &Error{Class: class, Code: code, Message: fmt.Sprintf(format, args...)}
}

func (r *Resolver) warn(code, format string, args ...any) {
	if r.Warn != nil {
		r.Warn(code, fmt.Sprintf(format, args...))
	}
}

func (r *Resolver) isBuiltin(name string) bool {
	return r.IsBuiltin != nil && r.IsBuiltin(name)
}

type kind uint8

const (
	missing kind = iota
	file
	directory
)

func (r *Resolver) kindOf(name string) kind {
	info, err := r.Files.Stat(name)
	switch {
	case err != nil:
		return missing
	case info.IsDir():
		return directory
	}
	return file
}

// identity returns the path under which an existing file is loaded.
func (r *Resolver) identity(name string) string {
	if r.PreserveSymlinks {
		return path.Clean(name)
	}
	return r.realPath(path.Clean(name), 0)
}

func (r *Resolver) realPath(name string, links int) string {
	const maxLinks = 64
	if name == "/" || links > maxLinks {
		return name
	}

	parent := path.Dir(name)
	realParent, known := r.realDirectories[parent]
	if !known {
		realParent = r.realPath(parent, links)
		remember(&r.realDirectories, parent, realParent)
	}

	name = path.Join(realParent, path.Base(name))
	if target, err := r.Files.ReadLink(name); err == nil {
		return r.realPath(join(realParent, target), links+1)
	}
	return name
}

func remember[T any](cache *map[string]T, key string, value T) {
	if *cache == nil {
		*cache = make(map[string]T)
	}
	(*cache)[key] = value
}

// join is name if that is absolute, and otherwise name within base.
func join(base, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(base, name)
}

// IsRelative reports whether a specifier starts from the importer's directory.
func IsRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

// splitPackageName splits a bare specifier into a name and "." or "./sub/path".
func splitPackageName(specifier string) (name, subpath string, ok bool) {
	segments := 1
	if strings.HasPrefix(specifier, "@") {
		segments = 2
	}
	parts := strings.SplitN(specifier, "/", segments+1)
	if len(parts) < segments {
		return "", "", false
	}

	name = strings.Join(parts[:segments], "/")
	ok = name != "" && name[0] != '.' && !strings.ContainsAny(name, `%\`)
	return name, "." + specifier[len(name):], ok
}
