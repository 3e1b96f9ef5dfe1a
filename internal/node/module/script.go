package module

import (
	"net/url"
	"path"
	"strings"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/stack"
	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

// CompileEvalsOf gives the code of a realm's eval and Function the repairs that a file gets, and an import().
func CompileEvalsOf(r *jsbind.Realm) {
	r.Engine.OnEval(func(code string, site gojaabi.EvalSite) *engine.Script {
		return CompileWith(r, transform.File{Name: stack.EvalName, Text: code}, func(file transform.File) (*engine.Script, error) {
			return transform.Eval(file, site)
		})
	})
	r.Engine.OnNewFunction(func(expression string) jsbind.Value {
		return r.Engine.RunScriptAs(CompileScript(r, transform.File{Name: stack.EvalName, Text: expression}), r.Engine.Referrer())
	})
	r.Engine.DeclareGlobal(transform.ImportName, r.NewFunction("import", 1, func(c jsbind.Call) jsbind.Value {
		return loaderOf(r).importFromScript(r, c)
	}))
}

// CompileScript compiles global code, or throws its syntax error.
func CompileScript(r *jsbind.Realm, file transform.File) *engine.Script {
	return CompileWith(r, file, transform.Script)
}

// CompileWith is CompileScript for another of package transform's compilers.
func CompileWith[T any](r *jsbind.Realm, file transform.File, compile func(transform.File) (T, error)) T {
	if l := loaderOf(r); file.Name != stack.EvalName {
		file.Coverage = l.coverage
	}
	result, err := compile(file)
	check(r, err)
	return result
}

// importFromScript is the import() of global code. The referrer that a script was run with is a
// function that does it. Without one, specifiers are relative to the nearest file on the call stack.
func (l *loader) importFromScript(context *jsbind.Realm, c jsbind.Call) jsbind.Value {
	if referrer := l.Engine.Referrer(); referrer != nil {
		return l.importThrough(context, referrer, c)
	}
	for _, frame := range l.Engine.Stack.CallStack(4) {
		if location := urlOfScript(frame.SrcName()); location != nil {
			return l.dynamicImport(c, location)
		}
	}
	return ImportFrom(l.Realm, "", c)
}

// importThrough leaves an import() to a function, which gets the specifier and an object of attributes.
func (l *loader) importThrough(context *jsbind.Realm, function *jsbind.Object, c jsbind.Call) jsbind.Value {
	return context.Async(func(result *jsbind.Deferred) {
		specifier := l.Engine.ToString(c.Argument(0))
		attributes := l.attributesObject(l.importAttributes(c.Argument(1)))
		result.Resolve(l.Engine.CallMethod(function, jsbind.Undefined, specifier, attributes))
	})
}

// ImportFrom is import() in a script of some name. Unless that is a path or a file URL, specifiers
// are relative to the working directory.
func ImportFrom(r *jsbind.Realm, name string, c jsbind.Call) (promise jsbind.Value) {
	location := urlOfScript(name)
	if location == nil {
		location = resolve.FileURL(path.Join(r.Host.Dir, "[eval]"))
	}
	return loaderOf(r).dynamicImport(c, location)
}

func urlOfScript(name string) *url.URL {
	switch {
	case path.IsAbs(name):
		return resolve.FileURL(name)
	case strings.HasPrefix(name, "file:"):
		return resolve.ParseURL(name)
	}
	return nil
}
