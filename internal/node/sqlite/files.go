package sqlite

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/util/vfsutil"
	"github.com/ncruces/go-sqlite3/vfs"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// files is the VFS of one connection. It sees the files that node:fs sees.
type files struct {
	m    *module
	host *jsbind.Host
	// refusal is why a permission or a limit has failed the current call, if one has.
	refusal error
	// blank makes a database on disk look empty and unlocked, with no journal.
	blank bool
}

func newFiles(m *module) *files {
	f := &files{m: m, host: m.Host}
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
var journalSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-(journal|wal|mj[0-9A-F]{9})$`) })

// A journalGate admits a journal if it admits its database.
type journalGate struct{ uv.Gate }

func (g journalGate) Admits(path string, use uv.Use) bool {
	return g.Gate.Admits(journalSuffix().ReplaceAllString(path, ""), use)
}

func (f *files) journals() uv.FS {
	disk := f.host.Files()
	if disk.Gate != nil {
		disk.Gate = journalGate{disk.Gate}
	}
	return disk
}

// failure gives SQLite an error, and remembers one that its codes cannot express.
func (f *files) failure(err error, code sqlite3.ExtendedErrorCode) error {
	if err == nil {
		return nil
	}
	if refused, ok := errors.AsType[*uv.RefusedError](err); ok {
		f.refusal = refused.Cause
	} else if errors.Is(err, syscall.EMFILE) {
		f.refusal = err
	}
	return vfs.SystemError(err, code)
}

const cannotOpen = sqlite3.ExtendedErrorCode(sqlite3.CANTOPEN)

// FullPathname implements [vfs.VFS]. It only settles the name: opening judges that again.
func (f *files) FullPathname(name string) (string, error) {
	disk := f.host.Files()
	path, err := disk.Realpath(name)
	if errors.Is(err, syscall.ENOENT) {
		// Permission for a new file says nothing of its directory.
		parent, base := filepath.Split(disk.Resolve(name))
		disk.Gate = nil
		parent, err = disk.Realpath(parent)
		path = filepath.Join(parent, base)
	}
	return path, f.failure(err, cannotOpen)
}

// Access implements [vfs.VFS].
func (f *files) Access(name string, flags vfs.AccessFlag) (bool, error) {
	if f.blank {
		return false, nil
	}
	mode := uint32(unix.F_OK)
	switch flags {
	case vfs.ACCESS_READ:
		mode = unix.R_OK
	case vfs.ACCESS_READWRITE:
		mode = unix.R_OK | unix.W_OK
	}
	err := f.journals().Access(name, mode)
	// To take a journal that is out of reach for a missing one would skip a rollback.
	if _, refused := errors.AsType[*uv.RefusedError](err); refused || errors.Is(err, syscall.EMFILE) {
		return false, f.failure(err, sqlite3.IOERR_ACCESS)
	}
	return err == nil, nil
}

// Delete implements [vfs.VFS].
func (f *files) Delete(name string, durably bool) error {
	directory, err := f.journals().OpenParent(name, uv.Writing)
	if err == nil {
		defer directory.Close() //nolint:errcheck // it was only searched
		err = unix.Unlinkat(int(directory), filepath.Base(name), 0)
	}
	switch {
	case errors.Is(err, syscall.ENOENT):
		return sqlite3.IOERR_DELETE_NOENT
	case err == nil && durably:
		return syncDirectory(directory)
	}
	return f.failure(err, sqlite3.IOERR_DELETE)
}

// Open implements [vfs.VFS]. The library calls OpenFilename instead.
func (*files) Open(_ string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	return nil, flags, sqlite3.CANTOPEN
}

// OpenFilename implements [vfs.VFSFilename].
func (f *files) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	opened := &file{path: name.String(), flags: flags, directory: noDirectory, files: f}
	var err error
	switch {
	case name == nil:
		return f.openTemporary(flags)
	case f.host.Files().IsMounted(opened.path):
		err = opened.openMounted()
	case flags&(vfs.OPEN_MAIN_JOURNAL|vfs.OPEN_WAL) != 0:
		database, _ := vfsutil.UnwrapFile[*file](name.DatabaseFile())
		err = opened.openBeside(database)
	case flags&vfs.OPEN_MAIN_DB != 0:
		err = opened.openDatabase(name.URIParameter("modeof"))
	default:
		err = opened.openFrom(f.journals(), defaultMode)
	}
	if err != nil {
		_ = opened.Close() // The first error is the one to report.
		return nil, flags, f.failure(err, opened.openingCode(err))
	}
	return opened, opened.flags, nil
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
