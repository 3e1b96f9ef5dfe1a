package supervisor

import (
	"sync/atomic"
	"time"

	"github.com/gonode/gonode/phases"
	"github.com/gonode/gonode/uv"
)

// lagBuckets are the upper bounds of the histogram of the times between polls.
var lagBuckets = [...]time.Duration{
	time.Millisecond, 5 * time.Millisecond, 10 * time.Millisecond, 50 * time.Millisecond,
	100 * time.Millisecond, 500 * time.Millisecond, time.Second, 5 * time.Second,
}

// asleep stands for a phase while the loop waits for events.
const asleep = phases.Timers + 1

// A meter wraps a loop's poll phase. The loop writes it, and any goroutine may read
// it, even in the middle of a long callback.
type meter struct {
	phases.Poller
	loop     *uv.Loop
	origin   time.Time
	detailed bool

	// woke is when the loop last stopped waiting, or negative while it waits.
	woke atomic.Int64

	// The rest is kept only if detailed. Phase and its start share a word, so that a
	// reader sees them change together.
	current       atomic.Int64
	spent         [asleep + 1]atomic.Int64
	lags          [len(lagBuckets) + 1]atomic.Int64
	lagSum        atomic.Int64
	handles, jobs atomic.Int64
}

const phaseBits = 4

func newMeter(detailed bool) *meter { return &meter{origin: time.Now(), detailed: detailed} }

func (m *meter) instrument(options *uv.Options) {
	options.WrapPoll = func(poller phases.Poller) phases.Poller {
		m.Poller = poller
		return m
	}
	if trace := options.Trace; m.detailed {
		options.Trace = func(turn uint64, phase phases.Phase) {
			m.enter(phase, m.now())
			if trace != nil {
				trace(turn, phase)
			}
		}
	}
}

func (m *meter) now() int64 { return int64(time.Since(m.origin)) }

func unpack(current int64) (phase phases.Phase, since int64) {
	return phases.Phase(current & (1<<phaseBits - 1)), int64(uint64(current) >> phaseBits)
}

func (m *meter) enter(phase phases.Phase, now int64) {
	previous, since := unpack(m.current.Swap(now<<phaseBits | int64(phase)))
	m.spent[previous].Add(now - since)
}

// Wait is the loop's wait for events.
func (m *meter) Wait(timeout time.Duration) {
	woke := m.woke.Swap(-1)
	if m.detailed {
		m.endTurn(woke)
	}
	m.Poller.Wait(timeout)
	now := m.now()
	m.woke.Store(now)
	if m.detailed {
		m.enter(phases.Poll, now)
	}
}

func (m *meter) endTurn(woke int64) {
	now := m.now()
	m.enter(asleep, now)
	bucket := 0
	for bucket < len(lagBuckets) && time.Duration(now-woke) > lagBuckets[bucket] {
		bucket++
	}
	m.lags[bucket].Add(1)
	m.lagSum.Add(now - woke)
	m.handles.Store(int64(m.loop.ActiveHandles()))
	m.jobs.Store(int64(m.loop.PendingWork()))
}

// lag returns how long the loop has gone without looking for events.
func (m *meter) lag() time.Duration {
	if woke := m.woke.Load(); woke >= 0 {
		return time.Duration(m.now() - woke)
	}
	return 0
}

// times holds the time spent in each phase, and asleep.
type times [asleep + 1]time.Duration

// update brings t up to date, the phase in progress included. It never goes back,
// as it could by reading just when the phase changes.
func (t *times) update(m *meter) {
	var fresh times
	for phase := range fresh {
		fresh[phase] = time.Duration(m.spent[phase].Load())
	}
	now := m.now()
	phase, since := unpack(m.current.Load())
	fresh[phase] += time.Duration(max(now-since, 0))
	for phase := range fresh {
		t[phase] = max(t[phase], fresh[phase])
	}
}

func (t *times) busy() (total time.Duration) {
	for _, spent := range t[:asleep] {
		total += spent
	}
	return total
}
