package threadpool

// jobQueue is a first-in first-out list threaded through the jobs themselves, so
// that queueing allocates nothing and cancelling takes constant time.
type jobQueue struct {
	first, last *Job
	length      int
}

func (q *jobQueue) push(job *Job) {
	job.queue, job.prev = q, q.last
	if q.last != nil {
		q.last.next = job
	} else {
		q.first = job
	}
	q.last = job
	q.length++
}

func (q *jobQueue) remove(job *Job) {
	if job.prev != nil {
		job.prev.next = job.next
	} else {
		q.first = job.next
	}
	if job.next != nil {
		job.next.prev = job.prev
	} else {
		q.last = job.prev
	}
	job.queue, job.prev, job.next = nil, nil, nil
	q.length--
}
