package worker

import (
	"slices"
	"sync"

	"github.com/gonode/gonode/internal/web/clone"
)

// An envelope is a message on its way.
type envelope struct {
	message *clone.Message
	// ports are the ends that travel with it.
	ports []*end
	// copied says that other ends got the same message.
	copied bool
}

// discard closes the ports of a message that will never be opened, so that their
// peers do not wait for ever.
func (e envelope) discard() {
	for _, port := range e.ports {
		port.close()
	}
}

// A channel joins the two ends of a MessageChannel, or every BroadcastChannel of
// one name. It belongs to no thread.
type channel struct {
	lock      sync.Mutex
	ends      []*end
	broadcast bool
}

// An end is one member of a channel, with the messages that it has yet to take. It
// can move between threads.
type end struct {
	channel *channel

	// The channel's lock guards these.
	queue  []envelope
	owner  *mailbox // nil while no loop has the end
	hungUp bool

	// port is the end's MessagePort, if it has one. Only that realm touches it.
	port *port
}

func newPair() (first, second *end) {
	c := new(channel)
	return c.join(), c.join()
}

func (c *channel) join() *end {
	c.lock.Lock()
	defer c.lock.Unlock()
	e := &end{channel: c}
	c.ends = append(c.ends, e)
	return e
}

func (e *end) notify() {
	if e.owner != nil {
		e.owner.m.dispatcher.notify(e.owner)
	}
}

// post queues a message at every other end.
func (e *end) post(message envelope) {
	c := e.channel
	message.copied = c.broadcast
	delivered := false
	c.lock.Lock()
	for _, other := range c.ends {
		if other != e {
			other.queue, delivered = append(other.queue, message), true
			other.notify()
		}
	}
	c.lock.Unlock()
	if !delivered {
		message.discard()
	}
}

// take removes the oldest message.
func (e *end) take() (message envelope, ok bool) {
	e.channel.lock.Lock()
	defer e.channel.lock.Unlock()
	if len(e.queue) == 0 {
		return envelope{}, false
	}
	message, e.queue[0] = e.queue[0], envelope{}
	e.queue = e.queue[1:]
	return message, true
}

// status returns how many messages wait, and whether no more can come.
func (e *end) status() (waiting int, hungUp bool) {
	e.channel.lock.Lock()
	defer e.channel.lock.Unlock()
	return len(e.queue), e.hungUp
}

// watch names the mailbox to wake when there is news. Nil names none.
func (e *end) watch(owner *mailbox) {
	e.channel.lock.Lock()
	defer e.channel.lock.Unlock()
	e.owner = owner
	if len(e.queue) > 0 || e.hungUp {
		e.notify()
	}
}

// close leaves the channel. The other end of a pair learns of it.
func (e *end) close() {
	c := e.channel
	c.lock.Lock()
	unread := e.queue
	e.queue, e.owner = nil, nil
	c.ends = slices.DeleteFunc(c.ends, func(other *end) bool { return other == e })
	if !c.broadcast {
		for _, other := range c.ends {
			other.hungUp = true
			other.notify()
		}
	}
	c.lock.Unlock()
	for _, message := range unread {
		message.discard()
	}
}
