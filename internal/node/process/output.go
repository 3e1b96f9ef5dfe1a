package process

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// The standard streams, by descriptor.
const (
	Stdin = iota
	Stdout
	Stderr
)

var stdioNames = [...]string{Stdin: "stdin", Stdout: "stdout", Stderr: "stderr"}

// ExistingStream returns process.stdout or process.stderr if the script has
// touched it, and so could have patched it. Otherwise it returns nil.
func ExistingStream(r *jsbind.Realm, fd int) *jsbind.Object {
	if p := jsbind.Existing[process](r); p != nil && p.stdio[fd] != nil {
		return p.Object.Get(stdioNames[fd]).ToObject(r.VM)
	}
	return nil
}

// Print writes text to Stdout or Stderr as the console does: through the stream
// object if the script has one that it could have patched, and ignoring errors.
func Print(r *jsbind.Realm, fd int, text string) {
	if stream := ExistingStream(r, fd); stream != nil {
		r.Invoke(stream, "write", r.String(text))
		return
	}
	_ = Write(r, fd, []byte(text))
}

// Write writes all of data to Stdout or Stderr before it returns, so that output
// is never lost or reordered at exit.
func Write(r *jsbind.Realm, fd int, data []byte) error {
	if observer := r.Observer(); observer != nil {
		observer.Output(fd, data)
	}
	writer := r.Host.Stdout
	if fd == Stderr {
		writer = r.Host.Stderr
	}
	if file, ok := writer.(*os.File); ok {
		return writeFile(file, data)
	}
	_, err := writer.Write(data)
	return err
}

// writeFile goes round os.File, which kills the process on EPIPE and gives up
// when another process has made the descriptor non-blocking.
func writeFile(file *os.File, data []byte) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	if closed := raw.Control(func(fd uintptr) { err = writeAll(int(fd), data) }); closed != nil {
		return io.ErrClosedPipe
	}
	return err
}

func writeAll(fd int, data []byte) error {
	for len(data) > 0 {
		n, err := unix.Write(fd, data)
		switch {
		case err == nil:
			data = data[n:]
		case errors.Is(err, unix.EAGAIN):
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, -1) // The next write reports any error.
		case errors.Is(err, unix.ECONNRESET):
			// A parent's pipe is a socket, which says this to a write that was waiting when it closed.
			return &uv.Error{Op: "write", Errno: unix.EPIPE}
		case !errors.Is(err, unix.EINTR):
			return &uv.Error{Op: "write", Errno: uv.ErrnoOf(err)}
		}
	}
	return nil
}
