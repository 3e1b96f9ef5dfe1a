package fs

import (
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gonode/gonode/uv"
)

// A watchTree watches a path and, if it is recursive, every directory below it as
// they come and go. Symbolic links below the root are not followed.
type watchTree struct {
	loop *uv.Loop
	// root has the watched path as its Dir. Other paths are relative to it.
	root                  uv.FS
	recursive, referenced bool
	changed               func(name string, change uv.FSChange)
	failed                func(dir string, err error)

	// watches has the root under "". It is nil once the tree is closed.
	watches map[string]*uv.FSEvent
}

func (t *watchTree) start() error {
	if t.recursive {
		status, err := uv.FS{Gate: t.root.Gate}.Stat(t.root.Dir)
		if err != nil {
			return err
		}
		t.recursive = status.IsDir()
	}

	t.watches = map[string]*uv.FSEvent{}
	err := t.add("", nil)
	if err != nil {
		t.close()
	}
	return err
}

// add watches dir and those below it. What is in them goes into found, if given.
func (t *watchTree) add(dir string, found *[]string) error {
	files, path := uv.FS{Gate: t.root.Gate}, t.root.Dir
	if dir != "" {
		path = t.root.Resolve(dir)
	}
	watch, err := t.loop.WatchIn(files, path, func(name string, change uv.FSChange) { t.notice(dir, name, change) })
	if err != nil {
		return err
	}
	t.watches[dir] = watch
	if !t.referenced {
		watch.Unref()
	}
	if !t.recursive {
		return nil
	}

	// Watching before listing leaves no gap in which a new entry could be missed.
	entries, err := files.ReadDir(path)
	for _, entry := range entries {
		child := filepath.Join(dir, entry.Name)
		if found != nil {
			*found = append(*found, child)
		}
		if entry.Type.IsDir() && !isSerious(err) {
			err = t.add(child, found)
		}
	}
	if isSerious(err) {
		return err
	}
	return nil
}

// isSerious is false for a directory that has gone again, or that is private.
func isSerious(err error) bool {
	return err != nil && !failedWith(err, syscall.ENOENT) && !failedWith(err, syscall.ENOTDIR) && !failedWith(err, syscall.EACCES)
}

func (t *watchTree) notice(dir, name string, change uv.FSChange) {
	switch {
	case name == "" && dir != "":
		return // The watch on its parent reports what happens to a directory.
	case name == "":
		t.changed(filepath.Base(t.root.Dir), change)
		return
	}

	names := []string{filepath.Join(dir, name)}
	var err error
	if t.recursive && change == uv.Renamed {
		t.remove(names[0])
		if status, statErr := t.root.Lstat(names[0]); statErr == nil && status.IsDir() {
			err = t.add(names[0], &names)
		}
	}

	for _, name := range names {
		if t.watches != nil {
			t.changed(name, change)
		}
	}
	if isSerious(err) && t.watches != nil {
		t.failed(names[0], err)
	}
}

func (t *watchTree) remove(dir string) {
	if t.watches[dir] == nil {
		return
	}
	for path, watch := range t.watches {
		if path == dir || strings.HasPrefix(path, dir+"/") {
			watch.Close(nil)
			delete(t.watches, path)
		}
	}
}

func (t *watchTree) setRef(referenced bool) {
	t.referenced = referenced
	for _, watch := range t.watches {
		if referenced {
			watch.Ref()
		} else {
			watch.Unref()
		}
	}
}

func (t *watchTree) close() {
	for _, watch := range t.watches {
		watch.Close(nil)
	}
	t.watches = nil
}
