package uv

import (
	"bytes"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

const (
	contentEvents = unix.IN_MODIFY | unix.IN_ATTRIB
	nameEvents    = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
)

// fileWatch is an inotify watch descriptor.
type fileWatch int

// fileNotifier is a loop's inotify instance. It is shared because a user may have
// only a few. Watches of one file get the same watch descriptor.
type fileNotifier struct {
	loop    *Loop
	watcher watcher
	handles map[fileWatch][]*FSEvent
}

func (l *Loop) fileNotifier() (*fileNotifier, error) {
	if l.notifier != nil {
		return l.notifier, nil
	}
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil, err
	}
	n := &fileNotifier{loop: l, handles: make(map[fileWatch][]*FSEvent)}
	if err := l.attach(&n.watcher, n, fd); err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	l.watch(&n.watcher, poller.Readable)
	l.notifier = n
	return n, nil
}

func (e *FSEvent) start(at place) error {
	n, err := e.loop.fileNotifier()
	if err != nil {
		return err
	}
	return withPath(at, func(path string) error {
		watch, err := unix.InotifyAddWatch(int(n.watcher.fd), path, contentEvents|nameEvents)
		if err == nil {
			e.watch = fileWatch(watch)
			n.handles[e.watch] = append(n.handles[e.watch], e)
		}
		return err
	})
}

func (e *FSEvent) stop() {
	n := e.loop.notifier
	// The list is copied because a callback may be ranging over it.
	rest := slices.DeleteFunc(slices.Clone(n.handles[e.watch]), func(other *FSEvent) bool { return other == e })
	if len(rest) > 0 {
		n.handles[e.watch] = rest
		return
	}
	delete(n.handles, e.watch)
	if n.watcher.attached() {
		_, _ = unix.InotifyRmWatch(int(n.watcher.fd), uint32(e.watch)) // gone already if the file is
	}
}

func (n *fileNotifier) ready(poller.Events) {
	buffer := n.loop.lendReadBuffer()
	count, _ := readNow(int(n.watcher.fd), buffer, false)

	for records := buffer[:count]; len(records) > 0 && !n.loop.closed; {
		header := (*unix.InotifyEvent)(unsafe.Pointer(&records[0]))
		end := unix.SizeofInotifyEvent + header.Len
		name := string(bytes.TrimRight(records[unix.SizeofInotifyEvent:end], "\x00"))
		records = records[end:]

		// Node calls anything that happens to a directory a rename.
		change := Changed
		if header.Mask&^contentEvents != 0 {
			change = Renamed
		}
		for _, e := range n.handles[fileWatch(header.Wd)] {
			if !e.closing {
				e.callback(name, change)
			}
		}
	}
}

// Close is called only by Loop.Close.
func (n *fileNotifier) Close(func()) {
	n.loop.detach(&n.watcher)
	_ = unix.Close(int(n.watcher.fd))
}
