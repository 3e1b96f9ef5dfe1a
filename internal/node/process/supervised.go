package process

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/jsbind"
)

// mayWatch reports whether the script gets a signal straight from the system.
func (p *process) mayWatch(name string) bool {
	host := p.Realm.Host
	return host.OwnsProcess() || host.Role == jsbind.Supervised && name != "SIGTERM" && name != "SIGINT" && name != "SIGHUP"
}

// toldToStop marks a realm that has been given a signal by TellToStop.
type toldToStop struct{}

// TellToStop runs a supervised script's listeners for the signal that is ending it, and
// reports whether it has any.
func TellToStop(r *jsbind.Realm, signal syscall.Signal) (handled bool) {
	jsbind.Shared(r, func(*toldToStop, *jsbind.Realm) {})
	name, p := unix.SignalName(signal), jsbind.Existing[process](r)
	return p != nil && p.Emit(name, r.String(name), r.Int(int(signal)))
}

// raisesAgain recognises a listener that has cleaned up and now wants to die of the
// signal. That must end its own loop, not the process with the loops that replace it.
func (p *process) raisesAgain(signal syscall.Signal) bool {
	return jsbind.Existing[toldToStop](p.Realm) != nil && (signal == syscall.SIGTERM || signal == syscall.SIGINT)
}
