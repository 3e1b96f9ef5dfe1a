package uv

import (
	"errors"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Error is a failed operation. It unwraps to its Errno, so errors.Is matches it
// against syscall.ENOENT, fs.ErrNotExist and the like.
type Error struct {
	// Op names the operation as Node's "syscall" property does: "open", "connect".
	Op string
	// Path and Dest are the files involved, if any.
	Path, Dest string
	Errno      syscall.Errno

	emptyPath bool
}

// Error gives the text that Node does: "ENOENT: no such file or directory, open 'x'".
func (e *Error) Error() string {
	text := ErrnoName(e.Errno) + ": " + ErrnoMessage(e.Errno) + ", " + e.Op
	if e.HasPath() {
		text += " '" + e.Path + "'"
	}
	if e.Dest != "" {
		text += " -> '" + e.Dest + "'"
	}
	return text
}

// HasPath reports whether the operation was given a path, which may have been empty.
func (e *Error) HasPath() bool { return e.Path != "" || e.emptyPath }

// Unwrap returns Errno.
func (e *Error) Unwrap() error { return e.Errno }

// newError wraps the result of a system call, and passes nil through.
func newError(op string, err error) error {
	if err == nil {
		return nil
	}
	return &Error{Op: op, Errno: ErrnoOf(err)}
}

func pathError(op, path string, err error) error { return twoPathError(op, path, "", err) }

func twoPathError(op, path, dest string, err error) error {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*RefusedError](err); ok {
		return refusal
	}
	return &Error{Op: op, Path: path, Dest: dest, Errno: ErrnoOf(err), emptyPath: path == ""}
}

// AsError finds the Error inside err, or makes one from a failure of package os.
func AsError(err error) (*Error, bool) {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure, true
	}
	switch failure := err.(type) { //nolint:errorlint // What wraps one has more to say.
	case *os.PathError:
		errno, ok := errors.AsType[syscall.Errno](failure.Err)
		return &Error{Op: failure.Op, Path: failure.Path, Errno: errno}, ok
	case *os.SyscallError:
		errno, ok := errors.AsType[syscall.Errno](failure.Err)
		return &Error{Op: failure.Syscall, Errno: errno}, ok
	}
	return nil, false
}

// ErrnoOf returns the error number inside err, or EIO if it has none.
func ErrnoOf(err error) syscall.Errno {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return syscall.EIO
}

// ErrnoName returns the symbolic name of errno, such as "ENOENT".
func ErrnoName(errno syscall.Errno) string {
	// Some systems give these numbers two names.
	switch errno {
	case syscall.EAGAIN:
		return "EAGAIN"
	case syscall.ENOTSUP:
		return "ENOTSUP"
	}
	if name := unix.ErrnoName(errno); name != "" {
		return name
	}
	return "Unknown system error -" + strconv.Itoa(int(errno))
}

// ErrnoMessage returns the description that Node shows for errno, such as "no
// such file or directory".
func ErrnoMessage(errno syscall.Errno) string {
	for _, entry := range &errnoMessages {
		if entry.errno == errno {
			return entry.message
		}
	}
	return errno.Error()
}

// errnoMessages holds the descriptions in which Node differs from the C library.
var errnoMessages = [...]struct {
	errno   syscall.Errno
	message string
}{
	{syscall.EADDRNOTAVAIL, "address not available"},
	{syscall.EAFNOSUPPORT, "address family not supported"},
	{syscall.EALREADY, "connection already in progress"},
	{syscall.EBUSY, "resource busy or locked"},
	{syscall.ECANCELED, "operation canceled"},
	{syscall.EEXIST, "file already exists"},
	{syscall.EFAULT, "bad address in system call argument"},
	{syscall.EHOSTUNREACH, "host is unreachable"},
	{syscall.EILSEQ, "illegal byte sequence"},
	{syscall.EIO, "i/o error"},
	{syscall.EISCONN, "socket is already connected"},
	{syscall.EISDIR, "illegal operation on a directory"},
	{syscall.ELOOP, "too many symbolic links encountered"},
	{syscall.ENFILE, "file table overflow"},
	{syscall.ENOMEM, "not enough memory"},
	{syscall.ENOSYS, "function not implemented"},
	{syscall.ENOTCONN, "socket is not connected"},
	{syscall.ENOTSUP, "operation not supported on socket"},
	{syscall.ENXIO, "no such device or address"},
	{syscall.EOVERFLOW, "value too large for defined data type"},
	{syscall.EPROTOTYPE, "protocol wrong type for socket"},
	{syscall.ERANGE, "result too large"},
	{syscall.ESHUTDOWN, "cannot send after transport endpoint shutdown"},
	{syscall.ESPIPE, "invalid seek"},
	{syscall.ETIMEDOUT, "connection timed out"},
	{syscall.ETXTBSY, "text file is busy"},
	{syscall.EXDEV, "cross-device link not permitted"},
}

// splitErrno converts the result of a non-blocking call. An interrupted one is
// as good as one that would block: the next poll finds the descriptor ready.
func splitErrno(count int, err error) (int, syscall.Errno) {
	switch {
	case err == nil:
		return count, 0
	case errors.Is(err, syscall.EINTR):
		return 0, syscall.EAGAIN
	}
	return 0, ErrnoOf(err)
}
