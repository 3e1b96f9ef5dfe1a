// Package threadpool runs blocking work on a bounded set of goroutines. It owns
// the queue and the workers, and knows nothing of event loops: a task delivers
// its own result.
//
// Everything here is safe for concurrent use.
package threadpool

import (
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

	order uint64
	link  linked.Link[Job]
}

// Pool starts jobs in the order of submission, on workers created as needed.
type Pool struct {
	size int

	mu          sync.Mutex
	fast, slow  linked.List[Job]
	submitted   uint64
	workers     int
	slowRunning int
	// parked holds a channel for each waiting worker. The last to park is woken
	// first, while its stack is still in the cache.
	parked []chan struct{}
	closed bool
}

// New returns a pool of at most size workers. The size is clamped to the range
// from 1 to MaxSize.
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

// Size returns the most jobs that the pool runs at once.
func (p *Pool) Size() int { return p.size }

// Queued returns the number of jobs that are waiting for a worker.
func (p *Pool) Queued() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.fast.Len() + p.slow.Len()
}

// Submit queues job. It never blocks.
func (p *Pool) Submit(job *Job) {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.submitted++
	job.order = p.submitted
	if job.Slow {
		p.slow.PushBack(job, &job.link)
	} else {
		p.fast.PushBack(job, &job.link)
	}

	if last := len(p.parked) - 1; last >= 0 {
		p.parked[last] <- struct{}{}
		p.parked = p.parked[:last]
	} else if p.workers < p.size {
		p.workers++
		go p.work()
	}
}

// Cancel withdraws job if it has not started, and reports whether it did so.
func (p *Pool) Cancel(job *Job) bool {
	p.mu.Lock()
	defer p.mu.Unlock()

	return job.link.Remove()
}

// Close makes workers exit, instead of waiting, when the queue is empty. Jobs
// that are queued, or submitted later, still run.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.closed = true
	for _, wake := range p.parked {
		wake <- struct{}{}
	}
	p.parked = nil
}

func (p *Pool) work() {
	wake := make(chan struct{}, 1)

	p.mu.Lock()
	for {
		if job := p.take(); job != nil {
			p.run(job)
			continue
		}
		if p.closed {
			break
		}
		p.parked = append(p.parked, wake)
		p.mu.Unlock()
		<-wake
		p.mu.Lock()
	}
	p.workers--
	p.mu.Unlock()
}

// take removes the oldest job that may start now.
func (p *Pool) take() *Job {
	job := p.fast.First()
	if slow := p.slow.First(); slow != nil && p.slowRunning < (p.size+1)/2 {
		if job == nil || slow.order < job.order {
			job = slow
		}
	}
	if job != nil {
		job.link.Remove()
	}
	return job
}

// run releases the lock while the task runs.
func (p *Pool) run(job *Job) {
	task, slow := job.Task, job.Slow
	if slow {
		p.slowRunning++
	}
	p.mu.Unlock()
	task.Run()
	p.mu.Lock()
	if slow {
		p.slowRunning--
	}
}
