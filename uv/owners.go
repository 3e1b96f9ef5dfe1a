package uv

import "iter"

// ownership is a handle's place in its loop's list of open handles that have an owner.
type ownership struct {
	owner          any
	previous, next *handle
}

// SetOwner notes what the handle belongs to, for [Loop.Owners], until it is closed.
func (h *handle) SetOwner(owner any) {
	h.disown()
	if h.closing || owner == nil {
		return
	}
	h.owned = ownership{owner: owner, next: h.loop.latestOwned}
	if h.owned.next != nil {
		h.owned.next.owned.previous = h
	}
	h.loop.latestOwned = h
}

func (h *handle) disown() {
	if h.owned.owner == nil {
		return
	}
	previous, next := h.owned.previous, h.owned.next
	if previous != nil {
		previous.owned.next = next
	} else {
		h.loop.latestOwned = next
	}
	if next != nil {
		next.owned.previous = previous
	}
	h.owned = ownership{}
}

// Owners yields the owner of each handle that is open and referenced, the latest first.
// It is for the loop's goroutine, which must close no handle meanwhile.
func (l *Loop) Owners() iter.Seq[any] {
	return func(yield func(any) bool) {
		for h := l.latestOwned; h != nil; h = h.owned.next {
			if h.HasRef() && !yield(h.owned.owner) {
				return
			}
		}
	}
}
