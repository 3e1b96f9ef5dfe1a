package promise

import (
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/lib/ring"
)

// A job is a reaction whose promise has settled.
type job struct {
	subscription
	result   Value
	rejected bool
}

// A jobQueue holds our jobs in the order of their places in goja's queue, which is one of
// functions. Each place has the same function, so a job needs no closure.
type jobQueue struct {
	agent   *Agent
	places  *[]func()
	runNext func()
	waiting ring.Queue[job]
}

// untracked is the context of a job that goes on in the one in which it was queued.
type untracked struct{}

func newJobQueue(r *Realm) *jobQueue {
	q := &jobQueue{agent: r.Agent, places: gojaabi.JobsOf(r.objects.VM)}
	q.runNext = q.run
	return q
}

// A queuedReaction goes to the queue of the code that added it, whichever realm its promise is of.
type queuedReaction struct {
	Reaction
	queue *jobQueue
}

// SeparateJobs gives a realm that has a parent a queue of its own, which only RunJobs empties.
// running must give the realm whose code is running.
func (r *Realm) SeparateJobs(running func() *Realm) { r.jobs, r.running = newJobQueue(r), running }

// RunJobs runs the jobs in a separate queue, until none is left.
func (r *Realm) RunJobs() {
	for r.jobs.waiting.Len() > 0 {
		*r.jobs.places = nil
		r.jobs.run()
	}
}

func (q *jobQueue) add(waiter subscription, result Value, rejected bool) {
	if q.agent.running != nil {
		if queued, ok := waiter.reaction.(*queuedReaction); ok {
			q = queued.queue
		}
	}
	added := q.waiting.Extend()
	added.reaction, added.context, added.result, added.rejected = waiter.reaction, waiter.context, result, rejected
	*q.places = append(*q.places, q.runNext)
}

func (q *jobQueue) addUntracked(reaction Reaction, value Value) {
	q.add(subscription{reaction, untracked{}}, value, false)
}

func (q *jobQueue) run() {
	next := q.waiting.Front()
	reaction, context, result, rejected := next.reaction, next.context, next.result, next.rejected
	q.waiting.Drop()
	if _, isUntracked := context.(untracked); q.agent.Contexts != nil && !isUntracked {
		q.agent.Contexts.Resumed(context)
	}
	reaction.React(result, rejected)
}
