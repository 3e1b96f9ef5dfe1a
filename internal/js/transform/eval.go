package transform

import (
	"github.com/dop251/goja/ast"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/gojaabi"
)

// Eval compiles the code of an eval, with the repairs that a file gets. The result can run
// only at that site.
func Eval(file File, site gojaabi.EvalSite) (*engine.Script, error) {
	return withFallback(file, func(u *unit) (*engine.Script, error) {
		u.site = &site
		program, err := u.parseWithDynamicImports("", "")
		if err != nil {
			return nil, err
		}
		w := newWalker(u)
		w.current.strict = site.Strict
		w.functionBody(evalBody, &ast.ParameterList{}, &program.Body, &program.DeclarationList)
		return u.compile(program, w)
	})
}
