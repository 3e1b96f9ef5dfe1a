//go:build darwin || freebsd

package uv

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

const (
	writeEvents = unix.NOTE_WRITE | unix.NOTE_EXTEND
	nameEvents  = unix.NOTE_RENAME | unix.NOTE_DELETE | unix.NOTE_REVOKE
)

// fileWatch has a kqueue of its own. That is readable when it has an event, so the
// loop polls it like any descriptor.
type fileWatch struct {
	vnodeWatch
	watcher watcher
}

// fileNotifier is empty: these watches share nothing.
type fileNotifier struct{}

func (e *FSEvent) start(at place) error {
	fd, err := at.open(watchOnly, 0)
	if err != nil {
		return err
	}
	queue, err := unix.Kqueue()
	if err != nil {
		_ = unix.Close(fd)
		return err
	}
	syscall.CloseOnExec(queue)

	e.watch.subscribe = func(file File) error {
		change := []unix.Kevent_t{{Fflags: writeEvents | nameEvents | unix.NOTE_ATTRIB}}
		unix.SetKevent(&change[0], int(file), unix.EVFILT_VNODE, unix.EV_ADD|unix.EV_CLEAR)
		_, err := unix.Kevent(queue, change, nil, nil)
		return err
	}
	err = e.watch.start(File(fd))
	if err == nil {
		err = e.loop.attach(&e.watch.watcher, e, queue)
	}
	if err != nil {
		e.watch.stop()
		_ = unix.Close(queue)
		return err
	}
	e.loop.watch(&e.watch.watcher, poller.Readable)
	return nil
}

func (e *FSEvent) stop() {
	e.loop.detach(&e.watch.watcher)
	e.watch.stop()
	_ = unix.Close(int(e.watch.watcher.fd))
}

func (e *FSEvent) ready(poller.Events) {
	var raw [64]unix.Kevent_t
	count, _ := unix.Kevent(int(e.watch.watcher.fd), nil, raw[:], &unix.Timespec{})
	events := make([]vnodeEvent, max(count, 0))
	for i := range events {
		events[i] = vnodeEvent{file: File(raw[i].Ident), written: raw[i].Fflags&writeEvents != 0, moved: raw[i].Fflags&nameEvents != 0}
	}
	for _, each := range e.watch.interpret(events) {
		if !e.closing && !e.loop.closed {
			e.callback(each.name, each.change)
		}
	}
}
