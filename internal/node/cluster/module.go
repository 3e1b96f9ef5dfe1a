// Package cluster owns node:cluster. The primary forks workers and binds their
// sockets. It either accepts connections and deals them out, or gives each worker
// a copy of the socket.
package cluster

import (
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// idVariable tells a forked process that it is a worker, and which.
const idVariable = "NODE_UNIQUE_ID"

// The scheduling policies.
const (
	scheduleNone = iota + 1
	scheduleRoundRobin
)

// A cluster is what both roles have: the module's object and the Worker class.
type cluster struct {
	*events.Emitter
	class *jsbind.Class[worker]
}

func (c *cluster) setup(r *jsbind.Realm, isPrimary bool) {
	c.Emitter = events.Of(r, r.Construct(events.Constructor(r)))
	c.defineWorker()
	jsbind.Define(c.Object, "isWorker", r.Bool(!isPrimary))
	jsbind.Define(c.Object, "isMaster", r.Bool(isPrimary))
	jsbind.Define(c.Object, "isPrimary", r.Bool(isPrimary))
	jsbind.Define(c.Object, "Worker", c.class.Constructor)
}

// Module builds node:cluster.
func Module(r *jsbind.Realm) jsbind.Value {
	if m := jsbind.Existing[member](r); m != nil {
		return m.Object
	}
	return jsbind.Shared(r, (*primary).setup).Object
}
