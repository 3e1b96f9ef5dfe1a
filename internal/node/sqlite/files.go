package sqlite

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3/vfs"

	"github.com/gonode/gonode/jsbind"
)

// files is the VFS of one connection: the library's own, but from the runtime's
// working directory and within its permissions.
type files struct {
	vfs.VFSFilename
	host *jsbind.Host
	// refusal is why the permissions have failed the current call, if they have.
	refusal error
}

func newFiles(host *jsbind.Host) *files {
	f := &files{VFSFilename: vfs.Find("").(vfs.VFSFilename), host: host}
	vfs.Register(f.name(), f)
	return f
}

func (f *files) name() string { return fmt.Sprintf("gonode-%p", f) }

// uri names a database so that it is opened through f, whatever VFS the location asks for.
func (f *files) uri(location string, readOnly bool) string {
	if !strings.HasPrefix(location, "file:") {
		location = "file:" + url.PathEscape(location)
	}
	location, _, _ = strings.Cut(location, "#")
	location, query, _ := strings.Cut(location, "?")
	if readOnly && !strings.Contains(query, "mode=memory") {
		query += "&mode=ro"
	}
	return location + "?" + strings.TrimPrefix(query+"&vfs="+f.name(), "&")
}

// A database's journals go with it, so that permission for one file is enough.
var companionSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-(journal|wal|mj[0-9A-F]{9})$`) })

func (f *files) permit(access jsbind.Access, path string) error {
	err := f.host.Permit(access, path)
	if err != nil {
		f.refusal = err
	}
	return err
}

func databaseOf(companion string) string { return companionSuffix().ReplaceAllString(companion, "") }

// FullPathname implements [vfs.VFS].
func (f *files) FullPathname(name string) (string, error) {
	path := f.host.Files().Resolve(name)
	if err := f.permit(jsbind.ReadFiles, path); err != nil {
		return "", err
	}
	return f.VFSFilename.FullPathname(path)
}

// OpenFilename implements [vfs.VFSFilename].
func (f *files) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if err := f.permitOpening(name, flags); err != nil {
		return nil, flags, err
	}
	return f.VFSFilename.OpenFilename(name, flags)
}

func (f *files) permitOpening(name *vfs.Filename, flags vfs.OpenFlag) error {
	if isTemporary := name == nil; isTemporary {
		return nil
	}
	path := name.String()
	if flags&vfs.OPEN_MAIN_DB == 0 {
		path = databaseOf(path)
	}
	if model := name.URIParameter("modeof"); model != "" {
		if err := f.permit(jsbind.ReadFiles, model); err != nil {
			return err
		}
	}
	// Even a reader opens the write-ahead log for writing.
	if flags&vfs.OPEN_READONLY == 0 && flags&vfs.OPEN_WAL == 0 {
		if err := f.permit(jsbind.WriteFiles, path); err != nil {
			return err
		}
	}
	return f.permit(jsbind.ReadFiles, path)
}

// Delete implements [vfs.VFS].
func (f *files) Delete(name string, syncDirectory bool) error {
	if err := f.permit(jsbind.WriteFiles, databaseOf(name)); err != nil {
		return err
	}
	return f.VFSFilename.Delete(name, syncDirectory)
}

// permitAttaching refuses what could take an ATTACH or VACUUM INTO past f: a URI that names another
// VFS, or a name that is computed, which SQLite does not show to an authorizer.
func (f *files) permitAttaching(location string, mayBeComputed bool) bool {
	if f.host.Guard == nil {
		return true
	}
	_, query, _ := strings.Cut(location, "?")
	decoded, err := url.PathUnescape(query)
	if mayBeComputed || strings.HasPrefix(location, "file:") && (err != nil || strings.Contains(decoded, "vfs")) {
		f.refusal = &jsbind.AccessError{Access: jsbind.WriteFiles, Resource: location}
		return false
	}
	return true
}
