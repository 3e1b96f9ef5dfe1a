package uv

import (
	"errors"
	"io"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/phases"
	"github.com/gonode/gonode/poller"
	"github.com/gonode/gonode/threadpool"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func checkIs(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func newLoop(t testing.TB) *Loop { return newLoopWith(t, Options{}) }

func newLoopWith(t testing.TB, options Options) *Loop {
	t.Helper()
	loop, err := NewLoop(options)
	check(t, err)
	t.Cleanup(func() { check(t, loop.Close()) })
	return loop
}

// pipePair returns the two ends of one connection.
func pipePair(t testing.TB, loop *Loop) (a, b *Pipe) {
	t.Helper()
	pair, err := newSocketPair()
	check(t, err)
	a, b = loop.NewPipe(), loop.NewPipe()
	check(t, a.Open(pair[0]))
	check(t, b.Open(pair[1]))
	return a, b
}

// collect reads a stream to its end, and then closes it.
func collect(t testing.TB, stream *Stream) *[]byte {
	var received []byte
	check(t, stream.ReadStart(func(data []byte, err error) {
		received = append(received, data...)
		if err != nil {
			checkIs(t, err, io.EOF)
			stream.Close(nil)
		}
	}))
	return &received
}

func loopback() netip.AddrPort { return netip.MustParseAddrPort("127.0.0.1:0") }

type journal []string

func (j *journal) note(entry string) func() { return func() { *j = append(*j, entry) } }

func (j *journal) expect(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(*j, want) {
		t.Errorf("got %q, want %q", *j, want)
	}
}

func TestEachHandleRunsInItsPhase(t *testing.T) {
	loop := newLoop(t)
	var log journal
	loop.NewTimer(log.note("timer")).Start(0, 0)
	loop.NewTimer(nil).Close(log.note("closed first"))
	loop.NewTimer(nil).Close(log.note("closed second"))
	loop.NewCheck(log.note("check")).Start()
	loop.Post(log.note("post"))
	loop.NewPrepare(log.note("prepare")).Start()
	loop.NewIdle(log.note("idle")).Start()
	loop.Defer(log.note("pending"))

	loop.Run(RunOnce)
	log.expect(t, "pending", "idle", "prepare", "post", "check", "closed second", "closed first", "timer")
}

func TestOnlyActiveReferencedHandlesKeepTheLoopAlive(t *testing.T) {
	loop := newLoop(t)
	timer := loop.NewTimer(nil)
	release := func() {}
	for i, step := range []struct {
		action func()
		alive  bool
	}{
		{func() { timer.Start(time.Hour, 0) }, true},
		{timer.Unref, false},
		{timer.Unref, false},
		{timer.Ref, true},
		{timer.Stop, false},
		{func() { loop.Post(nil) }, false},
		{func() { release = loop.Hold() }, true},
		{func() { release(); release() }, false},
		{func() { timer.Start(time.Hour, 0) }, true},
		{func() { timer.Close(nil) }, false},
	} {
		step.action()
		if loop.Alive() != step.alive {
			t.Fatalf("step %d: alive is %v", i, loop.Alive())
		}
	}
}

// jumpingClock is virtual time, built on the two seams of Options.
type jumpingClock struct {
	phases.Poller
	now time.Duration
}

func (c *jumpingClock) Now() time.Duration { return c.now }

func (c *jumpingClock) Wait(timeout time.Duration) {
	c.now += max(timeout, 0)
	c.Poller.Wait(0)
}

func TestARepeatingTimerFollowsAnInjectedClock(t *testing.T) {
	clock := &jumpingClock{}
	loop := newLoopWith(t, Options{Clock: clock, WrapPoll: func(poll phases.Poller) phases.Poller {
		clock.Poller = poll
		return clock
	}})

	var log journal
	var timer *Timer
	timer = loop.NewTimer(func() {
		log = append(log, loop.Now().String())
		if len(log) == 3 {
			timer.Stop()
		}
	})
	timer.Start(time.Minute, time.Hour)
	loop.Run(RunDefault)
	log.expect(t, "1m0s", "1h1m0s", "2h1m0s")
}

func TestPostsFromOneGoroutineKeepTheirOrder(t *testing.T) {
	const senders, posts = 4, 2000
	loop := newLoop(t)
	for range senders {
		release, next := loop.Hold(), 0
		go func() {
			for i := range posts {
				loop.Post(func() {
					if i != next {
						t.Errorf("got post %d, want %d", i, next)
					}
					next++
				})
			}
			loop.Post(release)
		}()
	}
	loop.Run(RunDefault)
}

func TestAsyncMergesSends(t *testing.T) {
	loop := newLoop(t)
	var log journal
	async := loop.NewAsync(log.note("async"))
	for range 2 {
		async.Send()
		async.Send()
		loop.Run(RunOnce)
	}
	log.expect(t, "async", "async")
}

func TestCancelledWorkDoesNotRun(t *testing.T) {
	pool := threadpool.New(1)
	defer pool.Close()
	loop := newLoopWith(t, Options{Pool: pool})

	gate := make(chan struct{})
	loop.QueueWork(func() { <-gate }, nil)
	work := loop.QueueWork(func() { t.Error("the work ran") }, func(err error) {
		checkIs(t, err, syscall.ECANCELED)
		close(gate)
	})
	if !work.Cancel() {
		t.Fatal("not cancelled")
	}
	loop.Run(RunDefault)
}

func TestStoppingOneSignalHandleLeavesTheOthers(t *testing.T) {
	loop := newLoop(t)
	stopped := loop.NewSignal(func(syscall.Signal) { t.Error("a stopped handle ran") })
	var kept *Signal
	kept = loop.NewSignal(func(syscall.Signal) { kept.Stop() })
	check(t, stopped.Start(syscall.SIGUSR2))
	check(t, kept.Start(syscall.SIGUSR2))
	checkIs(t, kept.Start(syscall.SIGKILL), syscall.EINVAL)
	stopped.Stop()

	check(t, unix.Kill(os.Getpid(), syscall.SIGUSR2))
	loop.Run(RunDefault)
}

func TestCloseReleasesEveryDescriptor(t *testing.T) {
	loop := newLoop(t)
	server := loop.NewTCP()
	check(t, server.Bind(loopback(), BindOptions{}))
	a, b := pipePair(t, loop)
	a.Write(func(error) { t.Error("a callback ran after Close") }, make([]byte, 8<<20))
	descriptors := []int{server.Fd(), a.Fd(), b.Fd()}

	check(t, loop.Close())
	loop.Post(func() { t.Error("a post ran after Close") })
	loop.Run(RunDefault)
	for _, fd := range descriptors {
		_, err := File(fd).Stat()
		checkIs(t, err, syscall.EBADF)
	}
}

func TestIdleLoopsHoldNoThreads(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("a kqueue wait holds a thread")
	}
	const loops = 100
	polling, ended := make(chan *Loop, loops), make(chan struct{})
	for range loops {
		loop := newLoop(t)
		loop.Hold()
		loop.Post(func() { polling <- loop })
		go func() {
			loop.Run(RunDefault)
			ended <- struct{}{}
		}()
	}

	for range loops {
		loop := <-polling
		defer func() {
			loop.Post(loop.Stop)
			<-ended
		}()
	}
	threads, err := os.ReadDir("/proc/self/task")
	check(t, err)
	if len(threads) > runtime.GOMAXPROCS(0)+loops/2 {
		t.Errorf("%d threads for %d idle loops", len(threads), loops)
	}
}

func TestADescriptorReusedWithinABatchGetsNoStaleEvent(t *testing.T) {
	loop := newLoop(t)
	quiet, _ := pipePair(t, loop)

	var polls [2]*Poll
	var descriptors [2]int
	for i := range polls {
		reader, writer, err := os.Pipe()
		check(t, err)
		defer reader.Close() //nolint:errcheck
		check(t, writer.Close())

		descriptors[i] = int(reader.Fd())
		polls[i], err = loop.NewPoll(descriptors[i], func(poller.Events) {
			// The other descriptor is ready too, and is now replaced.
			polls[1-i].Close(nil)
			check(t, unix.Dup2(quiet.Fd(), descriptors[1-i]))
			successor, err := loop.NewPoll(descriptors[1-i], func(poller.Events) { t.Error("stale event") })
			check(t, err)
			successor.Start(poller.Readable)
		})
		check(t, err)
		polls[i].Start(poller.Readable)
	}
	loop.Run(RunOnce)
}
