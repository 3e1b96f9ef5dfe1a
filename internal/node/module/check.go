package module

import (
	"strings"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

// CheckFile throws the syntax error in an entry script, if it has one.
func CheckFile(r *jsbind.Realm, path string) {
	l := loaderOf(r)
	l.preload(func() {
		path = r.Host.Abs(path)
		filename := l.find(resolve.Requirement{Specifier: path, Extensions: l.extensions()}, true)
		if filename == "" {
			panic(r.Error("MODULE_NOT_FOUND", "Cannot find module '%s'", path))
		}
		l.check(source{filename, l.read(filename), l.declaredFormat(filename)}.compile(nil).err)
	})
}

// CheckSource is CheckFile for the text of standard input.
func CheckSource(r *jsbind.Realm, name, text string) {
	l := loaderOf(r)
	inputType, _ := r.Host.Flag("input-type")
	inputType, typed := strings.CutSuffix(inputType, "-typescript")
	if typed {
		name += ".ts"
	}
	l.preload(func() {
		if format(inputType) != moduleFormat {
			l.check(source{name, text, format(inputType)}.compile(nil).err)
			return
		}
		_, err := transform.ESModule(transform.File{Name: name, Text: text, TypeScript: typed})
		l.check(err)
	})
}
