package supervisor

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gonode/gonode/internal/lib/resolve"
)

const (
	minWatchInterval = 100 * time.Millisecond
	// watchIntervalPerFile keeps a large program's checks near 1% of a core.
	watchIntervalPerFile = 250 * time.Microsecond
)

// A watcher notices changes to the files that loops have loaded. It polls, which
// unlike inotify survives a directory being deleted and rebuilt, a link being
// switched, and a container's mounted volume. It is safe for concurrent use.
type watcher struct {
	mutex sync.Mutex
	files map[string]fs.FileInfo // nil for one that is missing
}

func newWatcher(script string) *watcher {
	w := &watcher{files: map[string]fs.FileInfo{}}
	w.add(script)
	return w
}

func (w *watcher) add(name string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if _, known := w.files[name]; !known {
		w.files[name], _ = os.Stat(name)
	}
}

// run calls changed when files have changed and then stayed the same for one
// interval, so that a save in several steps, or of several files, counts once.
func (w *watcher) run(done <-chan struct{}, changed func()) {
	interval, pending := minWatchInterval, false
	for {
		select {
		case <-done:
			return
		case <-time.After(interval):
		}
		differs, count := w.scan()
		if pending && !differs {
			changed()
		}
		pending, interval = differs, max(minWatchInterval, time.Duration(count)*watchIntervalPerFile)
	}
}

func (w *watcher) scan() (differs bool, count int) {
	w.mutex.Lock()
	files := maps.Clone(w.files)
	w.mutex.Unlock()
	for name, before := range files {
		if now, _ := os.Stat(name); !sameVersion(before, now) {
			differs = true
			w.mutex.Lock()
			w.files[name] = now
			w.mutex.Unlock()
		}
	}
	return differs, len(files)
}

func sameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// watchedFiles tells a watcher of each file before the loader reads it.
type watchedFiles struct {
	resolve.FileSystem
	watcher *watcher
}

func (f watchedFiles) ReadFile(name string) ([]byte, error) {
	f.watcher.add(name)
	return f.FileSystem.ReadFile(name)
}

// Stat adds a module that is missing, so that creating it counts as a change.
func (f watchedFiles) Stat(name string) (fs.FileInfo, error) {
	info, err := f.FileSystem.Stat(name)
	if err != nil && filepath.Ext(name) != "" && !strings.Contains(name, "/node_modules/") {
		f.watcher.add(name)
	}
	return info, err
}
