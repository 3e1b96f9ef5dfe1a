package module

import (
	"net/url"
	"path"
	"strings"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

const (
	wrapperStart = "(function (exports, require, module, __filename, __dirname) { "
	wrapperEnd   = "\n});"
)

// Module builds node:module: the Module class, with the members that loading
// itself does not need.
func Module(r *jsbind.Realm) jsbind.Value {
	l := loaderOf(r)
	jsbind.Define(l.class, "Module", l.class)
	jsbind.Define(l.class, "builtinModules", r.Invoke(r.Intrinsic("Object"), "freeze", r.Strings(r.Builtins())))

	r.Method(l.class, "isBuiltin", 1, func(c jsbind.Call) jsbind.Value {
		return r.Bool(goja.IsString(c.Argument(0)) && r.IsBuiltin(c.Argument(0).String()))
	})
	r.Method(l.class, "createRequire", 1, l.createRequire)
	r.Method(l.class, "findPackageJSON", 2, l.findPackageJSON)
	r.Method(l.class, "stripTypeScriptTypes", 1, l.stripTypes)
	r.Method(l.class, "syncBuiltinESMExports", 0, func(jsbind.Call) jsbind.Value {
		for _, m := range l.records {
			if m.refresh != nil {
				m.refresh()
			}
		}
		return nil
	})

	l.addHooks()
	l.addInternals()
	l.addCompileCache()
	l.addSourceMapSupport()
	return l.class
}

// addInternals adds the undocumented members that tools have come to use.
func (l *loader) addInternals() {
	jsbind.Define(l.class, "_pathCache", l.CreateObject(nil))
	jsbind.DefineHidden(l.class, "wrapper", l.Strings([]string{wrapperStart, wrapperEnd}))
	jsbind.DefineHidden(l.class, "wrap", l.NewFunction("wrap", 1, func(c jsbind.Call) jsbind.Value {
		wrapper := l.class.Get("wrapper")
		return l.String(text(wrapper, "0") + c.Argument(0).String() + text(wrapper, "1"))
	}))

	l.Method(l.class, "_initPaths", 0, func(jsbind.Call) jsbind.Value {
		l.initPaths()
		return nil
	})
	l.Method(l.class, "_preloadModules", 1, func(c jsbind.Call) jsbind.Value {
		for _, specifier := range texts(c.Argument(0)) {
			Require(l.Realm, specifier)
		}
		return nil
	})
	l.Method(l.class, "_findPath", 3, func(c jsbind.Call) jsbind.Value {
		request := resolve.Requirement{Specifier: c.Argument(0).String(), Directories: texts(c.Argument(1)), Extensions: l.extensions()}
		if found := l.find(request, jsbind.Truthy(c.Argument(2))); found != "" {
			return l.String(found)
		}
		return l.Bool(false)
	})
	l.Method(l.class, "_stat", 1, func(c jsbind.Call) jsbind.Value {
		switch info, err := l.resolver.Files.Stat(l.Host.Abs(c.Argument(0).String())); {
		case err != nil:
			return l.Int(-int(syscall.ENOENT))
		case info.IsDir():
			return l.Int(1)
		}
		return l.Int(0)
	})
}

// locationOf accepts an absolute path, or a file's URL as a string or an object.
func locationOf(value jsbind.Value) (*url.URL, bool) {
	given := text(value, "href")
	if goja.IsString(value) {
		given = value.String()
	}
	if path.IsAbs(given) {
		return resolve.FileURL(given), true
	}
	return resolve.ParseURL(given), strings.HasPrefix(given, "file:")
}

func (l *loader) createRequire(c jsbind.Call) jsbind.Value {
	location, ok := locationOf(c.Argument(0))
	if !ok {
		panic(l.InvalidArgValue("filename", c.Argument(0), "must be a file URL object, file URL string, or absolute path string"))
	}
	filename := location.Path
	if strings.HasSuffix(filename, "/") {
		filename += "noop.js"
	}
	return l.newRequire(l.moduleAt(filename))
}

func (l *loader) findPackageJSON(c jsbind.Call) jsbind.Value {
	if len(c.Arguments) == 0 {
		panic(l.MissingArgs("specifier"))
	}
	base, ok := locationOf(c.Argument(1))
	if jsbind.IsUndefined(c.Argument(1)) {
		base = resolve.FileURL(l.Host.Dir + "/")
	} else if !ok {
		panic(l.InvalidArgType("base", c.Argument(1), "string", "URL"))
	}

	pkg, err := l.resolver.PackageOf(c.Argument(0).String(), base)
	l.check(err)
	if pkg == nil {
		return nil
	}
	return l.String(pkg.Path())
}

func (l *loader) stripTypes(c jsbind.Call) jsbind.Value {
	if !l.warnedOfStripping {
		l.warnedOfStripping = true
		l.Warn("stripTypeScriptTypes is an experimental feature and might change at any time", "ExperimentalWarning", "")
	}
	code, options := l.CheckString(c.Argument(0), "code"), c.Argument(1)
	if !jsbind.IsUndefined(options) {
		l.CheckObject(options, "options")
	}
	mode := l.CheckOneOf(l.String(l.StringOption(options, "mode", "strip")), "options.mode", "strip", "transform")
	sourceMap, sourceURL := l.BoolOption(options, "sourceMap", false), l.StringOption(options, "sourceUrl", "")
	if sourceMap && mode == "strip" {
		panic(l.InvalidArgValue("options.sourceMap", l.Bool(true), "must be one of: false, undefined"))
	}

	stripped, err := transform.StripTypes(transform.File{Name: sourceURL, Text: code}, sourceMap)
	l.check(err)
	if sourceURL != "" && !sourceMap {
		stripped += "\n//# sourceURL=" + sourceURL
	}
	return l.String(stripped)
}

// addCompileCache reports that there is no cache: goja's programs cannot be saved.
func (l *loader) addCompileCache() {
	statuses, constants := l.CreateObject(nil), l.CreateObject(nil)
	for i, name := range []string{"FAILED", "ENABLED", "ALREADY_ENABLED", "DISABLED"} {
		jsbind.DefineConstant(statuses, name, l.Int(i))
	}
	jsbind.DefineConstant(constants, "compileCacheStatus", statuses)
	jsbind.Define(l.class, "constants", constants)

	l.Method(l.class, "enableCompileCache", 1, func(jsbind.Call) jsbind.Value {
		result := l.NewObject()
		jsbind.Define(result, "status", statuses.Get("FAILED"))
		jsbind.Define(result, "message", l.String("gonode has no compile cache"))
		return result
	})
	l.Method(l.class, "getCompileCacheDir", 0, func(jsbind.Call) jsbind.Value { return nil })
	l.Method(l.class, "flushCompileCache", 0, func(jsbind.Call) jsbind.Value { return nil })
}
