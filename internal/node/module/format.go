package module

import (
	"errors"
	"path"
	"slices"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/lib/coverage"
	"github.com/gonode/gonode/internal/lib/resolve"
)

// A format is how a file is to be run. Its values are those of package.json's "type".
type format string

const (
	unknownFormat  format = ""
	commonJSFormat format = "commonjs"
	moduleFormat   format = "module"
)

// declaredFormat is what a file's extension or package says about it.
func declaredFormat(resolver *resolve.Resolver, filename string) (format, error) {
	switch path.Ext(filename) {
	case ".cjs", ".cts":
		return commonJSFormat, nil
	case ".mjs", ".mts":
		return moduleFormat, nil
	case ".js", ".ts", "":
		pkg, err := resolver.Scope(path.Dir(filename))
		if pkg == nil {
			return unknownFormat, err
		}
		return format(pkg.Type), nil
	}
	return unknownFormat, nil
}

func (l *loader) declaredFormat(filename string) format {
	declared, err := declaredFormat(&l.resolver, filename)
	l.check(err)
	return declared
}

// isCode reports whether import can run a file, going by its extension.
func isCode(filename string) bool {
	return isTypeScript(filename) || slices.Contains([]string{".js", ".mjs", ".cjs", ""}, path.Ext(filename))
}

func isTypeScript(filename string) bool {
	return slices.Contains([]string{".ts", ".cts", ".mts"}, path.Ext(filename))
}

// A source is everything that decides what a file compiles to.
type source struct {
	filename, text string
	declared       format
}

// A compilation has one of its fields set.
type compilation struct {
	commonJS *transform.Body
	module   *transform.Module
	err      error
}

// compile compiles a file in its declared format. One that declares none is
// CommonJS, unless it is only valid as an ES module.
func (s source) compile(recording *coverage.Recording) (result compilation) {
	file := transform.File{Name: s.filename, Text: s.text, TypeScript: isTypeScript(s.filename), Coverage: recording}
	if s.declared != moduleFormat {
		result.commonJS, result.err = transform.Function(file, "exports", "require", "module", "__filename", "__dirname")
		if result.err == nil || s.declared == commonJSFormat {
			return result
		}
	}

	file.Name = resolve.FileURL(s.filename).String()
	module, err := transform.ESModule(file)
	if failure, ok := errors.AsType[*transform.SyntaxError](result.err); ok && err != nil && !failure.ModuleSyntax {
		return result
	}
	return compilation{module: module, err: err}
}

// compileSource compiles a file, or throws its syntax error.
func (l *loader) compileSource(s source) compilation {
	l.noteSourceMap(s.filename, s.text)
	result := l.compilationOf(s)
	l.check(result.err)
	return result
}

func (l *loader) compilationOf(s source) compilation {
	if l.coverage != nil {
		return s.compile(l.coverage)
	}
	return l.shared.get(s, func() compilation { return l.ahead.compile(s, &l.resolver) })
}

// keep saves a compilation that will be wanted again. One with counters is made anew.
func (l *loader) keep(s source, result compilation) {
	if l.coverage == nil {
		l.ahead.keep(s, result)
	}
}
