// Package timers owns node:timers: timeouts in Node's order on one loop timer,
// and immediates in the check phase.
package timers

import (
	"time"

	"github.com/gonode/gonode/internal/lib/linked"
	"github.com/gonode/gonode/internal/lib/priority"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A Timer is a one-shot timer that takes its turn among a script's timeouts.
type Timer struct {
	scheduler *scheduler
	task      jsbind.Task
	context   *jsbind.Context
	list      *timerList // nil unless armed
	link      linked.Link[Timer]
	start     int64 // in whole milliseconds of loop time
	unref     bool
}

// Init prepares a stopped Timer that will run task in the current async context.
func (t *Timer) Init(r *jsbind.Realm, task jsbind.Task) {
	t.init(schedulerOf(r), task)
}

func (t *Timer) init(s *scheduler, task jsbind.Task) {
	t.scheduler, t.task, t.context = s, task, s.realm.Capture("timer")
}

type callback func()

func (f callback) RunTask() { f() }

// New returns a stopped Timer.
func New(r *jsbind.Realm, f func()) *Timer {
	t := new(Timer)
	t.Init(r, callback(f))
	return t
}

// Start arms or re-arms the timer.
func (t *Timer) Start(milliseconds int64) {
	if clock := t.scheduler.realm.Clock(); clock != nil {
		t.scheduler.arming = milliseconds
		clock.BeforeTimer()
	}
	t.startAt(t.scheduler.now(), max(milliseconds, 1))
}

func (t *Timer) startAt(now, delay int64) {
	s, list := t.scheduler, t.list
	if list != nil && list.delay == delay {
		t.link.Remove()
	} else {
		t.Stop()
		list = s.listFor(delay, now)
		s.count(t, +1)
		s.realm.NoteWaiting(t.context, true)
	}
	t.start, t.list = now, list
	list.timers.PushBack(t, &t.link)
}

// Stop disarms the timer. It does nothing on nil.
func (t *Timer) Stop() {
	if t == nil || t.list == nil {
		return
	}
	list := t.list
	t.list = nil
	t.link.Remove()
	t.scheduler.count(t, -1)
	t.scheduler.realm.NoteWaiting(t.context, false)
	if list.timers.Len() == 0 {
		t.scheduler.dropList(list)
	}
}

// armed reports whether the timer is waiting to fire.
func (t *Timer) armed() bool { return t.list != nil }

// SetRef says whether the timer keeps the loop alive, as it does at first.
func (t *Timer) SetRef(ref bool) {
	if t.list == nil {
		t.unref = !ref
		return
	}
	t.scheduler.count(t, -1)
	t.unref = !ref
	t.scheduler.count(t, +1)
}

// A timerList holds the armed timers of one delay, oldest first.
type timerList struct {
	priority.Place // no timer in the list is due before its key
	delay          int64
	timers         linked.List[Timer]
}

// scheduler keeps one list of timers for each delay, ordered by expiry. A list
// runs all its due timers before the next list gets a turn.
type scheduler struct {
	realm      *jsbind.Realm
	handle     *uv.Timer
	lists      map[int64]*timerList
	byExpiry   priority.Queue[*timerList]
	spare      *timerList
	referenced int
	wakeAt     int64 // when handle fires, if it is active
	running    bool
	firing     *Timer
	// arming is the delay of the timer that a virtual clock was last told of.
	arming int64
}

func schedulerOf(r *jsbind.Realm) *scheduler {
	return jsbind.Shared(r, func(s *scheduler, r *jsbind.Realm) {
		s.realm, s.lists = r, map[int64]*timerList{}
		s.handle = r.Loop.NewTimer(s.run)
		s.handle.Unlist()
		s.handle.Unref()
	})
}

func (s *scheduler) now() int64 {
	s.realm.Loop.UpdateTime()
	return s.realm.Loop.Now().Milliseconds()
}

func (s *scheduler) count(t *Timer, change int) {
	if t.unref {
		return
	}
	s.referenced += change
	switch s.referenced {
	case 0:
		s.handle.Unref()
	case 1:
		s.handle.Ref()
	}
}

func (s *scheduler) listFor(delay, now int64) *timerList {
	list := s.lists[delay]
	if list == nil {
		list = s.spare
		s.spare = nil
		if list == nil {
			list = new(timerList)
		}
		list.delay = delay
		s.lists[delay] = list
		s.byExpiry.Add(list, now+delay)
		if !s.running && (!s.handle.Active() || list.Key < s.wakeAt) {
			s.wake(list.Key)
		}
	}
	return list
}

func (s *scheduler) dropList(list *timerList) {
	delete(s.lists, list.delay)
	s.byExpiry.Remove(list)
	s.spare = list
}

func (s *scheduler) wake(at int64) {
	s.wakeAt = at
	s.handle.Start(max(time.Duration(at)*time.Millisecond-s.realm.Loop.Now(), 0), 0)
}

func (s *scheduler) run() {
	now := s.now()
	s.running = true
	// After a handled exception the next timer runs at once, before the thrower's ticks.
	for !s.realm.Enter(nil, func() { s.runDue(now) }) {
		continue
	}
	s.running = false
	if s.byExpiry.Len() > 0 {
		s.realm.Loop.UpdateTime()
		s.wake(s.byExpiry.First().Key)
	}
}

func (s *scheduler) runDue(now int64) {
	for s.byExpiry.Len() > 0 && s.byExpiry.First().Key <= now {
		list := s.byExpiry.First()
		t := list.timers.First()
		if due := t.start + list.delay; due > now {
			s.byExpiry.Remove(list)
			s.byExpiry.Add(list, due)
			continue
		}
		t.Stop()
		s.realm.Begin(t.context)
		s.fire(t)
		s.realm.Drain()
	}
}

func (s *scheduler) fire(t *Timer) {
	s.firing = t
	defer func() { s.firing = nil }()
	t.task.RunTask()
}

// active counts the referenced timers, among them a timeout that is running.
func (s *scheduler) active() int {
	if t := s.firing; t != nil && !t.unref && !t.armed() {
		if running, ok := t.task.(*timeout); ok && !running.destroyed {
			return s.referenced + 1
		}
	}
	return s.referenced
}
