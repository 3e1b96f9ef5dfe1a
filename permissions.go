package gonode

import (
	"io/fs"
	"os"
	"reflect"

	"github.com/gonode/gonode/internal/permission"
	"github.com/gonode/gonode/internal/resolve"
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
	var standard []int
	for _, stream := range []any{c.Stdin, c.Stdout, c.Stderr} {
		if file, ok := stream.(*os.File); ok {
			if raw, err := file.SyscallConn(); err == nil {
				_ = raw.Control(func(fd uintptr) { standard = append(standard, int(fd)) }) // Fd would make it blocking.
			}
		}
	}
	return permission.NewGuard(permission.Policy(c.Permissions), dir, standard)
}

// guardedDisk is the file system as the loader may see it.
type guardedDisk struct {
	resolve.OS
	host *jsbind.Host
}

func (d guardedDisk) Stat(name string) (fs.FileInfo, error) {
	if err := d.host.Permit(jsbind.ReadFiles, name); err != nil {
		return nil, err
	}
	return d.OS.Stat(name)
}

// ReadFile hides a forbidden file, such as a package.json further up the tree.
func (d guardedDisk) ReadFile(name string) ([]byte, error) {
	if d.host.Permit(jsbind.ReadFiles, name) != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return d.OS.ReadFile(name)
}
