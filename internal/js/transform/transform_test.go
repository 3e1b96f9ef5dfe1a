package transform_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gonode/gonode/internal/js/transform"
)

func TestSyntaxErrorsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"let a = ;":                    "f:1:9: Unexpected token ';'",
		"\uFEFF'é🎉';\r\n'é🎉' x":        "f:2:7: Unexpected identifier 'x'",
		"if (a) {":                     "f:1:9: Unexpected end of input",
		"}); (function () {":           "f:1:1: Unexpected token '}'",
		"\nimport 'x'":                 "f:2:1: Cannot use import statement outside a module",
		"import('x'); await nothing()": "f:1:14: await is only valid in async functions and the top level bodies of modules",
	} {
		if _, err := transform.Function(transform.File{Name: "f", Text: text}); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestDeepTypeScriptIsRefused(t *testing.T) {
	_, err := transform.Script(transform.File{Text: strings.Repeat("[", 1e6), TypeScript: true})
	if failure, ok := errors.AsType[*transform.SyntaxError](err); !ok || !failure.TooDeep {
		t.Errorf("got %v", err)
	}
}

func TestKeywordsInsideLiteralsAreNotImports(t *testing.T) {
	module, err := transform.ESModule(transform.File{Text: `
		// import "comment"
		const a = "import 'string'", b = /import "regexp"/, c = ` + "`${{ import: `import 'x'` }.import} import 'y'`" + `
		if (a) /export '/.test(a / 2 / 1)
		class Loader { import(name) { return import(name) } }
		import real from 'real'
		export default
		async function () {}
		export { a as "b c", real }`})
	if err != nil {
		t.Fatal(err)
	}
	if len(module.Requests) != 1 || !slices.Equal(module.Exports, []string{"default", "b c"}) || len(module.Reexports) != 1 {
		t.Errorf("got %+v", module.Interface)
	}
}

func TestRandomTokensNeverPanic(t *testing.T) {
	words := strings.Fields("import export default from as with * * { } { } ( ) ( ) [ ] , ; ; . : = => a b meta 'x' ' ` ${ / \\ " +
		"async await function class extends const var using for of yield return if switch case static #p")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			text.WriteString(words[random.IntN(len(words))] + " \n"[random.IntN(8)/7:][:1])
		}
		file := transform.File{Text: text.String()}
		func() {
			defer func() {
				if failure := recover(); failure != nil {
					t.Fatalf("%q: %v", file.Text, failure)
				}
			}()
			// Nearly all are syntax errors, which is fine.
			_, _ = transform.ESModule(file)
			_, _ = transform.Function(file)
			_, _ = transform.Script(file)
			transform.CommonJSExports(file.Text)
		}()
	}
}
