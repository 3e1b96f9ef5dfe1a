package uv

import (
	"cmp"
	"io"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// CopyFlags adjusts CopyFile.
type CopyFlags int

const (
	// CopyExclusive fails with EEXIST instead of replacing a file.
	CopyExclusive CopyFlags = 1 << iota
	// CopyClone shares the data copy-on-write, where the file system can.
	CopyClone
	// CopyCloneOnly is CopyClone, but fails where it cannot.
	CopyCloneOnly
)

// CopyFile copies the content and permissions of path to dest. Copying a file
// onto itself does nothing. A copy that fails partway is removed.
func (f FS) CopyFile(path, dest string, flags CopyFlags) error {
	return twoPathError("copyfile", path, dest, f.copyFile(path, dest, flags))
}

func (f FS) copyFile(path, dest string, flags CopyFlags) error {
	from, err := f.Open(path, unix.O_RDONLY, 0)
	if err != nil {
		return err
	}
	source := os.NewFile(uintptr(from), path)
	defer source.Close() //nolint:errcheck // it was only read

	status, err := from.Stat()
	if err != nil {
		return err
	}
	if status.IsDir() {
		return syscall.EISDIR
	}

	// Not O_TRUNC: dest may be path under another name.
	openFlags := unix.O_WRONLY | unix.O_CREAT
	if flags&CopyExclusive != 0 {
		openFlags |= unix.O_EXCL
	}
	to, err := f.Open(dest, openFlags, status.Mode&0o7777)
	if err != nil {
		return err
	}
	target := os.NewFile(uintptr(to), dest)

	existing, err := to.Stat()
	if err != nil || existing.SameFile(&status) {
		return cmp.Or(err, target.Close())
	}
	if existing.Type() != unix.S_IFREG {
		_, err = io.Copy(target, source)
		return cmp.Or(err, target.Close())
	}

	err = cmp.Or(replaceContent(target, source, existing.Size, status.Mode, flags), target.Close())
	if err != nil {
		_ = f.Unlink(dest) // the first error is the one to report
	}
	return err
}

func replaceContent(target, source *os.File, oldSize int64, mode uint32, flags CopyFlags) error {
	to, from := File(target.Fd()), File(source.Fd())
	// ext4 writes a file out as it is closed, if it was truncated.
	if oldSize > 0 {
		if err := to.Truncate(0); err != nil {
			return err
		}
	}
	// Someone else's file, or one on a network share, may take data but no mode.
	if err := to.Chmod(mode & 0o7777); err != nil && ErrnoOf(err) != syscall.EPERM {
		return err
	}

	if flags&(CopyClone|CopyCloneOnly) != 0 {
		if err := cloneFile(to, from); err == nil || flags&CopyCloneOnly != 0 {
			return err
		}
	}
	_, err := io.Copy(target, source) // within the kernel, where it can
	return err
}
