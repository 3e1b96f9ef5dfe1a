package promise

import "github.com/gonode/gonode/internal/lib/ring"

// A job is a reaction whose promise has settled.
type job struct {
	subscription
	result   Value
	rejected bool
}

// A jobQueue holds our jobs in the order of their places in goja's queue, which is one of
// functions. Each place has the same function, so a job needs no closure.
type jobQueue struct {
	realm   *Realm
	places  *[]func()
	runNext func()
	waiting ring.Queue[job]
}

// untracked is the context of a job that goes on in the one in which it was queued.
type untracked struct{}

func (q *jobQueue) init(r *Realm) {
	q.realm, q.places, q.runNext = r, r.objects.Machine.Jobs(), q.run
}

func (q *jobQueue) add(added job) {
	q.waiting.Push(added)
	*q.places = append(*q.places, q.runNext)
}

func (q *jobQueue) addUntracked(reaction Reaction, value Value) {
	q.add(job{subscription{reaction, untracked{}}, value, false})
}

func (q *jobQueue) run() {
	next := q.waiting.Pop()
	if _, isUntracked := next.context.(untracked); q.realm.Contexts != nil && !isUntracked {
		q.realm.Contexts.Resumed(next.context)
	}
	next.reaction.React(next.result, next.rejected)
}
