package events

import "github.com/gonode/gonode/jsbind"

// nextEvent is one call of events.once. In Node that is an async function which returns
// a promise, so it takes one microtask to start following the outcome, and one to copy it.
type nextEvent struct {
	subscription
	result *jsbind.Deferred

	outcome           jsbind.Value // nil until there is one
	failed, following bool
}

func (m *module) once(c jsbind.Call) jsbind.Value {
	r := m.realm
	return r.Async(func(result *jsbind.Deferred) {
		n, event := &nextEvent{subscription: subscribe(r, c, "once"), result: result}, keyOf(c.Argument(1))
		n.holds = n
		n.listen(event, func(args []jsbind.Value) { n.settle(r.NewArray(args...), false) })
		n.listenForFailure(event, func(err jsbind.Value) { n.settle(err, true) })
		r.QueueMicrotask(func() {
			n.following = true
			n.report()
		})
	})
}

func (n *nextEvent) settle(outcome jsbind.Value, failed bool) {
	n.end()
	if n.outcome == nil {
		n.outcome, n.failed = outcome, failed
		n.report()
	}
}

func (n *nextEvent) report() {
	if !n.following || n.outcome == nil {
		return
	}
	n.realm.QueueMicrotask(func() {
		if n.failed {
			n.result.Reject(n.outcome)
		} else {
			n.result.Resolve(n.outcome)
		}
	})
}
