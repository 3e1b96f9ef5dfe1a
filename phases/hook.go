package phases

// Hook is a callback that runs once in every turn while it is started. Set
// Callback before starting it, and do not copy it afterwards.
type Hook struct {
	Callback func()

	list       *hookList
	prev, next *Hook
}

// hookList is a linked list that may change while it is being run.
type hookList struct {
	first *Hook
	// cursor is the hook that the pass in progress will run next.
	cursor *Hook
}

func (l *hookList) empty() bool { return l.first == nil }

// StartHook adds hook to the Idle, Prepare or Check phase, unless it is started
// already. As in libuv, the hook started last runs first; one started during its
// own phase waits for the next turn. A hook in Idle keeps the loop from sleeping.
func (s *Scheduler) StartHook(hook *Hook, phase Phase) {
	if hook.list != nil {
		return
	}
	switch phase {
	case Idle:
		hook.list = &s.idle
	case Prepare:
		hook.list = &s.prepare
	case Check:
		hook.list = &s.check
	default:
		panic("phases: the " + phase.String() + " phase has no hooks")
	}

	hook.next = hook.list.first
	if hook.next != nil {
		hook.next.prev = hook
	}
	hook.list.first = hook
}

// StopHook removes hook from its phase, if it is started.
func (s *Scheduler) StopHook(hook *Hook) {
	list := hook.list
	if list == nil {
		return
	}
	if list.cursor == hook {
		list.cursor = hook.next
	}
	if hook.prev != nil {
		hook.prev.next = hook.next
	} else {
		list.first = hook.next
	}
	if hook.next != nil {
		hook.next.prev = hook.prev
	}
	hook.list, hook.prev, hook.next = nil, nil, nil
}

func (s *Scheduler) runHooks(phase Phase, list *hookList) {
	s.enter(phase)
	for hook := list.first; hook != nil && !s.abandoned; hook = list.cursor {
		list.cursor = hook.next
		hook.Callback()
	}
}
