package jsbind

import "github.com/gonode/gonode/internal/js/objects"

// The memory limit and heap snapshots cannot see into a Go closure. Code whose closure may be all
// that keeps a script's values says so, with what is here or with a field called Holds.

// Holding notes what a native function's closure keeps, and returns the function.
func Holding(function *Object, held any) *Object {
	objects.As[objects.Native](function).Holds = held
	return function
}

// Held is for the SetOwner of a handle whose callbacks keep an object, but which is not to be
// listed among the active ones.
type Held struct{ *Object }

// A holdTable has what waiting callbacks keep.
type holdTable struct {
	held []any
	free []int
}

func (t *holdTable) add(held any) (place int) {
	if len(t.free) == 0 {
		t.held = append(t.held, held)
		return len(t.held) - 1
	}
	place, t.free = t.free[len(t.free)-1], t.free[:len(t.free)-1]
	t.held[place] = held
	return place
}

func (t *holdTable) remove(place int) {
	t.held[place], t.free = nil, append(t.free, place)
	if len(t.free) == len(t.held) && len(t.held) > keptHolds {
		*t = holdTable{}
	}
}

// keptHolds is the most room that an empty table keeps.
const keptHolds = 1024
