package permission

import (
	"io/fs"

	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

// Disk returns the file system as a host's module loader may see it.
func Disk(host *jsbind.Host) resolve.FileSystem { return disk{host: host} }

type disk struct {
	resolve.OS
	host *jsbind.Host
}

func (d disk) Stat(name string) (fs.FileInfo, error) {
	if err := d.host.Permit(jsbind.ReadFiles, name); err != nil {
		return nil, err
	}
	return d.OS.Stat(name)
}

// ReadFile hides a forbidden file, such as a package.json further up the tree.
func (d disk) ReadFile(name string) ([]byte, error) {
	if d.host.Permit(jsbind.ReadFiles, name) != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return d.OS.ReadFile(name)
}
