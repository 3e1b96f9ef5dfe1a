package phases

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

const (
	timerCount = 40
	hookCount  = 9
)

// machine is what a random program drives: the Scheduler, or the model of it.
type machine interface {
	startTimer(id int, timeout time.Duration)
	stopTimer(id int)
	startHook(id int)
	stopHook(id int)
	queuePending(callback func())
	queueClose(callback func())
	turn()
}

func hookPhase(id int) Phase { return [...]Phase{Idle, Prepare, Check}[id%3] }

// program logs each callback and has it make a few random calls.
type program struct {
	fakeWorld
	random  *rand.Rand
	machine machine
	log     []string
}

func (p *program) callback(kind string, id int) {
	p.log = append(p.log, fmt.Sprint(kind, " ", id, " at ", p.now))
	p.now += time.Duration(p.random.IntN(2))

	for range p.random.IntN(4) {
		id := p.random.IntN(timerCount * hookCount)
		switch p.random.IntN(10) {
		case 0:
			p.machine.stopTimer(id % timerCount)
		case 1:
			p.machine.startHook(id % hookCount)
		case 2, 3:
			p.machine.stopHook(id % hookCount)
		case 4:
			p.machine.queuePending(func() { p.callback("pending", id) })
		case 5:
			p.machine.queueClose(func() { p.callback("close", id) })
		default:
			p.machine.startTimer(id%timerCount, time.Duration(p.random.IntN(4)*p.random.IntN(30)))
		}
	}
}

func runProgram(seed uint64, build func(*program) machine) []string {
	p := &program{random: rand.New(rand.NewPCG(seed, 0))}
	p.dispatch = func() { p.callback("poll", 0) }
	p.machine = build(p)
	for range 100 {
		p.machine.turn()
	}
	return append(p.log, fmt.Sprint(p.timeouts))
}

func TestSchedulerMatchesTheModel(t *testing.T) {
	for seed := range uint64(200) {
		got, want := runProgram(seed, newReal), runProgram(seed, newModel)
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("seed %d, step %d: got %s, want %s", seed, i, got[i], want[i])
			}
		}
	}
}

type realMachine struct {
	*Scheduler
	timers [timerCount]Timer
	hooks  [hookCount]Hook
}

func newReal(p *program) machine {
	m := &realMachine{Scheduler: New(p, p, nil)}
	m.Retain()
	for id := range m.timers {
		m.timers[id].Owner = expireFunc(func() { p.callback("timer", id) })
	}
	for id := range m.hooks {
		m.hooks[id].Callback = func() { p.callback("hook", id) }
	}
	return m
}

func (m *realMachine) startTimer(id int, timeout time.Duration) { m.StartTimer(&m.timers[id], timeout) }
func (m *realMachine) stopTimer(id int)                         { m.StopTimer(&m.timers[id]) }
func (m *realMachine) startHook(id int)                         { m.StartHook(&m.hooks[id], hookPhase(id)) }
func (m *realMachine) stopHook(id int)                          { m.StopHook(&m.hooks[id]) }
func (m *realMachine) queuePending(callback func())             { m.QueuePending(callback) }
func (m *realMachine) queueClose(callback func())               { m.QueueClose(callback) }
func (m *realMachine) turn()                                    { m.Run(RunOnce) }

// model states the rules with plain slices. Each start makes a new entry, so an
// entry that was stopped during a pass is no longer found in its list.
type model struct {
	program          *program
	now              time.Duration
	timers, hooks    []*modelEntry
	pending, closing []func()
}

type modelEntry struct {
	id  int
	due time.Duration
}

func newModel(p *program) machine { return &model{program: p} }

func hasID(id int) func(*modelEntry) bool {
	return func(entry *modelEntry) bool { return entry.id == id }
}

func (m *model) startTimer(id int, timeout time.Duration) {
	m.stopTimer(id)
	m.timers = append(m.timers, &modelEntry{id: id, due: m.now + timeout})
	slices.SortStableFunc(m.timers, func(a, b *modelEntry) int { return cmp.Compare(a.due, b.due) })
}

func (m *model) startHook(id int) {
	if !slices.ContainsFunc(m.hooks, hasID(id)) {
		m.hooks = slices.Insert(m.hooks, 0, &modelEntry{id: id})
	}
}

func (m *model) stopTimer(id int)             { m.timers = slices.DeleteFunc(m.timers, hasID(id)) }
func (m *model) stopHook(id int)              { m.hooks = slices.DeleteFunc(m.hooks, hasID(id)) }
func (m *model) queuePending(callback func()) { m.pending = append(m.pending, callback) }
func (m *model) queueClose(callback func())   { m.closing = slices.Insert(m.closing, 0, callback) }

func (m *model) busy() bool {
	return len(m.pending) > 0 || slices.ContainsFunc(m.hooks, func(hook *modelEntry) bool { return hookPhase(hook.id) == Idle })
}

func (m *model) turn() {
	m.now = m.program.now
	beganBusy := m.busy()
	drain(&m.pending)
	m.runHooks(Idle)
	m.runHooks(Prepare)

	switch {
	case beganBusy || m.busy() || len(m.closing) > 0:
		m.program.Wait(0)
	case len(m.timers) == 0:
		m.program.Wait(Forever)
	default:
		m.program.Wait(max(m.timers[0].due-m.program.now, 0))
	}
	m.now = m.program.now
	m.program.Dispatch()

	for range 8 {
		drain(&m.pending)
	}
	m.runHooks(Check)
	drain(&m.closing)

	m.now = m.program.now
	for _, timer := range slices.Clone(m.timers) {
		if timer.due <= m.now && slices.Contains(m.timers, timer) {
			m.stopTimer(timer.id)
			m.program.callback("timer", timer.id)
		}
	}
}

func (m *model) runHooks(phase Phase) {
	for _, hook := range slices.Clone(m.hooks) {
		if hookPhase(hook.id) == phase && slices.Contains(m.hooks, hook) {
			m.program.callback("hook", hook.id)
		}
	}
}

func drain(queue *[]func()) {
	batch := *queue
	*queue = nil
	for _, callback := range batch {
		callback()
	}
}
