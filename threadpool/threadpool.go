// Package threadpool runs blocking work on a bounded set of goroutines. It owns
// the queue and the workers, and knows nothing of event loops: a task delivers
// its own result.
//
// Everything here is safe for concurrent use.
package threadpool

import (
	"cmp"
	"os"
	"strconv"
	"sync"

	"github.com/gonode/gonode/internal/lib/linked"
)

const (
	// DefaultSize is the size of the shared pool unless UV_THREADPOOL_SIZE is set.
	DefaultSize = 4
	// MaxSize is the largest number of workers that a pool can have.
	MaxSize = 1024
)

// Task is a piece of blocking work.
type Task interface {
	Run()
}

// Job is a Task's place in a pool's queue. Its owner sets the exported fields
// before Submit, and may submit it again once it has started or been cancelled.
type Job struct {
	Task Task
	// Slow marks work that may block for seconds, such as a name look-up. Slow
	// jobs never occupy more than half of the workers, rounded up.
	Slow bool
	// Queue is the job's client. Jobs with none share one.
	Queue *Queue

	order uint64
	link  linked.Link[Job]
}

// A Queue is one client of one pool, such as an event loop. The zero value is ready to use.
type Queue struct {
	fast, slow linked.List[Job]
	running    load
	link       linked.Link[Queue]
}

// A load counts running jobs.
type load struct{ all, slow int }

func (l *load) add(count int, slow bool) {
	l.all += count
	if slow {
		l.slow += count
	}
}

// Pool runs jobs on workers created as needed. Each queue's start in the order of submission,
// and the queues take turns. A queue with no job running may start one even when the pool is
// full, so no client's long jobs can hold up another.
type Pool struct {
	size int

	mu        sync.Mutex
	common    Queue
	waiting   linked.List[Queue] // those that have jobs, in the order of their turns
	submitted uint64
	queued    int
	running   load
	workers   int
	// summoned counts the workers that are on their way to look for a job.
	summoned int
	// parked holds a channel for each waiting worker. The last to park is woken
	// first, while its stack is still in the cache.
	parked []chan struct{}
	closed bool
}

// New returns a pool in which a queue runs at most size jobs at once. The size is
// clamped to the range from 1 to MaxSize.
func New(size int) *Pool {
	return &Pool{size: min(max(size, 1), MaxSize)}
}

var shared struct {
	once sync.Once
	pool *Pool
}

// Shared returns the process-wide pool, sized by UV_THREADPOOL_SIZE as it stands
// at the first call.
func Shared() *Pool {
	shared.once.Do(func() {
		size, err := strconv.Atoi(os.Getenv("UV_THREADPOOL_SIZE"))
		if err != nil {
			size = DefaultSize
		}
		shared.pool = New(size)
	})
	return shared.pool
}

// Size returns the number of running jobs at which the pool is full.
func (p *Pool) Size() int { return p.size }

// Queued returns the number of jobs that are waiting for a worker.
func (p *Pool) Queued() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.queued
}

// Submit queues job. It never blocks.
func (p *Pool) Submit(job *Job) {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.submitted++
	job.order = p.submitted
	p.queued++
	q := p.queueOf(job)
	if job.Slow {
		q.slow.PushBack(job, &job.link)
	} else {
		q.fast.PushBack(job, &job.link)
	}
	if !q.link.Listed() {
		p.waiting.PushBack(q, &q.link)
	}
	if p.running.all+p.summoned < p.size || p.summoned == 0 && p.startable(q) != nil {
		p.summon()
	}
}

func (p *Pool) queueOf(job *Job) *Queue { return cmp.Or(job.Queue, &p.common) }

func (p *Pool) summon() {
	if last := len(p.parked) - 1; last >= 0 {
		p.summoned++
		p.parked[last] <- struct{}{}
		p.parked = p.parked[:last]
	} else if p.workers < MaxSize {
		p.summoned++
		p.workers++
		go p.work()
	}
}

// Cancel withdraws job if it has not started, and reports whether it did so.
func (p *Pool) Cancel(job *Job) bool {
	p.mu.Lock()
	defer p.mu.Unlock()

	return p.remove(job)
}

// remove takes a job out of its queue, whose turn is then over.
func (p *Pool) remove(job *Job) bool {
	if !job.link.Remove() {
		return false
	}
	p.queued--
	q := p.queueOf(job)
	q.link.Remove()
	if q.fast.Len()+q.slow.Len() > 0 {
		p.waiting.PushBack(q, &q.link)
	}
	return true
}

// Close makes workers exit, instead of waiting, when the queue is empty. Jobs
// that are queued, or submitted later, still run.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.closed = true
	for len(p.parked) > 0 {
		p.summon()
	}
}

func (p *Pool) work() {
	wake := make(chan struct{}, 1)

	p.mu.Lock()
	p.summoned--
	for {
		if job := p.next(); job != nil {
			p.run(job)
			continue
		}
		if p.closed || len(p.parked) >= p.size {
			break
		}
		p.parked = append(p.parked, wake)
		p.mu.Unlock()
		<-wake
		p.mu.Lock()
		p.summoned--
	}
	p.workers--
	p.mu.Unlock()
}

// next returns the job whose turn it is, or nil if none may start now.
func (p *Pool) next() *Job {
	for q := p.waiting.First(); q != nil; q = q.link.Next() {
		if job := p.startable(q); job != nil {
			return job
		}
	}
	return nil
}

// startable returns the oldest of a queue's jobs that may start now.
func (p *Pool) startable(q *Queue) *Job {
	if p.running.all >= p.size && q.running.all > 0 {
		return nil
	}
	job, slow := q.fast.First(), q.slow.First()
	slowHasRoom := p.running.slow < (p.size+1)/2 || q.running.slow == 0
	if slow != nil && slowHasRoom && (job == nil || slow.order < job.order) {
		return slow
	}
	return job
}

// run releases the lock while the task runs.
func (p *Pool) run(job *Job) {
	task, slow, q := job.Task, job.Slow, p.queueOf(job)
	p.remove(job)
	p.running.add(1, slow)
	q.running.add(1, slow)
	if p.summoned == 0 && p.next() != nil {
		p.summon()
	}
	p.mu.Unlock()
	task.Run()
	p.mu.Lock()
	p.running.add(-1, slow)
	q.running.add(-1, slow)
}
