package trace

import (
	"sync/atomic"
	"time"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

const (
	// sampleInterval is how often the stack of a callback that goes on running is taken.
	sampleInterval = 5 * time.Millisecond
	// leastSampled spares the callbacks that a sample meets by chance.
	leastSampled = time.Millisecond
	sampleDepth  = 64
	// maxLooks is how many calls into a step the search for its function goes on.
	maxLooks = 400
)

// A probe looks at the running script. It asks the engine to stop by at the next call,
// turn of a loop or return of a native function, and there does whatever is wanted.
type probe struct {
	tracer  *Tracer
	machine *gojaabi.Machine
	remove  func()

	looksLeft  int
	subscribed bool

	watchdogWaits, recorderWaits atomic.Bool
	// ticker runs only while callbacks do. The tracer's mu guards ticking.
	ticker  *time.Timer
	ticking bool
}

func newProbe(t *Tracer) *probe {
	p := &probe{tracer: t, machine: t.realm.Engine.Machine}
	p.remove = p.machine.OnSample(p.look)
	p.ticker = time.AfterFunc(time.Hour, p.tick)
	p.ticker.Stop()
	return p
}

// request may be called by any goroutine.
func (p *probe) request(waits *atomic.Bool) {
	waits.Store(true)
	p.machine.RequestSample()
}

// beginStep needs the tracer's mu.
func (p *probe) beginStep() {
	t := p.tracer
	if t.recorder == nil && t.options.JSON == nil {
		return
	}
	p.looksLeft = maxLooks
	p.machine.RequestSample()
	if t.recorder != nil && !p.ticking {
		p.ticking = true
		p.ticker.Reset(sampleInterval)
	}
}

// followSubscription finds out whether the reaction that is being added to a promise is
// queued at once, before other code can queue something else.
func (p *probe) followSubscription() {
	p.subscribed = true
	p.machine.RequestSample()
}

func (p *probe) tick() {
	t := p.tracer
	t.mu.Lock()
	defer t.mu.Unlock()
	p.ticking = t.current != nil && t.recorder != nil
	if p.ticking {
		p.request(&p.recorderWaits)
		p.ticker.Reset(sampleInterval)
	}
}

func (p *probe) look() {
	t := p.tracer
	if p.watchdogWaits.Load() {
		p.watchdogWaits.Store(false)
		t.watchdog.receive(t.realm.Engine.Stack.OwnFrames(sampleDepth))
	}
	if t.current == nil {
		return
	}
	if p.looksLeft > 0 {
		p.findFunction()
	}
	if t.recorder == nil {
		return
	}
	if p.subscribed {
		p.subscribed = false
		t.mu.Lock()
		t.recorder.settleSubscription(t.backlog())
		t.mu.Unlock()
	}
	if p.recorderWaits.Load() {
		p.recorderWaits.Store(false)
		p.sample()
	}
}

// findFunction names the step after the first of the program's own functions that it runs.
// One in a package stands in until then, since a framework's entry is the same for all requests.
func (p *probe) findFunction() {
	t := p.tracer
	p.looksLeft--
	if own := t.ownFrames(1); len(own) > 0 {
		isFinal := !isInPackage(own[0].SrcName())
		if isFinal || t.current.function == nil {
			p.name(t.siteOf(gojaabi.AtStart(own[0])))
		}
		if isFinal {
			p.looksLeft = 0
		}
	}
	if p.looksLeft > 0 {
		p.machine.RequestSample()
	}
}

func (p *probe) name(function *site) {
	t := p.tracer
	t.mu.Lock()
	defer t.mu.Unlock()
	t.current.function = function
	t.announce()
}

func (p *probe) sample() {
	t := p.tracer
	now := t.now()
	if !t.current.announced || now-t.recorder.callback.first.start < leastSampled {
		return
	}
	var stack []*site
	for _, frame := range t.ownFrames(sampleDepth) {
		stack = append(stack, t.siteOf(frame))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.recorder.callback.addSample(stack, now)
}
