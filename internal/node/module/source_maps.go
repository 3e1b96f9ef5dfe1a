package module

import (
	_ "embed"
	"encoding/base64"
	"path"
	"strings"

	"github.com/go-sourcemap/sourcemap"

	"github.com/gonode/gonode/internal/js/stack"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

const sourceMapMarker = "//# sourceMappingURL="

var (
	//go:embed source_map.js
	sourceMapSource string
	sourceMapScript = jsbind.NewScript("node:internal/source_map/source_map", sourceMapSource)
)

// sourceMapSupport makes stack traces follow the source maps that files name.
type sourceMapSupport struct {
	enabled, nodeModules, generatedCode bool

	// maps holds the map of each file that has been in a trace, or nil.
	maps map[*stack.Source]*sourcemap.Consumer

	// mapped holds, by name, the modules that named a map while support was enabled.
	mapped map[string]*mappedModule
}

type mappedModule struct {
	text  string
	found jsbind.Value // its SourceMap, once asked for
}

func (l *loader) addSourceMapSupport() {
	support := &l.sourceMaps
	l.Lazy(l.class, "SourceMap", func() jsbind.Value { return sourceMapScript.Run(l.Realm, nil) })
	l.Method(l.class, "findSourceMap", 1, l.findSourceMap)
	l.Method(l.class, "setSourceMapsSupport", 1, func(c jsbind.Call) jsbind.Value {
		enabled := l.CheckBool(c.Argument(0), "enabled")
		nodeModules := l.BoolOption(c.Argument(1), "nodeModules", false)
		support.generatedCode = l.BoolOption(c.Argument(1), "generatedCode", false)
		support.enabled, support.nodeModules = enabled, nodeModules
		return nil
	})
	l.Method(l.class, "getSourceMapsSupport", 0, func(jsbind.Call) jsbind.Value {
		result := l.CreateObject(nil)
		jsbind.DefineConstant(result, "enabled", l.Bool(support.enabled))
		jsbind.DefineConstant(result, "nodeModules", l.Bool(support.nodeModules))
		jsbind.DefineConstant(result, "generatedCode", l.Bool(support.generatedCode))
		return result
	})
}

func (s *sourceMapSupport) covers(name string) bool {
	return s.enabled && (s.nodeModules || !strings.Contains(name, "/node_modules/"))
}

// noteSourceMap remembers a module that is being loaded, for findSourceMap.
func (l *loader) noteSourceMap(filename, code string) {
	support := &l.sourceMaps
	if !support.covers(filename) || !strings.Contains(code, sourceMapMarker) {
		return
	}
	if support.mapped == nil {
		support.mapped = make(map[string]*mappedModule)
	}
	support.mapped[filename] = &mappedModule{text: code}
}

func (l *loader) findSourceMap(c jsbind.Call) jsbind.Value {
	filename := c.Argument(0).String()
	if strings.HasPrefix(filename, "file:") {
		filename = resolve.ParseURL(filename).Path
	}
	module := l.sourceMaps.mapped[filename]
	if module == nil {
		return nil
	}
	if module.found == nil {
		// A map that is missing or malformed is as good as none.
		l.Try(func() { module.found = l.newSourceMap(filename, module.text) })
	}
	return module.found
}

// newSourceMap makes the SourceMap of a module, with the URLs of its sources made absolute.
func (l *loader) newSourceMap(filename, code string) jsbind.Value {
	base, content := l.readSourceMap(filename, code)
	payload := l.parseJSON(base, string(content)).ToObject(l.VM)
	sources := texts(payload.Get("sources"))
	for i, name := range sources {
		sources[i] = text(l.Construct(l.VM.Get("URL"), l.String(text(payload, "sourceRoot")+name), l.String(base)), "href")
	}
	jsbind.Set(payload, "sources", l.Strings(sources))
	jsbind.Set(payload, "sourceRoot", l.String(""))

	var lengths []jsbind.Value
	for line := range strings.SplitSeq(code, "\n") {
		lengths = append(lengths, l.Int(l.ToString(l.String(line)).Length()))
	}
	options := l.NewObject()
	jsbind.Define(options, "lineLengths", l.NewArray(lengths...))
	return l.Construct(l.class.Get("SourceMap"), payload, options)
}

// followSourceMap returns the place that a position in a generated file came from.
func (l *loader) followSourceMap(source *stack.Source, at stack.Position) stack.Position {
	support := &l.sourceMaps
	if !support.covers(source.Name) {
		return at
	}

	positions, known := support.maps[source]
	if !known {
		positions, _ = sourcemap.Parse(l.readSourceMap(source.Name, source.Text)) // Having no usable map is no error.
		if support.maps == nil {
			support.maps = make(map[*stack.Source]*sourcemap.Consumer)
		}
		support.maps[source] = positions
	}
	if positions == nil {
		return at
	}

	file, _, line, column, ok := positions.Source(at.Line, at.Column-1)
	if !ok {
		return at
	}
	original := stack.Source{Name: file, Text: positions.SourceContent(file)}
	if strings.HasPrefix(file, "file:") {
		original.Name = resolve.ParseURL(file).Path
	}
	mapped := original.Locate(line, column)
	mapped.Column = column + 1 // The map may not include the text.
	return mapped
}

// sourceMapReference returns what a file says of where its map is, or "".
func sourceMapReference(code string) string {
	start := strings.LastIndex(code, sourceMapMarker)
	if start < 0 {
		return ""
	}
	reference, _, _ := strings.Cut(code[start+len(sourceMapMarker):], "\n")
	return strings.TrimSpace(reference)
}

// readSourceMap returns the URL and the text of the map that a file names, if it can be read.
func (l *loader) readSourceMap(name, code string) (string, []byte) {
	reference := sourceMapReference(code)
	if reference == "" {
		return "", nil
	}

	filename := l.Host.Abs(name)
	if strings.HasPrefix(name, "file:") {
		filename = resolve.ParseURL(name).Path
	}

	var content []byte
	var err error
	if _, encoded, inline := strings.Cut(reference, ";base64,"); inline {
		content, err = base64.StdEncoding.DecodeString(encoded)
	} else {
		filename = path.Join(path.Dir(filename), reference)
		content, err = l.resolver.Files.ReadFile(filename)
	}
	if err != nil {
		return "", nil
	}
	return resolve.FileURL(filename).String(), content
}
