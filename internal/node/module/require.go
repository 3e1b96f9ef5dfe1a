package module

import (
	"cmp"
	"path"
	"strings"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/internal/node/unsupported"
	"github.com/gonode/gonode/jsbind"
)

// newRequire makes the require function of a module.
func (l *loader) newRequire(module *jsbind.Object) *jsbind.Object {
	require := l.NewFunction("require", 1, func(c jsbind.Call) jsbind.Value {
		return l.Invoke(module, "require", c.Argument(0))
	})
	resolver := l.Method(require, "resolve", 2, func(c jsbind.Call) jsbind.Value {
		specifier := l.CheckString(c.Argument(0), "request")
		if l.hooks.seesRequires {
			filename, _ := l.resolveRequire(specifier, module, false, c.Argument(1))
			return l.String(filename)
		}
		return l.Invoke(l.class, "_resolveFilename", c.Argument(0), module, l.Bool(false), c.Argument(1))
	})
	l.Method(resolver, "paths", 1, func(c jsbind.Call) jsbind.Value {
		l.CheckString(c.Argument(0), "request")
		return l.Invoke(l.class, "_resolveLookupPaths", c.Argument(0), module)
	})
	jsbind.Define(require, "main", l.main)
	jsbind.Define(require, "extensions", l.table("_extensions"))
	jsbind.Define(require, "cache", l.table("_cache"))
	return require
}

// requireFrom is module.require.
func (l *loader) requireFrom(c jsbind.Call) jsbind.Value {
	if l.CheckString(c.Argument(0), "id") == "" {
		panic(l.InvalidArgValue("id", c.Argument(0), "must be a non-empty string"))
	}
	id := c.Argument(0)
	return l.traced("module.require", "traceSync", [2]string{"parentFilename", "id"}, jsbind.Get(c.This, "filename"), id, func() jsbind.Value {
		return l.Invoke(l.class, "_load", id, c.This, l.Bool(false))
	})
}

// loadRequest is Module._load.
func (l *loader) loadRequest(c jsbind.Call) jsbind.Value {
	specifier, parent, isMain := c.Argument(0).String(), c.Argument(1), jsbind.Truthy(c.Argument(2))
	if l.hooks.seesRequires {
		return l.requireThroughHooks(specifier, parent, isMain)
	}
	if strings.HasPrefix(specifier, "node:") {
		return l.Require(specifier)
	}

	cache := l.table("_cache")
	key := [2]string{text(parent, "path"), specifier}
	filename, known := l.resolved[key]
	if !known || jsbind.IsUndefined(cache.Get(filename)) {
		filename = l.Invoke(l.class, "_resolveFilename", l.String(specifier), parent, l.Bool(isMain)).String()
		l.resolved[key] = filename
	}
	return l.requireResolved(filename, parent, isMain, nil)
}

// requireResolved returns the exports of a module, which it runs if it is not in the cache.
func (l *loader) requireResolved(filename string, parent jsbind.Value, isMain bool, hooked *hookedModule) jsbind.Value {
	if cached, ok := l.table("_cache").Get(filename).(*jsbind.Object); ok {
		l.adopt(parent, cached)
		if !jsbind.Truthy(cached.Get("loaded")) {
			l.watchCycle(cached)
		}
		return jsbind.Get(cached, "exports")
	}
	if hooked == nil && l.IsBuiltin(filename) {
		return l.Require(filename)
	}
	return jsbind.Get(l.loadNew(filename, parent, isMain, hooked), "exports")
}

// loadNew makes and runs a module. One that throws leaves no trace, so that the
// next require tries again.
func (l *loader) loadNew(filename string, parent jsbind.Value, isMain bool, hooked *hookedModule) *jsbind.Object {
	module := l.Construct(l.class, l.String(filename), parent)
	if hooked != nil {
		jsbind.OwnStateOf[moduleState](module).hooked = hooked
	}
	if isMain {
		jsbind.Set(module, "id", l.String("."))
		l.setMain(module)
	}

	cache := l.table("_cache")
	jsbind.Set(cache, filename, module)
	if thrown := l.Try(func() { l.Invoke(module, "load", l.String(filename)) }); thrown != nil {
		l.Check(cache.Delete(filename))
		l.removeChild(parent, module)
		panic(thrown)
	}
	l.unwatchCycle(module)
	return module
}

