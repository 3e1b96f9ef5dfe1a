package gojaabi

import (
	"testing"

	"github.com/dop251/goja"
)

func TestEvalSiteSeesItsScopes(t *testing.T) {
	vm, m := checkedRuntime(t)
	compiles := func(site EvalSite, code string) bool {
		tree, _ := goja.Parse("", code)
		_, err := site.Compile(tree)
		return err == nil
	}

	visited := false
	_ = vm.Set("visit", func() {
		visited = true
		direct, indirect := m.EvalSite(true, false), m.EvalSite(false, false)
		if !direct.ForbidsVar("inner") || direct.ForbidsVar("variable") || direct.ForbidsVar("outer") {
			t.Error("a direct eval must mind just the lexical names of its function")
		}
		if !indirect.ForbidsVar("outer") || indirect.ForbidsVar("inner") {
			t.Error("an indirect eval must mind just the global ones")
		}
		if !compiles(direct, "new.target") || compiles(indirect, "new.target") {
			t.Error("new.target must compile only within the function")
		}
	})
	if _, err := vm.RunString(`let outer; (function () { var variable; { let inner; eval(""); visit(); } })()`); err != nil || !visited {
		t.Fatal(err, visited)
	}
}
