package virtualtime

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/phases"
	"github.com/gonode/gonode/uv"
)

const (
	// slowPoolSize is how many of Node's threads may look up names at once.
	slowPoolSize = 2
	// socketStep is the time of a turn that serves a socket, about that of a fast machine. A
	// program that keeps making requests until some time would otherwise make millions.
	socketStep = 20 * time.Microsecond
	// maxLateTurns ends the wait of late work in a loop that never sleeps.
	maxLateTurns = 1000
	// maxIdleSleeps is how often unreferenced timers may wake a loop that only its own silent
	// sockets keep alive, before it counts as stuck. An HTTP server has one that never stops.
	maxIdleSleeps = 10_000
)

var errStuck = errors.New("the run is stuck: only its own servers and connections keep it alive, and nothing is on its way")

// sockets is the state of a Clock that steers the loop's connections to itself. The kernel
// orders those by the loop's own system calls, so they are never a choice. What is chosen
// is how timers and pool work fall among them, which decides the order of later calls.
type sockets struct {
	*uv.Sequencer
	loop   *uv.Loop
	survey uv.Survey
	// workPlace is where the pool's completions come in this poll, and hadWork says that there were some.
	workPlace  int
	hadWork    bool
	idleSleeps int
}

func newSockets(r *jsbind.Realm) *sockets {
	// A slow reader of the output must not add turns.
	for _, standard := range []int{stdio.Stdout, stdio.Stderr} {
		if pipe := stdio.PipeOf(r, standard); pipe != nil {
			pipe.Blocking = true
		}
	}
	return &sockets{Sequencer: r.Loop.NewSequencer(), loop: r.Loop}
}

// steered is false until the program listens. Up to there, a run is as it is without sockets.
func (s *sockets) steered() bool { return s != nil && s.loop.Sequenced() }

// busy reports whether this turn has served a socket.
func (s *sockets) busy() bool { return s.steered() && s.survey.Ready > 0 }

func (c *Clock) surveySockets() uv.Survey {
	if c.sockets == nil {
		return uv.Survey{}
	}
	c.sockets.survey = c.sockets.Survey()
	if c.sockets.steered() {
		c.chooser.MetSockets()
	}
	return c.sockets.survey
}

// runningWork returns the indexes of the held work that Node's threads would have started.
func (c *Clock) runningWork() (running []int) {
	slow := 0
	for i, work := range c.held {
		if len(running) == poolSize {
			break
		}
		if work.Slow() {
			slow++
		}
		if !work.Slow() || slow <= slowPoolSize {
			running = append(running, i)
		}
	}
	return running
}

// chooseWorkAmongSockets is chooseWork with one more alternative: the work is late, and lets
// everything else go first for as long as it may. A request can take a dozen turns to overtake
// another, and a search that put work off one turn at a time would never get that far.
func (c *Clock) chooseWorkAmongSockets(afterOther bool, timeout time.Duration) (index int, chosen bool) {
	if afterOther {
		timeout = 0
	}
	turn := c.realm.Loop.Turns()
	running := c.runningWork()
	due := slices.DeleteFunc(slices.Clone(running), func(i int) bool {
		return c.now < c.held[i].lateUntil && turn < c.held[i].lateSince+maxLateTurns
	})
	if len(due) == 0 {
		soonest := slices.MinFunc(running, func(a, b int) int { return int(c.held[a].lateUntil - c.held[b].lateUntil) })
		return soonest, timeout == phases.Forever || c.now+timeout > c.held[soonest].lateUntil
	}

	oldest := &c.held[due[0]]
	late, notYet := len(due), len(due)+1
	alternatives := len(due)
	switch {
	case oldest.lateUntil > 0:
		return due[0], true
	case timeout >= 0 && timeout <= maxLatency:
		alternatives += 2
	case len(running) > 1:
		alternatives++
	default:
		return due[0], true
	}
	choice := c.chooser.Choose(c.situation(oldest.origin), alternatives, func(alternative int) string {
		switch alternative {
		case late:
			return fmt.Sprintf("%s, %s is slow", c.when(), oldest.name())
		case notYet:
			return fmt.Sprintf("%s, %s has not completed yet", c.when(), oldest.name())
		}
		return fmt.Sprintf("%s, %s completes next", c.when(), c.held[due[alternative]].name())
	})
	switch choice {
	case late:
		oldest.lateUntil, oldest.lateSince = c.now+maxLatency, turn
		return c.chooseWorkAmongSockets(afterOther, timeout)
	case notYet:
		return 0, false
	}
	return due[choice], true
}

// placeWork decides how many of the ready sockets are served before this poll's completions.
func (c *Clock) placeWork(first heldWork, completed bool) {
	s := c.sockets
	survey, hadWork := s.survey, s.hadWork
	// A job that stands for several of Node's has a completion in every turn until it is due.
	s.workPlace, s.hadWork = survey.Ready, completed || survey.Scheduled
	switch {
	case s.hadWork && hadWork:
		s.workPlace = survey.Kept
	case completed:
		earliest := survey.AfterPoll
		if first.queuedIn == c.polls {
			earliest = survey.AfterWork
		}
		if earliest == survey.Ready {
			return
		}
		s.workPlace -= c.chooser.Choose(c.situation(first.origin), 1+survey.Ready-earliest, func(overtaken int) string {
			if survey.Ready == 1 {
				return fmt.Sprintf("%s, %s completes before a socket is ready", c.when(), first.name())
			}
			return fmt.Sprintf("%s, %s completes before %d of the %d ready sockets", c.when(), first.name(), overtaken, survey.Ready)
		})
	}
}

// stuck is told of each poll, and reports whether the loop would wait for ever.
func (s *sockets) stuck(onlySockets, completed bool, timeout time.Duration) bool {
	switch {
	case !onlySockets || completed || s.busy():
		s.idleSleeps = 0
		return false
	case timeout != 0:
		s.idleSleeps++
	}
	return timeout == phases.Forever || s.idleSleeps > maxIdleSleeps
}

func (c *Clock) endStuckRun() {
	c.chooser.Stuck()
	c.realm.Enter(nil, func() { c.realm.Halt(errStuck) })
	c.poller.Wait(0)
}
