package thread

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gonode/gonode/internal/js/heap"
)

// ErrMemory ends a thread that has passed its limit on memory.
var ErrMemory = errors.New("gonode: JavaScript heap out of memory")

const tickInterval = 4 * time.Millisecond

// The watcher is one goroutine for the process, which lasts only while some watched thread
// is busy. It asks a thread to look at itself when it may have outgrown its limit, and while
// one callback goes on running.
var watcher struct {
	sync.Mutex
	busy    []*Thread
	started bool
}

// watched is a thread's part in that.
type watched struct {
	watching    bool
	budget      *heap.Budget
	memoryLimit int64
	onLongRun   func(callback uint64)

	// progress counts the starts and ends of callbacks. It is odd during one.
	progress atomic.Uint64
	listed   atomic.Bool
	// lastProgress belongs to the watcher.
	lastProgress uint64
}

// LimitMemory stops the thread with [ErrMemory] when it holds more than limit bytes, or is about
// to. The threads that it spawns each get the same limit. Call it before the first Enter.
func (t *Thread) LimitMemory(limit int64) {
	r := t.Realm
	t.memoryLimit, t.budget = limit, heap.NewBudget(r.Engine.Machine, []any{r, r.Loop}, limit)
	r.Engine.Objects().LimitMemory(limit, t.admit)
	t.watch()
}

// MemoryLimit returns what LimitMemory was given, or 0.
func (t *Thread) MemoryLimit() int64 { return t.memoryLimit }

// OnLongRun calls f, in the middle of the script, every few milliseconds while one callback
// keeps running. Each callback has its own number. Call it before the first Enter.
func (t *Thread) OnLongRun(f func(callback uint64)) {
	t.onLongRun = f
	t.watch()
}

// Abort is Stop for the thread's own goroutine, inside a callback. It does not return.
func (t *Thread) Abort(reason error) {
	t.Stop(reason)
	t.Realm.Halt(reason)
}

func (t *Thread) admit(bytes int64) {
	if !t.budget.Admit(bytes) {
		t.Abort(ErrMemory)
	}
}

func (t *Thread) watch() {
	if t.watching {
		return
	}
	t.watching = true
	t.Realm.Engine.Machine.OnInspection = t.inspect
	t.Realm.OnProgress(func(running bool) {
		next := t.progress.Load()&^1 + 2
		if running {
			next++
		}
		t.progress.Store(next)
		if !t.listed.Load() {
			t.enlist()
		}
	})
}

func (t *Thread) inspect() {
	runtime.Gosched() // Go would let a spinning script keep its processor for 10 ms or more.
	if t.budget != nil && t.Realm.Halted() == nil {
		t.admit(0)
	}
	if t.onLongRun != nil {
		t.onLongRun(t.progress.Load())
	}
}

func (t *Thread) enlist() {
	watcher.Lock()
	defer watcher.Unlock()
	t.listed.Store(true)
	watcher.busy = append(watcher.busy, t)
	if !watcher.started {
		watcher.started = true
		go watchBusyThreads(heap.Allocated())
	}
}

func watchBusyThreads(allocated int64) {
	for more := true; more; {
		time.Sleep(tickInterval)
		before := allocated
		allocated = heap.Allocated()
		more = tick(allocated - before)
	}
}

// tick reports whether any thread is still busy.
func tick(allocated int64) bool {
	watcher.Lock()
	defer watcher.Unlock()
	kept := watcher.busy[:0]
	for _, t := range watcher.busy {
		progress := t.progress.Load()
		stood := progress == t.lastProgress
		t.lastProgress = progress
		if stood && progress%2 == 0 || t.Err() != nil {
			t.listed.Store(false)
			continue
		}
		kept = append(kept, t)
		if t.budget != nil && t.budget.Charge(allocated) || stood {
			t.Realm.Engine.Machine.RequestInspection()
		}
	}
	clear(watcher.busy[len(kept):])
	watcher.busy, watcher.started = kept, len(kept) > 0
	return watcher.started
}
