// Package poller reports which file descriptors are ready, using epoll on Linux
// and kqueue on macOS and FreeBSD. It owns the kernel queue and the means to
// interrupt a wait, and knows nothing of phases or callbacks.
//
// Readiness is level-triggered: a descriptor is reported by every Wait until it
// is drained or no longer watched.
//
// One goroutine at a time may use a Poller, except that any may call Wake.
package poller

import (
	"sync/atomic"
	"time"
)

// Events is a set of conditions on a descriptor.
type Events uint8

const (
	// Readable means that a read, or an accept, would not block.
	Readable Events = 1 << iota
	// Writable means that a write would not block, or a connect has ended.
	Writable
	// Hangup means that the peer has gone. It is reported without being asked for.
	Hangup
	// Failed means that the descriptor has an error waiting. It is reported
	// without being asked for.
	Failed
)

// Forever, like any negative timeout, makes Wait block until there is news.
const Forever time.Duration = -1

// past is a deadline that has expired. Having a monotonic reading, it is the cheapest to compare.
var past = time.Now().Add(-time.Second)

// maxBatch is the most events that one Wait returns.
const maxBatch = 1024

// Event reports one ready descriptor.
type Event struct {
	FD int32
	// Tag is the value given to Set. A descriptor can be closed and its number
	// reused while a batch is being handled; the tag tells the two apart.
	Tag    uint32
	Events Events
}

// sleepState lets Wake do nothing costly unless the poller is really asleep.
type sleepState struct{ state atomic.Uint32 }

const (
	awake uint32 = iota
	asleep
	woken
)

// trySleep reports whether the poller may block: not if a wake-up is waiting.
func (s *sleepState) trySleep() bool {
	return s.state.CompareAndSwap(awake, asleep)
}

// rise ends a sleep, and consumes and reports any wake-up.
func (s *sleepState) rise() (wasWoken bool) {
	return s.state.Swap(awake) == woken
}

// wake records a wake-up and reports whether a sleep must be interrupted.
func (s *sleepState) wake() (wasAsleep bool) {
	return s.state.Swap(woken) == asleep
}
