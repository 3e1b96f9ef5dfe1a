package module

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
)

// exitUnsettled is Node's code for a top-level await that never finished.
const exitUnsettled = 13

// RunMain runs the entry script. The path is as the user gave it.
func RunMain(r *jsbind.Realm, path string) {
	l := loaderOf(r)
	l.preload(func() { r.Invoke(l.class, "runMain", r.String(r.Host.Abs(path))) })
}

// RunSource runs the text of -e or of standard input, and passes on its value. The
// name is "[eval]" or "[stdin]".
func RunSource(r *jsbind.Realm, name, source string, done func(jsbind.Value)) {
	l := loaderOf(r)
	l.preload(func() { done(l.runSource(name, source)) })
}

// RunURL runs the ES module at a URL as the entry script.
func RunURL(r *jsbind.Realm, address string) {
	l := loaderOf(r)
	l.preload(func() {
		l.runEntry(func() *record { return l.load(transform.Request{Specifier: address}, resolve.FileURL(r.Host.Dir+"/")) }, func() {})
	})
}

// preload loads the modules of --require and --import, and then calls start.
func (l *loader) preload(start func()) {
	l.preloading = true
	for _, specifier := range l.Host.Flags["require"] {
		Require(l.Realm, specifier)
	}
	l.preloading = false

	var importAll func(specifiers []string)
	importAll = func(specifiers []string) {
		if len(specifiers) == 0 {
			start()
			return
		}
		base := resolve.FileURL(l.Host.Dir + "/")
		l.runEntry(func() *record { return l.load(transform.Request{Specifier: specifiers[0]}, base) }, func() {
			l.NextTick(func() { importAll(specifiers[1:]) })
		})
	}
	importAll(l.Host.Flags["import"])
}

func (l *loader) runMain(name string) {
	filename := l.find(resolve.Requirement{Specifier: name, Extensions: l.extensions()}, true)
	isModule := filename != "" && l.declaredFormat(filename) == moduleFormat
	if l.hooks.seesImports && (isModule || !l.hooks.seesRequires || len(l.Host.Flags["import"]) > 0) {
		l.runEntry(func() *record {
			entry := l.loadThroughHooks(transform.Request{Specifier: resolve.FileURL(cmp.Or(filename, name)).String()}, nil)
			entry.main = true
			return entry
		}, func() {})
		return
	}
	if isModule {
		l.runMainModule(l.fetchFile(resolve.FileURL(filename)))
		return
	}
	l.Invoke(l.class, "_load", l.String(name), jsbind.Null, l.Bool(true))
}

func (l *loader) runMainModule(entry *record) {
	entry.main = true
	l.runEntry(func() *record { return entry }, func() {})
}

// runEntry evaluates a module that nothing imports. As in Node, its top level
// runs inside a microtask.
func (l *loader) runEntry(load func() *record, done func()) {
	var entry *record
	settled := false
	fail := func(reason jsbind.Value) {
		settled = true
		process.UncaughtRejection(l.Realm, reason)
	}

	process.SetFallbackCode(l.Realm, func() int {
		if settled {
			return 0
		}
		if entry != nil && !l.Host.HasFlag("no-warnings") {
			process.Print(l.Realm, 2, "Warning: Detected unsettled top-level await at "+entry.waitingAt().url.String()+"\n")
		}
		return exitUnsettled
	})

	l.QueueMicrotask(func() {
		if thrown := l.Try(func() {
			entry = load()
			l.link(entry)
			l.evaluate(entry)
		}); thrown != nil {
			l.Await(jsbind.Undefined, func(jsbind.Value) { fail(thrown) }, fail)
			return
		}
		l.Await(l.completion(entry), func(jsbind.Value) {
			settled = true
			done()
		}, fail)
	})
}

func (l *loader) runSource(name, source string) jsbind.Value {
	filename := path.Join(l.Host.Dir, name)
	l.exposeBuiltins()

	inputType, _ := l.Host.Flag("input-type")
	file := transform.File{Name: name, Text: source, Coverage: l.coverage}
	moduleURL := resolve.FileURL(path.Join(l.Host.Dir, "[eval1]"))
	runAsModule := func() error {
		compiled, err := transform.ESModule(transform.File{Name: moduleURL.String(), Text: source, TypeScript: file.TypeScript, Coverage: l.coverage})
		if err == nil {
			l.runMainModule(l.addModule(moduleURL, compiled))
		}
		return err
	}

	file.TypeScript = inputType == "module-typescript" || inputType == "commonjs-typescript"
	if inputType == "module" || inputType == "module-typescript" {
		l.check(runAsModule())
		return jsbind.Undefined
	}

	script, err := transform.Script(file)
	if err != nil && inputType == "" {
		if runAsModule() == nil {
			return jsbind.Undefined
		}
		file.TypeScript = true
		if typed, typedErr := transform.Script(file); typedErr == nil {
			script, err = typed, nil
		} else if runAsModule() == nil {
			return jsbind.Undefined
		}
	}
	l.check(err)

	module, global := l.moduleAt(filename), l.VM.GlobalObject()
	jsbind.Set(module, "id", l.String(name))
	jsbind.Define(global, "module", module)
	jsbind.Define(global, "exports", module.Get("exports"))
	jsbind.Define(global, "require", l.newRequire(module))
	jsbind.Define(global, "__filename", l.String(name))
	jsbind.Define(global, "__dirname", l.String("."))
	if name == "[eval]" {
		l.shadowWebCrypto(source)
	}
	return l.Engine.RunScript(script)
}

// shadowWebCrypto makes the name crypto mean the module, as -e has it for every other
// built-in. globalThis.crypto stays the web's.
func (l *loader) shadowWebCrypto(source string) {
	if !strings.Contains(source, "crypto") || slices.Contains(transform.LexicalNames(source), "crypto") ||
		regexp.MustCompile(`\b(var|let|const|function)\s+crypto\b`).MatchString(source) {
		return
	}
	declaration, err := transform.Script(transform.File{Name: "[eval]-crypto", Text: `let crypto = require("node:crypto")`})
	l.check(err)
	l.Engine.RunScript(declaration)
}

// exposeBuiltins lets -e use fs and the other built-ins without requiring them.
func (l *loader) exposeBuiltins() {
	global := l.VM.GlobalObject()
	taken := make(map[string]bool)
	for _, name := range global.GetOwnPropertyNames() {
		taken[name] = true
	}
	for _, name := range l.Builtins() {
		if !taken[name] && !strings.ContainsAny(name, "/:") && name[0] != '_' {
			l.HiddenLazy(global, name, func() jsbind.Value { return l.Require(name) })
		}
	}
}
