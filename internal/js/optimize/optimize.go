// Package optimize compiles a hot function, whole, into blocks of expression trees. Values
// pass between the nodes of a tree in registers, integers unboxed, and each node that names a
// property has an inline cache.
//
// A node handles only the plain case. Anything else, such as a coercion or an error, it leaves
// to the interpreter's instruction that it stands for. The frame is the interpreter's too, so
// stack traces, try statements and suspended generators mean the same in both forms, and a
// loop that is running can move from one to the other.
//
// Compiled code belongs to one runtime, and to the goroutine that runs that.
package optimize

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
)

// Short names for what every file mentions.
type (
	value     = goja.Value
	machine   = gojaabi.Machine
	operation = gojaabi.Operation
)

// A Mode says which code is optimised.
type Mode uint8

// The modes.
const (
	Auto   Mode = iota // Hot code.
	Off                // None.
	Always             // All, from its first run. This is for testing.
)

// A realm is the optimiser of one runtime.
type realm struct {
	*interpreter.Realm
	intrinsics
}

// Attach is for a runtime that has its built-ins, and has run nothing yet.
func Attach(to *interpreter.Realm, mode Mode) {
	if mode == Off || !gojaabi.IsTested() {
		return
	}
	r := &realm{Realm: to}
	r.intrinsics.init(to.Objects())
	to.Optimizer = interpreter.Optimizer{Compile: r.compile, Always: mode == Always}
}

// A compiler compiles one function.
type compiler struct {
	*realm
	code *interpreter.Code
	flow *interpreter.Flow

	function  *function
	arguments *deferredArguments // Set if the arguments object is made on demand.
	drafts    []draft            // By position, as the blocks are.
	failed    bool
}

func (r *realm) compile(code *interpreter.Code) interpreter.Optimized {
	flow := interpreter.NewFlow(code.Bytecode())
	if flow == nil {
		return nil
	}
	c := &compiler{realm: r, code: code, flow: flow, drafts: make([]draft, len(flow.Operations)+2)}
	c.function = &function{blocks: make([]*block, len(c.drafts))}
	for pc := range len(flow.Operations) + 1 {
		c.function.frameSize = max(c.function.frameSize, flow.Height(pc))
	}

	c.findArguments()
	c.buildBlocks()
	if c.failed {
		return nil
	}
	c.skipEmptyBlocks()
	c.findSwitches()
	c.chainEffects()
	return c.function
}
