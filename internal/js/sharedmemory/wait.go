package sharedmemory

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// A waiter waits on one cell. Whoever removes it from the list calls finish.
type waiter struct {
	address *byte
	finish  func(outcome string)
	timer   *time.Timer
}

// waitableCell is cellOf for wait and notify, which check the array before they read the index.
func waitableCell(r *jsbind.Realm, c jsbind.Call, mustBeShared bool) cell {
	if kind := kindOf(r, c.Argument(0)); kind != "Int32Array" && kind != "BigInt64Array" {
		panic(r.NewError("TypeError", "The argument is not an int32 or BigInt64 typed array."))
	}
	if mustBeShared && MemoryOf(jsbind.Get(c.Argument(0), "buffer")) == nil {
		panic(r.NewError("TypeError", "The argument is not a shared typed array."))
	}
	return cellOf(r, c)
}

// await returns the outcome of a wait that is over at once. Otherwise it returns
// "", and finish is called later, on any goroutine.
func (c cell) await(call jsbind.Call, finish func(outcome string)) string {
	m := c.memory
	if m == nil {
		panic(c.realm.NewError("TypeError", "The argument is not a shared typed array."))
	}
	expected, milliseconds := c.bits(call.Argument(2)), call.Argument(3).ToFloat()

	m.lock.Lock()
	defer m.lock.Unlock()
	switch {
	case c.read() != expected:
		return "not-equal"
	case milliseconds <= 0:
		return "timed-out"
	}

	w := &waiter{address: &c.bytes[0], finish: finish}
	m.waiters = append(m.waiters, w)
	if limit := milliseconds * float64(time.Millisecond); limit < math.MaxInt64 {
		w.timer = time.AfterFunc(time.Duration(limit), func() {
			m.release(1, "timed-out", func(other *waiter) bool { return other == w })
		})
	}
	return ""
}

// release ends up to limit of the chosen waits, oldest first, and counts them.
func (m *Memory) release(limit int64, outcome string, chosen func(*waiter) bool) (count int64) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.waiters = slices.DeleteFunc(m.waiters, func(w *waiter) bool {
		if count >= limit || !chosen(w) {
			return false
		}
		count++
		if w.timer != nil {
			w.timer.Stop()
		}
		w.finish(outcome)
		return true
	})
	return count
}

func (c cell) wait(call jsbind.Call) jsbind.Value {
	finished := make(chan string, 1)
	outcome := c.await(call, func(outcome string) { finished <- outcome })
	if outcome == "" {
		select {
		case outcome = <-finished:
		case <-c.realm.Host.Lifetime.Done():
			c.realm.Halt(context.Cause(c.realm.Host.Lifetime))
		}
	}
	return c.realm.String(outcome)
}

// waitAsync does not keep the loop alive, as in Node.
func (c cell) waitAsync(call jsbind.Call) jsbind.Value {
	r := c.realm
	promise, context := r.NewDeferred(), r.Context()
	outcome := c.await(call, func(outcome string) {
		r.Loop.Post(func() { r.Enter(context, func() { promise.Resolve(r.String(outcome)) }) })
	})

	result := r.NewObject()
	jsbind.Define(result, "async", r.Bool(outcome == ""))
	if outcome == "" {
		jsbind.Define(result, "value", promise.Promise)
	} else {
		jsbind.Define(result, "value", r.String(outcome))
	}
	return result
}

func (c cell) notify(count jsbind.Value) jsbind.Value {
	limit := int64(math.MaxInt64)
	if !jsbind.IsUndefined(count) {
		limit = count.ToInteger()
	}
	if c.memory == nil {
		return c.realm.Int(0)
	}
	woken := c.memory.release(limit, "ok", func(w *waiter) bool { return w.address == &c.bytes[0] })
	if woken > 0 {
		// A waiter may be on this loop, which must then stay alive to hear of it.
		c.realm.Loop.Post(c.realm.Loop.Hold())
	}
	return c.realm.Int(int(woken))
}
