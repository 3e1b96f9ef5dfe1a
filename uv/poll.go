package uv

import (
	"syscall"

	"github.com/gonode/gonode/poller"
)

// Poll reports the readiness of a descriptor that other code reads and writes.
type Poll struct {
	handle
	watcher  watcher
	callback func(events poller.Events)
}

// NewPoll returns a stopped Poll for fd, which should be non-blocking and must
// stay open until the Poll is closed. It fails with EEXIST if another handle of
// this loop has fd.
func (l *Loop) NewPoll(fd int, callback func(events poller.Events)) (*Poll, error) {
	if fd < 0 {
		return nil, newError("poll", syscall.EBADF)
	}
	p := &Poll{handle: handle{loop: l, kind: pollKind}, callback: callback}
	if err := l.attach(&p.watcher, p, fd); err != nil {
		return nil, newError("poll", err)
	}
	return p, nil
}

// Start runs the callback in every poll phase in which one of events holds:
// poller.Readable, poller.Writable or both. It replaces the events given before.
func (p *Poll) Start(events poller.Events) {
	if !p.closing {
		events &= poller.Readable | poller.Writable
		p.loop.setInterest(&p.watcher, events)
		p.setActive(events != 0)
	}
}

// Stop undoes Start.
func (p *Poll) Stop() { p.Start(0) }

// Close stops the handle for good, and leaves the descriptor open. done, if not
// nil, runs in the close phase.
func (p *Poll) Close(done func()) {
	if p.beginClose(done) {
		p.loop.detach(&p.watcher)
	}
}

func (p *Poll) ready(events poller.Events) { p.callback(events) }
