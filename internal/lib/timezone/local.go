package timezone

import (
	"sync/atomic"
	"time"
)

// A Local is the zone of one runtime and its workers. Any goroutine may use it. The zero value
// stays at [time.Local].
type Local struct {
	current *atomic.Pointer[time.Location]
	follows bool
}

// NewLocal starts at a zone.
func NewLocal(zone *time.Location) Local {
	local := Local{current: new(atomic.Pointer[time.Location])}
	local.Set(zone)
	return local
}

// Follower returns a Local that sees l's changes and ignores its own, as Node's workers do.
func (l Local) Follower() Local { return Local{l.current, true} }

// Get returns the zone.
func (l Local) Get() *time.Location {
	if l.current == nil {
		return time.Local
	}
	return l.current.Load()
}

// Set changes the zone.
func (l Local) Set(zone *time.Location) {
	if l.current != nil && !l.follows {
		l.current.Store(zone)
	}
}