func (l *loader) setMain(module jsbind.Value) {
	l.main = module
	jsbind.Define(process.Object(l.Realm), "mainModule", module)
}

// resolveFilename is Module._resolveFilename.
func (l *loader) resolveFilename(c jsbind.Call) jsbind.Value {
	specifier, parent := c.Argument(0).String(), c.Argument(1)
	if l.IsBuiltin(specifier) {
		return c.Argument(0)
	}

	request := resolve.Requirement{Specifier: specifier, Parent: text(parent, "filename"), Extensions: l.extensions()}
	if starts := jsbind.Get(c.Argument(3), "paths"); jsbind.IsUndefined(starts) {
		request.Directories = l.lookupPaths(specifier, parent)
	} else {
		request.Directories = l.lookupPathsFrom(specifier, starts)
	}

	filename := l.find(request, jsbind.Truthy(c.Argument(2)))
	if filename == "" {
		panic(l.notFound(specifier, parent))
	}
	return l.String(filename)
}

// usualRequirement is a require in a file, if no script has changed the rules.
func usualRequirement(specifier, parent string) resolve.Requirement {
	directories := []string{path.Dir(parent)}
	if !resolve.IsRelative(specifier) {
		directories = resolve.NodeModulePaths(directories[0])
	}
	return resolve.Requirement{Specifier: specifier, Parent: parent, Directories: directories, Extensions: []string{".js", ".json"}}
}

// find returns the file that meets a requirement, or "".
func (l *loader) find(request resolve.Requirement, isMain bool) string {
	for i, directory := range request.Directories {
		request.Directories[i] = l.Host.Abs(directory)
	}
	if isMain {
		defer func(preserve bool) { l.resolver.PreserveSymlinks = preserve }(l.resolver.PreserveSymlinks)
		l.resolver.PreserveSymlinks = l.Host.HasFlag("preserve-symlinks-main")
	}
	filename, err := l.resolver.Require(request)
	l.check(err)
	return filename
}

// lookupPaths returns the directories in which a module looks for a specifier.
func (l *loader) lookupPaths(specifier string, parent jsbind.Value) []string {
	if !resolve.IsRelative(specifier) {
		return append(texts(jsbind.Get(parent, "paths")), l.globalPaths...)
	}
	return []string{path.Dir(text(parent, "filename"))}
}

// lookupPathsFrom is lookupPaths for the paths option of require.resolve.
func (l *loader) lookupPathsFrom(specifier string, starts jsbind.Value) (directories []string) {
	if !jsbind.IsArray(starts) {
		panic(l.InvalidArgValue("options.paths", starts, "is invalid"))
	}
	for _, item := range jsbind.Items(starts.(*jsbind.Object)) {
		start := l.Host.Abs(l.CheckString(item, "paths"))
		if resolve.IsRelative(specifier) {
			directories = append(directories, start)
		} else {
			directories = append(append(directories, resolve.NodeModulePaths(start)...), l.globalPaths...)
		}
	}
	return directories
}

func (l *loader) notFound(specifier string, parent jsbind.Value) *jsbind.Object {
	const longestStack = 1000 // A script can make parents form a cycle.

	var stack []string
	for !jsbind.IsNullish(parent) && len(stack) < longestStack {
		stack = append(stack, cmp.Or(text(parent, "filename"), text(parent, "id")))
		state := jsbind.StateOf[moduleState](parent)
		if state == nil {
			break
		}
		parent = state.parent
	}

	message := "Cannot find module '" + specifier + "'"
	if stack != nil && strings.HasSuffix(specifier, ".node") {
		message += "\nIt would not load either: " + unsupported.Addon(stack[0])
	}
	if stack != nil {
		message += "\nRequire stack:\n- " + strings.Join(stack, "\n- ")
	}
	failure := l.NewError("Error", message)
	jsbind.Define(failure, "code", l.String("MODULE_NOT_FOUND"))
	jsbind.Define(failure, "requireStack", l.Strings(stack))
	return failure
}

