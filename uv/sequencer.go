package uv

import (
	"slices"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

// A Sequencer makes a loop's connections to itself repeatable, for a virtual clock. It never
// changes the order in which the kernel reports them. What it leaves to its user is the place
// among them of the pool's completions, which libuv hears of through one more descriptor.
//
// It does nothing until the loop listens for connections. It belongs to the loop's goroutine.
type Sequencer struct {
	loop *Loop

	// marker is always writable. Watching it stands for libuv's descriptor becoming ready.
	marker int
	marked bool
	// previous is what the last poll reported, and its first previousPlace came before the pool.
	previous      []poller.Event
	previousPlace int
}

// A Survey is what the coming poll will report. Its places count the descriptors that are
// dispatched before the pool's completions.
type Survey struct {
	// Ready is the number of ready descriptors, and so the last place.
	Ready int
	// Retainers is how many of the loop's [Loop.Retainers] are its own sockets and their requests.
	Retainers int

	// Kept is the only place if the last poll had completions too, because epoll puts whatever
	// it reports straight back on its ready list.
	Kept int
	// AfterPoll is the first place for work that was under way during the last poll, and
	// AfterWork that for work queued since.
	AfterPoll, AfterWork int
	// Scheduled is set if a call of PostInTurn is waiting.
	Scheduled bool
}

// NewSequencer returns a Sequencer for the loop, which may have only one.
func (l *Loop) NewSequencer() *Sequencer { return &Sequencer{loop: l} }

// Survey is for the start of the poll phase. It waits until all that the loop has sent to
// itself has arrived. It returns the zero Survey unless the loop is [Loop.Sequenced] by then.
func (s *Sequencer) Survey() Survey {
	l := s.loop
	if l.closed || !l.Sequenced() && !s.begin() {
		return Survey{}
	}
	l.own.settle(l)
	l.applyInterests()
	l.wait(0)

	ready := slices.Clone(l.ready)
	marker := slices.IndexFunc(ready, func(event poller.Event) bool { return int(event.FD) == s.marker })
	if marker >= 0 {
		ready = slices.Delete(ready, marker, marker+1)
	} else {
		marker = len(ready)
	}
	s.setMarked(false)
	return Survey{
		Ready:     len(ready),
		Retainers: l.own.retainers(),
		Kept:      countLeading(ready, s.previous[:s.previousPlace]),
		AfterPoll: countLeading(ready, s.previous),
		AfterWork: marker,
		Scheduled: len(l.scheduled) > 0,
	}
}

// countLeading returns how many events at the start of ready are for descriptors in earlier.
func countLeading(ready, earlier []poller.Event) int {
	for i, event := range ready {
		at := slices.IndexFunc(earlier, func(other poller.Event) bool { return other.Tag == event.Tag })
		if at < 0 {
			return i
		}
		earlier = earlier[at+1:] // Those that kept their places are still in order.
	}
	return len(ready)
}

// begin takes charge if the loop has a listener, and descriptors to spare.
func (s *Sequencer) begin() bool {
	l := s.loop
	if !slices.ContainsFunc(l.socketStreams(), func(stream *Stream) bool { return stream.listener != nil }) {
		return false
	}
	pair, err := newSocketPair()
	if err != nil {
		return false
	}
	l.OnClose(func() {
		_ = unix.Close(pair[0])
		_ = unix.Close(pair[1])
	})
	s.marker = pair[0]

	for _, w := range l.watchers.byFD {
		if w != nil && w.applied != 0 {
			_ = l.poller.Set(int(w.fd), w.tag, w.applied, 0) // It fails only for a closed descriptor.
			w.applied = 0
			l.setInterest(w, w.wanted)
		}
	}
	if l.poller.KeepOrder() == nil {
		l.own = &ownSockets{known: map[*Stream]*knownSocket{}, unaccepted: map[route][]*knownSocket{}}
	}
	return l.Sequenced()
}

// NoteWork is told that work is being queued, which cannot complete before what is ready now.
func (s *Sequencer) NoteWork() {
	s.setMarked(false)
	s.setMarked(true)
}

func (s *Sequencer) setMarked(marked bool) {
	// Without the marker, work takes the last place, which is always possible.
	switch {
	case marked && !s.marked:
		s.marked = s.loop.poller.Set(s.marker, 0, 0, poller.Writable) == nil
	case s.marked && !marked:
		s.marked = s.loop.poller.Set(s.marker, 0, poller.Writable, 0) != nil
	}
}

// Dispatch replaces that of the poll phase. What was posted to the loop runs at the given place.
func (s *Sequencer) Dispatch(place int) {
	l := s.loop
	place = min(place, len(l.ready))
	s.previous, s.previousPlace = append(s.previous[:0], l.ready...), place
	for i, event := range l.ready {
		if w := l.watchers.byFD[event.FD]; w != nil {
			owner, _ := w.owner.(*streamOwner)
			l.ready[i].Events = l.own.known[(*Stream)(owner)].steadyHangup(event.Events)
		}
	}

	l.dispatch(l.ready[:place], false)
	l.deliverScheduled()
	l.deliver(&l.arrived.messages)
	l.dispatch(l.ready[place:], false)
	l.dispatch(l.watchers.refused, false)
	l.deliver(&l.arrived.signals)
	l.dispatchReady(true)
	l.ready = nil
}
