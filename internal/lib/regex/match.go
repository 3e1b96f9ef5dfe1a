package regex

// A frame is an entry of the backtracking stack: a choice to come back to, or the
// old value of a register.
type frame struct {
	// target is the index of an instruction, or else the complement of a register's.
	target int32

	// value is the position to go on from, or the register's value.
	value int32

	// bound is the least end of a greedy run, or how much longer a lazy one may get.
	bound int32
}

func (m *Matcher) push(target int32, value, bound int) {
	m.stack = append(m.stack, frame{target, int32(value), int32(bound)})
}

// set changes a register so that backtracking changes it back.
func (m *Matcher) set(register, value int32) {
	m.stack = append(m.stack, frame{target: ^register, value: m.registers[register]})
	m.registers[register] = value
}

// full reports whether the stack has reached its limit. Each loop asks once a turn.
func (m *Matcher) full() bool {
	if len(m.stack) < maxFrames {
		return false
	}
	m.err = ErrTooComplex
	return true
}

// match tries the program at one position. If it fails, the registers are as they were.
//
// It is one long function because a call for each instruction would cost more than
// most of them do. A case that succeeds continues the loop, and one that fails leaves
// the switch, to backtrack.
func match[U Unit](m *Matcher, p *program, text []U, start int) bool {
	m.stack = m.stack[:0]
	in, at, bound := p.entry, start, 0

	for {
		switch in.op {
		case opMatch:
			m.registers[0], m.registers[1] = int32(start), int32(at)
			return true

		case opUnit:
			if at < len(text) && uint16(text[at]) == in.unit {
				in, at = in.next, at+1
				continue
			}
		case opUnits:
			if hasUnits(text[at:], in.units) {
				in, at = in.next, at+len(in.units)
				continue
			}
		case opClass:
			if at < len(text) && in.class.has(rune(text[at])) {
				in, at = in.next, at+1
				continue
			}
		case opWideClass:
			if at < len(text) {
				if char, after := charAt(text, at, true); in.class.has(char) {
					in, at = in.next, after
					continue
				}
			}
		case opClassBack:
			if at > 0 {
				if char, before := charBefore(text, at, in.class.wide); in.class.has(char) {
					in, at = in.next, before
					continue
				}
			}

		case opRun:
			end, count := scan(in.class, text, at, int(in.max))
			m.spend(count)
			if count < int(in.min) {
				break
			}
			if in.possessive || count == int(in.min) {
				in, at = in.next, end
				continue
			}
			bound = at + int(in.min)
			if end-at != count {
				bound, _ = scan(in.class, text, at, int(in.min))
			}
			in, at = in.other, end
			fallthrough
		case opShortenRun:
			at = shorten(in, text, at, bound)
			if at > bound {
				m.push(in.index, at-1, bound)
			}
			if at >= bound {
				in = in.next
				continue
			}

		case opLazyRun, opLengthenRun:
			least, retry := 1, in
			if in.op == opLazyRun {
				least, retry, bound = int(in.min), in.other, int(in.max)
			}
			end, count := lengthen(in, text, at, least, bound)
			m.spend(count)
			if end >= 0 {
				m.push(retry.index, end, bound-count)
				in, at = in.next, end
				continue
			}

		case opBranch:
			key := keyAt(text, at)
			if !in.next.guard.allows(key) {
				in = in.other
				continue
			}
			if in.other.guard.allows(key) {
				m.push(in.other.index, at, 0)
			}
			if m.full() {
				return false
			}
			in = in.next
			continue
		case opSwitch:
			if first := in.table[keyAt(text, at)]; first != nil {
				in = first
				continue
			}

		case opSave:
			m.set(in.register, int32(at))
			in = in.next
			continue
		case opClear:
			for register := in.min; register < in.max; register++ {
				if m.registers[register] >= 0 {
					m.set(register, -1)
				}
			}
			in = in.next
			continue

		case opResetCount:
			m.set(in.register, 0)
			in = in.next
			continue
		case opLoop:
			m.spend(1)
			if m.full() {
				return false
			}
			in = m.nextTurn(in, at, keyAt(text, at))
			continue
		case opCount:
			m.set(in.register, m.registers[in.register]+1)
			in = in.next
			continue
		case opProgress:
			if int32(at) != m.registers[in.register+1] || m.registers[in.register] < in.min {
				in = in.next
				continue
			}

		case opLook:
			if in.negated && !in.next.guard.allows(keyAt(text, at)) {
				in = in.other
				continue
			}
			m.enterLookaround(in, at)
			in = in.next
			continue
		case opLookPassed:
			m.spend(max(at-int(m.registers[in.register+1]), 1))
			m.stack = m.stack[:m.registers[in.register]]
			in, at = in.next, int(m.registers[in.register+1])
			continue
		case opLookFailed:
			m.stack = m.stack[:m.registers[in.register]]

		case opBackreference:
			wanted := captured(text, m.registers, in.groups)
			m.work += len(wanted)
			if end := repeatCapture(in, wanted, text, at, p.codePoints); end >= 0 {
				in, at = in.next, end
				continue
			}

		case opTextStart:
			if at == 0 {
				in = in.next
				continue
			}
		case opTextEnd:
			if at == len(text) {
				in = in.next
				continue
			}
		case opLineStart:
			if at == 0 || isLineTerminator(rune(text[at-1])) {
				in = in.next
				continue
			}
		case opLineEnd:
			if at == len(text) || isLineTerminator(rune(text[at])) {
				in = in.next
				continue
			}
		case opBoundary, opNoBoundary:
			if isBoundary(in.class, text, at) == (in.op == opBoundary) {
				in = in.next
				continue
			}
		}

		m.spend(16)
		choice, ok := m.backtrack()
		if !ok {
			return false
		}
		in, at, bound = p.instructions[choice.target], int(choice.value), int(choice.bound)
	}
}

// backtrack restores the registers to what they were at the latest choice, and returns it.
func (m *Matcher) backtrack() (frame, bool) {
	for i := len(m.stack) - 1; i >= 0; i-- {
		top := m.stack[i]
		if top.target >= 0 {
			m.stack = m.stack[:i]
			return top, true
		}
		m.registers[^top.target] = top.value
	}
	return frame{}, false
}

// nextTurn chooses between a counted loop's body and its exit.
func (m *Matcher) nextTurn(loop *instruction, at int, key uint8) *instruction {
	first, second := loop.next, loop.other
	switch count := m.registers[loop.register]; {
	case count < loop.min:
		return first
	case count >= loop.max:
		return second
	case loop.lazy:
		first, second = second, first
	}

	if !first.guard.allows(key) {
		return second
	}
	if second.guard.allows(key) {
		m.push(second.index, at, 0)
	}
	return first
}

// enterLookaround notes the height of the stack and the position. The frames of the body
// are dropped when it matches, so its captures are first made safe below them.
func (m *Matcher) enterLookaround(look *instruction, at int) {
	for register := look.min; register < look.max; register++ {
		m.set(register, m.registers[register])
	}
	m.registers[look.register], m.registers[look.register+1] = int32(len(m.stack)), int32(at)
	if look.negated {
		m.push(look.other.index, at, 0)
	}
}
