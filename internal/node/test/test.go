// Package test is node:test: the in-process runner, the runner of files behind
// --test and run(), their reporters, snapshots and mocks.
package test

import (
	"embed"
	"strings"
	"sync"

	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/jsbind"
)

//go:embed *.js
var sources embed.FS

// partFiles names the scripts that the others can reach. Each runs on first use.
var partFiles = map[string]string{
	"command": "command", "coverage": "coverage", "coverageTable": "coverage_table",
	"files": "files", "formats": "formats", "MockTracker": "mock", "mockModule": "mock_module",
	"MockTimers": "mock_timers", "outputs": "outputs", "reporter": "reporter", "reporters": "reporters",
	"results": "results", "run": "run", "runner": "runner", "snapshots": "snapshots",
}

var scripts = sync.OnceValue(func() map[string]*jsbind.Script {
	declared := make(map[string]*jsbind.Script)
	for part, file := range partFiles {
		source, err := sources.ReadFile(file + ".js")
		if err != nil {
			panic(err)
		}
		declared[part] = jsbind.NewScript("node:internal/test_runner/"+file, string(source))
	}
	return declared
})

// Module builds node:test.
func Module(r *jsbind.Realm) jsbind.Value { return partsOf(r).Get("runner") }

// Reporters builds node:test/reporters.
func Reporters(r *jsbind.Realm) jsbind.Value { return partsOf(r).Get("reporters") }

// RunFiles runs the test files that the patterns match, each in its own process.
// With no patterns it looks where Node does.
func RunFiles(r *jsbind.Realm, patterns []string) {
	jsbind.Define(partsOf(r), "patterns", r.Strings(patterns))
	scripts()["command"].Run(r, partsOf(r))
}

// FindFiles returns the files that RunFiles would run, relative to the working directory.
func FindFiles(r *jsbind.Realm, patterns []string) (files []string) {
	found := r.Invoke(partsOf(r).Get("files").(*jsbind.Object), "find", r.Strings(patterns), r.String(r.Host.Abs(".")))
	for _, file := range jsbind.Items(found.(*jsbind.Object)) {
		files = append(files, file.String())
	}
	return files
}

// parts is the object through which the scripts reach each other.
type parts struct{ object *jsbind.Object }

func partsOf(r *jsbind.Realm) *jsbind.Object { return jsbind.Shared(r, (*parts).setup).object }

func (p *parts) setup(r *jsbind.Realm) {
	p.object = r.NewObject()
	for name, script := range scripts() {
		r.Lazy(p.object, name, func() jsbind.Value { return script.Run(r, p.object) })
	}
	addCoverage(r, p.object)
	r.Method(p.object, "flag", 1, func(c jsbind.Call) jsbind.Value { return r.Strings(r.Host.Flags[c.Argument(0).String()]) })
	r.Method(p.object, "caller", 0, func(jsbind.Call) jsbind.Value { return caller(r) })
	r.Method(p.object, "loadedFiles", 0, func(jsbind.Call) jsbind.Value { return r.Strings(module.Files(r)) })
	r.Method(p.object, "import", 1, func(c jsbind.Call) jsbind.Value { return module.Import(r, c.Argument(0).String()) })
	r.Method(p.object, "resolveImport", 2, func(c jsbind.Call) jsbind.Value {
		return module.ResolveImport(r, c.Argument(0).String(), c.Argument(1).String())
	})
}

// caller returns the line, column and file of the nearest call in a script's own file.
func caller(r *jsbind.Realm) jsbind.Value {
	const depth = 12

	for _, frame := range r.Engine.Stack.OwnFrames(depth) {
		file := frame.File
		if strings.HasPrefix(file, "file:") {
			file = resolve.ParseURL(file).Path
		}
		if strings.HasPrefix(file, "/") {
			location := r.NewObject()
			jsbind.Define(location, "line", r.Int(frame.Line))
			jsbind.Define(location, "column", r.Int(frame.Column))
			jsbind.Define(location, "file", r.String(file))
			return location
		}
	}
	return nil
}
