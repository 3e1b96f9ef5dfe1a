package poller

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"syscall"
	"testing"
	"time"
)

type filterKey struct {
	fd     int
	filter int16
}

// fakeKernel stands in for kevent(2).
type fakeKernel struct {
	filters map[filterKey]bool
	refuse  map[filterKey]syscall.Errno
	// types holds the descriptors that are not sockets.
	types map[int]fs.FileMode
	// onWait answers calls that make no changes.
	onWait func(timeout time.Duration) ([]kevent, error)
}

func newFakeQueue() (*kqueue, *fakeKernel) {
	kernel := &fakeKernel{filters: map[filterKey]bool{}, refuse: map[filterKey]syscall.Errno{}, types: map[int]fs.FileMode{}}
	return &kqueue{kevent: kernel.kevent, fileType: kernel.fileType, trigger: func() {}}, kernel
}

func (k *fakeKernel) fileType(fd int) fs.FileMode {
	if mode, known := k.types[fd]; known {
		return mode
	}
	return fs.ModeSocket
}

func (k *fakeKernel) kevent(changes, results []kevent, timeout time.Duration) (int, error) {
	if changes == nil {
		events, err := k.onWait(timeout)
		return copy(results, events), err
	}
	for i, change := range changes {
		key := filterKey{change.fd, change.filter}
		results[i] = kevent{fd: change.fd, filter: change.filter, flags: flagError}
		switch {
		case change.flags&flagAdd != 0 && k.refuse[key] != 0:
			results[i].errno = k.refuse[key]
		case change.flags&flagAdd != 0 && k.fileType(change.fd) == fs.ModeDevice:
			results[i].errno = syscall.EINVAL // as macOS does for /dev/tty
		case change.flags&flagAdd != 0:
			k.filters[key] = true
		case !k.filters[key]:
			results[i].errno = syscall.ENOENT
		default:
			delete(k.filters, key)
		}
	}
	return len(changes), nil
}

func TestKqueueKeepsAFilterForEachDirection(t *testing.T) {
	for have := range (Readable | Writable) + 1 {
		for want := range (Readable | Writable) + 1 {
			queue, kernel := newFakeQueue()
			check(t, queue.Set(5, 1, 0, have))
			check(t, queue.Set(5, 1, have, want))

			reads, writes := kernel.filters[filterKey{5, filterRead}], kernel.filters[filterKey{5, filterWrite}]
			if reads != (want&Readable != 0) || writes != (want&Writable != 0) {
				t.Errorf("%b to %b left %v", have, want, kernel.filters)
			}
		}
	}
}

func TestKqueueUndoesAHalfAppliedChange(t *testing.T) {
	queue, kernel := newFakeQueue()
	kernel.refuse[filterKey{5, filterWrite}] = syscall.EPIPE

	if err := queue.Set(5, 1, 0, Readable|Writable); !errors.Is(err, syscall.EPIPE) {
		t.Errorf("got %v, want EPIPE", err)
	}
	if len(kernel.filters) != 0 {
		t.Errorf("left %v", slices.Collect(maps.Keys(kernel.filters)))
	}
}

func TestKqueueForgetsAFilterThatIsAlreadyGone(t *testing.T) {
	queue, kernel := newFakeQueue()
	check(t, queue.Set(5, 1, 0, Readable))
	clear(kernel.filters)
	check(t, queue.Set(5, 1, Readable, 0))
}

