package transform

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"
)

// As in Node, an import stays unless it says `type`.
const typeScriptConfig = `{"compilerOptions": {"verbatimModuleSyntax": true, "useDefineForClassFields": true}}`

func runEsbuild(file File, sourceMap api.SourceMap) (api.TransformResult, error) {
	original := newUnit(file, file.Text)
	if err := original.checkNesting(); err != nil {
		return api.TransformResult{}, err
	}

	options := api.TransformOptions{
		Sourcefile:     file.Name,
		Sourcemap:      sourceMap,
		SourcesContent: api.SourcesContentExclude,
		Supported:      map[string]bool{"using": false, "decorators": false},
		LogLevel:       api.LogLevelSilent,
	}
	if file.TypeScript {
		options.Loader = api.LoaderTS
		options.TsconfigRaw = typeScriptConfig
	}

	result := api.Transform(withoutSourceMap(file.Text), options)
	if len(result.Errors) == 0 {
		return result, nil
	}

	first := result.Errors[0]
	failure := original.errorAt(0, first.Text)
	if at := first.Location; at != nil {
		failure.Position = original.source.Locate(at.Line, at.Column)
		failure.Length = at.Length
	}
	return result, failure
}

// withoutSourceMap drops a last line that names a map. esbuild would follow that, and its own
// map would no longer lead to the text.
func withoutSourceMap(text string) string {
	start := strings.LastIndex(text, "\n//# sourceMappingURL=")
	if start < 0 || strings.ContainsAny(strings.TrimSpace(text[start:]), "\n`") {
		return text
	}
	return text[:start]
}

// lower removes types and `using` from a file.
func lower(file File) (*unit, error) {
	result, err := runEsbuild(file, api.SourceMapExternal)
	if err != nil {
		return nil, err
	}

	// Most files never appear in a stack trace, so the map is parsed late.
	parseMap := sync.OnceValues(func() (*sourcemap.Consumer, error) {
		return sourcemap.Parse("", result.Map)
	})

	isASCII := sync.OnceValue(func() bool { return utf8.RuneCountInString(file.Text) == len(file.Text) })

	u := newUnit(file, string(result.Code))
	u.originalName = func(name string) string { return unrenamed(name, file.Text) }
	u.source.Map = func(line, column int) (int, int) {
		if positions, err := parseMap(); err == nil {
			if _, _, originalLine, originalColumn, ok := positions.Source(line, column); ok {
				if !isASCII() {
					originalColumn = byteOffset(u.source.Line(originalLine), originalColumn)
				}
				return originalLine, originalColumn
			}
		}
		return 1, 0
	}
	return u, nil
}

// byteOffset converts a source map's column, which counts UTF-16 code units.
func byteOffset(line string, column int) int {
	for offset, char := range line {
		if column <= 0 {
			return offset
		}
		column -= utf16.RuneLen(char)
	}
	return len(line)
}

// unrenamed undoes what esbuild does to a name that hides another: it adds a number,
// or for a class an underscore. Its KeepNames option would put calls of a helper in
// the text of functions, which fail when that text is run elsewhere.
func unrenamed(name, source string) string {
	for shorter := name; shorter != ""; {
		switch {
		case strings.Contains(source, shorter):
			return shorter
		case unicode.IsDigit(rune(shorter[len(shorter)-1])):
			shorter = shorter[:len(shorter)-1]
		case shorter[0] == '_':
			shorter = shorter[1:]
		default:
			return name
		}
	}
	return name
}

// StripTypes returns the JavaScript in a TypeScript file.
func StripTypes(file File, inlineSourceMap bool) (string, error) {
	file.TypeScript = true
	sourceMap := api.SourceMapNone
	if inlineSourceMap {
		sourceMap = api.SourceMapInline
	}
	result, err := runEsbuild(file, sourceMap)
	return string(result.Code), err
}

// declaresUsing reports whether code seems to hold a `using` declaration.
func declaresUsing(code string) bool {
	tokens := tokenize(code)
	for i, t := range tokens[:len(tokens)-1] {
		if next := tokens[i+1]; t.text == "using" && next.kind == nameToken && !next.startsLine {
			return true
		}
	}
	return false
}
