package module

import (
	"encoding/base64"
	"net/url"
	"path"
	"strings"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

// A record is a module in the graph of imports. It has either compiled code, or
// a run function that fills in the values of a built-in, JSON or CommonJS module.
type record struct {
	url      *url.URL
	compiled *transform.Module
	run      func()
	main     bool
	isJSON   bool

	// context is set for a module of node:vm, whose dependencies a script supplies.
	context *jsbind.Realm

	// getters holds a function for each export that is the module's own.
	getters map[string]jsbind.Func

	// refresh forgets the values that a built-in's getters have read.
	refresh func()

	forwarded    *forwards // nil until a re-export is looked up
	dependencies []*record
	generator    *jsbind.Object
	linked       bool
	namespace    *namespace
	required     jsbind.Value

	evaluation
}

// load returns the record of a requested module, without its dependencies.
func (l *loader) load(request transform.Request, parent *url.URL) *record {
	if l.hooks.seesImports {
		return l.loadThroughHooks(request, parent)
	}
	key := [2]string{parent.String(), request.Specifier}
	loaded := l.imported[key]
	if loaded == nil {
		location, err := l.resolver.Import(request.Specifier, parent)
		l.check(err)
		loaded = l.records[location.String()]
		if loaded == nil {
			loaded = l.fetch(location)
		}
		l.records[location.String()], l.imported[key] = loaded, loaded
	}
	l.checkAttributes(loaded, request.Attributes)
	return loaded
}

func (l *loader) fetch(location *url.URL) *record {
	switch location.Scheme {
	case "file":
		return l.fetchFile(location)
	case "node":
		return l.builtinRecord(location)
	case "data":
		kind, body := l.readData(location)
		return l.recordOf(location, kind, l.String(body))
	}
	panic(l.unsupportedScheme(location))
}

func (l *loader) unsupportedScheme(location *url.URL) jsbind.Value {
	return l.Error("ERR_UNSUPPORTED_ESM_URL_SCHEME",
		"Only URLs with a scheme in: file, data, and node are supported by the default ESM loader. Received protocol '%s:'", location.Scheme)
}

func (l *loader) unknownExtension(filename string) jsbind.Value {
	return l.TypeError("ERR_UNKNOWN_FILE_EXTENSION", `Unknown file extension "%s" for %s`, path.Ext(filename), filename)
}

func (l *loader) fetchFile(location *url.URL) *record {
	filename := location.Path
	if path.Ext(filename) == ".json" {
		return l.jsonRecord(location, func() jsbind.Value { return l.requireFile(filename) })
	}
	if !isCode(filename) {
		panic(l.unknownExtension(filename))
	}

	file := source{filename, l.read(filename), l.declaredFormat(filename)}
	if file.declared != commonJSFormat {
		compiled := l.compileSource(file)
		if compiled.module != nil {
			return l.addModule(location, compiled.module)
		}
		l.keep(file, compiled)
	}
	return l.commonJSRecord(location, file.text, nil)
}

// readData returns the format and the text of a data: URL.
func (l *loader) readData(location *url.URL) (string, string) {
	header, body, _ := strings.Cut(location.Opaque, ",")
	if decoded, err := url.PathUnescape(body); err == nil {
		body = decoded
	}
	if strings.HasSuffix(header, ";base64") {
		decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(body, "="))
		if err != nil {
			panic(l.TypeError("ERR_INVALID_URL", "Invalid URL"))
		}
		body = string(decoded)
	}

	switch kind, _, _ := strings.Cut(header, ";"); kind {
	case "text/javascript", "application/javascript":
		return "module", body
	case "application/json":
		return "json", body
	default:
		return kind, body
	}
}

// addModule makes a compiled module's scope, in which only its functions exist yet.
func (l *loader) addModule(location *url.URL, compiled *transform.Module) *record {
	m := &record{url: location, compiled: compiled}
	l.start(m, l.Engine.RunScript(compiled.Script), l.importKeyword(m))
	l.records[location.String()] = m
	return m
}

// start calls what running a module's program has given, and collects the module's getters.
func (l *loader) start(m *record, wrapper jsbind.Value, keyword *jsbind.Object) {
	m.generator = l.Engine.CallMethod(wrapper, jsbind.Undefined, keyword).(*jsbind.Object)
	m.getters = make(map[string]jsbind.Func, len(m.compiled.Exports))
	getters := jsbind.Get(l.Invoke(m.generator, "next"), "value").(*jsbind.Object)
	for i, getter := range jsbind.Items(getters) {
		m.getters[m.compiled.Exports[i]], _ = jsbind.AsFunc(getter)
	}
}

func (l *loader) checkAttributes(m *record, attributes map[string]string) {
	for key, value := range attributes {
		if key != "type" || value != "json" {
			panic(l.TypeError("ERR_IMPORT_ATTRIBUTE_UNSUPPORTED", `Import attribute "%s" with value "%s" is not supported`, key, value))
		}
	}
	if m.isJSON && len(attributes) == 0 {
		panic(l.TypeError("ERR_IMPORT_ATTRIBUTE_MISSING", `Module "%s" needs an import attribute of "type: json"`, m.url))
	}
	if !m.isJSON && len(attributes) > 0 {
		panic(l.TypeError("ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE", `Module "%s" is not of type "json"`, m.url))
	}
}

// importKeyword makes the function behind a module's import(), whose meta
// property is its import.meta.
func (l *loader) importKeyword(m *record) *jsbind.Object {
	keyword := l.NewFunction("import", 1, func(c jsbind.Call) jsbind.Value { return l.dynamicImport(c, m.url) })
	l.HiddenLazy(keyword, "meta", func() jsbind.Value {
		meta := l.CreateObject(nil)
		if m.url.Scheme == "file" {
			jsbind.Define(meta, "dirname", l.String(path.Dir(m.url.Path)))
			jsbind.Define(meta, "filename", l.String(m.url.Path))
		}
		jsbind.Define(meta, "main", l.Bool(m.main))
		l.Method(meta, "resolve", 1, func(c jsbind.Call) jsbind.Value {
			parent := m.url
			if l.Host.HasFlag("experimental-import-meta-resolve") && !jsbind.IsNullish(c.Argument(1)) {
				parent = resolve.ParseURL(c.Argument(1).String())
			}
			return l.resolveMeta(c.Argument(0).String(), parent)
		})
		jsbind.Define(meta, "url", l.String(m.url.String()))
		return meta
	})
	return keyword
}
