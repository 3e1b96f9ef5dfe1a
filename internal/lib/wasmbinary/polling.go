package wasmbinary

import (
	"slices"
	"time"
)

// An addedGlobal is a variable of the added code. Those come just after the module's own globals.
type addedGlobal uint32

const (
	fuel addedGlobal = iota
	length
	waitAddress
	waitExpected32
	waitResult
	waitExpected64
	waitTimeout
	addedGlobalCount
)

func (g addedGlobal) valueType() ValueType {
	if g >= waitExpected64 {
		return I64
	}
	return I32
}

func (p *preparer) globalIndex(g addedGlobal) uint32 { return uint32(len(p.Types[Global])) + uint32(g) }

func (p *preparer) get(g addedGlobal) []byte {
	return appendUint([]byte{opGlobalGet}, p.globalIndex(g))
}
func (p *preparer) set(g addedGlobal) []byte {
	return appendUint([]byte{opGlobalSet}, p.globalIndex(g))
}

// refuel is `fuel = poll()`.
func (p *preparer) refuel() []byte {
	return append(appendUint([]byte{opCall}, p.importedFunctions), p.set(fuel)...)
}

// fuelCheck is `if (--fuel < 0) fuel = poll()`.
func (p *preparer) fuelCheck() []byte {
	return slices.Concat(
		p.get(fuel), []byte{opI32Const, 1, opI32Sub}, p.set(fuel),
		p.get(fuel), []byte{opI32Const, 0, opI32LessSigned, opIf, emptyBlockType}, p.refuel(), []byte{opEnd},
	)
}

// bulkCharge is `fuel -= length >> 6`, for a length that is on top of the stack and stays there.
func (p *preparer) bulkCharge() []byte {
	return slices.Concat(
		p.set(length),
		p.get(fuel), p.get(length), []byte{opI32Const, 6, opI32ShiftRight, opI32Sub}, p.set(fuel),
		p.get(length),
	)
}

// slicedWait replaces an atomic wait by short ones, with a poll after each. An endless
// timeout is negative, so it is longer than a slice when both are taken as unsigned.
func (p *preparer) slicedWait(instruction []byte, op uint32) []byte {
	const timedOut = 2
	expected := waitExpected32
	if op == opWait64 {
		expected = waitExpected64
	}
	slice := appendInt([]byte{opI64Const}, int64(100*time.Millisecond))
	isLong := slices.Concat(p.get(waitTimeout), slice, []byte{opI64GreaterUnsigned})
	return slices.Concat(
		p.set(waitTimeout), p.set(expected), p.set(waitAddress),
		[]byte{opLoop, emptyBlockType},
		p.get(waitAddress), p.get(expected), slice, p.get(waitTimeout), isLong, []byte{opSelect},
		instruction, p.set(waitResult),
		p.get(waitResult), []byte{opI32Const, timedOut, opI32Equal}, isLong, []byte{opI32And, opIf, emptyBlockType},
		p.get(waitTimeout), slice, []byte{opI64Sub}, p.set(waitTimeout),
		p.refuel(), []byte{opBranch, 1, opEnd, opEnd},
		p.get(waitResult),
	)
}
