package trace

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/gonode/gonode/jsbind"
)

const (
	// maxTallies bounds the sites that are told apart, for a script that keeps compiling code.
	maxTallies = 4096
	lagPeriods = 256
	// lagStepsPerDoubling is the resolution of the histogram of lags.
	lagStepsPerDoubling = 16
)

// A summary is the totals of a whole run. Its size does not depend on the run's length.
type summary struct {
	callbacks uint64
	lanes     []laneTime
	tallies   []tally
	tallyOf   map[tallyKey]int
	lastTally int
	lag
}

// A laneTime is the time in one phase's callbacks, and in the ticks and microtasks after them.
type laneTime struct {
	lane    string
	byLevel [jsbind.Microtask + 1]time.Duration
}

// A tally is the steps that run one function for one line that schedules it.
type tally struct {
	tallyKey
	count uint64
	total time.Duration
	// longest is nil until the first has been counted.
	longest *step
	// followers are the indexes of the tallies that have lately come next.
	followers [2]int
}

type tallyKey struct {
	function, site *site
	kind           string
}

// lag is the time that callbacks take in each turn, for which new events have to wait.
type lag struct {
	turn               uint64
	turnStart, turnLag time.Duration

	// periods hold the worst lag in each part of the run. They double in length whenever it outgrows them.
	origin, period time.Duration
	periods        [lagPeriods]time.Duration
	histogram      [48 * lagStepsPerDoubling]uint64
	turns          uint64
	worst          time.Duration
}

func newSummary(origin time.Duration) summary {
	return summary{tallyOf: map[tallyKey]int{}, lag: lag{origin: origin, period: time.Microsecond}}
}

func (s *summary) clone() summary {
	cloned := *s
	cloned.lanes, cloned.tallies, cloned.tallyOf = slices.Clone(s.lanes), slices.Clone(s.tallies), maps.Clone(s.tallyOf)
	return cloned
}

func (s *summary) count(ended *step) {
	if ended.level == jsbind.Callback {
		s.callbacks++
	}
	s.timeOf(ended.lane).byLevel[ended.level] += ended.duration()

	t := s.nextTally(tallyKey{ended.function, ownSite(ended), ended.kind()})
	t.count++
	t.total += ended.duration()
	if t.longest == nil || ended.duration() > t.longest.duration() {
		t.longest = ended
	}

	// What follows the last turn is no part of it.
	if ended.turn != s.turn || ended.lane == "main" && ended.level == jsbind.Callback {
		s.endTurn()
	}
	if s.turnLag == 0 {
		s.turn, s.turnStart = ended.turn, ended.start
	}
	s.turnLag += ended.duration()
}

func (s *summary) timeOf(lane string) *laneTime {
	for i := range s.lanes {
		if s.lanes[i].lane == lane {
			return &s.lanes[i]
		}
	}
	s.lanes = append(s.lanes, laneTime{lane: lane})
	return &s.lanes[len(s.lanes)-1]
}

// nextTally first tries those that have followed the last before, which is cheaper than hashing.
func (s *summary) nextTally(key tallyKey) *tally {
	if len(s.tallies) == 0 {
		return &s.tallies[s.indexOf(key)]
	}
	followers := s.tallies[s.lastTally].followers
	switch key {
	case s.tallies[followers[0]].tallyKey:
		s.lastTally = followers[0]
	case s.tallies[followers[1]].tallyKey:
		s.lastTally = followers[1]
	default:
		index := s.indexOf(key)
		s.tallies[s.lastTally].followers = [2]int{index, followers[0]}
		s.lastTally = index
	}
	return &s.tallies[s.lastTally]
}

func (s *summary) indexOf(key tallyKey) int {
	index, known := s.tallyOf[key]
	if !known && len(s.tallies) >= maxTallies {
		key = tallyKey{kind: "other"}
		index, known = s.tallyOf[key]
	}
	if !known {
		index = len(s.tallies)
		s.tallyOf[key], s.tallies = index, append(s.tallies, tally{tallyKey: key})
	}
	return index
}

func (l *lag) endTurn() {
	if l.turnLag == 0 {
		return
	}
	for (l.turnStart-l.origin)/l.period >= lagPeriods {
		l.doublePeriods()
	}
	period := &l.periods[(l.turnStart-l.origin)/l.period]
	*period = max(*period, l.turnLag)
	l.histogram[min(int(lagStepsPerDoubling*math.Log2(float64(l.turnLag))), len(l.histogram)-1)]++
	l.turns++
	l.worst = max(l.worst, l.turnLag)
	l.turnLag = 0
}

func (l *lag) doublePeriods() {
	var doubled [lagPeriods]time.Duration
	for i, worst := range l.periods {
		doubled[i/2] = max(doubled[i/2], worst)
	}
	l.periods, l.period = doubled, 2*l.period
}

// quantile returns a lag that the given share of turns stay within.
func (l *lag) quantile(share float64) time.Duration {
	var seen uint64
	for i, turns := range l.histogram {
		seen += turns
		if float64(seen) >= share*float64(l.turns) {
			return min(time.Duration(math.Exp2(float64(i+1)/lagStepsPerDoubling)), l.worst)
		}
	}
	return l.worst
}
