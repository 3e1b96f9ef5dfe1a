package fs

import (
	"iter"

	"github.com/gonode/gonode/jsbind"
)

// A scriptFilter lets blocking work put yes-or-no questions to a script's function,
// such as the filter of cp.
//
// In the sync form the function is simply called. Otherwise the work is a
// coroutine that leaves the pool at each question. It holds no worker while it
// waits, because the answer may be a promise that needs the pool itself.
type scriptFilter struct {
	r *jsbind.Realm
	// pause is nil in the sync form.
	pause  func(question func() value) bool
	answer bool
}

// abandoned unwinds work whose question ended in an exception.
type abandoned struct{}

// ask runs question on the loop, and returns the truth of what it gives.
func (c *scriptFilter) ask(question func() value) bool {
	if c.pause == nil {
		return question().ToBoolean()
	}
	if !c.pause(question) {
		panic(abandoned{})
	}
	return c.answer
}

func (c *scriptFilter) start(j job, done outcome) {
	var err error
	resume, abandon := iter.Pull(func(pause func(func() value) bool) {
		defer func() {
			if thrown := recover(); thrown != nil && thrown != (abandoned{}) {
				panic(thrown)
			}
		}()
		c.pause = pause
		err = j.Work()
	})
	fail := func(reason value) {
		abandon()
		done(reason, nil)
	}

	var question func() value
	step := jsbind.Job{Work: func() error {
		question, _ = resume()
		return err
	}}

	var stepped outcome
	proceed := func(reply value) {
		c.answer = reply.ToBoolean()
		c.r.Submit(step, stepped)
	}
	stepped = func(failure, _ value) {
		var reply value
		switch {
		case question == nil && failure == nil && j.Result != nil:
			done(nil, j.Result())
		case question == nil:
			done(failure, nil)
		default:
			if thrown := c.r.Try(func() { reply = question() }); thrown != nil {
				fail(thrown)
			} else {
				c.r.Await(reply, proceed, fail)
			}
		}
	}
	c.r.Submit(step, stepped)
}
