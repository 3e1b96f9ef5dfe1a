package tls

import "github.com/gonode/gonode/uv"

// A stepQueue runs steps of handshakes side by side on the pool, and reports them
// in the order in which they began. So connections overtake each other no more than
// in Node, which takes each step on the loop.
type stepQueue struct {
	steps []*queuedStep
}

type queuedStep struct {
	report func()
	taken  bool
}

func (q *stepQueue) submit(loop *uv.Loop, work, report func()) {
	// The explorer would vary the turn of a step on the pool, which Node cannot.
	if loop.Sequenced() && len(q.steps) == 0 {
		work()
		report()
		return
	}
	step := &queuedStep{report: report}
	q.steps = append(q.steps, step)
	loop.QueueWork(work, func(error) {
		step.taken = true
		for len(q.steps) > 0 && q.steps[0].taken {
			first := q.steps[0]
			q.steps[0], q.steps = nil, q.steps[1:]
			first.report()
		}
	})
}
