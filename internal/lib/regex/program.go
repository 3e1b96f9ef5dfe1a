package regex

import "github.com/gonode/gonode/internal/lib/ucd"

type opcode uint8

// Unless it says otherwise, an instruction that succeeds goes on to next.
const (
	opMatch opcode = iota

	opUnit      // The code unit in unit.
	opUnits     // The code units in units.
	opClass     // One code unit of class.
	opWideClass // One code point of class.
	opClassBack // One character of class, leftwards.

	opRun     // From min to max characters of class, as many as possible.
	opLazyRun // The same, as few as possible.

	// Backtracking enters these two, to try a run with another length.
	opShortenRun
	opLengthenRun

	opBranch // Tries next, and then other.
	opSwitch // Goes to the entry of table for the key at the position.

	opSave  // Puts the position in register.
	opClear // Unsets the registers from min up to max.

	opResetCount // Sets register to 0.
	opLoop       // Goes to next, the body, or to other, as the count in register, min and max allow.
	opCount      // Adds 1 to register.
	opProgress   // Fails at the position in register+1, unless the count is below min.

	opLook       // Begins a lookaround, whose body is next and whose sequel is other.
	opLookPassed // Ends the body of a positive lookaround.
	opLookFailed // Ends the body of a negative one.

	opBackreference

	opTextStart
	opTextEnd
	opLineStart
	opLineEnd
	opBoundary
	opNoBoundary
)

type instruction struct {
	op opcode

	lazy       bool // A loop prefers to end.
	possessive bool // What follows a run cannot match a character that the run gave back.
	negated    bool
	backward   bool

	unit     uint16
	index    int32 // In the program's instructions.
	register int32
	min, max int32

	next, other *instruction
	class       *charClass
	guard       guard

	units  []uint16
	table  *[endKey + 1]*instruction
	groups []int
	cases  *ucd.Cases // Set if a backreference ignores case.
}

// A program is a compiled pattern.
type program struct {
	entry        *instruction
	instructions []*instruction

	// registers counts the start and end of each group, and then those of loops and lookarounds.
	registers  int
	codePoints bool

	// anchored says that a match can start only where the text does.
	anchored bool

	// starts is entry's guard as a table, and prefix is ASCII that every match begins with.
	starts [256]bool
	prefix []byte

	// leadingRun, if set, is an unbounded run that begins the pattern. When a match fails,
	// it would also fail from every later position in the same run.
	leadingRun *charClass
}
