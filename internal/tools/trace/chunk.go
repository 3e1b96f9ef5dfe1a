package trace

import (
	"slices"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// A chunk is a run of events that are kept or dropped together. It does not change once it
// is full. Its entries and steps hold no pointers, so that the collector need not read them:
// marking them would cost as much as recording them does.
type chunk struct {
	first    uint64 // how many entries came before it
	from, to time.Duration
	weight   int
	entries  []entry

	// steps are those that begin and end in the chunk, and firstStep is the least id that they can have.
	steps     []stepRecord
	firstStep uint64
	// pinned are the others that it mentions: those that cross its ends, and earlier causes.
	pinned []*step

	// Entries and steps have indexes into these.
	words  []string
	sites  []*site
	extras []entryExtra
}

// An entry is an event, as it is kept.
type entry struct {
	step, cause uint64 // their ids, or 0
	backlog
	causeKind, site, extra uint16
	kind                   eventKind
	// For what is queued: waits is as in an event, and joined says that it is last in the backlog.
	waits, joined bool
}

// entryExtra is what only output and pool work need.
type entryExtra struct {
	text     string
	isError  bool
	from, to time.Duration
}

// A stepRecord is a step, as it is kept.
type stepRecord struct {
	id, parent, cause, turn    uint64
	ticksRun, microtasksRun    uint64
	start, end                 time.Duration
	kind, lane, site, function uint16
	level                      jsbind.Step
}

// indexIn finds or adds a value. A chunk has few different ones.
func indexIn[T comparable](table *[]T, value T) uint16 {
	index := slices.Index(*table, value)
	if index < 0 {
		index, *table = len(*table), append(*table, value)
	}
	return uint16(index)
}

func (c *chunk) end() uint64 { return c.first + uint64(len(c.entries)) }

func (c *chunk) addExtra(extra entryExtra) uint16 {
	c.extras = append(c.extras, extra)
	return uint16(len(c.extras) - 1)
}

// addStep keeps a step that has ended, and makes sure of what led to it.
func (c *chunk) addStep(s *step) {
	if s.id < c.firstStep {
		return
	}
	c.steps = append(c.steps, c.recordOf(s))
	if parent := s.parent; parent != nil && (parent.id < c.firstStep || !parent.announced) {
		c.pinned = append(c.pinned, parent)
	}
}

func (c *chunk) recordOf(s *step) stepRecord {
	record := stepRecord{
		id: s.id, parent: s.parentID, turn: s.turn, level: s.level, start: s.start, end: s.end,
		ticksRun: s.ticksRun, microtasksRun: s.microtasksRun,
		kind: indexIn(&c.words, s.kind()), lane: indexIn(&c.words, s.lane),
		site: indexIn(&c.sites, ownSite(s)), function: indexIn(&c.sites, s.function),
	}
	if s.cause != nil {
		record.cause = s.cause.id
	}
	return record
}

// follow makes c, which is new or has been dropped, the empty chunk after another.
func (c *chunk) follow(full *chunk) {
	clear(c.pinned)
	clear(c.sites)
	*c = chunk{
		first: full.end(), from: full.to, to: full.to,
		entries: c.entries[:0], steps: c.steps[:0], pinned: c.pinned[:0], words: c.words[:0], sites: c.sites[:0],
	}
}

// clone returns a copy that later additions to c leave alone.
func (c *chunk) clone() *chunk {
	cloned := *c
	cloned.entries, cloned.pinned = slices.Clone(c.entries), slices.Clone(c.pinned)
	cloned.steps, cloned.words, cloned.sites = slices.Clone(c.steps), slices.Clone(c.words), slices.Clone(c.sites)
	return &cloned
}
