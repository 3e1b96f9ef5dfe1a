package jsbind

import "github.com/gonode/gonode/internal/js/gojaabi"

// Shared returns the realm's one T, which setup fills in on first use. It is
// where a module keeps its classes and state. Setup may itself reach the same T,
// which is then still incomplete.
func Shared[T any](r *Realm, setup func(*T, *Realm)) *T {
	if existing := Existing[T](r); existing != nil {
		return existing
	}
	created := new(T)
	r.shared.set(gojaabi.TypeAddress[T](), created)
	complete := false
	defer func() {
		if !complete { // A stack overflow can interrupt any setup.
			r.shared.set(gojaabi.TypeAddress[T](), nil)
		}
	}()
	setup(created, r)
	complete = true
	return created
}

// Existing returns the realm's one T, or nil if [Shared] has not made it.
func Existing[T any](r *Realm) *T {
	existing, _ := r.shared.get(gojaabi.TypeAddress[T]()).(*T)
	return existing
}

// A sharedTable finds a state by its type. Each request asks for several, some of which are
// absent, so recent answers are kept in front of the map.
type sharedTable struct {
	all    map[uintptr]any
	recent [16]struct {
		key   uintptr
		state any
	}
}

// place is by Fibonacci hashing.
func (t *sharedTable) place(key uintptr) uint32 { return uint32(key>>5) * 0x9e3779b1 >> 28 }

func (t *sharedTable) get(key uintptr) any {
	recent := &t.recent[t.place(key)]
	if recent.key != key {
		recent.key, recent.state = key, t.all[key]
	}
	return recent.state
}

func (t *sharedTable) set(key uintptr, state any) {
	if t.all == nil {
		t.all = map[uintptr]any{}
	}
	t.all[key], t.recent[t.place(key)].key = state, 0
}
