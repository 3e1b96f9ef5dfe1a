package worker

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gonode/gonode/uv"
)

// A dispatcher serves one loop's mailboxes. As in Node, those with news are served
// in the order they were opened, whatever the order of the news.
type dispatcher struct {
	wake   *uv.Async
	opened int

	lock  sync.Mutex
	ready []*mailbox // by serial
}

func (d *dispatcher) register(loop *uv.Loop, b *mailbox) {
	if d.wake == nil {
		d.wake = loop.NewAsync(d.serve)
		d.wake.Unref()
	}
	d.opened++
	b.serial = d.opened
}

func (d *dispatcher) find(serial int) (index int, found bool) {
	return slices.BinarySearchFunc(d.ready, serial, func(b *mailbox, serial int) int { return cmp.Compare(b.serial, serial) })
}

// notify marks a mailbox as having news. Any goroutine may call it.
func (d *dispatcher) notify(b *mailbox) {
	d.lock.Lock()
	if i, found := d.find(b.serial); !found {
		d.ready = slices.Insert(d.ready, i, b)
	}
	d.lock.Unlock()
	d.wake.Send()
}

// serve makes one pass. News for a mailbox that it has passed, or for one opened
// meanwhile, waits for the next turn.
func (d *dispatcher) serve() {
	last := d.opened
	for b := d.next(1, last); b != nil; b = d.next(b.serial+1, last) {
		if b.isOpen() {
			b.receive()
		}
	}
}

func (d *dispatcher) next(first, last int) *mailbox {
	d.lock.Lock()
	defer d.lock.Unlock()
	i, _ := d.find(first)
	if i == len(d.ready) || d.ready[i].serial > last {
		return nil
	}
	b := d.ready[i]
	if i == 0 {
		d.ready[0], d.ready = nil, d.ready[1:] // The usual case, in constant time.
	} else {
		d.ready = slices.Delete(d.ready, i, i+1)
	}
	return b
}
