package v8

import (
	"github.com/gonode/gonode/jsbind"
)

// Start does what the environment and the options ask for, before a realm's first script.
func Start(r *jsbind.Realm) {
	startCoverage(r)
	snapshotOnSignal(r)
}

type threadIdentity struct{ id int }

// SetThreadID gives a worker that has not started the number that is in the names of its files.
func SetThreadID(r *jsbind.Realm, id int) {
	jsbind.Shared(r, func(thread *threadIdentity, _ *jsbind.Realm) { thread.id = id })
}

func threadID(r *jsbind.Realm) int {
	if thread := jsbind.Existing[threadIdentity](r); thread != nil {
		return thread.id
	}
	return 0
}
