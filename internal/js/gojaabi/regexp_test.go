package gojaabi

import (
	"slices"
	"testing"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

func checkedRuntime(t *testing.T) (*goja.Runtime, *Machine) {
	if err := Check(); err != nil {
		t.Fatal(err)
	}
	vm := goja.New()
	return vm, Install(vm)
}

func TestBothFormsOfALiteralDecodeToItsText(t *testing.T) {
	checkedRuntime(t)
	tree, _ := goja.Parse("", `f(/é\//ygi, standIn)`)
	call := tree.Body[0].(*ast.ExpressionStatement).Expression.(*ast.CallExpression)
	call.ArgumentList[1].(*ast.Identifier).Name = "/a/dv"
	compiled, err := goja.CompileAST(tree, false)
	if err != nil {
		t.Fatal(err)
	}

	var literals []string
	code := BytecodeOf(compiled)
	for pc := range code.Len() {
		if o := code.At(pc); o.Opcode == NewRegExp {
			literals = append(literals, o.Name.String())
		}
	}
	if want := []string{`/é\//giy`, "/a/dv"}; !slices.Equal(literals, want) {
		t.Errorf("got %q, want %q", literals, want)
	}
}

func TestIteratorPrototypeIsThatOfArrayIterators(t *testing.T) {
	vm, _ := checkedRuntime(t)
	iterator, _ := vm.RunString("[].values()")
	if iterator.(*goja.Object).Prototype().Prototype() != IteratorPrototype(vm) {
		t.Error("it is another object")
	}
}
