package uv

import (
	"maps"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// This file is the logic of watching with kqueue, which reports on open files and never
// names an entry. So a directory's watch opens each file in it, and lists it again when
// it changes. It is free of system types so that it can be tested anywhere.

// A vnodeEvent is news of one open file.
type vnodeEvent struct {
	file File
	// written means new content, which for a directory is a change to its entries.
	// moved means that the file was renamed or removed. With neither, its attributes changed.
	written, moved bool
}

// A notice is one call of an FSEvent's callback.
type notice struct {
	name   string
	change FSChange
}

type vnodeWatch struct {
	// subscribe asks the kernel for a file's events, until that file is closed.
	subscribe func(File) error

	self  File
	isDir bool
	// inodes holds each entry of a directory, and open the regular files among them.
	inodes map[string]uint64
	open   map[string]File
	names  map[File]string
}

// start takes over an open file. After a failure it must still be stopped.
func (w *vnodeWatch) start(self File) error {
	w.self, w.open, w.names = self, map[string]File{}, map[File]string{}
	status, err := self.Stat()
	if err != nil {
		return err
	}
	w.isDir = status.IsDir()
	if err := w.subscribe(self); err != nil || !w.isDir {
		return err
	}
	_, err = w.rescan()
	return err
}

func (w *vnodeWatch) stop() {
	for name := range w.open {
		w.forget(name)
	}
	_ = w.self.Close() // It was only watched.
}

// interpret turns one batch of the kernel's events into what inotify would have said.
func (w *vnodeWatch) interpret(events []vnodeEvent) (notices []notice) {
	entriesChanged := false
	for _, event := range events {
		name, isEntry := w.names[event.file]
		switch {
		case isEntry && event.moved, !isEntry && w.isDir && event.written && !event.moved:
			entriesChanged = true
		case event.moved:
			entriesChanged = w.isDir
			notices = append(notices, notice{"", Renamed})
		default:
			notices = append(notices, notice{name, Changed})
		}
	}
	// Only now may descriptors be closed, and their numbers come to mean other files.
	if entriesChanged {
		renamed, _ := w.rescan() // A file that cannot be opened is still reported as it comes and goes.
		notices = append(renamed, notices...)
	}
	return notices
}

// rescan reports the names that have gone, come, or passed to another file.
func (w *vnodeWatch) rescan() (notices []notice, failure error) {
	found, err := w.list()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(w.inodes)) {
		if _, remains := found[name]; !remains {
			w.forget(name)
			delete(w.inodes, name)
			notices = append(notices, notice{name, Renamed})
		}
	}
	if w.inodes == nil {
		w.inodes = map[string]uint64{}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		status := found[name]
		if inode, known := w.inodes[name]; known && inode == status.Ino {
			continue
		}
		w.forget(name)
		w.inodes[name] = status.Ino
		notices = append(notices, notice{name, Renamed})
		if status.Type() != unix.S_IFREG {
			continue
		}
		if err := w.watchEntry(name); ErrnoOf(err) == unix.EMFILE || ErrnoOf(err) == unix.ENFILE {
			failure = err
		}
	}
	return notices, failure
}

func (w *vnodeWatch) list() (map[string]Stat, error) {
	fd, err := place{dir: int(w.self), name: "."}.open(unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	dir := os.NewFile(uintptr(fd), ".")
	defer dir.Close() //nolint:errcheck // it was only read

	names, err := dir.Readdirnames(0)
	found := make(map[string]Stat, len(names))
	for _, name := range names {
		var status Stat
		if statAt(fd, name, unix.AT_SYMLINK_NOFOLLOW, &status) == nil {
			found[name] = status
		}
	}
	return found, err
}

func (w *vnodeWatch) watchEntry(name string) error {
	fd, err := place{dir: int(w.self), name: name, pinned: true}.open(watchOnly, 0)
	if err != nil {
		return err
	}
	w.open[name], w.names[File(fd)] = File(fd), name
	return w.subscribe(File(fd))
}

func (w *vnodeWatch) forget(name string) {
	if file, isOpen := w.open[name]; isOpen {
		_ = file.Close() // It was only watched.
		delete(w.open, name)
		delete(w.names, file)
	}
}
