//go:build darwin || freebsd

package uv

import (
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

const (
	contentEvents = unix.NOTE_WRITE | unix.NOTE_EXTEND | unix.NOTE_ATTRIB
	nameEvents    = unix.NOTE_RENAME | unix.NOTE_DELETE | unix.NOTE_REVOKE
)

// fileWatch is an open file and a kqueue that watches just that. The kqueue is
// readable when it has an event, so the loop polls it like any descriptor.
type fileWatch struct {
	file    File
	isDir   bool
	watcher watcher
}

// fileNotifier is empty: these watches share nothing.
type fileNotifier struct{}

func (e *FSEvent) start(path string) error {
	file, err := FS{}.Open(path, unix.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	queue, err := unix.Kqueue()
	if err != nil {
		_ = file.Close()
		return err
	}
	unix.CloseOnExec(queue)

	change := []unix.Kevent_t{{Fflags: contentEvents | nameEvents}}
	unix.SetKevent(&change[0], int(file), unix.EVFILT_VNODE, unix.EV_ADD|unix.EV_CLEAR)
	if _, err = unix.Kevent(queue, change, nil, nil); err == nil {
		err = e.loop.attach(&e.watch.watcher, e, queue)
	}
	if err != nil {
		_, _ = file.Close(), unix.Close(queue)
		return err
	}

	status, _ := file.Stat()
	e.watch.file, e.watch.isDir = file, status.IsDir()
	e.loop.watch(&e.watch.watcher, poller.Readable)
	return nil
}

func (e *FSEvent) stop() {
	e.loop.detach(&e.watch.watcher)
	_, _ = e.watch.file.Close(), unix.Close(int(e.watch.watcher.fd))
}

func (e *FSEvent) ready(poller.Events) {
	var events [1]unix.Kevent_t
	if count, _ := unix.Kevent(int(e.watch.watcher.fd), nil, events[:], &unix.Timespec{}); count < 1 {
		return
	}
	// A write to a directory adds or removes a name.
	change := Changed
	if flags := events[0].Fflags; flags&nameEvents != 0 || e.watch.isDir && flags&unix.NOTE_WRITE != 0 {
		change = Renamed
	}
	e.callback("", change)
}
