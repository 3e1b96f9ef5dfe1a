package regex

import (
	"bytes"
	"errors"
	"slices"
)

// A Unit is an element of a text: a byte of ASCII, or a code unit of UTF-16.
type Unit interface{ byte | uint16 }

// ErrTooComplex is the error of a match that fills the backtracking stack.
var ErrTooComplex = errors.New("the match has too many choices to remember")

const (
	// maxFrames bounds the backtracking stack, to 384 MB.
	maxFrames = 1 << 25

	// keptFrames is the largest stack that outlives its match.
	keptFrames = 1 << 12

	// pollInterval is the work between two calls of Poll, roughly in characters read.
	pollInterval = 1 << 16
)

// A Matcher is the working memory of one match at a time. It is reused so that
// matching allocates nothing. The zero value is ready.
type Matcher struct {
	// Poll, if set, is called now and then during a long match. It may panic to
	// abandon the match, and the Matcher remains usable.
	Poll func()

	registers []int32
	stack     []frame
	work      int
	err       error
}

// Find looks for the first match that starts at or after start, or exactly there if
// sticky is set. It returns nil, or else the start and end of each group, which are
// -1 for a group that took no part. The result is valid until m is used again.
func Find[U Unit](m *Matcher, pattern *Pattern, text []U, start int, sticky bool) ([]int32, error) {
	p := pattern.compiled()
	if p.codePoints && splitsPair(text, start) {
		start--
	}
	if p.anchored {
		if start > 0 {
			return nil, nil
		}
		sticky = true
	}
	if sticky && !p.starts[keyAt(text, start)] {
		return nil, nil
	}

	m.registers = slices.Grow(m.registers[:0], p.registers)[:p.registers]
	captures := m.registers[:2*pattern.Groups]
	for i := range captures {
		captures[i] = -1
	}

	m.err = nil
	found := search(m, p, text, start, sticky)
	if cap(m.stack) > keptFrames {
		m.stack = nil
	}
	if !found {
		return nil, m.err
	}
	return captures, nil
}

func search[U Unit](m *Matcher, p *program, text []U, start int, sticky bool) bool {
	if sticky {
		return match(m, p, text, start)
	}
	for {
		start = nextStart(p, text, start)
		if start > len(text) {
			return false
		}
		if p.codePoints && splitsPair(text, start) {
			start++
			continue
		}
		if match(m, p, text, start) {
			return true
		}
		if m.err != nil {
			return false
		}
		if p.leadingRun != nil {
			start, _ = scan(p.leadingRun, text, start, unbounded)
		}
		start++
	}
}

// nextStart returns the first position from start on where a match could begin. If there
// is none, it is past the end of the text.
func nextStart[U Unit](p *program, text []U, start int) int {
	if start > len(text) {
		return start
	}
	if ascii, ok := any(text).([]byte); ok && p.prefix != nil {
		if offset := bytes.Index(ascii[start:], p.prefix); offset >= 0 {
			return start + offset
		}
		return len(text) + 1
	}

	starts := &p.starts
	for offset, unit := range text[start:] {
		if starts[keyOf(rune(unit))] {
			return start + offset
		}
	}
	if starts[endKey] {
		return len(text)
	}
	return len(text) + 1
}

func (m *Matcher) spend(work int) {
	m.work += work
	if m.work >= pollInterval {
		m.poll()
	}
}

func (m *Matcher) poll() {
	m.work = 0
	if m.Poll != nil {
		m.Poll()
	}
}
