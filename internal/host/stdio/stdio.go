// Package stdio owns a realm's standard streams below their JavaScript objects: which
// descriptor each one is, and how bytes get out. Its functions are for the realm's loop.
package stdio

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

// A Relay is the Stdout or Stderr of a worker. What the script prints goes to the
// Writer, but the descriptor of that number is still Direct's, if that has one.
type Relay struct {
	io.Writer
	Direct io.Writer
}

// direct looks through any relays.
func direct(writer io.Writer) io.Writer {
	if relay, ok := writer.(Relay); ok {
		return direct(relay.Direct)
	}
	return writer
}

func writerOf(host *jsbind.Host, standard int) io.Writer {
	if standard == Stderr {
		return host.Stderr
	}
	return host.Stdout
}

// Descriptor returns the real descriptor behind one of the realm's standard
// streams, if that is an open file.
func Descriptor(r *jsbind.Realm, standard int) (fd int, ok bool) {
	var file *os.File
	switch standard {
	case Stdin:
		file, _ = r.Host.Stdin.(*os.File)
	case Stdout, Stderr:
		file, _ = direct(writerOf(r.Host, standard)).(*os.File)
	}
	// Not File.Fd, which would make the file blocking for its owner too.
	raw, err := file.SyscallConn()
	if err == nil {
		err = raw.Control(func(number uintptr) { fd = int(number) })
	}
	return fd, err == nil
}

// Write writes data to Stdout or Stderr, and does not keep it. It has finished when it
// returns, unless the stream is a [Pipe] whose reader has fallen behind.
func Write(r *jsbind.Realm, standard int, data []byte) error {
	Observe(r, standard, data)
	if pipe := PipeOf(r, standard); pipe != nil {
		count, err := pipe.TryWrite(data)
		if err == nil {
			pipe.Queue(data[count:])
		}
		return err
	}
	writer := writerOf(r.Host, standard)
	if file, ok := writer.(*os.File); ok {
		return writeFile(file, data)
	}
	_, err := writer.Write(data)
	return err
}

// Observe shows output to the realm's observer, if it has one.
func Observe(r *jsbind.Realm, standard int, data []byte) {
	if observer := r.Observer(); observer != nil && len(data) > 0 {
		observer.Output(standard, data)
	}
}

// writeFile goes round os.File, which kills the process on EPIPE and gives up
// when another process has made the descriptor non-blocking.
func writeFile(file *os.File, data []byte) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	if closed := raw.Control(func(fd uintptr) { err = uv.File(fd).WriteAll(data) }); closed != nil {
		return io.ErrClosedPipe
	}
	return writeError(err)
}

func writeError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, unix.ECONNRESET):
		// A parent's pipe is a socket, which says this to a write that was waiting when it closed.
		return &uv.Error{Op: "write", Errno: unix.EPIPE}
	}
	return &uv.Error{Op: "write", Errno: uv.ErrnoOf(err)}
}
