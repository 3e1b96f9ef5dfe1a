package module

import (
	_ "embed"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed hooks.js
	hooksSource string
	//go:embed hooks_thread.js
	hooksThreadSource string

	hooksScript       = jsbind.NewScript("node:internal/modules/customization_hooks", hooksSource)
	hooksThreadScript = jsbind.NewScript("node:internal/modules/esm/hooks", hooksThreadSource)
)

// customization is the loader's side of registerHooks and register. The chains of
// hooks are in hooks.js, and end in the default steps that this file has.
type customization struct {
	chains, native *jsbind.Object // nil until a hook is registered

	// Hooks from register see only imports.
	seesImports, seesRequires bool
}

// hooksThreadMark is attached to the options of the Worker that runs register's hooks.
type hooksThreadMark struct{}

// IsHooksThread reports whether the options of a Worker ask for [ServeHooks].
func IsHooksThread(options jsbind.Value) bool { return jsbind.StateOf[hooksThreadMark](options) != nil }

// ServeHooks is the entry script of the thread that runs register's hooks.
func ServeHooks(r *jsbind.Realm) {
	l := loaderOf(r)
	l.chains()
	r.Invoke(l.hooks.native.Get("thread").ToObject(r.VM), "serve")
}

func (l *loader) addHooks() {
	for _, name := range []string{"register", "registerHooks"} {
		l.Method(l.class, name, 1, func(c jsbind.Call) jsbind.Value { return l.Invoke(l.chains(), name, c.Arguments...) })
	}
}

func (l *loader) chains() *jsbind.Object {
	if l.hooks.chains != nil {
		return l.hooks.chains
	}
	native := l.NewObject()
	l.Method(native, "resolve", 2, l.defaultResolve)
	l.Method(native, "load", 2, l.defaultLoad)
	l.Method(native, "import", 1, func(c jsbind.Call) jsbind.Value { return Import(l.Realm, c.Argument(0).String()) })
	l.Method(native, "conditions", 0, func(jsbind.Call) jsbind.Value { return l.conditions("import") })
	l.Method(native, "intercept", 2, func(c jsbind.Call) jsbind.Value {
		l.hooks.seesImports, l.hooks.seesRequires = c.Argument(0).ToBoolean(), c.Argument(1).ToBoolean()
		return nil
	})
	l.Method(native, "markAsHooksThread", 1, func(c jsbind.Call) jsbind.Value {
		jsbind.Attach(c.Argument(0).ToObject(l.VM), new(hooksThreadMark))
		return c.Argument(0)
	})
	l.Lazy(native, "thread", func() jsbind.Value { return hooksThreadScript.Run(l.Realm, native) })

	l.hooks.native, l.hooks.chains = native, hooksScript.Run(l.Realm, native).ToObject(l.VM)
	jsbind.Define(native, "chains", l.hooks.chains)
	return l.hooks.chains
}

func (l *loader) conditions(kind string) jsbind.Value {
	return l.Strings(append([]string{"node", kind, "module-sync", "node-addons"}, l.resolver.Conditions...))
}

// withConditions runs f with the conditions that a hook has passed on in its context.
func (l *loader) withConditions(context jsbind.Value, f func()) {
	defer func(usual []string) { l.resolver.Conditions = usual }(l.resolver.Conditions)
	if given := jsbind.Get(context, "conditions"); !jsbind.IsUndefined(given) {
		if !jsbind.IsArray(given) {
			panic(l.InvalidArgValue("conditions", given, "expected an array"))
		}
		l.resolver.Conditions = slices.DeleteFunc(texts(given), func(name string) bool { return name == "node-addons" })
	}
	f()
}

// optional makes undefined of an empty string.
func (l *loader) optional(value string) jsbind.Value {
	if value == "" {
		return jsbind.Undefined
	}
	return l.String(value)
}

// defaultResolve ends the chain of an import's resolve hooks.
func (l *loader) defaultResolve(c jsbind.Call) jsbind.Value {
	parent := resolve.FileURL(l.Host.Dir + "/")
	if given := jsbind.Get(c.Argument(1), "parentURL"); jsbind.Truthy(given) {
		parent = resolve.ParseURL(given.String())
	}
	result := l.NewObject()
	l.withConditions(c.Argument(1), func() {
		location, err := l.resolver.Import(c.Argument(0).String(), parent)
		l.check(err)
		jsbind.Define(result, "url", l.String(location.String()))
		jsbind.Define(result, "format", l.optional(l.formatAt(location)))
	})
	return result
}

// formatAt is the format that hooks are told of a URL. It is empty if only the source can tell.
func (l *loader) formatAt(location *url.URL) string {
	switch {
	case location.Scheme == "node":
		return "builtin"
	case location.Scheme != "file":
		return ""
	case path.Ext(location.Path) == ".json":
		return "json"
	}
	return hookFormat(l.declaredFormat(location.Path), location.Path)
}

func hookFormat(declared format, filename string) string {
	if declared != unknownFormat && isTypeScript(filename) {
		return string(declared) + "-typescript"
	}
	return string(declared)
}

