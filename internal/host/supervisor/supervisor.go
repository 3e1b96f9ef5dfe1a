// Package supervisor keeps copies of one script running, each on a loop of its own.
// It owns their listening sockets, replaces them on a reload or a crash, drains them
// at the end, and reports on them to Prometheus and systemd.
//
// The supervisor is itself a uv.Loop that runs no JavaScript, so it needs no locks
// and answers however busy the scripts are. Everything here belongs to that loop's
// goroutine, except for a guest, a meter and the file watcher.
package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/gonode/gonode/internal/host/thread"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/uv"
)

// Options says what to run and how. Its public form is gonode.Supervision.
type Options struct {
	// Script is the absolute path of the main module, and Name is how to show it.
	Script, Name string
	// NewThread makes the numbered loop, whose options instrument adds to.
	NewThread func(index int, instrument func(*uv.Options)) (*thread.Thread, error)

	Loops                      int
	Watch, NoRestart           bool
	StartTimeout, DrainTimeout time.Duration
	BlockTimeout               time.Duration
	Metrics                    string
	// TraceFile, if set, is the absolute path of the page that loops record all the time. Other
	// pages go into Dir. Browser says that the loops are the browser's.
	TraceFile, Dir string
	Browser        bool
	// OwnsProcess lets the supervisor handle signals and talk to systemd.
	OwnsProcess    bool
	Stdout, Stderr io.Writer
}

type supervisor struct {
	Options
	loop    *uv.Loop
	done    chan struct{}
	cache   module.Cache
	sockets sockets
	systemd systemd
	watcher *watcher // nil without Watch

	slots []*slot
	// proven is the code of the last loop to begin serving.
	proven *resolve.Snapshot
	// members holds every loop that has not ended, in a slot or not.
	members map[*member]struct{}
	tidying *uv.Timer

	started, stopping bool
	reloads           reloads
	exitCode          int
}

// Run supervises until the script has finished or been drained, and returns the exit
// code. Cancelling ctx acts as SIGTERM does.
func Run(ctx context.Context, options Options) (exitCode int, err error) {
	s := &supervisor{Options: options, done: make(chan struct{}), members: map[*member]struct{}{}}
	if err := s.checkTraceFile(); err != nil {
		return 0, err
	}
	s.loop, err = uv.NewLoop(uv.Options{})
	if err != nil {
		return 0, err
	}
	defer s.loop.Close()
	defer close(s.done)
	s.sockets = sockets{loop: s.loop, log: s.log, byPlace: map[place]*socket{}}
	defer s.sockets.closeAll()
	// An idle process would not collect the heaps of ended loops for minutes.
	s.tidying = s.loop.NewTimer(func() { go debug.FreeOSMemory() })

	if s.OwnsProcess {
		if err := errors.Join(s.handleSignals(), s.joinSystemd()); err != nil {
			return 0, err
		}
	}
	if s.Metrics != "" {
		server, err := s.serveMetrics()
		if err != nil {
			return 0, err
		}
		defer server.Close()
	}
	if s.Watch {
		s.watcher = newWatcher(s.Script)
		go s.watcher.run(s.done, func() { s.loop.Post(s.sourceChanged) })
	}
	defer context.AfterFunc(ctx, func() { s.loop.Post(func() { s.shutDown(syscall.SIGTERM) }) })()

	for index := range s.Loops {
		s.slots = append(s.slots, s.newSlot(index))
	}
	s.loop.Defer(s.startAll)
	s.loop.Hold()
	s.loop.Run(uv.RunDefault)
	s.awaitTraces()
	return s.exitCode, nil
}

func (s *supervisor) log(format string, args ...any) {
	fmt.Fprintf(s.Stderr, "gonode: "+format+"\n", args...)
}

// call runs f on the supervisor's loop for another goroutine, and waits. It reports
// false if the supervisor has ended.
func (s *supervisor) call(f func()) bool {
	finished := make(chan struct{})
	s.loop.Post(func() {
		f()
		close(finished)
	})
	select {
	case <-finished:
		return true
	case <-s.done:
		return false
	}
}

func (s *supervisor) handleSignals() error {
	watch := func(signal syscall.Signal, handler func(syscall.Signal)) error {
		return s.loop.NewSignal(handler).Start(signal)
	}
	stop := func(signal syscall.Signal) {
		if s.stopping {
			s.abort()
		} else {
			s.shutDown(signal)
		}
	}
	err := errors.Join(watch(syscall.SIGTERM, stop), watch(syscall.SIGINT, stop), watch(syscall.SIGUSR1, func(syscall.Signal) { s.traceAll() }))
	if s.NoRestart {
		return err // This is no service: it should end when its terminal hangs up.
	}
	return errors.Join(err, watch(syscall.SIGHUP, func(syscall.Signal) { s.reload() }))
}

// shutDown stops accepting and drains every loop.
func (s *supervisor) shutDown(signal syscall.Signal) {
	if s.stopping {
		return
	}
	s.stopping = true
	s.notify("STOPPING=1")
	s.sockets.stopAccepting()
	for _, slot := range s.slots {
		slot.restart.Stop()
	}
	for m := range s.members {
		m.drain(signal, s.DrainTimeout)
	}
	s.exitIfOver()
}

func (s *supervisor) abort() {
	s.log("stopping at once")
	s.exitCode = 1
	for m := range s.members {
		m.kill()
	}
}

func (s *supervisor) exitIfOver() {
	awaitsRestart := slices.ContainsFunc(s.slots, func(slot *slot) bool { return slot.restart.Active() })
	if len(s.members) == 0 && (s.stopping || !s.Watch && !awaitsRestart) {
		s.loop.Stop()
	}
}

// anyCurrent reports whether test holds for the member in some slot.
func (s *supervisor) anyCurrent(test func(*member) bool) bool {
	return slices.ContainsFunc(s.slots, func(slot *slot) bool { return slot.current != nil && test(slot.current) })
}

// ready reports whether the service should be sent traffic.
func (s *supervisor) ready() bool { return s.started && !s.stopping && s.anyCurrent((*member).isReady) }

// stuck reports whether every loop has been in one turn for longer than limit.
func (s *supervisor) stuck(limit time.Duration) bool {
	return s.anyCurrent(func(m *member) bool { return m.meter.lag() > limit }) &&
		!s.anyCurrent(func(m *member) bool { return m.meter.lag() <= limit })
}
