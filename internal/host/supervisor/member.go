package supervisor

import (
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/gonode/gonode/internal/host/thread"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/uv"
)

// How long a starting loop must last after its latest listen call, to be ready.
const (
	// afterListening catches a script that fails just after it listens.
	afterListening = 50 * time.Millisecond
	// afterFewer leaves time for the rest of the sockets that its predecessor had.
	afterFewer = 5 * time.Second
	// afterNone is for a script that is not a server.
	afterNone = time.Second
)

// killPatience bounds the wait for a loop in a call that cannot be interrupted.
const killPatience = 250 * time.Millisecond

var errKilled = errors.New("stopped by the supervisor")

type state uint8

const (
	starting state = iota
	running
	draining
)

// A member is one run of the script, as the supervisor sees it.
type member struct {
	supervisor *supervisor
	slot       *slot
	thread     *thread.Thread // nil if it could not be made
	guest      *guest
	meter      *meter
	times      times
	leases     []*lease

	state state
	born  time.Duration
	// expected is the number of sockets that its predecessor had, or unknown.
	expected           int
	settling, deadline *uv.Timer
	watchdog           *uv.Timer
	code               *resolve.Snapshot
	tracing
}

// start runs the script from disk, and notes its files in a snapshot. If pinned, it runs that snapshot.
func (s *supervisor) start(slot *slot, code *resolve.Snapshot, pinned bool) *member {
	m := &member{supervisor: s, slot: slot, meter: newMeter(s.Metrics != ""), born: s.loop.Now(), expected: slot.listeners}
	m.settling, m.deadline = s.loop.NewTimer(m.probe), s.loop.NewTimer(m.overdue)
	m.watchdog, m.code = s.loop.NewTimer(m.stopIfBlocked), code
	s.members[m] = struct{}{}

	own, err := s.NewThread(slot.index, m.meter.instrument)
	if err != nil {
		s.loop.Post(func() { s.ended(m, exitOf(err)) })
		return m
	}
	r := own.Realm
	m.thread, m.meter.loop, m.guest = own, r.Loop, newGuest(m, r)
	module.SetCache(r, &s.cache)
	if s.watcher != nil {
		module.SetFileSystem(r, watchedFiles{module.FileSystem(r), s.watcher})
	}
	if !s.NoRestart {
		if pinned {
			module.SetFileSystem(r, code.Replaying(module.FileSystem(r)))
		} else {
			module.SetFileSystem(r, code.Recording(module.FileSystem(r)))
		}
		m.watchdog.Start(s.BlockTimeout/4, max(s.BlockTimeout/4, time.Millisecond))
	}
	m.prepareTracing()
	own.Enter(func() { module.RunMain(r, s.Script) })
	go func() {
		<-own.Finished()
		s.loop.Post(func() { s.ended(m, exitOf(own.Err())) })
	}()

	m.deadline.Start(s.StartTimeout, 0)
	m.listenersChanged()
	return m
}

// exitOf leaves out the thrown value, which would keep its whole realm in memory.
func exitOf(reason error) process.Exit {
	if exit, ok := errors.AsType[*process.Exit](reason); ok {
		return process.Exit{Code: exit.Code, Report: exit.Report}
	}
	if errors.Is(reason, errKilled) {
		return process.Exit{Code: 1}
	}
	return process.Exit{Code: 1, Report: fmt.Sprintln(reason)}
}

func (m *member) isReady() bool { return m.state == running }

func (m *member) listenersChanged() {
	switch listeners := len(m.leases); {
	case m.state != starting:
	case listeners > 0 && listeners >= m.expected:
		m.settling.Start(afterListening, 0)
	case listeners > 0:
		m.settling.Start(min(afterFewer, m.supervisor.StartTimeout/2), 0)
	case m.expected <= 0:
		m.settling.Start(min(afterNone, m.supervisor.StartTimeout/2), 0)
	default:
		m.settling.Stop()
	}
}

// probe makes the member ready once its loop has shown that it turns. A script that
// has loaded node:net is taken for a server, until its time to start is up.
func (m *member) probe() {
	s, r := m.supervisor, m.thread.Realm
	r.Loop.Post(func() {
		mayServe := net.MayServe(r)
		s.loop.Post(func() {
			_, alive := s.members[m]
			awaited := len(m.leases) == 0 && m.expected != 0 && mayServe && m.deadline.Active()
			if alive && m.state == starting && !awaited && !m.settling.Active() {
				m.state = running
				m.deadline.Stop()
				s.becameReady(m)
			}
		})
	})
}

// overdue is called when the time to start, or to drain, is up.
func (m *member) overdue() {
	s, index := m.supervisor, m.slot.index
	switch {
	case m.state == draining:
		if m.slot.current == m || !s.NoRestart {
			s.log("loop %d did not finish draining in time; stopping it", index)
		}
		m.kill()
	case m == m.slot.next && m.expected != unknown:
		s.abandonReload(fmt.Sprintf("loop %d was not ready within %v", index, s.StartTimeout))
		m.kill()
	case m.expected > 0:
		s.log("loop %d did not listen within %v; stopping it", index, s.StartTimeout)
		m.kill()
	default:
		m.probe()
	}
}

// stopIfBlocked ends a server that no longer answers, so that it is restarted.
func (m *member) stopIfBlocked() {
	if s := m.supervisor; m.isReady() && len(m.leases) > 0 && m.meter.lag() >= s.BlockTimeout {
		s.log("loop %d has been blocked for %v; stopping it", m.slot.index, s.BlockTimeout)
		m.watchdog.Stop()
		m.kill()
	}
}

// drain gives the member no more connections, and tells it to finish those it has.
func (m *member) drain(signal syscall.Signal, timeout time.Duration) {
	if m.state == draining || m.thread == nil {
		return
	}
	m.state = draining
	m.settling.Stop()
	m.deadline.Start(timeout, 0)
	m.thread.Enter(func() { m.guest.drain(signal, timeout) })
}

func (m *member) kill() {
	s := m.supervisor
	if m.thread != nil {
		m.thread.Stop(errKilled)
	}
	s.loop.NewTimer(func() { s.ended(m, exitOf(errKilled)) }).Start(killPatience, 0)
}

// releaseResources gives up what an ended member held. Its sockets stay open, so that
// clients wait for the next loop instead of being refused.
func (m *member) releaseResources() {
	m.settling.Stop()
	m.deadline.Stop()
	m.watchdog.Stop()
	for _, l := range slices.Clone(m.leases) {
		l.end()
	}
}
