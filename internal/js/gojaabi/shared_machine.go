package gojaabi

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// A goja runtime is one global object and its built-ins. Several can take turns on one machine,
// since an instruction finds its runtime through the machine and a built-in knows its own. Their
// objects can then be mixed anywhere but in Runtime.ToValue, which refuses another's.

type symbolRegistry = map[unistring.String]*goja.Symbol

// ShareMachine makes a runtime that has run nothing yet use the machine of another. It also gets the
// other's Symbol.for registry, clock and random numbers.
func ShareMachine(vm, other *goja.Runtime) *Machine {
	symbols := fieldOf[symbolRegistry](other, runtimeFields.symbols)
	if *symbols == nil {
		*symbols = symbolRegistry{}
	}
	*fieldOf[symbolRegistry](vm, runtimeFields.symbols) = *symbols
	vm.SetTimeSource(*fieldOf[goja.Now](other, runtimeFields.clock))
	vm.SetRandSource(*fieldOf[goja.RandSource](other, runtimeFields.random))
	*machineField(vm) = MachineOf(other)
	return MachineOf(vm)
}

// Runtime returns the runtime whose turn it is.
func (m *Machine) Runtime() *goja.Runtime { return m.r }

// SwitchTo gives a runtime its turn, for the frames that start next.
func (m *Machine) SwitchTo(vm *goja.Runtime, owner any) {
	m.r, m.Owner = vm, owner

	// The records of frames that have ended would keep their runtime alive.
	ended := m.callStack[len(m.callStack):cap(m.callStack)]
	for i := 0; i < len(ended) && ended[i].prg != nil; i++ {
		ended[i] = callFrame{}
	}
}
