package uv

import (
	"runtime"
	"time"
)

// pollPhase is the Loop in its role as a phases.Poller.
type pollPhase Loop

func (p *pollPhase) Wait(timeout time.Duration) {
	l := (*Loop)(p)
	if l.closed {
		return
	}
	l.yieldToWorkers()
	if refused := l.applyInterests(); refused || l.inbox.filled.Load() || len(l.scheduled) > 0 {
		timeout = 0
	}

	// Looking before sleeping spares a busy loop the cost of timing its sleep.
	l.wait(0)
	if len(l.ready) == 0 && timeout != 0 {
		start := time.Since(processStart) // Now would read two clocks.
		l.wait(timeout)
		l.idleTime += time.Since(processStart) - start
	}
	l.inbox.take(&l.arrived)
}

func (l *Loop) wait(timeout time.Duration) {
	var err error
	l.ready, err = l.poller.Wait(timeout)
	if err != nil {
		// Only closing the poller's descriptor behind its back can cause this.
		panic("uv: " + err.Error())
	}
}

// Dispatch runs I/O callbacks, then what other goroutines sent, and last of all
// signals and child exits.
func (p *pollPhase) Dispatch() {
	l := (*Loop)(p)
	l.dispatchReady(false)
	l.deliverScheduled()
	l.deliver(&l.arrived.messages)
	l.deliver(&l.arrived.signals)
	l.dispatchReady(true)
	l.ready = nil
}

// yieldToWorkers lets other goroutines run before the loop polls. Go queues a
// woken worker on the waker's own processor, so a short job is done soonest by
// stepping aside for it, with no thread to wake on either side. On a single
// processor, a busy loop would otherwise starve workers until it is preempted.
func (l *Loop) yieldToWorkers() {
	if l.submitted || l.singleCPU && l.working+l.holds > 0 {
		l.submitted = false
		runtime.Gosched()
	}
}
