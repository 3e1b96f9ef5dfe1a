package trace

import (
	"cmp"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// A sink turns events into one form of trace.
type sink interface {
	record(e event)
	close(at time.Duration) error
}

type eventKind uint8

const (
	stepBegan eventKind = iota
	stepEnded
	queued
	unqueued
	printed
	worked
)

type event struct {
	kind eventKind
	at   time.Duration // not for queued or unqueued
	// step is the one in progress, if any, and the counts are those of its realm.
	step *step
	backlog

	cause *cause        // queued, unqueued, worked
	waits bool          // queued: the work is neither a tick nor a microtask
	since time.Duration // worked

	fd   int // printed
	data []byte
	site *site
}

// A backlog counts the ticks and microtasks that are queued.
type backlog struct{ ticks, microtasks int32 }

// A step is one run of a callback, tick or microtask. It does not change once it has ended.
type step struct {
	id         uint64
	cause      *cause // nil if unknown
	function   *site  // the start of the script's function that ran, if that is known
	turn       uint64
	lane       string
	start, end time.Duration

	// parent is the step that scheduled this one, and depth counts such links. Where a long
	// chain has been cut, only parentID is left.
	parent   *step
	parentID uint64
	depth    uint8

	level     jsbind.Step
	announced bool
	// ticksRun and microtasksRun count those that have begun, this step included.
	ticksRun, microtasksRun uint64
}

// An endless chain of steps must not keep them all. One that reaches maxDepth is cut to keptDepth.
const maxDepth, keptDepth = 64, 24

func (s *step) setCause(c *cause) {
	s.cause = c
	if c == nil || c.parent == nil {
		return
	}
	s.parent, s.parentID = c.parent, c.parent.id
	if s.parent.depth >= maxDepth {
		s.parent, s.cause = s.parent.withAncestors(keptDepth), c.withoutParent()
	}
	s.depth = s.parent.depth + 1
}

// withAncestors returns a copy that leads back to only so many earlier steps.
func (s *step) withAncestors(count uint8) *step {
	short := *s
	short.parent, short.depth = nil, count
	if count > 0 {
		short.parent = s.parent.withAncestors(count - 1)
	}
	short.cause = s.cause.withoutParent()
	return &short
}

func (s *step) duration() time.Duration { return s.end - s.start }

func (s *step) kind() string {
	switch {
	case s.cause != nil && s.cause.kind != "":
		return s.cause.kind
	case s.level == jsbind.Microtask:
		return "promise"
	case s.lane == "close":
		return "close"
	case s.cause == nil:
		return "callback"
	}
	return "I/O"
}

func (s *step) site() *site {
	if s.cause == nil {
		return nil
	}
	return s.cause.site
}

// A cause is the scheduling of some work.
type cause struct {
	tracer *Tracer
	id     uint64
	kind   string // empty for I/O
	site   *site  // nil if no script led to it
	// indirect means that a built-in scheduled the work, following on from site.
	indirect bool
	at       time.Duration
	parent   *step // nil unless a page is being recorded
}

func (c *cause) withoutParent() *cause {
	if c == nil {
		return nil
	}
	changed := *c
	changed.parent = nil
	return &changed
}

func (c *cause) name() string {
	if c.kind == "" && c.site != nil {
		return cmp.Or(c.site.callee, "I/O")
	}
	return cmp.Or(c.kind, "I/O")
}

func (t *Tracer) newCause(kind string) *cause {
	t.lastID++
	c := &cause{tracer: t, id: t.lastID, kind: kind, site: t.callerSite()}
	t.noteTime(c)
	if c.site == nil && t.current != nil {
		c.site, c.indirect = t.current.site(), true
	}
	if t.recorder != nil {
		c.parent = t.current
	}
	return c
}

// noteTime reads the clock only for the trace that draws arrows from that time.
func (t *Tracer) noteTime(c *cause) {
	if t.options.JSON != nil {
		c.at = t.now()
	}
}

// causeOf returns nil for a note from before this tracer came.
func (t *Tracer) causeOf(note jsbind.Cause) *cause {
	if c, known := note.(*cause); known && c.tracer == t {
		return c
	}
	return nil
}

// Origin returns the file and line that led to the work, or "".
func (c *cause) Origin() string {
	if c.site == nil {
		return ""
	}
	return c.site.String()
}
