package trace

import (
	"cmp"
	"slices"
	"time"
)

const (
	maxSourceBytes = 16 << 20
	shownTallies   = 50
)

// A pageBuilder turns a snapshot into pageData.
type pageBuilder struct {
	pageData
	from *snapshot

	steps       map[uint64]bool
	sites       map[*site]int
	files       map[sourceFile]int
	sourceBytes int
	pool        tracks
	// left holds the causes that have left their queues since the last moment.
	left []uint64
}

// A sourceFile includes its text, since a script may run several under one name.
type sourceFile struct{ name, text string }

func newPageData(s *snapshot) *pageData {
	b := &pageBuilder{from: s, steps: map[uint64]bool{}, sites: map[*site]int{}, files: map[sourceFile]int{}}
	b.pageData = pageData{
		Script: s.script, Browser: s.browser, Duration: b.time(s.until), Ending: s.ending,
		Callbacks: s.callbacks, Events: s.open.end(),
		Lanes: []pageLane{}, Slowest: []pageSlow{}, Busiest: []pageTally{}, Files: []pageFile{}, Sites: []pageSite{},
		Steps: []pageStep{}, Moments: []pageMoment{}, Work: []pageWork{},
	}

	// Files are included until there is no more room, so those that matter most come first.
	b.ThrownAt = b.site(s.ending.thrownAt)
	b.addSlowest()
	b.addBusiest()
	b.addTimes()
	b.addEvents()
	slices.SortFunc(b.Steps, func(a, b pageStep) int { return cmp.Compare(a.ID, b.ID) })
	return &b.pageData
}

func (b *pageBuilder) time(at time.Duration) float64 { return microseconds(at - b.from.since) }

func (b *pageBuilder) addSlowest() {
	for _, slow := range b.from.slowest {
		added := pageSlow{Steps: slow.steps, Duration: microseconds(slow.duration), Samples: []pageSample{}}
		for _, sample := range slow.samples {
			stack := make([]int, len(sample.stack))
			for i, frame := range sample.stack {
				stack[i] = b.site(frame)
			}
			added.Samples = append(added.Samples, pageSample{stack, microseconds(sample.time)})
		}
		added.First, added.Longest = b.step(slow.first), b.step(slow.longest)
		b.Slowest = append(b.Slowest, added)
	}
}

func (b *pageBuilder) addBusiest() {
	tallies := slices.SortedStableFunc(slices.Values(b.from.tallies), func(a, b tally) int { return cmp.Compare(b.total, a.total) })
	for _, t := range tallies[:min(len(tallies), shownTallies)] {
		b.Busiest = append(b.Busiest, pageTally{
			Kind: t.kind, Ran: b.site(t.function), Site: b.site(t.site),
			Count: t.count, Total: microseconds(t.total), Longest: b.step(t.longest),
		})
	}
}

func (b *pageBuilder) addTimes() {
	for _, lane := range b.from.lanes {
		added := pageLane{Name: lane.lane}
		for _, spent := range lane.byLevel {
			added.ByLevel = append(added.ByLevel, microseconds(spent))
		}
		b.Lanes = append(b.Lanes, added)
	}

	l := &b.from.lag
	b.Lag = pageLag{
		Turns: l.turns, Median: microseconds(l.quantile(0.5)), P99: microseconds(l.quantile(0.99)), Worst: microseconds(l.worst),
		Period: microseconds(l.period), Periods: []pageLagPeriod{},
	}
	for i, worst := range l.periods {
		if worst > 0 {
			b.Lag.Periods = append(b.Lag.Periods, pageLagPeriod{float64(i) * b.Lag.Period, microseconds(worst)})
		}
	}
}

func (b *pageBuilder) addEvents() {
	var next uint64
	for i, c := range b.from.chunks() {
		if i == 0 || c.first != next {
			b.Sections = append(b.Sections, pageSection{Start: b.time(c.from), Moment: len(b.Moments), Dropped: c.first - next})
		}
		b.Sections[len(b.Sections)-1].End, next = b.time(c.to), c.end()
		for _, record := range c.steps {
			b.addStep(c, record)
		}
		for _, pinned := range c.pinned {
			b.step(pinned)
		}
		for _, e := range c.entries {
			b.addEntry(c, e)
		}
	}
}

func (b *pageBuilder) addEntry(c *chunk, e entry) {
	switch e.kind {
	case stepBegan:
		b.addMoment(e, pageMoment{Type: "begin"})
	case stepEnded:
		b.addMoment(e, pageMoment{Type: "end"})
	case queued:
		moment := pageMoment{Type: "queue", Site: b.site(c.sites[e.site]), Kind: c.words[e.causeKind], Joined: e.joined}
		if e.waits {
			moment.Waits = e.cause
		}
		b.addMoment(e, moment)
	case unqueued:
		b.left = append(b.left, e.cause)
	case printed:
		output := c.extras[e.extra]
		b.addMoment(e, pageMoment{Type: "print", Site: b.site(c.sites[e.site]), Text: output.text, Error: output.isError})
	case worked:
		work := c.extras[e.extra]
		track, _ := b.pool.place(work.from, work.to)
		b.Work = append(b.Work, pageWork{work.text, track, b.time(work.from), b.time(work.to)})
	}
}

// addMoment gives what happened outside any step to the one before.
func (b *pageBuilder) addMoment(e entry, moment pageMoment) {
	switch {
	case e.step != 0:
		moment.Step = e.step
	case len(b.Moments) > 0:
		moment.Step = b.Moments[len(b.Moments)-1].Step
	default:
		return
	}
	moment.Ticks, moment.Microtasks = e.ticks, e.microtasks
	moment.Left, b.left = b.left, nil
	b.Moments = append(b.Moments, moment)
}

// step adds a step and those that led to it, and returns its id.
func (b *pageBuilder) step(s *step) uint64 {
	if last := b.from.step; s.id == last.id {
		s = last // The original may still be running.
	}
	if b.steps[s.id] || s.start < b.from.since {
		return s.id
	}
	var tables chunk
	b.addStep(&tables, tables.recordOf(s))
	if s.parent != nil {
		b.step(s.parent)
	}
	return s.id
}

func (b *pageBuilder) addStep(c *chunk, s stepRecord) {
	if b.steps[s.id] {
		return
	}
	b.steps[s.id] = true
	b.Steps = append(b.Steps, pageStep{
		ID: s.id, Parent: s.parent, Cause: s.cause, Kind: c.words[s.kind], Level: s.level, Lane: c.words[s.lane], Turn: s.turn,
		Site: b.site(c.sites[s.site]), Ran: b.site(c.sites[s.function]), Start: b.time(s.start), End: b.time(s.end),
		TicksRun: s.ticksRun, MicrotasksRun: s.microtasksRun,
	})
}

func (b *pageBuilder) site(at *site) int {
	if at == nil {
		return 0
	}
	if b.sites[at] == 0 {
		b.Sites = append(b.Sites, pageSite{b.file(sourceFile{at.file, at.source}), at.line, at.column, at.code, at.function})
		b.sites[at] = len(b.Sites)
	}
	return b.sites[at]
}

func (b *pageBuilder) file(source sourceFile) int {
	if index, known := b.files[source]; known {
		return index
	}
	added := pageFile{Name: source.name}
	if b.sourceBytes+len(source.text) <= maxSourceBytes {
		added.Text = source.text
		b.sourceBytes += len(source.text)
	}
	b.files[source], b.Files = len(b.Files), append(b.Files, added)
	return b.files[source]
}
