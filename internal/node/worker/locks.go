package worker

import (
	_ "embed"
	"fmt"
	"os"

	"github.com/gonode/gonode/jsbind"
)

//go:embed locks.js
var locksSource string

var locksScript = jsbind.NewScript("node:internal/locks", locksSource)

// lockNews brings a thread the changes to its claims.
type lockNews struct {
	*module
	// deliver takes a claim's number, and whether it was granted or stolen.
	deliver jsbind.Func
	claims  map[int]*claim
	// fresh lists changes for the thread to deliver. The table's mutex guards it.
	fresh []lockChange
}

type lockChange struct {
	number  int
	granted bool
}

// lockManager builds worker_threads.locks.
func (m *module) lockManager() jsbind.Value {
	r, table := m.r, &m.family.locks
	news, native := &lockNews{module: m, claims: map[int]*claim{}}, r.NewObject()
	r.AtEnd(func() { table.releaseThread(m.id) })

	r.Method(native, "request", 4, news.request)
	r.Method(native, "release", 1, func(c jsbind.Call) jsbind.Value {
		number := int(c.Argument(0).ToInteger())
		table.release(news.claims[number])
		delete(news.claims, number)
		r.QueueMicrotask(news.catchUp)
		return nil
	})
	r.Method(native, "query", 0, func(jsbind.Call) jsbind.Value {
		held, pending := table.snapshot(m.id)
		result := r.NewObject()
		jsbind.Define(result, "held", m.describeClaims(held))
		jsbind.Define(result, "pending", m.describeClaims(pending))
		return result
	})
	script := locksScript.Run(r, native)
	news.deliver, _ = jsbind.AsFunc(jsbind.Get(script, "deliver"))
	return jsbind.Get(script, "locks")
}

// request takes (number, name, shared, patience), and returns whether the lock was granted at once.
func (n *lockNews) request(c jsbind.Call) jsbind.Value {
	r, number := n.r, int(c.Argument(0).ToInteger())
	n.claims[number] = &claim{name: c.Argument(1).String(), shared: c.Argument(2).ToBoolean(), thread: n.id, notify: func(granted bool) {
		n.fresh = append(n.fresh, lockChange{number, granted})
		r.Loop.Post(func() { r.Enter(nil, n.catchUp) })
	}}
	// What a thread does to its own claims must reach it even if its loop has nothing else to do.
	r.QueueMicrotask(n.catchUp)
	return r.Bool(n.family.locks.request(n.claims[number], patience(c.Argument(3).String())))
}

func (n *lockNews) catchUp() {
	table := &n.family.locks
	table.mutex.Lock()
	changes := n.fresh
	n.fresh = nil
	table.mutex.Unlock()
	for _, change := range changes {
		n.deliver.Call(jsbind.Undefined, n.r.Int(change.number), n.r.Bool(change.granted))
	}
}

func (m *module) describeClaims(claims []*claim) jsbind.Value {
	r, items := m.r, make([]jsbind.Value, len(claims))
	for i, c := range claims {
		item, mode := r.NewObject(), "exclusive"
		if c.shared {
			mode = "shared"
		}
		jsbind.Define(item, "name", r.String(c.name))
		jsbind.Define(item, "mode", r.String(mode))
		jsbind.Define(item, "clientId", r.String(fmt.Sprintf("node-%d-%d", os.Getpid(), c.thread)))
		items[i] = item
	}
	return r.NewArray(items...)
}