// defaultLoad ends the chain of an import's load hooks.
func (l *loader) defaultLoad(c jsbind.Call) jsbind.Value {
	location, kind := resolve.ParseURL(c.Argument(0).String()), text(c.Argument(1), "format")
	content := jsbind.Null
	switch location.Scheme {
	case "node":
		kind = "builtin"
	case "data":
		declared, body := l.readData(location)
		content = l.String(body)
		if kind == "" {
			kind = declared
		}
	case "file":
		code := l.read(location.Path)
		content = l.String(code)
		if kind == "" {
			kind = l.detectFormat(location, code)
		}
	default:
		panic(l.unsupportedScheme(location))
	}
	result := l.NewObject()
	jsbind.Define(result, "format", l.String(kind))
	jsbind.Define(result, "responseURL", c.Argument(0))
	jsbind.Define(result, "source", content)
	return result
}

func (l *loader) detectFormat(location *url.URL, code string) string {
	if kind := l.formatAt(location); kind != "" {
		return kind
	}
	filename := location.Path
	if !isCode(filename) {
		panic(l.unknownExtension(filename))
	}
	// A hook may yet mend what does not compile.
	file := source{filename, code, unknownFormat}
	compiled := l.compilationOf(file)
	l.keep(file, compiled)
	if compiled.module != nil {
		return hookFormat(moduleFormat, filename)
	}
	return hookFormat(commonJSFormat, filename)
}

// resolveThroughHooks returns the url, format and importAttributes of an import. The entry script has no parent.
func (l *loader) resolveThroughHooks(request transform.Request, parent *url.URL) jsbind.Value {
	attributes, parentURL := l.CreateObject(nil), jsbind.Undefined
	for key, value := range request.Attributes {
		jsbind.Define(attributes, key, l.String(value))
	}
	if parent != nil {
		parentURL = l.String(parent.String())
	}
	return l.Invoke(l.chains(), "resolveImport", l.String(request.Specifier), parentURL, attributes)
}

// loadThroughHooks is load while hooks see imports.
func (l *loader) loadThroughHooks(request transform.Request, parent *url.URL) *record {
	resolved := l.resolveThroughHooks(request, parent)
	location := resolve.ParseURL(text(resolved, "url"))
	if known := l.records[location.String()]; known != nil {
		return known
	}

	loaded := l.Invoke(l.chains(), "loadImport", resolved)
	m := l.recordOf(location, text(loaded, "format"), jsbind.Get(loaded, "source"))
	if m.isJSON && path.Ext(location.Path) == ".json" && text(jsbind.Get(resolved, "importAttributes"), "type") == "" &&
		!jsbind.Truthy(jsbind.Get(loaded, "shortCircuit")) {
		l.checkAttributes(m, nil)
	}
	l.records[location.String()] = m
	return m
}

// recordOf makes a module of what the load hooks have returned.
func (l *loader) recordOf(location *url.URL, kind string, content jsbind.Value) *record {
	switch kind {
	case "builtin":
		return l.builtinRecord(location)
	case "json":
		return l.jsonRecord(location, func() jsbind.Value { return l.parseJSON(filenameOf(location), content.String()) })
	case "module", "module-typescript":
		l.noteSourceMap(filenameOf(location), content.String())
		compiled, err := transform.ESModule(transform.File{Name: location.String(), Text: content.String(), TypeScript: kind != "module", Coverage: l.coverage})
		l.check(err)
		return l.addModule(location, compiled)
	case "commonjs", "commonjs-typescript":
		if jsbind.IsNullish(content) {
			return l.commonJSRecord(location, l.read(location.Path), nil)
		}
		return l.commonJSRecord(location, content.String(), &hookedModule{url: location.String(), format: kind, source: content})
	}
	panic(l.RangeError("ERR_UNKNOWN_MODULE_FORMAT", "Unknown module format: %s for URL %s", kind, location))
}

// resolveMeta is import.meta.resolve, which also names files that do not exist.
func (l *loader) resolveMeta(specifier string, parent *url.URL) (found jsbind.Value) {
	if !l.hooks.seesImports {
		location, err := l.resolver.Import(specifier, parent)
		if failure, ok := errors.AsType[*resolve.Error](err); ok && failure.URL != "" {
			return l.String(failure.URL)
		}
		l.check(err)
		return l.String(location.String())
	}
	thrown := l.Try(func() {
		found = jsbind.Get(l.resolveThroughHooks(transform.Request{Specifier: specifier}, parent), "url")
	})
	if thrown == nil {
		return found
	}
	if text(thrown, "url") == "" {
		panic(thrown)
	}
	return jsbind.Get(thrown, "url")
}

// filenameOf is what CommonJS calls the module at a URL.
func filenameOf(location *url.URL) string {
	if location.Scheme == "file" {
		return location.Path
	}
	return location.String()
}

// urlOf is the reverse of filenameOf.
func (l *loader) urlOf(filename string) string {
	switch {
	case path.IsAbs(filename):
		return resolve.FileURL(filename).String()
	case l.IsBuiltin(filename):
		return "node:" + strings.TrimPrefix(filename, "node:")
	}
	return filename
}
