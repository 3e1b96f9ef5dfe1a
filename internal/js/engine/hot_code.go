package engine

import "sync/atomic"

// goja interprets one small instruction at a time, and passes every value through
// its stack. Once a function is hot, each run of instructions that computes a value
// is folded into a tree of Go closures, which takes the place of the run's first
// instruction. The others stay where they are, so jumps, catch blocks, suspended
// generators and source positions mean the same in both forms, and a running function
// can change from one to the other.
//
// A closure handles only the plain case. Anything else, such as a coercion or an
// error, it leaves to the instruction that it stands for.

// Folding is repaid after so many calls and loop turns. A long function takes more.
const (
	hotAfter           = 100
	instructionsPerRun = 8
)

// usage counts the runs of a function, in all the runtimes that share it.
type usage struct {
	*compilation
	compiled *program
	folded   atomic.Pointer[program]
	coldRuns atomic.Int64 // How many are left.
}

func newUsage(c *compilation, p *program) *usage {
	u := &usage{compilation: c, compiled: p}
	u.coldRuns.Store(int64(max(hotAfter, len(p.instructions())/instructionsPerRun)))
	return u
}

// A counter wraps a function's first instruction, and the jump that closes each loop.
type counter struct {
	instruction
	*usage
}

func (c *counter) exec(m *machine) {
	if folded := c.folded.Load(); folded != nil {
		m.switchProgram(folded)
	} else if c.coldRuns.Add(-1) == 0 {
		c.folded.Store(c.fold())
	}
	c.instruction.exec(m)
}

func (u *usage) fold() *program {
	compiled := u.compiled.instructions()
	f := folder{compilation: u.compilation, code: make([]instruction, len(compiled)), source: make([]operation, len(compiled))}
	for pc := range compiled {
		f.source[pc] = operationAt(compiled, pc)
		f.code[pc] = f.source[pc].instruction
		if iterating := foldIteration(f.source[pc]); iterating != nil {
			f.code[pc] = iterating
		}
	}
	f.foldAll()
	f.code[0] = compiled[0]
	return u.compiled.withInstructions(f.code)
}

// compiledForm returns the program that goja compiled, given either form. p may be nil.
func compiledForm(p *program) *program {
	if p != nil && len(p.instructions()) > 0 {
		if first, ok := p.instructions()[0].(*counter); ok {
			return first.compiled
		}
	}
	return p
}
