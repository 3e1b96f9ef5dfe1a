package module

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

// wholeExports is the export through which either system names the other's
// module.exports.
const wholeExports = "module.exports"

// syntheticRecord makes a module that exports the result of read for each name.
func (l *loader) syntheticRecord(location *url.URL, names []string, read func(name string) jsbind.Value) *record {
	m := &record{url: location, getters: make(map[string]jsbind.Func, len(names)), run: func() {}}
	for _, name := range names {
		m.getters[name] = l.NewFunc(func(jsbind.Call) jsbind.Value { return jsbind.OrUndefined(read(name)) })
	}
	return m
}

// builtinRecord reads each export when it is first wanted, since many are built
// on first use.
func (l *loader) builtinRecord(location *url.URL) *record {
	exports := l.Require(location.String()).ToObject(l.VM)
	values := map[string]jsbind.Value{}
	m := l.syntheticRecord(location, append(objects.Keys(exports), "default"), func(name string) jsbind.Value {
		if name == "default" {
			return exports
		}
		value, read := values[name]
		if !read {
			value = exports.Get(name)
			values[name] = value
		}
		return value
	})
	m.refresh = func() { clear(values) }
	return m
}

func (l *loader) jsonRecord(location *url.URL, parse func() jsbind.Value) *record {
	var value jsbind.Value
	m := l.syntheticRecord(location, []string{"default"}, func(string) jsbind.Value { return value })
	m.isJSON = true
	m.run = func() { value = parse() }
	return m
}

// commonJSRecord exports the names that can be seen in a module's source, with the
// values that they have once it has run. Hooked is nil unless hooks gave the source.
func (l *loader) commonJSRecord(location *url.URL, code string, hooked *hookedModule) *record {
	filename := filenameOf(location)
	names := l.commonJSNames(filename, code, map[string]bool{})
	values := make(map[string]jsbind.Value, len(names))
	m := l.syntheticRecord(location, append(names, "default", wholeExports), func(name string) jsbind.Value { return values[name] })

	m.run = func() {
		var exports jsbind.Value
		if hooked != nil {
			exports = l.requireResolved(filename, jsbind.Undefined, m.main, hooked)
		} else {
			exports = l.Invoke(l.class, "_load", l.String(filename), jsbind.Undefined, l.Bool(m.main))
		}
		for _, name := range names {
			// A getter that throws leaves its export undefined.
			l.Try(func() { values[name] = jsbind.Get(exports, name) })
		}
		values["default"], values[wholeExports] = exports, exports
	}
	return m
}

func (l *loader) requireFile(filename string) jsbind.Value {
	return l.Invoke(l.class, "_load", l.String(filename), jsbind.Undefined, l.Bool(false))
}

func (l *loader) commonJSNames(filename, code string, seen map[string]bool) []string {
	seen[filename] = true
	names, reexports := transform.CommonJSExports(code)

	for _, specifier := range reexports {
		// A module that cannot be found is reported when it is required.
		found, _ := l.resolver.Require(usualRequirement(specifier, filename))
		if extension := path.Ext(found); !seen[found] && !l.IsBuiltin(specifier) && (extension == ".js" || extension == ".cjs") {
			names = append(names, l.commonJSNames(found, l.read(found), seen)...)
		}
	}
	return names
}

// requireModule finishes a require that turned out to name an ES module.
func (l *loader) requireModule(module *jsbind.Object, filename string, compiled *transform.Module) {
	location := resolve.FileURL(l.Host.Abs(filename))
	m := l.records[location.String()]
	if m == nil || m.compiled == nil {
		m = l.addModule(location, compiled)
	}
	if module == l.main {
		l.setMain(jsbind.Undefined)
		l.Check(l.table("_cache").Delete(filename))
		l.runMainModule(m)
		return
	}

	from := ""
	if state := jsbind.OwnStateOf[moduleState](module); state != nil {
		from = cmp.Or(text(state.parent, "filename"), text(state.parent, "id"))
	}
	l.link(m)
	if m.graphAwaits(map[*record]bool{}) {
		panic(l.Error("ERR_REQUIRE_ASYNC_MODULE", "require() cannot be used on an ESM graph with top-level await. "+
			"Use import() instead.\n  From %s \n  Requiring %s ", from, filename))
	}
	if m.status == evaluating {
		panic(l.Error("ERR_REQUIRE_CYCLE_MODULE", "Cannot require() ES Module %s in a cycle. (from %s)", filename, from))
	}
	l.evaluate(m)
	jsbind.Set(module, "exports", l.requiredValue(m))
}

// requiredValue is what require returns for an ES module. With a default export
// that is a namespace marked __esModule, which compiled importers look for.
func (l *loader) requiredValue(m *record) jsbind.Value {
	exports := l.namespaceOf(m)
	if whole, ok := exports.getters[wholeExports]; ok {
		return whole.Call(jsbind.Undefined)
	}
	if !exports.getters["default"].Valid() || exports.getters["__esModule"].Valid() {
		return exports.object
	}

	if m.required == nil {
		marked := l.newNamespace()
		maps.Copy(marked.getters, exports.getters)
		marked.getters["__esModule"] = l.NewFunc(func(jsbind.Call) jsbind.Value { return l.Bool(true) })
		marked.seal()
		marked.refresh()
		m.required = marked.object
	}
	return m.required
}

func (m *record) graphAwaits(seen map[*record]bool) bool {
	if m.compiled == nil || seen[m] {
		return false
	}
	seen[m] = true
	return m.compiled.Async || slices.ContainsFunc(m.dependencies, func(d *record) bool { return d.graphAwaits(seen) })
}

// explainCommonJSName adds the likely cause to the error of an ES module that used
// one of CommonJS's variables.
func (l *loader) explainCommonJSName(thrown jsbind.Value) {
	if !jsbind.IsError(thrown) || text(thrown, "name") != "ReferenceError" {
		return
	}
	message := text(thrown, "message")
	switch name, _ := strings.CutSuffix(message, " is not defined"); name {
	case "require":
		jsbind.Set(thrown.(*jsbind.Object), "message", l.String(message+" in ES module scope, you can use import instead"))
	case "module", "exports", "__filename", "__dirname":
		jsbind.Set(thrown.(*jsbind.Object), "message", l.String(message+" in ES module scope"))
	}
}
