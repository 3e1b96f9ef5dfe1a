package threadpool

import (
	"slices"
	"testing"
)

type taskFunc func()

func (f taskFunc) Run() { f() }

// gate submits jobs that announce their start and then block until it opens.
type gate struct {
	pool    *Pool
	started chan int
	open    chan struct{}
}

func newGate(t *testing.T, size int) *gate {
	g := &gate{pool: New(size), started: make(chan int, 100), open: make(chan struct{})}
	t.Cleanup(g.pool.Close)
	return g
}

func (g *gate) submit(id int, slow bool) *Job {
	job := &Job{Slow: slow, Task: taskFunc(func() {
		g.started <- id
		<-g.open
	})}
	g.pool.Submit(job)
	return job
}

func (g *gate) await(count int) (ids []int) {
	for range count {
		ids = append(ids, <-g.started)
	}
	return ids
}

func TestJobsStartInOrder(t *testing.T) {
	g := newGate(t, 1)
	for id := range 5 {
		g.submit(id, id%2 == 1)
	}
	close(g.open)
	if got := g.await(5); !slices.Equal(got, []int{0, 1, 2, 3, 4}) {
		t.Fatalf("started %v", got)
	}
}

func TestOnlyAJobThatHasNotStartedCanBeCancelled(t *testing.T) {
	g := newGate(t, 2)
	running := g.submit(0, false)
	g.submit(1, false)
	g.await(2)
	waiting := g.submit(2, false)
	g.submit(3, false)

	if g.pool.Cancel(running) || !g.pool.Cancel(waiting) || g.pool.Cancel(waiting) {
		t.Error("wrong result from Cancel")
	}
	close(g.open)
	if got := g.await(1); got[0] != 3 {
		t.Errorf("started %v, want 3", got)
	}
}

func TestSlowJobsLeaveWorkersForOthers(t *testing.T) {
	g := newGate(t, 4)
	for id := range 6 {
		g.submit(id, id < 4)
	}
	if got := slices.Sorted(slices.Values(g.await(4))); !slices.Equal(got, []int{0, 1, 4, 5}) {
		t.Errorf("started %v", got)
	}
	close(g.open)
	g.await(2)
}
