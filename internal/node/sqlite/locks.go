//go:build linux || darwin

package sqlite

import (
	"errors"
	"runtime"
	"syscall"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"
	"golang.org/x/sys/unix"
)

// These are the bytes that every SQLite locks, as https://sqlite.org/lockingv3.html has it.
// Our locks belong to the open file and not to the process, so that they hold between
// connections of one process too. They conflict with the ordinary kind that other programs take.
var (
	pendingByte  = byteRange{1 << 30, 1}
	reservedByte = byteRange{1<<30 + 1, 1}
	sharedBytes  = byteRange{1<<30 + 2, 510}
	writersBytes = byteRange{pendingByte.start, 2}
	wholeFile    = byteRange{}
)

type byteRange struct{ start, length int64 }

// lockCommands returns F_OFD_SETLK and F_OFD_GETLK.
func lockCommands() (set, get int) {
	if runtime.GOOS == "darwin" {
		return 90, 92
	}
	return 37, 36
}

func (f *file) setLock(kind int16, bytes byteRange) error {
	set, _ := lockCommands()
	err := unix.FcntlFlock(uintptr(f.descriptor), set, &unix.Flock_t{Type: kind, Start: bytes.start, Len: bytes.length})
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) || errors.Is(err, syscall.EINTR) {
		return sqlite3.BUSY
	}
	return err
}

// isHeld reports whether another connection has a write lock on some bytes.
func (f *file) isHeld(bytes byteRange) (bool, error) {
	_, get := lockCommands()
	lock := unix.Flock_t{Type: unix.F_RDLCK, Start: bytes.start, Len: bytes.length}
	err := unix.FcntlFlock(uintptr(f.descriptor), get, &lock)
	return lock.Type == unix.F_WRLCK, err
}

func (f *file) Lock(level vfs.LockLevel) (err error) {
	switch {
	case level <= f.lock || f.isBlank():
		return nil
	case level == vfs.LOCK_SHARED:
		err = f.lockShared()
	case level == vfs.LOCK_RESERVED:
		err = f.setLock(unix.F_WRLCK, reservedByte)
	default:
		err = f.lockExclusive()
	}
	if err == nil {
		f.lock = level
	}
	return err
}

// lockShared gives way to a writer that is waiting for the readers to leave.
func (f *file) lockShared() error {
	pending, err := f.isHeld(pendingByte)
	switch {
	case err != nil:
		return err
	case pending:
		return sqlite3.BUSY
	}
	return f.setLock(unix.F_RDLCK, sharedBytes)
}

func (f *file) lockExclusive() error {
	if f.lock == vfs.LOCK_RESERVED {
		if err := f.setLock(unix.F_WRLCK, pendingByte); err != nil {
			return err
		}
		f.lock = vfs.LOCK_PENDING
	}
	return f.setLock(unix.F_WRLCK, sharedBytes)
}

func (f *file) Unlock(level vfs.LockLevel) error {
	if level >= f.lock {
		return nil
	}
	f.lock = level
	if level == vfs.LOCK_NONE {
		return f.setLock(unix.F_UNLCK, wholeFile)
	}
	return errors.Join(f.setLock(unix.F_RDLCK, sharedBytes), f.setLock(unix.F_UNLCK, writersBytes))
}

func (f *file) CheckReservedLock() (bool, error) {
	if f.lock >= vfs.LOCK_RESERVED {
		return true, nil
	}
	return f.isHeld(reservedByte)
}