func TestKqueueMergesTheFiltersOfOneDescriptor(t *testing.T) {
	const filterUser = -10
	queue, kernel := newFakeQueue()
	for fd := 3; fd <= 6; fd++ {
		check(t, queue.Set(fd, uint32(10*fd), 0, Readable|Writable))
	}
	kernel.onWait = func(time.Duration) ([]kevent, error) {
		return []kevent{
			{fd: 3, filter: filterWrite},
			{fd: 4, filter: filterRead, flags: flagEOF},
			{filter: filterUser},
			{fd: 3, filter: filterRead},
			{fd: 5, filter: filterWrite, flags: flagEOF},
			{fd: 6, filter: filterRead, flags: flagEOF, errno: syscall.ECONNRESET},
		}, nil
	}

	want := []Event{{3, 30, Readable | Writable}, {4, 40, Readable}, {5, 50, Writable | Hangup}, {6, 60, Readable | Failed}}
	for range 2 {
		if got, _ := queue.Wait(0); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestKqueueRetriesEINTRWithWhatIsLeftOfTheTimeout(t *testing.T) {
	queue, kernel := newFakeQueue()
	var timeouts []time.Duration
	kernel.onWait = func(timeout time.Duration) ([]kevent, error) {
		timeouts = append(timeouts, timeout)
		if len(timeouts) == 1 {
			time.Sleep(time.Millisecond)
			return nil, syscall.EINTR
		}
		return nil, nil
	}

	_, err := queue.Wait(time.Hour)
	check(t, err)
	if len(timeouts) != 2 || timeouts[1] > time.Hour-time.Millisecond {
		t.Fatalf("timeouts were %v", timeouts)
	}
}

func TestKqueueTriggersOnlyWhileAsleep(t *testing.T) {
	queue, kernel := newFakeQueue()
	triggers := 0
	queue.trigger = func() { triggers++ }

	queue.Wake()
	kernel.onWait = func(timeout time.Duration) ([]kevent, error) {
		if timeout != 0 {
			t.Errorf("slept for %v despite a wake-up", timeout)
		}
		return nil, nil
	}
	_, _ = queue.Wait(Forever)

	kernel.onWait = func(time.Duration) ([]kevent, error) {
		queue.Wake()
		queue.Wake()
		return nil, nil
	}
	_, _ = queue.Wait(Forever)
	if triggers != 1 {
		t.Errorf("triggered %d times, want 1", triggers)
	}
}

func TestKqueueRefusesARegularFileAsEpollDoes(t *testing.T) {
	queue, kernel := newFakeQueue()
	check(t, queue.Set(5, 1, 0, Readable))
	check(t, queue.Set(5, 1, Readable, 0))

	kernel.types[5] = 0 // The kernel would take it, and fall silent at its end.
	if err := queue.Set(5, 2, 0, Readable); !errors.Is(err, syscall.EPERM) || len(kernel.filters) != 0 {
		t.Errorf("got %v, and filters %v", err, kernel.filters)
	}
}

func TestKqueueLeavesARefusedTerminalToSelect(t *testing.T) {
	const socket, terminal = 4, 5
	queue, kernel := newFakeQueue()
	kernel.types[terminal] = fs.ModeDevice

	var typed bool
	var sleptIn string
	queue.selectDevices = func(devices []Event, _ time.Duration) ([]Event, error) {
		sleptIn += "select"
		if typed {
			return devices, nil
		}
		return nil, nil
	}
	kernel.onWait = func(timeout time.Duration) ([]kevent, error) {
		if timeout != 0 {
			sleptIn += "kevent"
		}
		return []kevent{{fd: socket, filter: filterRead}}, nil
	}
	expect := func(sleeper string, want ...Event) {
		t.Helper()
		sleptIn = ""
		if got, _ := queue.Wait(time.Hour); !slices.Equal(got, want) || sleptIn != sleeper {
			t.Errorf("got %v after sleeping in %s, want %v after %s", got, sleptIn, want, sleeper)
		}
	}

	check(t, queue.Set(socket, 1, 0, Readable))
	check(t, queue.Set(terminal, 2, 0, Readable))
	expect("select", Event{socket, 1, Readable})
	typed = true
	expect("select", Event{socket, 1, Readable}, Event{terminal, 2, Readable})
	check(t, queue.Set(terminal, 2, Readable, 0))
	expect("kevent", Event{socket, 1, Readable})
}
