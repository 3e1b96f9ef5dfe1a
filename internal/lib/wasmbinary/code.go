package wasmbinary

import "slices"

const (
	opBlock              = 0x02
	opLoop               = 0x03
	opIf                 = 0x04
	opEnd                = 0x0b
	opBranchTable        = 0x0e
	opCall               = 0x10
	opCallIndirect       = 0x11
	opReturnCall         = 0x12
	opReturnCallIndirect = 0x13
	opTypedSelect        = 0x1c
	opTryTable           = 0x1f
	opLocalGet           = 0x20
	opGlobalGet          = 0x23
	opGlobalSet          = 0x24
	opTableGet           = 0x25
	opTableSet           = 0x26
	opI32Const           = 0x41
	opI64Const           = 0x42
	opF32Const           = 0x43
	opF64Const           = 0x44
	opBranch             = 0x0c
	opSelect             = 0x1b
	opI32Equal           = 0x46
	opI64GreaterUnsigned = 0x56
	opI32And             = 0x71
	opI64Sub             = 0x7d
	opI32LessSigned      = 0x48
	opI32Sub             = 0x6b
	opI32ShiftRight      = 0x76
	opRefNull            = 0xd0
	opRefFunc            = 0xd2
	opMiscellaneous      = 0xfc
	opVector             = 0xfd
	opAtomic             = 0xfe

	// These follow opMiscellaneous.
	opMemoryInit = 8
	opDataDrop   = 9
	opMemoryCopy = 10
	opMemoryFill = 11
	opTableInit  = 12
	opElemDrop   = 13
	opTableCopy  = 14
	opTableGrow  = 15
	opTableSize  = 16
	opTableFill  = 17

	// These follow opAtomic.
	opWait32 = 1
	opWait64 = 2
	opFence  = 3

	emptyBlockType = 0x40
	maxLocals      = 50000
)

// constant rewrites a constant expression.
func (p *preparer) constant(r *reader) (out []byte) {
	for {
		start := r.offset
		op := r.byte()
		if op == opRefFunc {
			out = appendUint(append(out, op), p.renumber(p.index(r, Function)))
			continue
		}
		p.skipImmediates(r, op)
		out = append(out, r.since(start)...)
		if op == opEnd {
			return out
		}
	}
}

// body rewrites a function. Go cannot pre-empt machine code that it did not compile, so the
// function burns fuel wherever it could go on for long: in each loop, on entry if it makes calls,
// and by the length of a bulk operation. It polls when the fuel runs out.
func (p *preparer) body(r *reader) []byte {
	locals, check, makesCalls := readLocals(r), p.fuelCheck(), false
	out := make([]byte, 0, len(r.data)-r.offset+len(check))
	for r.more() {
		start := r.offset
		op := r.byte()
		makesCalls = makesCalls || op >= opCall && op <= opReturnCallIndirect
		switch op {
		case opCall, opReturnCall:
			out = appendUint(append(out, op), p.renumber(p.index(r, Function)))
		case opRefFunc:
			out = appendInt(append(out, opI32Const), int64(p.pin(p.index(r, Function))))
			out = appendUint(append(out, opTableGet), p.pinnedTable())
		case opAtomic:
			atomic := skipAtomic(r)
			if atomic == opWait32 || atomic == opWait64 {
				out = append(out, p.slicedWait(r.since(start), atomic)...)
			} else {
				out = append(out, r.since(start)...)
			}
		case opMiscellaneous:
			if isBulk := p.skipMiscellaneous(r); isBulk {
				out = append(out, p.bulkCharge()...)
			}
			out = append(out, r.since(start)...)
		default:
			p.skipImmediates(r, op)
			out = append(out, r.since(start)...)
			if op == opLoop {
				out = append(out, check...)
			}
		}
	}
	if makesCalls {
		return slices.Concat(locals, check, out)
	}
	return slices.Concat(locals, out)
}

func readLocals(r *reader) []byte {
	start, total := r.offset, 0
	for range r.count() {
		total += int(r.uint())
		r.valueType()
	}
	if total > maxLocals {
		r.fail("local count too large")
	}
	return r.since(start)
}

func (p *preparer) skipImmediates(r *reader, op byte) {
	switch op {
	case opBlock, opLoop, opIf:
		p.skipBlockType(r)
	case opTryTable:
		p.skipBlockType(r)
		for range r.count() {
			if hasTag := r.byte() < 2; hasTag {
				r.uint()
			}
			r.uint()
		}
	case opBranchTable:
		for range r.count() + 1 {
			r.uint()
		}
	case opCallIndirect, opReturnCallIndirect:
		r.index("type", len(p.signatures))
		p.index(r, Table)
	case opTypedSelect:
		r.valueTypes()
	case opGlobalGet, opGlobalSet:
		p.index(r, Global)
	case opTableGet, opTableSet:
		p.index(r, Table)
	case 0x08, opBranch, 0x0d, opLocalGet, 0x21, 0x22, 0x3f, 0x40, opI32Const, opI64Const: // also throw, branches, memory.size and grow
		r.skipInteger()
	case opF32Const:
		r.take(4)
	case opF64Const:
		r.take(8)
	case opRefNull:
		r.valueType()
	case opVector:
		skipVector(r)
	case 0x06, 0x07, 0x09, 0x18, 0x19:
		r.unsupported("legacy exception handling")
	case 0x14, 0x15, 0xd4, 0xd5, 0xd6:
		r.unsupported("typed function references")
	case 0xd3, 0xfb:
		r.unsupported("garbage collection")
	default:
		if isLoadOrStore := op >= 0x28 && op <= 0x3e; isLoadOrStore {
			skipAddress(r)
		}
	}
}

func (p *preparer) skipBlockType(r *reader) {
	if ahead := *r; ahead.byte()&0xc0 == 0x40 {
		r.valueType()
	} else {
		r.index("type", len(p.signatures))
	}
}

func (p *preparer) skipMiscellaneous(r *reader) (isBulk bool) {
	op := r.uint()
	switch op {
	case opMemoryInit, opMemoryCopy:
		r.uint()
		r.uint()
	case opDataDrop, opMemoryFill:
		r.uint()
	case opTableInit:
		r.index("element segment", int(p.out[elementSection].count))
		p.index(r, Table)
	case opElemDrop:
		r.index("element segment", int(p.out[elementSection].count))
	case opTableCopy:
		p.index(r, Table)
		p.index(r, Table)
	case opTableGrow, opTableSize, opTableFill:
		p.index(r, Table)
	}
	return slices.Contains([]uint32{opMemoryInit, opMemoryCopy, opMemoryFill, opTableInit, opTableCopy, opTableFill}, op)
}

func skipVector(r *reader) {
	op := r.uint()
	switch {
	case op <= 11, op == 92, op == 93: // loads and stores
		skipAddress(r)
	case op <= 13: // const and shuffle
		r.take(16)
	case op >= 21 && op <= 34: // a lane
		r.byte()
	case op >= 84 && op <= 91: // loads and stores of a lane
		skipAddress(r)
		r.byte()
	case op >= 0x100:
		r.unsupported("relaxed SIMD")
	}
}

func skipAtomic(r *reader) (op uint32) {
	op = r.uint()
	if op == opFence {
		r.byte()
	} else {
		skipAddress(r)
	}
	return op
}

func skipAddress(r *reader) {
	if alignment := r.uint(); alignment&0x40 != 0 {
		r.unsupported("multiple memories")
	}
	r.uint()
}
