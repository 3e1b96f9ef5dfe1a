package gonode

import (
	"reflect"

	"github.com/gonode/gonode/internal/host/permission"
	"github.com/gonode/gonode/jsbind"
)

// Permissions lists what a script may do. The zero value allows nothing, and a
// refusal is an error with the code ERR_ACCESS_DENIED.
type Permissions struct {
	// Read and Write hold files and directories, or "*" for all. A path is judged by
	// where it leads after ".." and symbolic links. Read also covers the modules
	// that are loaded from disk. Making a symbolic link needs "*" in both.
	Read, Write []string
	// Connect and Listen hold "host" or "host:port", where a host is "*", an address,
	// a subnet such as "10.0.0.0/8", or a name; or else the path of a Unix socket.
	// A name other than localhost stands only for its public addresses.
	Connect, Listen []string
	// ChildProcesses allows starting and signalling processes, which no other
	// permission then restrains.
	ChildProcesses bool
	// Workers allows worker threads, which have the same permissions.
	Workers bool
	// Environment gives the script the process's variables if Config.Env is nil, and
	// the names of the machine, its user and its network interfaces.
	Environment bool
	// Descriptors allows the use of descriptors that the script did not open.
	Descriptors bool
}

// AllowAll returns the permissions that a script has on Node.
func AllowAll() Permissions {
	all := []string{"*"}
	return Permissions{all, all, all, all, true, true, true, true}
}

func (c Config) guard(dir string) (jsbind.Guard, error) {
	if reflect.DeepEqual(c.Permissions, AllowAll()) {
		return nil, nil
	}
	return permission.NewGuard(permission.Policy(c.Permissions), dir, c.Stdin, c.Stdout, c.Stderr)
}
