// Package module owns the loader: require, import and node:module. Package
// resolve finds files and package transform compiles them; this one links and
// runs them.
package module

import (
	"errors"
	"path"
	"slices"
	"unicode/utf8"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/lib/coverage"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

// A loader holds one realm's modules.
type loader struct {
	*jsbind.Realm
	resolver resolve.Resolver
	ahead    compileAhead
	shared   *Cache              // nil unless realms share compiled code
	coverage *coverage.Recording // nil unless code is to count what runs

	// class is the Module constructor. Tools patch its members, so the loader
	// reads and calls them through it.
	class, prototype *jsbind.Object
	main             jsbind.Value
	globalPaths      []string
	preloading       bool

	// resolved maps a directory and a specifier to the file last found for them.
	resolved map[[2]string]string

	// records holds every module that has been imported by its URL, and imported
	// by its importer and specifier.
	records  map[string]*record
	imported map[[2]string]*record

	// asyncOrder numbers the modules that had to wait, in the order they began.
	asyncOrder int

	hooks customization

	warnedOfStripping bool
	sourceMaps        sourceMapSupport
}

func loaderOf(r *jsbind.Realm) *loader {
	return jsbind.Shared(r.Main(), (*loader).setup)
}

func (l *loader) setup(r *jsbind.Realm) {
	l.Realm = r
	l.main = jsbind.Undefined
	l.resolved = make(map[[2]string]string)
	l.records = make(map[string]*record)
	l.imported = make(map[[2]string]*record)
	l.resolver = resolve.Resolver{
		Files:            resolve.OS{},
		IsBuiltin:        r.IsBuiltin,
		Conditions:       r.Host.Flags["conditions"],
		PreserveSymlinks: r.Host.HasFlag("preserve-symlinks"),
		Warn:             func(code, message string) { r.Warn(message, "DeprecationWarning", code) },
	}

	if r.Host.HasFlag("enable-source-maps") {
		l.sourceMaps = sourceMapSupport{enabled: true, nodeModules: true, generatedCode: true}
	}
	r.Engine.Stack.MapPosition = l.followSourceMap

	l.defineClass()
	l.initPaths()
	CompileEvalsOf(r)
}

// SetFileSystem makes a realm load its modules from files. Call it before any
// module is loaded.
func SetFileSystem(r *jsbind.Realm, files resolve.FileSystem) {
	loaderOf(r).resolver.Files = files
}

// Require is require as a script in the working directory would see it.
func Require(r *jsbind.Realm, specifier string) jsbind.Value {
	l := loaderOf(r)
	return r.Invoke(l.moduleAt(path.Join(r.Host.Dir, "[host]")), "require", r.String(specifier))
}

// Import is import() as a script in the working directory would see it.
func Import(r *jsbind.Realm, specifier string) (promise jsbind.Value) {
	return loaderOf(r).dynamicImport(jsbind.Call{Arguments: []jsbind.Value{r.String(specifier)}}, resolve.FileURL(r.Host.Dir+"/"))
}

// ResolveImport is import.meta.resolve in the module at parentURL, but throws for a file that does not exist.
func ResolveImport(r *jsbind.Realm, specifier, parentURL string) jsbind.Value {
	return jsbind.Get(loaderOf(r).resolveThroughHooks(transform.Request{Specifier: specifier}, resolve.ParseURL(parentURL)), "url")
}

// Files lists the files that a realm has required or imported, some perhaps twice.
func Files(r *jsbind.Realm) []string {
	l := loaderOf(r)
	files := l.table("_cache").Keys()
	for _, m := range l.records {
		files = append(files, filenameOf(m.url))
	}
	return slices.DeleteFunc(files, func(name string) bool { return !path.IsAbs(name) })
}

func (l *loader) read(filename string) string {
	text, err := readText(l.resolver.Files, filename)
	l.Check(err)
	return text
}

func readText(files resolve.FileSystem, filename string) (string, error) {
	content, err := files.ReadFile(filename)
	if utf8.Valid(content) {
		return string(content), err
	}
	return string([]rune(string(content))), err
}

func (l *loader) check(err error) { check(l.Realm, err) }

// check throws an error of the resolver or the compiler in Node's form.
func check(r *jsbind.Realm, err error) {
	if failure, ok := errors.AsType[*resolve.Error](err); ok {
		thrown := r.ErrorValue(&jsbind.CodedError{Kind: failure.Class, Code: failure.Code, Message: failure.Message})
		if failure.URL != "" {
			jsbind.Define(thrown.(*jsbind.Object), "url", r.String(failure.URL))
		}
		panic(thrown)
	}
	if failure, ok := errors.AsType[*transform.SyntaxError](err); ok {
		if failure.TooDeep {
			panic(r.NewError("RangeError", failure.Message))
		}
		panic(r.Engine.Stack.SyntaxErrorAt(failure.Position, failure.Length, failure.Message))
	}
	r.Check(err)
}
