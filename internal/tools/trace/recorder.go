package trace

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// What a recording keeps, in events. Each bytesPerEvent of output count as one more.
const (
	keptAtStart   = 20_000
	keptAtEnd     = 100_000
	chunkWeight   = 256
	bytesPerEvent = 64
)

// A recorder gathers what a page shows, in bounded memory: totals for the whole run, and
// the events of its start, of its end, and around its slowest callbacks. The tracer's
// mu guards it.
type recorder struct {
	since time.Duration
	summary

	start, latest             []*chunk
	startWeight, latestWeight int
	// open takes new entries, and previous is the one before it, or nil.
	open, previous *chunk
	// frozenUpTo counts the entries at the last freeze.
	frozenUpTo uint64

	callback callback
	slowest  []callback
	// step is the latest to have begun, and stepChunks are those in which it did.
	step       *step
	stepChunks [2]*chunk

	// subscription is the index of an entry in the open chunk, while it is unknown whether that
	// queued a microtask. Otherwise it is -1.
	subscription int
	output       outputText
}

func newRecorder(since time.Duration) *recorder {
	return &recorder{since: since, summary: newSummary(since), open: &chunk{from: since, to: since}, subscription: -1}
}

func (r *recorder) record(e *event) {
	if e.kind != worked {
		r.settleSubscription(e.backlog)
	}
	if r.open.weight >= chunkWeight && r.subscription < 0 {
		r.rotate()
	}

	open := r.open
	added := entry{kind: e.kind, backlog: e.backlog}
	if e.step != nil {
		added.step = e.step.id
	}
	switch e.kind {
	case stepBegan:
		r.beginStep(e.step)
	case stepEnded:
		r.endStep(e.step)
	case queued:
		r.noteQueued(&added, e)
	case unqueued:
		added.cause = e.cause.id
	case printed:
		text := r.output.decode(e.fd, e.data)
		added.site, added.extra = indexIn(&open.sites, e.site), open.addExtra(entryExtra{text: text, isError: e.fd == 2})
		open.weight += len(text) / bytesPerEvent
	case worked:
		added.extra = open.addExtra(entryExtra{text: e.cause.name(), from: e.since, to: e.at})
	}
	open.entries = append(open.entries, added)
	open.weight++
	open.to = max(open.to, e.at)
}

// noteQueued also counts a tick or microtask, which is announced just before it joins its queue.
func (r *recorder) noteQueued(added *entry, e *event) {
	c, at := e.cause, e.cause.site
	if c.indirect && c.kind != "" {
		at = nil // The line did not ask for this, as it did for any I/O.
	}
	added.cause, added.waits = c.id, e.waits
	added.causeKind, added.site = indexIn(&r.open.words, c.kind), indexIn(&r.open.sites, at)

	switch {
	case e.waits:
	case c.kind == "tick":
		added.ticks++
		added.joined = true
	case c.kind == "microtask":
		added.microtasks++
		added.joined = true
	default:
		r.subscription = len(r.open.entries)
	}
}

// settleSubscription is given the backlog just after a reaction was added to a promise.
// It has grown if the promise had settled.
func (r *recorder) settleSubscription(after backlog) {
	if r.subscription < 0 {
		return
	}
	if e := &r.open.entries[r.subscription]; after.microtasks > e.microtasks {
		e.microtasks++
		e.joined = true
	}
	r.subscription = -1
}

func (r *recorder) rotate() {
	full := r.open
	r.previous, r.open = full, r.retire(full)
	if r.open == nil {
		r.open = &chunk{entries: make([]entry, 0, chunkWeight)}
	}
	r.open.follow(full)
	if r.step != nil {
		full.pinned, r.open.pinned = append(full.pinned, r.step), append(r.open.pinned, r.step)
		r.open.firstStep = r.step.id + 1
	}
	for i := range r.slowest {
		if slow := &r.slowest[i]; slow.after == nil {
			slow.after = r.open
		}
	}
}

