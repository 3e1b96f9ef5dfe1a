package jsbind

import "time"

// A Clock stands in for the system's. It must be the one that drives the loop.
type Clock interface {
	// Read returns the date and time to a script, and may move on because of it.
	Read() time.Time
	// BeforeTimer is called just before a timer notes the time that it counts from.
	BeforeTimer()
}

// SetClock makes Date, and every other clock that a script can read, follow clock.
func (r *Realm) SetClock(clock Clock) {
	r.clock = clock
	r.VM.SetTimeSource(clock.Read)
}

// Clock returns what was given to SetClock, which is usually nil.
func (r *Realm) Clock() Clock { return r.clock }

// Now is time.Now as a script sees it.
func (r *Realm) Now() time.Time {
	if r.clock != nil {
		return r.clock.Read()
	}
	return time.Now()
}

// Uptime is the time since the main thread began, as a script sees it.
func (r *Realm) Uptime() time.Duration {
	if r.clock == nil {
		return time.Since(r.Host.Origin)
	}
	r.clock.Read()
	r.Loop.UpdateTime()
	return r.Loop.Now()
}
