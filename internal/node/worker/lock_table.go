package worker

import (
	"maps"
	"slices"
	"sync"
)

// A lockTable has the Web Locks of a family. Any goroutine may use it.
type lockTable struct {
	mutex     sync.Mutex
	resources map[string]*resource
}

// A resource is a name that is held or wanted.
type resource struct{ held, pending []*claim }

// A claim is a request for a lock, and then the lock.
type claim struct {
	name   string
	shared bool
	thread int
	// notify says that the claim has been granted after a wait, or else stolen. It is
	// called with the table locked, on any goroutine.
	notify func(granted bool)
}

// A patience says what a claim does about a lock that is held.
type patience string

const (
	waits  patience = "wait"
	steals patience = "steal"
)

func (r *resource) admits(c *claim) bool { return len(r.held) == 0 || c.shared && r.held[0].shared }

// request reports whether the claim is granted at once.
func (t *lockTable) request(c *claim, ifHeld patience) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.resources == nil {
		t.resources = map[string]*resource{}
	}
	r := t.resources[c.name]
	switch {
	case r == nil:
		t.resources[c.name] = &resource{held: []*claim{c}}
	case ifHeld == steals:
		for _, robbed := range r.held {
			robbed.notify(false)
		}
		r.held = []*claim{c}
	case len(r.pending) == 0 && r.admits(c):
		r.held = append(r.held, c)
	case ifHeld == waits:
		r.pending = append(r.pending, c)
		return false
	default:
		return false
	}
	return true
}

// release ends a claim, held or not.
func (t *lockTable) release(c *claim) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	r := t.resources[c.name]
	if r == nil {
		return
	}
	if i := slices.Index(r.held, c); i >= 0 {
		r.held = slices.Delete(r.held, i, i+1)
	} else {
		r.pending = slices.DeleteFunc(r.pending, func(other *claim) bool { return other == c })
	}
	t.grantWaiting(c.name)
}

// releaseThread ends every claim of a thread.
func (t *lockTable) releaseThread(id int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	isGone := func(c *claim) bool { return c.thread == id }
	for name, r := range t.resources {
		r.held, r.pending = slices.DeleteFunc(r.held, isGone), slices.DeleteFunc(r.pending, isGone)
		t.grantWaiting(name)
	}
}

func (t *lockTable) grantWaiting(name string) {
	r := t.resources[name]
	for len(r.pending) > 0 && r.admits(r.pending[0]) {
		next := r.pending[0]
		r.pending[0], r.pending = nil, r.pending[1:]
		r.held = append(r.held, next)
		next.notify(true)
	}
	if len(r.held) == 0 {
		delete(t.resources, name)
	}
}

// snapshot returns the claims of one thread.
func (t *lockTable) snapshot(thread int) (held, pending []*claim) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, name := range slices.Sorted(maps.Keys(t.resources)) {
		held, pending = append(held, t.resources[name].held...), append(pending, t.resources[name].pending...)
	}
	isOthers := func(c *claim) bool { return c.thread != thread }
	return slices.DeleteFunc(held, isOthers), slices.DeleteFunc(pending, isOthers)
}
