package uv

import (
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Go's runtime catches nearly every signal, and then drops it or prints its goroutines.
// It cannot be told to give one back. So the system's default actions are imitated here,
// by a subscription that holds each signal for as long as nothing else does.

var (
	// Go itself dies properly of SIGHUP, SIGINT and SIGTERM.
	fatalSignals = []string{
		"SIGQUIT", "SIGILL", "SIGTRAP", "SIGABRT", "SIGBUS", "SIGFPE", "SIGSEGV", "SIGUSR2",
		"SIGALRM", "SIGSTKFLT", "SIGXCPU", "SIGVTALRM", "SIGPWR", "SIGSYS",
	}
	// Go leaves these to the system, until the first subscription.
	stopSignals = map[syscall.Signal]bool{syscall.SIGTSTP: true, syscall.SIGTTIN: true, syscall.SIGTTOU: true}
)

// dispositions belongs to the whole process, as signals do.
var dispositions struct {
	sync.Mutex
	subscribers map[syscall.Signal]int
	// imitated is nil until UseDefaultSignalActions.
	imitated  map[syscall.Signal]bool
	unhandled chan os.Signal
}

// UseDefaultSignalActions makes a signal that has no subscriber end or stop the process, as
// it would a C program. That includes one which the process's parent had ignored, so
// children start with none ignored either. SIGPIPE, SIGXFSZ and SIGUSR1 do nothing.
// It is for a main package: from then on, subscribe with Signal or Subscribe.
func UseDefaultSignalActions() {
	imitated := map[syscall.Signal]bool{}
	for _, name := range fatalSignals {
		if number := unix.SignalNum(name); number != 0 {
			imitated[number] = true
		}
	}
	if runtime.GOOS == "linux" {
		imitated[syscall.SIGIO] = true
	}
	for _, number := range []syscall.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(number) {
			imitated[number] = true
		}
	}
	maps.Copy(imitated, ignoredStopSignals())

	dispositions.Lock()
	defer dispositions.Unlock()
	dispositions.imitated = imitated
	holdUnhandledSignals()
}

// ignoredStopSignals asks /proc, where there is one: signal.Ignored does not know of these.
func ignoredStopSignals() map[syscall.Signal]bool {
	status, _ := FS{}.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "\nSigIgn:\t")
	digits, _, _ := strings.Cut(rest, "\n")
	mask, _ := strconv.ParseUint(digits, 16, 64)

	ignored := maps.Clone(stopSignals)
	maps.DeleteFunc(ignored, func(number syscall.Signal, _ bool) bool { return mask&(1<<(number-1)) == 0 })
	return ignored
}

// Subscribe is signal.Notify for one signal, and suspends its default action until stop.
func Subscribe(received chan<- os.Signal, number syscall.Signal) (stop func()) {
	// The order leaves no moment in which Go's own action applies.
	signal.Notify(received, number)
	countSubscribers(number, 1)
	return sync.OnceFunc(func() {
		countSubscribers(number, -1)
		signal.Stop(received)
	})
}

func countSubscribers(number syscall.Signal, change int) {
	dispositions.Lock()
	defer dispositions.Unlock()
	if dispositions.subscribers == nil {
		dispositions.subscribers = map[syscall.Signal]int{}
	}
	dispositions.subscribers[number] += change
	if dispositions.imitated != nil && (dispositions.imitated[number] || stopSignals[number]) {
		dispositions.imitated[number] = true
		holdUnhandledSignals()
	}
}

// holdUnhandledSignals replaces the subscription. Counting listeners when a signal arrives
// would not do: a listener may have heard that very signal, and left.
func holdUnhandledSignals() {
	unhandled := make(chan os.Signal, len(dispositions.imitated))
	for number := range dispositions.imitated {
		if dispositions.subscribers[number] == 0 {
			signal.Notify(unhandled, number)
		}
	}
	if previous := dispositions.unhandled; previous != nil {
		signal.Stop(previous)
		close(previous)
	}
	dispositions.unhandled = unhandled
	go func() {
		for received := range unhandled {
			takeDefaultAction(received.(syscall.Signal))
		}
	}()
}

// Raise sends the process a signal. If that has no subscriber and its default action is
// being imitated, the action is taken before Raise returns.
func Raise(number syscall.Signal) error {
	dispositions.Lock()
	unhandled := dispositions.imitated[number] && dispositions.subscribers[number] == 0
	dispositions.Unlock()
	if unhandled {
		takeDefaultAction(number)
		return nil
	}
	return newError("kill", unix.Kill(os.Getpid(), number))
}

func takeDefaultAction(number syscall.Signal) {
	switch {
	case os.Getpid() == 1: // The kernel spares a container's first process.
	case stopSignals[number]:
		_ = unix.Kill(os.Getpid(), syscall.SIGSTOP) // A process may always signal itself.
	default:
		Die(number)
	}
}

// Die ends the process so that its parent sees a death by the given signal. Only exec
// removes Go's handler, so the process becomes a shell for its last moment. Where there is
// no shell, it exits with the code that one would report.
func Die(number syscall.Signal) {
	code := 128 + int(number)
	_ = syscall.Exec("/bin/sh", []string{"sh", "-c", fmt.Sprintf("ulimit -c 0; kill -%d $$; exit %d", int(number), code)}, nil)
	os.Exit(code)
}
