package sqlite

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/uv"
)

// A file is an open database or journal. The library's own type can only be opened by path.
//
// A database keeps its directory open, and its journals and index are opened in that. So they
// stay beside the file that was permitted, whatever happens to the path.
type file struct {
	*os.File
	files      *files
	path       string
	flags      vfs.OpenFlag
	descriptor uv.File
	directory  uv.File
	// counted is how many descriptors the file has taken from the runtime's limit.
	counted int

	// database is set for a journal.
	database *file
	index    vfs.SharedMemory
	mapper   vfs.MemoryMapper
	lock     vfs.LockLevel

	mounted, mayTear, entrySynced bool
}

const (
	noDirectory uv.File = -1
	defaultMode uint32  = 0o644
)

func (f *file) count(descriptors int) error {
	for range descriptors {
		if !f.files.host.Descriptors.Take() {
			return &uv.Error{Op: "open", Path: f.path, Errno: syscall.EMFILE}
		}
		f.counted++
	}
	return nil
}

func (f *file) adopt(descriptor uv.File) {
	f.descriptor, f.File = descriptor, os.NewFile(uintptr(descriptor), f.path)
}

func (f *file) becomeReadOnly() {
	f.flags = f.flags&^(vfs.OPEN_READWRITE|vfs.OPEN_CREATE) | vfs.OPEN_READONLY
}

func (f *file) openMounted() error {
	if err := f.count(1); err != nil {
		return err
	}
	descriptor, err := f.files.host.Files().Open(f.path, unix.O_RDONLY, 0)
	if err != nil {
		return err
	}
	f.adopt(descriptor)
	f.mounted = true
	f.becomeReadOnly()
	return nil
}

// openDatabase gives a new file the mode of model, if that is not empty.
func (f *file) openDatabase(model string) error {
	disk, mode := f.files.host.Files(), defaultMode
	if model != "" {
		status, err := disk.Stat(model)
		if err != nil {
			return err
		}
		mode = status.Mode & 0o777
	}
	if err := f.openFrom(disk, mode); err != nil {
		return err
	}
	// The library opens the index itself. It follows no link at the end of the path.
	indexPath := f.path + "-shm"
	if disk.Gate != nil && runtime.GOOS == "linux" {
		indexPath = "/proc/self/fd/" + strconv.Itoa(int(f.directory)) + "/" + filepath.Base(indexPath)
	}
	f.index, f.mapper = vfs.NewSharedMemory(indexPath, f.flags), vfs.NewMemoryMapper(f.File, f.flags)
	return nil
}

func (f *file) openFrom(disk uv.FS, mode uint32) error {
	if err := f.count(2); err != nil {
		return err
	}
	directory, err := disk.OpenParent(f.path, uv.OpenUse(f.systemFlags()))
	if err != nil {
		return err
	}
	f.directory = directory
	return f.openIn(directory, mode)
}

func (f *file) openBeside(database *file) error {
	descriptors := 1
	if f.flags&vfs.OPEN_WAL != 0 {
		descriptors++ // for the index
	}
	if err := f.count(descriptors); err != nil {
		return err
	}
	status, err := database.descriptor.Stat()
	if err != nil {
		return err
	}
	f.database = database
	return f.openIn(database.directory, status.Mode&0o777)
}

// openIn settles for reading a file that cannot be written, as SQLite's own VFS does.
func (f *file) openIn(directory uv.File, mode uint32) error {
	name := filepath.Base(f.path)
	descriptor, err := openAt(directory, name, f.systemFlags(), mode)
	if errors.Is(err, syscall.EACCES) || errors.Is(err, syscall.EROFS) {
		if readable, failure := openAt(directory, name, unix.O_RDONLY, 0); failure == nil {
			descriptor, err = readable, nil
			f.becomeReadOnly()
		}
	}
	if err == nil {
		f.adopt(descriptor)
	}
	return err
}

func openAt(directory uv.File, name string, flags int, mode uint32) (uv.File, error) {
	for {
		descriptor, err := unix.Openat(int(directory), name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, mode)
		if !errors.Is(err, syscall.EINTR) {
			return uv.File(descriptor), err
		}
	}
}