// retire keeps a full chunk, and drops those that are then too old. It returns one of them that can be used again, or nil.
func (r *recorder) retire(full *chunk) (spare *chunk) {
	if r.startWeight < keptAtStart {
		r.start, r.startWeight = append(r.start, full), r.startWeight+full.weight
		return nil
	}
	r.latest, r.latestWeight = append(r.latest, full), r.latestWeight+full.weight
	for r.latestWeight-r.latest[0].weight >= keptAtEnd {
		oldest := r.latest[0]
		r.latestWeight -= oldest.weight
		r.latest[0], r.latest = nil, r.latest[1:]
		if !r.mayBeRead(oldest) {
			spare = oldest
		}
	}
	return spare
}

// mayBeRead reports whether a slow callback, or a page that is being written, may need a chunk.
func (r *recorder) mayBeRead(c *chunk) bool {
	if c.first <= r.frozenUpTo || slices.Contains(r.stepChunks[:], c) || r.callback.keeps(c) {
		return true
	}
	for i := range r.slowest {
		if r.slowest[i].keeps(c) {
			return true
		}
	}
	return false
}

func (r *recorder) surroundings() [2]*chunk { return [2]*chunk{r.previous, r.open} }

func (r *recorder) beginStep(s *step) {
	r.step, r.stepChunks = s, r.surroundings()
	if s.level == jsbind.Callback || r.callback.first == nil {
		r.endCallback()
		r.callback = callback{first: s, atStart: r.stepChunks, sampledAt: s.start}
	}
}

func (r *recorder) endStep(s *step) {
	r.open.addStep(s)
	r.count(s)
	c := &r.callback
	c.steps++
	c.duration = s.end - c.first.start
	if c.longest == nil || s.duration() > c.longest.duration() {
		c.longest, c.atLongest = s, r.stepChunks
	}
}

// endCallback keeps the latest callback, if it is among the slowest.
func (r *recorder) endCallback() {
	c := &r.callback
	if c.longest == nil || len(r.slowest) == keptSlowest && c.duration <= r.slowest[keptSlowest-1].duration {
		return
	}
	c.atEnd = r.surroundings()
	place, _ := slices.BinarySearchFunc(r.slowest, c.duration, func(other callback, duration time.Duration) int {
		return cmp.Compare(duration, other.duration)
	})
	r.slowest = slices.Insert(r.slowest[:min(len(r.slowest), keptSlowest-1)], place, *c)
}

// freeze returns a copy that shares nothing which may yet change, with everything in progress
// ended. It is quick, since the loop waits for it.
func (r *recorder) freeze(current *step, now time.Duration) *recorder {
	r.frozenUpTo = r.open.end()
	frozen := *r
	frozen.summary = r.clone()
	frozen.start, frozen.latest, frozen.slowest = slices.Clone(r.start), slices.Clone(r.latest), slices.Clone(r.slowest)
	frozen.callback.samples = slices.Clone(r.callback.samples)
	frozen.open = r.open.clone()
	frozen.open.to = now

	if current != nil && current == r.step {
		unfinished := *current
		unfinished.end = now
		if frozen.callback.first == current {
			frozen.callback.first = &unfinished
		}
		frozen.step = &unfinished
		frozen.endStep(&unfinished)
	}
	frozen.endCallback()
	frozen.endTurn()
	return &frozen
}

// chunks returns those that are kept, in order. It is for a frozen recorder.
func (r *recorder) chunks() []*chunk {
	all := slices.Concat(r.start, r.latest)
	for _, slow := range r.slowest {
		all = slices.Concat(all, slow.atStart[:], slow.atLongest[:], slow.atEnd[:], []*chunk{slow.after})
	}
	byFirst := map[uint64]*chunk{r.open.first: r.open}
	for _, c := range all {
		if c != nil && c.first != r.open.first {
			byFirst[c.first] = c
		}
	}
	return slices.SortedFunc(maps.Values(byFirst), func(a, b *chunk) int { return cmp.Compare(a.first, b.first) })
}
