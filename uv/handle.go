package uv

// Handle is what every long-lived source of events has in common.
type Handle interface {
	// Ref lets the handle keep the loop alive while it is active.
	Ref()
	// Unref lets the loop end even though the handle is active.
	Unref()
	// HasRef reports whether the handle is referenced.
	HasRef() bool
	// Active reports whether the handle is waiting for events.
	Active() bool
	// Closing reports whether Close has been called.
	Closing() bool
	// Close stops the handle for good and releases what it holds. done, which may
	// be nil, runs in the close phase. A second Close is ignored.
	Close(done func())
}

// handle is embedded in every Handle, and keeps the loop's count of them.
type handle struct {
	loop                          *Loop
	kind                          KeeperKind
	active, unreferenced, closing bool
	owned                         ownership
}

// Loop returns the loop that the handle belongs to.
func (h *handle) Loop() *Loop { return h.loop }

// Ref lets the handle keep the loop alive while it is active.
func (h *handle) Ref() { h.setState(h.active, false) }

// Unref lets the loop end even though the handle is active.
func (h *handle) Unref() { h.setState(h.active, true) }

// HasRef reports whether the handle is referenced.
func (h *handle) HasRef() bool { return !h.unreferenced }

// Active reports whether the handle is waiting for events.
func (h *handle) Active() bool { return h.active }

// Closing reports whether Close has been called.
func (h *handle) Closing() bool { return h.closing }

func (h *handle) setActive(active bool) { h.setState(active, h.unreferenced) }

func (h *handle) setState(active, unreferenced bool) {
	kept, keeps := h.active && !h.unreferenced, active && !unreferenced
	if active && !h.active {
		h.loop.activeHandles++
	} else if h.active && !active {
		h.loop.activeHandles--
	}
	h.active, h.unreferenced = active, unreferenced
	if keeps == kept {
		return
	}
	if keeps {
		h.loop.scheduler.Retain()
	} else {
		h.loop.scheduler.Release()
	}
	h.loop.noteKeeper(h, h.kind, keeps)
}

// beginClose queues done and reports true, unless the handle is closing already.
func (h *handle) beginClose(done func()) bool {
	if h.closing {
		return false
	}
	h.closing = true
	h.disown()
	h.setActive(false)
	if done != nil {
		h.loop.scheduler.QueueClose(done)
	}
	return true
}
