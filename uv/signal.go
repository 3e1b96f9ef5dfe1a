package uv

import (
	"os"
	"sync/atomic"
	"syscall"
)

const (
	// maxSignal is the highest signal number that os/signal can watch.
	maxSignal = 64
	// signalBacklog is how many signals of a burst can await forwarding.
	signalBacklog = 64
	// maxUndelivered bounds what a storm can queue for a busy loop. Later signals
	// merge with those, as they do in the kernel.
	maxUndelivered = 4096
)

// Signal runs a callback, at the end of the poll phase, when the process
// receives a signal.
//
// Each handle has its own os/signal subscription, which that package counts. The
// signal's default action returns when the last one in the process stops, and
// the subscriptions of an embedding program are never disturbed.
type Signal struct {
	handle
	callback    func(syscall.Signal)
	number      syscall.Signal
	received    chan os.Signal
	unsubscribe func()
}

// NewSignal returns a stopped Signal.
func (l *Loop) NewSignal(callback func(syscall.Signal)) *Signal {
	return &Signal{handle: handle{loop: l, kind: signalKind}, callback: callback}
}

// Start watches for sig, in place of any signal watched before. It fails with
// EINVAL for one that cannot be caught.
func (s *Signal) Start(sig syscall.Signal) error {
	if s.closing || sig <= 0 || sig > maxSignal || sig == syscall.SIGKILL || sig == syscall.SIGSTOP {
		return newError("uv_signal_start", syscall.EINVAL)
	}
	if s.active && sig == s.number {
		return nil
	}
	s.Stop()

	s.number, s.received = sig, make(chan os.Signal, signalBacklog)
	s.unsubscribe = Subscribe(s.received, sig)
	go s.forward(s.received)

	if s.loop.signals == nil {
		s.loop.signals = make(map[*Signal]struct{})
	}
	s.loop.signals[s] = struct{}{}
	s.setActive(true)
	return nil
}

func (s *Signal) forward(received chan os.Signal) {
	var undelivered atomic.Int32
	notify := messageFunc(func() {
		undelivered.Add(-1)
		if s.received == received {
			s.callback(s.number)
		}
	})
	for range received {
		if undelivered.Load() < maxUndelivered {
			undelivered.Add(1)
			s.loop.send(&s.loop.inbox.queued.signals, notify)
		}
	}
}

// Stop ends the watch. Signals that have not been delivered are dropped.
func (s *Signal) Stop() {
	if s.received == nil {
		return
	}
	s.unsubscribe()
	close(s.received)
	s.received = nil
	delete(s.loop.signals, s)
	s.setActive(false)
}

// Close stops the handle for good. done, if not nil, runs in the close phase.
func (s *Signal) Close(done func()) {
	s.Stop()
	s.beginClose(done)
}
