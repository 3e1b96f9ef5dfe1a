package uv

// KeeperKind says what sort of handle or request keeps a loop alive.
type KeeperKind uint8

// The kinds that [Loop.Keepers] can count.
const (
	unlisted KeeperKind = iota
	timerKind
	hookKind
	asyncKind
	TCPKeeper
	TCPServerKeeper
	PipeKeeper
	TTYKeeper
	UDPKeeper
	pollKind
	ProcessKeeper
	signalKind
	FSEventKeeper
	ConnectKeeper
	holdKind
	keeperKinds
)

func (k KeeperKind) String() string {
	return [...]string{
		"unlisted", "timer", "phase hook", "channel from another thread", "TCP socket", "TCP server", "pipe", "terminal",
		"UDP socket", "descriptor", "child process", "signal", "file watcher", "connection attempt", "operation in flight",
	}[k]
}

// A Keeper identifies one handle or request. It is only good for comparing.
type Keeper any

// A Monitor follows what a loop is waiting for.
type Monitor interface {
	// Keep is told when something starts or stops keeping the loop alive. Writes
	// and work are left out.
	Keep(keeper Keeper, kind KeeperKind, keeping bool)
	// Work is told that work is being queued. A worker calls the result, with a
	// function that does the work.
	Work() (around func(perform func()))
}

// SetMonitor installs the loop's one Monitor. It hears of later changes only.
func (l *Loop) SetMonitor(monitor Monitor) { l.monitor = monitor }

// Keepers counts the handles or requests of one kind that keep the loop alive.
func (l *Loop) Keepers(kind KeeperKind) int { return l.keepers[kind] }

func (l *Loop) noteKeeper(keeper Keeper, kind KeeperKind, keeping bool) {
	if keeping {
		l.keepers[kind]++
	} else {
		l.keepers[kind]--
	}
	if l.monitor != nil && kind != unlisted {
		l.monitor.Keep(keeper, kind, keeping)
	}
}

// Unlist hides a new handle from the Monitor. It is for one that stands for other
// things, of which its owner can give a better account.
func (h *handle) Unlist() { h.kind = unlisted }

// wrappedSteps is work whose perform step runs inside another function.
type wrappedSteps struct {
	workSteps
	around func(perform func())
}

func (w wrappedSteps) perform() { w.around(w.workSteps.perform) }
