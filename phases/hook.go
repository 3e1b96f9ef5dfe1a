package phases

import "github.com/gonode/gonode/internal/lib/linked"

// Hook is a callback that runs once in every turn while it is started. Set
// Callback before starting it, and do not copy it afterwards.
type Hook struct {
	Callback func()

	link linked.Link[Hook]
}

// StartHook adds hook to the Idle, Prepare or Check phase, unless it is started
// already. As in libuv, the hook started last runs first; one started during its
// own phase waits for the next turn. A hook in Idle keeps the loop from sleeping.
func (s *Scheduler) StartHook(hook *Hook, phase Phase) {
	if hook.link.Listed() {
		return
	}
	switch phase {
	case Idle:
		s.idle.PushFront(hook, &hook.link)
	case Prepare:
		s.prepare.PushFront(hook, &hook.link)
	case Check:
		s.check.PushFront(hook, &hook.link)
	default:
		panic("phases: the " + phase.String() + " phase has no hooks")
	}
}

// StopHook removes hook from its phase, if it is started.
func (s *Scheduler) StopHook(hook *Hook) {
	if s.nextHook == hook {
		s.nextHook = hook.link.Next()
	}
	hook.link.Remove()
}

func (s *Scheduler) runHooks(phase Phase, hooks *linked.List[Hook]) {
	s.enter(phase)
	for hook := hooks.First(); hook != nil && !s.abandoned; hook = s.nextHook {
		s.nextHook = hook.link.Next()
		hook.Callback()
	}
}
