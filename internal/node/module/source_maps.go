package module

import (
	"encoding/base64"
	"path"
	"strings"

	"github.com/go-sourcemap/sourcemap"

	"github.com/gonode/gonode/internal/js/stack"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

// sourceMapSupport makes stack traces follow the source maps that files name.
type sourceMapSupport struct {
	enabled, nodeModules, generatedCode bool

	// maps holds the map of each file that has been in a trace, or nil.
	maps map[*stack.Source]*sourcemap.Consumer
}

func (l *loader) addSourceMapSupport() {
	support := &l.sourceMaps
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

// followSourceMap returns the place that a position in a generated file came from.
func (l *loader) followSourceMap(source *stack.Source, at stack.Position) stack.Position {
	support := &l.sourceMaps
	if !support.enabled || !support.nodeModules && strings.Contains(source.Name, "/node_modules/") {
		return at
	}

	positions, known := support.maps[source]
	if !known {
		positions = l.readSourceMap(source)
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

// readSourceMap returns nil if a file has no usable map, which is no error.
func (l *loader) readSourceMap(source *stack.Source) *sourcemap.Consumer {
	const marker = "//# sourceMappingURL="
	start := strings.LastIndex(source.Text, marker)
	if start < 0 {
		return nil
	}
	reference, _, _ := strings.Cut(source.Text[start+len(marker):], "\n")
	reference = strings.TrimSpace(reference)

	filename := l.Host.Abs(source.Name)
	if strings.HasPrefix(source.Name, "file:") {
		filename = resolve.ParseURL(source.Name).Path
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
		return nil
	}
	positions, _ := sourcemap.Parse(resolve.FileURL(filename).String(), content)
	return positions
}
