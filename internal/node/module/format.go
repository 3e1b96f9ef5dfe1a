package module

import (
	"errors"
	"path"

	"github.com/gonode/gonode/internal/engine"
	"github.com/gonode/gonode/internal/resolve"
	"github.com/gonode/gonode/internal/transform"
)

// A format is how a file is to be run. Its values are those of package.json's "type".
type format string

const (
	unknownFormat  format = ""
	commonJSFormat format = "commonjs"
	moduleFormat   format = "module"
)

// declaredFormat is what a file's extension or package says about it.
func (l *loader) declaredFormat(filename string) format {
	switch path.Ext(filename) {
	case ".cjs", ".cts":
		return commonJSFormat
	case ".mjs", ".mts":
		return moduleFormat
	case ".js", ".ts", "":
		pkg, err := l.resolver.Scope(path.Dir(filename))
		l.check(err)
		if pkg != nil {
			return format(pkg.Type)
		}
	}
	return unknownFormat
}

func isTypeScript(filename string) bool {
	extension := path.Ext(filename)
	return extension == ".ts" || extension == ".cts" || extension == ".mts"
}

func compileCommonJS(filename, text string) (*engine.Script, error) {
	file := transform.File{Name: filename, Text: text, TypeScript: isTypeScript(filename)}
	return transform.Function(file, "exports", "require", "module", "__filename", "__dirname")
}

// compileEither compiles a file in its declared format. One that declares none is
// CommonJS, unless it is only valid as an ES module. One result is nil.
func (l *loader) compileEither(filename, text string, declared format) (*engine.Script, *transform.Module) {
	var scriptErr error
	if declared != moduleFormat {
		script, err := compileCommonJS(filename, text)
		if err == nil || declared == commonJSFormat {
			l.check(err)
			return script, nil
		}
		scriptErr = err
	}

	module, err := transform.ESModule(transform.File{Name: resolve.FileURL(filename).String(), Text: text, TypeScript: isTypeScript(filename)})
	if failure, ok := errors.AsType[*transform.SyntaxError](scriptErr); ok && err != nil && !failure.ModuleSyntax {
		err = scriptErr
	}
	l.check(err)
	return nil, module
}
