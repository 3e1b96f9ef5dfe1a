package poller

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPoller(t *testing.T) *Poller {
	t.Helper()
	p, err := New()
	check(t, err)
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func socketPair(t *testing.T) [2]int {
	t.Helper()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	check(t, err)
	t.Cleanup(func() { _, _ = unix.Close(pair[0]), unix.Close(pair[1]) })
	return pair
}

func TestReadinessIsReportedUntilUnwatched(t *testing.T) {
	p, pair := newPoller(t), socketPair(t)
	check(t, p.Set(pair[0], 7, 0, Readable))
	go func() { _, _ = unix.Write(pair[1], []byte("x")) }()

	for range 2 {
		events, err := p.Wait(Forever)
		check(t, err)
		if want := (Event{FD: int32(pair[0]), Tag: 7, Events: Readable}); len(events) != 1 || events[0] != want {
			t.Fatalf("got %v, want %v", events, want)
		}
	}

	check(t, p.Set(pair[0], 7, Readable, 0))
	if events, _ := p.Wait(0); len(events) != 0 {
		t.Fatalf("got %v after unwatching", events)
	}
}

func TestWakeIsNeverLost(t *testing.T) {
	p := newPoller(t)
	for range 2000 {
		go p.Wake() // lands before, during or after the start of the wait
		_, err := p.Wait(Forever)
		check(t, err)
	}
}

func TestWaitLastsItsTimeout(t *testing.T) {
	p := newPoller(t)
	start := time.Now()
	_, err := p.Wait(5 * time.Millisecond)
	check(t, err)
	if elapsed := time.Since(start); elapsed < 5*time.Millisecond {
		t.Fatalf("returned after %v", elapsed)
	}
}

func TestWakeAfterCloseIsHarmless(t *testing.T) {
	p := newPoller(t)
	check(t, p.Close())
	p.Wake()
	if _, err := p.Wait(Forever); err == nil {
		t.Fatal("a closed poller waited")
	}
}
