package jsbind

import "net/netip"

// An Access is something that a script may be forbidden. Its value is the name
// that Node's permission errors use.
type Access string

// The kinds of access, each with what its resource is.
const (
	ReadFiles    Access = "FileSystemRead"  // an absolute path
	WriteFiles   Access = "FileSystemWrite" // an absolute path
	Connect      Access = "Net"             // address:port, or the absolute path of a socket
	Listen       Access = "NetListen"       // likewise
	LookUp       Access = "NetLookup"       // a host name
	Spawn        Access = "ChildProcess"    // a command; also signals to other processes
	StartWorkers Access = "WorkerThreads"
	Environment  Access = "Environment"    // facts about the machine and its user
	Descriptors  Access = "FileDescriptor" // the number of one that the script did not open
)

// A Guard is the one checkpoint for everything that a script does outside its
// realm. It must be safe for concurrent use.
type Guard interface {
	// Permits reports whether an access is allowed.
	Permits(access Access, resource string) bool
	// PermitsReal is Permits for a file or socket whose path has no symbolic links.
	// It does not look at the disk.
	PermitsReal(access Access, path string) bool
	// Resolved reports the addresses that the system gave for a host name.
	Resolved(name string, addresses []netip.Addr)
}

// An AccessError is a refusal by a Guard.
type AccessError struct {
	Access   Access
	Resource string
}

const restricted = "Access to this API has been restricted."

func (e *AccessError) Error() string {
	if e.Resource == "" {
		return restricted + " There is no " + string(e.Access) + " permission."
	}
	return restricted + " There is no " + string(e.Access) + " permission for " + e.Resource + "."
}

// commandMessage is Node's, which names the flag to give.
func (e *AccessError) commandMessage() string {
	switch e.Access {
	case ReadFiles:
		return restricted + " Use --allow-fs-read to manage permissions."
	case WriteFiles:
		return restricted + " Use --allow-fs-write to manage permissions."
	case Spawn:
		return restricted + " Use --allow-child-process to manage permissions."
	case StartWorkers:
		return restricted + " Use --allow-worker to manage permissions."
	}
	return e.Error()
}

// JSValue implements [Throwable].
func (e *AccessError) JSValue(r *Realm) Value {
	message := e.commandMessage()
	if r.Host.Role == Embedded {
		message = e.Error()
	}
	err := r.NewError("Error", message)
	Define(err, "code", r.String("ERR_ACCESS_DENIED"))
	Define(err, "permission", r.String(string(e.Access)))
	Define(err, "resource", r.String(e.Resource))
	return err
}

// Permit returns an [*AccessError] if the host's Guard refuses. Any goroutine may call it.
func (h *Host) Permit(access Access, resource string) error {
	if h.Guard == nil || h.Guard.Permits(access, resource) {
		return nil
	}
	return &AccessError{access, resource}
}

// PermitAddress is Permit for a network address.
func (h *Host) PermitAddress(access Access, address netip.AddrPort) error {
	if h.Guard == nil {
		return nil
	}
	return h.Permit(access, address.String())
}