func (f *file) systemFlags() (flags int) {
	if f.flags&vfs.OPEN_READWRITE != 0 {
		flags |= unix.O_RDWR
	}
	if f.flags&vfs.OPEN_CREATE != 0 {
		flags |= unix.O_CREAT
	}
	if f.flags&vfs.OPEN_EXCLUSIVE != 0 {
		flags |= unix.O_EXCL
	}
	return flags
}

func (f *file) isNewJournal() bool {
	return f.flags&vfs.OPEN_CREATE != 0 && f.flags&vfs.OPEN_MAIN_DB == 0
}

func (f *file) openingCode(err error) sqlite3.ExtendedErrorCode {
	if f.isNewJournal() && errors.Is(err, syscall.EACCES) {
		return sqlite3.READONLY_DIRECTORY
	}
	return cannotOpen
}

func (f *file) Close() (err error) {
	if f.mapper != nil {
		err = f.mapper.Close()
	}
	if f.index != nil {
		err = errors.Join(err, f.index.Close())
	}
	if f.File != nil {
		// Closing would leave the locks with a child process that has yet to exec.
		err = errors.Join(err, f.Unlock(vfs.LOCK_NONE), f.File.Close())
	}
	if f.directory != noDirectory {
		err = errors.Join(err, f.directory.Close())
	}
	for range f.counted {
		f.files.host.Descriptors.Return()
	}
	*f = file{directory: noDirectory}
	return err
}

func (f *file) WriteAt(data []byte, offset int64) (int, error) {
	count, err := f.File.WriteAt(data, offset)
	if errors.Is(err, syscall.ENOSPC) {
		err = vfs.SystemError(err, sqlite3.FULL)
	}
	return count, err
}

func (f *file) isBlank() bool { return f.files.blank && !f.mounted }

func (f *file) ReadAt(data []byte, offset int64) (int, error) {
	if f.isBlank() {
		return 0, io.EOF
	}
	return f.File.ReadAt(data, offset)
}

func (f *file) Size() (int64, error) {
	if f.isBlank() {
		return 0, nil
	}
	return f.Seek(0, io.SeekEnd)
}

// Sync also makes a new journal's name durable, or a power cut could lose the whole of it.
func (f *file) Sync(flags vfs.SyncFlag) error {
	var err error
	if runtime.GOOS == "darwin" && flags&vfs.SYNC_FULL != vfs.SYNC_FULL {
		err = unix.Fsync(int(f.descriptor)) // Only PRAGMA fullfsync asks to empty the drive's cache.
	} else {
		err = f.descriptor.DataSync()
	}
	if err != nil || !f.isNewJournal() || f.entrySynced {
		return err
	}
	f.entrySynced = true
	if f.database != nil {
		return syncDirectory(f.database.directory)
	}
	return syncDirectory(f.directory)
}

// syncDirectory passes over a directory that cannot be read, as SQLite's own VFS does.
func syncDirectory(directory uv.File) error {
	readable, err := openAt(directory, ".", unix.O_RDONLY, 0)
	if err != nil {
		return nil //nolint:nilerr
	}
	defer readable.Close() //nolint:errcheck // it was only synced
	if err := unix.Fsync(int(readable)); err != nil {
		return vfs.SystemError(err, sqlite3.IOERR_DIR_FSYNC)
	}
	return nil
}

func (f *file) HasMoved() (bool, error) {
	if f.mounted {
		return false, nil
	}
	held, err := f.descriptor.Stat()
	if err != nil {
		return false, err
	}
	named, err := f.files.host.Files().Stat(f.path)
	return err != nil || !named.SameFile(&held), nil
}

func (f *file) DeviceCharacteristics() vfs.DeviceCharacteristic {
	switch {
	case f.mounted:
		return vfs.IOCAP_SUBPAGE_READ | vfs.IOCAP_IMMUTABLE
	case f.mayTear:
		return vfs.IOCAP_SUBPAGE_READ
	}
	return vfs.IOCAP_SUBPAGE_READ | vfs.IOCAP_POWERSAFE_OVERWRITE
}

func (*file) SectorSize() int                   { return 4096 }
func (f *file) SharedMemory() vfs.SharedMemory  { return f.index }
func (f *file) MemoryMapper() vfs.MemoryMapper  { return f.mapper }
func (f *file) PowersafeOverwrite() bool        { return !f.mayTear }
func (f *file) SetPowersafeOverwrite(safe bool) { f.mayTear = !safe }
func (f *file) LockState() vfs.LockLevel        { return f.lock }
