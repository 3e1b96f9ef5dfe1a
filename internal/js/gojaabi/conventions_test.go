package gojaabi

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"
)

// Each test here states something that the project relies on, and that no layout shows.

func evaluate(t *testing.T, vm *goja.Runtime, source string) goja.Value {
	t.Helper()
	value, err := vm.RunString(source)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// bodyOf decodes the first function in source.
func bodyOf(source string) (operations []Operation) {
	script := BytecodeOf(goja.MustCompile("", source, false))
	for pc := range script.Len() {
		if o := script.At(pc); o.Opcode == NewFunction {
			body := Operands[FunctionOperands](&o).Prg
			for pc := range body.Len() {
				operations = append(operations, body.At(pc))
			}
			break
		}
	}
	return operations
}

func requireOpcodes(t *testing.T, source string, want ...Opcode) []Operation {
	t.Helper()
	operations := bodyOf(source)
	var got []Opcode
	for _, o := range operations[1:] {
		got = append(got, o.Opcode)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%s has the opcodes %v, want %v", source, got, want)
	}
	return operations[1:]
}

// A probe is an instruction that looks at the machine.
type probe func(*Machine)

func (p probe) Exec(m *Machine) {
	p(m)
	m.Advance()
}

// runWithProbe puts a probe in place of a script's `null`, and of the instruction that drops it.
func runWithProbe(t *testing.T, source string, look probe) goja.Value {
	compiled := goja.MustCompile("", source, false)
	var insert func(*Bytecode)
	insert = func(p *Bytecode) {
		for pc := range p.Len() {
			o := p.At(pc)
			if child := o.Children()[0]; child != nil {
				insert(child)
			}
			if o.Opcode == Constant && IsNull(o.Constant()) {
				p.code[pc] = probe(func(m *Machine) {
					look(m)
					m.Push(Null)
				})
			}
		}
	}
	insert(BytecodeOf(compiled))

	vm := goja.New()
	Install(vm)
	value, err := vm.RunProgram(compiled)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestAFrameIsItsCalleeReceiverArgumentsAndVariables(t *testing.T) {
	var seen []string
	runWithProbe(t, "(function f(a, b) { 'use strict'; var c = 'c'; return [c, this, null] }).call('this', 'a', 'b')", func(m *Machine) {
		seen = append(seen, m.Callee().(*goja.Object).Get("name").String())
		for slot := range 4 {
			seen = append(seen, m.Slot(slot).String())
		}
	})
	if want := []string{"f", "this", "a", "b", "c"}; !slices.Equal(seen, want) {
		t.Errorf("got %q, want %q", seen, want)
	}
}

func TestACallsOperandsAreItsReceiverFunctionAndArguments(t *testing.T) {
	call := requireOpcodes(t, "(a, b) => a.f(b)", LoadSlot, GetProperty, LoadSlot, Call, Return)
	if !call[1].Is(Callee) || call[1].Effect() != (Effect{1, 2}) || call[3].Effect() != (Effect{3, 1}) {
		t.Errorf("the effects are %v and %v", call[1].Effect(), call[3].Effect())
	}
	requireOpcodes(t, "(a) => a(...a)", StartVariadic, Constant, LoadSlot, LoadSlot, Spread, Call, DropSecond, Return)
}

func TestTheValueOfAnUpdateWaitsInAPlaceholder(t *testing.T) {
	requireOpcodes(t, "(a) => a++", Constant, LoadSlot, ToNumeric, StoreBelow, Increment, StoreSlot, Pop, Return)
}

func TestEveryParameterIsInTheScopeIfAClosureUsesOne(t *testing.T) {
	entry := bodyOf("(a, b) => () => b")[0]
	if layout := entry.Layout(); !layout.ParametersInScope || layout.Parameters != 2 || layout.Variables != 2 {
		t.Errorf("the layout is %+v", layout)
	}
}

func TestAGeneratorStopsOnceItsParametersAreBound(t *testing.T) {
	operations := requireOpcodes(t, "(function* (a) { yield a })", Yield, LoadSlot, Yield, Constant, Return)
	if operations[0].Effect() != (Effect{}) || operations[2].Effect() != (Effect{1, 0}) {
		t.Errorf("the effects are %v and %v", operations[0].Effect(), operations[2].Effect())
	}
}

func TestAnUninitialisedVariableIsNil(t *testing.T) {
	runWithProbe(t, "(function () { var v; const c = null; return [v, c] })()", func(m *Machine) {
		if m.Slot(1) != nil || m.Slot(2) != nil {
			t.Errorf("the slots hold %v and %v", m.Slot(1), m.Slot(2))
		}
	})
}

func TestThrowMovesTheMachineToACatchBlockUnlessABarrierIsNearer(t *testing.T) {
	const source = "let result; try { result = [null] } catch (e) { result = e } result"
	got := runWithProbe(t, source, func(m *Machine) {
		defer m.PopBarrier(m.PushBarrier())
		defer func() {
			if recover() == nil {
				t.Error("an exception passed a barrier without a panic")
			}
			panic(ASCII("caught"))
		}()
		m.Throw(True)
	})
	if got.String() != "caught" {
		t.Errorf("got %v", got)
	}
}

func TestAnExceptionClosesAnOpenIterator(t *testing.T) {
	const source = "var closed = false, iterator = { return() { closed = true; return {} } }; try { [null] } catch {} closed"
	got := runWithProbe(t, source, func(m *Machine) {
		m.BeginIteration(nil, &OpenIterator{Iterator: m.r.Get("iterator").(*goja.Object)})
		panic(True)
	})
	if !got.ToBoolean() {
		t.Error("it was not closed")
	}
}

func TestPromiseJobsWaitWhileTheMachineIsHeld(t *testing.T) {
	vm := goja.New()
	m := Install(vm)
	m.Hold(func() {
		evaluate(t, vm, "Promise.resolve().then(() => {})")
		if len(*JobsOf(m.Runtime())) != 1 {
			t.Errorf("there are %d jobs", len(*JobsOf(m.Runtime())))
		}
	})
}

func TestInstructionsFindTheirRuntimeThroughTheMachine(t *testing.T) {
	first, second := goja.New(), goja.New()
	m := Install(first)
	ShareMachine(second, first)
	symbol := evaluate(t, first, "Symbol.for('shared')")

	m.SwitchTo(second, nil)
	array := evaluate(t, first, "var made = [Symbol.for('shared')]; made").(*goja.Object)
	if RuntimeOf(array) != second || second.Get("made") != array || first.Get("made") != nil {
		t.Error("the script did not run in the second runtime")
	}
	if array.Get("0") != symbol {
		t.Error("the runtimes have different registries of symbols")
	}
}

func TestEvalCanBeCompiledWithoutRunning(t *testing.T) {
	vm := goja.New()
	m := Install(vm)
	m.Hold(func() {
		compiled := m.CompileEval(vm.Get("eval").(*goja.Object), ASCII("ran = true"), false, false)
		if compiled.Len() == 0 || vm.Get("ran") != nil || m.Height() != 0 || m.Depth() != 1 {
			t.Errorf("%d instructions, ran = %v, height %d, depth %d", compiled.Len(), vm.Get("ran"), m.Height(), m.Depth())
		}
	})
	evaluate(t, vm, "'not interrupted'")
}

func TestPollRaisesAnInterrupt(t *testing.T) {
	vm := goja.New()
	m := Install(vm)
	vm.Interrupt("stop")
	defer func() {
		interrupt := new(goja.InterruptedError)
		if err, _ := recover().(error); !errors.As(err, &interrupt) {
			t.Errorf("recovered %v", err)
		}
	}()
	m.Hold(m.Poll)
}

func TestAWholeNumberHasTheFormOfAnInteger(t *testing.T) {
	vm := goja.New()
	for source, number := range map[string]float64{"0.5 * 4": 2, "2 ** 53": 1 << 53, "2 ** 54": 1 << 54, "0.5": 0.5, "-1e6": -1e6} {
		got, want := Number(number), evaluate(t, vm, source)
		if !SameKind(got, want) || !got.SameAs(want) {
			t.Errorf("%s: got %#v, want %#v", source, got, want)
		}
	}
}

func TestGojaReadsOurStringsAsItsOwn(t *testing.T) {
	vm := goja.New()
	ascii, wide := strings.Repeat("abc", 200), strings.Repeat("aé€", 200)
	whole := Concat(vm.ToValue(wide), vm.ToValue(ascii))
	for name, test := range map[string]struct {
		got  goja.Value
		want string
	}{
		"rope":            {whole, wide + ascii},
		"view":            {Substring(whole, 3, 600), wide[6:]},
		"view of a view":  {Substring(Substring(whole, 3, 900), 3, 597), wide[12:]},
		"rope of a view":  {Concat(Substring(whole, 3, 600), ASCII("!")), wide[6:] + "!"},
		"ASCII from wide": {Substring(whole, 600, 1200), ascii},
		"joined":          {Join([]goja.Value{Character('é'), CopyASCII("ab")}, ASCII("-")), "é-ab"},
	} {
		if err := errors.Join(vm.Set("got", test.got), vm.Set("want", test.want)); err != nil {
			t.Fatal(err)
		}
		if !evaluate(t, vm, "new Set([got, want]).size === 1 && ({ [want]: true })[got] && got + '' === want").ToBoolean() {
			t.Errorf("%s: got %q", name, test.got)
		}
	}
}

func TestDismantlingFindsEveryProperty(t *testing.T) {
	vm := goja.New()
	array := Dismantle(evaluate(t, vm, "Object.preventExtensions(Object.assign([1, , 3], { name: 1, [Symbol.iterator]: 2 }))").(*goja.Object))
	var keys []string
	for name := range array.Names() {
		keys = append(keys, name.String())
	}
	for symbol := range array.Symbols() {
		keys = append(keys, symbol.String())
	}
	if !slices.Equal(keys, []string{"length", "name", "Symbol.iterator"}) || array.Length != 3 || array.Elements[1] != nil || array.Extensible {
		t.Errorf("got %q and %+v", keys, array)
	}

	math := Dismantle(vm.Get("Math").(*goja.Object))
	if pi := DescriptorOf(math.Maker("PI")(vm)); pi == nil || pi.Writable || pi.Value.ToInteger() != 3 {
		t.Errorf("Math.PI is %+v", pi)
	}
}

func TestATypedArraysOffsetCountsElements(t *testing.T) {
	view := evaluate(t, goja.New(), "new Int32Array([1, 2, 3]).subarray(1)")
	elements := ElementsOf(view)
	last, _ := elements.Integer(view, 1)
	if _, hasMore := elements.Integer(view, 2); elements.Type != Int32 || last != 3 || hasMore {
		t.Errorf("a %s ends with %v", elements.Type.Class(), last)
	}
}