// loadFile is module.load.
func (l *loader) loadFile(c jsbind.Call) jsbind.Value {
	module, filename := c.This.ToObject(l.VM), c.Argument(0).String()
	l.place(module, filename)

	// The longest registered extension wins. A leading dot starts none.
	handlers, extension := l.table("_extensions"), ".js"
	base := path.Base(filename)
	for i := len(base) - 1; i > 0; i-- {
		if base[i] == '.' && jsbind.Truthy(handlers.Get(base[i:])) {
			extension = base[i:]
		}
	}

	l.CheckFunc(handlers.Get(extension), "Module._extensions["+extension+"]").Call(handlers, module, l.String(filename))
	jsbind.Set(module, "loaded", l.Bool(true))
	return nil
}

func (l *loader) loadJavaScript(c jsbind.Call) jsbind.Value {
	module, filename := c.Argument(0).ToObject(l.VM), c.Argument(1).String()
	l.runAs(module, filename, string(l.declaredFormat(filename)))
	return nil
}

func (l *loader) loadJSON(c jsbind.Call) jsbind.Value {
	l.runAs(c.Argument(0).ToObject(l.VM), c.Argument(1).String(), "json")
	return nil
}

// runAs reads a module and runs it in its declared format, unless a hook names another.
func (l *loader) runAs(module *jsbind.Object, filename, declared string) {
	code, kind := l.sourceOf(module, filename, declared)
	if kind == "json" || kind == "" && declared == "json" {
		jsbind.Set(module, "exports", l.parseJSON(filename, code))
	} else {
		l.Invoke(module, "_compile", l.String(code), l.String(filename), l.optional(kind))
	}
}

func (l *loader) parseJSON(name, text string) (value jsbind.Value) {
	thrown := l.Try(func() { value = l.Engine.JSON.Parse(strings.TrimPrefix(text, "\uFEFF")) })
	if failure, ok := thrown.(*jsbind.Object); ok {
		jsbind.Set(failure, "message", l.String(name+": "+failure.Get("message").String()))
		panic(failure)
	}
	return value
}

// compile is module._compile, which runs the code too.
func (l *loader) compile(c jsbind.Call) jsbind.Value {
	module, code, filename := c.This.ToObject(l.VM), c.Argument(0).String(), c.Argument(1).String()
	declared := unknownFormat
	if !jsbind.IsUndefined(c.Argument(2)) {
		declared = format(strings.TrimSuffix(c.Argument(2).String(), "-typescript"))
	}

	body, patched := l.customWrapper(filename, code)
	if !patched {
		compiled := l.compileSource(source{filename, code, declared})
		if compiled.module != nil {
			l.requireModule(module, filename, compiled.module)
			return nil
		}
		body = l.instantiate(compiled.commonJS.Script, l.Host.Abs(filename))
	}

	exports := jsbind.Get(module, "exports")
	return body.Call(exports, exports, l.newRequire(module), module, l.String(filename), l.String(path.Dir(filename)))
}

// instantiate makes the function that transform.Function compiled.
func (l *loader) instantiate(script *engine.Script, filename string) jsbind.Func {
	factory, _ := jsbind.AsFunc(l.Engine.RunScript(script))
	body, _ := jsbind.AsFunc(factory.Call(jsbind.Undefined, l.NewFunction("import", 1, func(c jsbind.Call) jsbind.Value {
		return l.dynamicImport(c, resolve.FileURL(filename))
	})))
	return body
}

// customWrapper compiles a module inside Module.wrap, if a script has changed that.
func (l *loader) customWrapper(filename, code string) (jsbind.Func, bool) {
	if !jsbind.IsFunction(l.class.Get("wrap")) || l.Invoke(l.class, "wrap", l.String("")).String() == wrapperStart+wrapperEnd {
		return jsbind.Func{}, false
	}
	wrapped := l.Invoke(l.class, "wrap", l.String(code)).String()
	return l.CheckFunc(l.Engine.RunScript(CompileScript(l.Realm, transform.File{Name: filename, Text: wrapped})), "wrapper"), true
}
