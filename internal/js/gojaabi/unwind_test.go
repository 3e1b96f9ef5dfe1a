package gojaabi

import (
	"testing"

	"github.com/dop251/goja"
)

func TestTryCatchesWhatGojasDoes(t *testing.T) {
	vm := goja.New()
	Install(vm)
	m := MachineOf(vm)
	closed := evaluate(t, vm, "var closed = []; closed").(*goja.Object)
	thrower, _ := ImplementationOf(evaluate(t, vm, `() => {
		for (const item of { [Symbol.iterator]: () => ({ next: () => ({}), return: () => closed.push(1) }) }) throw "in a loop";
	}`).(*goja.Object)).AssertCallable()

	for name, body := range map[string]func(){
		"a value":  func() { panic(vm.ToValue(1)) },
		"a script": func() { thrower(goja.FunctionCall{This: Undefined}) },
	} {
		barrier, height := m.Barrier(), m.Height()
		if got, want := m.Try(body), vm.Try(body).Value(); !want.SameAs(got) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
		if m.Barrier() != barrier || m.Height() != height {
			t.Errorf("%s has changed the stacks", name)
		}
	}
	if count := closed.Get("length").ToInteger(); count != 2 {
		t.Errorf("the loop was closed %d times, want 2", count)
	}
}

func TestTryLetsOtherPanicsThrough(t *testing.T) {
	vm := goja.New()
	Install(vm)
	m := MachineOf(vm)
	barrier := m.Barrier()
	defer func() {
		if cause := recover(); cause != "not a value" || m.Barrier() != barrier {
			t.Errorf("recovered %v, with the stacks at %v", cause, m.Barrier())
		}
	}()
	m.Try(func() { panic("not a value") })
}
