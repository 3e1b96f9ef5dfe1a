package sqlite

import (
	"errors"
	"syscall"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"
	"golang.org/x/sys/unix"
)

// FreeBSD's locks on ranges belong to the process, and so would not hold between its connections.
// Those of flock do, and they conflict with the ranges that other programs lock. They cover the
// whole file, so a writer excludes readers from its first change on.

func (f *file) moveTo(level vfs.LockLevel) error {
	operation := unix.LOCK_EX
	switch level {
	case vfs.LOCK_NONE:
		operation = unix.LOCK_UN
	case vfs.LOCK_SHARED:
		operation = unix.LOCK_SH
	}
	err := unix.Flock(int(f.descriptor), operation|unix.LOCK_NB)
	switch {
	case err == nil:
		f.lock = level
	case errors.Is(err, syscall.EWOULDBLOCK) && f.lock == vfs.LOCK_SHARED:
		return sqlite3.BUSY_SNAPSHOT // An upgrade that fails may have lost the shared lock.
	case errors.Is(err, syscall.EWOULDBLOCK):
		return sqlite3.BUSY
	}
	return err
}

func (f *file) Lock(level vfs.LockLevel) error {
	if level <= f.lock || f.isBlank() {
		return nil
	}
	return f.moveTo(level)
}

func (f *file) Unlock(level vfs.LockLevel) error {
	if level >= f.lock {
		return nil
	}
	return f.moveTo(level)
}

// CheckReservedLock is asked under a shared lock, which no other writer can coexist with.
func (f *file) CheckReservedLock() (bool, error) { return f.lock >= vfs.LOCK_RESERVED, nil }
