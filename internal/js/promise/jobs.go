package promise

// A job is a reaction whose promise has settled.
type job struct {
	subscription
	result   Value
	rejected bool
}

// A jobQueue holds our jobs in the order of their places in goja's queue, which is one of
// functions. Each place has the same function, so a job needs no closure.
type jobQueue struct {
	realm      *Realm
	places     *[]func()
	runNext    func()
	ring       []job // Its length is a power of two.
	head, size int
}

// untracked is the context of a job that goes on in the one in which it was queued.
type untracked struct{}

func (q *jobQueue) init(r *Realm) {
	q.realm, q.places, q.runNext = r, r.objects.Machine.Jobs(), q.run
}

func (q *jobQueue) add(added job) {
	if q.size == len(q.ring) {
		grown := make([]job, max(8, 2*len(q.ring)))
		moved := copy(grown, q.ring[q.head:])
		copy(grown[moved:], q.ring[:q.head])
		q.ring, q.head = grown, 0
	}
	q.ring[(q.head+q.size)&(len(q.ring)-1)] = added
	q.size++
	*q.places = append(*q.places, q.runNext)
}

func (q *jobQueue) addUntracked(reaction Reaction, value Value) {
	q.add(job{subscription{reaction, untracked{}}, value, false})
}

func (q *jobQueue) run() {
	const largeRing = 1 << 12

	next := q.ring[q.head]
	q.ring[q.head] = job{}
	q.head = (q.head + 1) & (len(q.ring) - 1)
	q.size--
	if q.size == 0 && len(q.ring) > largeRing {
		q.ring, q.head = nil, 0
	}

	if _, isUntracked := next.context.(untracked); q.realm.Contexts != nil && !isUntracked {
		q.realm.Contexts.Resumed(next.context)
	}
	next.reaction.React(next.result, next.rejected)
}
