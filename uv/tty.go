package uv

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

// TTY is a terminal.
type TTY struct {
	Stream
	// cooked is the mode to go back to, while the terminal is in raw mode.
	cooked *unix.Termios
}

// NewTTY returns a TTY for the terminal that fd refers to. It works on a
// descriptor of its own, so Close leaves fd open.
func (l *Loop) NewTTY(fd int) (*TTY, error) {
	if _, err := unix.IoctlGetTermios(fd, getTermios); err != nil {
		return nil, newError("uv_tty_init", syscall.EINVAL)
	}
	// O_NONBLOCK on fd itself would also reach the shell and its other children.
	// If the terminal cannot be opened afresh, a blocking copy has to do.
	own, err := reopenTerminal(fd)
	if err != nil {
		own, err = Dup(fd)
		if err != nil {
			return nil, newError("uv_tty_init", err)
		}
	}

	t := &TTY{Stream: Stream{handle: handle{loop: l, kind: TTYKeeper}, readable: true, writable: true}}
	if err := l.attach(&t.watcher, t, own); err != nil {
		_ = unix.Close(own)
		return nil, newError("uv_tty_init", err)
	}
	return t, nil
}

func (t *TTY) ready(events poller.Events) { (*streamOwner)(&t.Stream).ready(events) }

// SetRawMode turns raw mode on or off. In raw mode each key is read as it is
// pressed, nothing is echoed, and Ctrl-C is a byte instead of a signal. Output
// still has "\n" start a new line.
func (t *TTY) SetRawMode(raw bool) error {
	if raw == (t.cooked != nil) {
		return nil
	}
	if !raw {
		cooked := t.cooked
		t.cooked = nil
		return newError("setRawMode", unix.IoctlSetTermios(t.Fd(), setTermios, cooked))
	}

	cooked, err := unix.IoctlGetTermios(t.Fd(), getTermios)
	if err != nil {
		return newError("setRawMode", err)
	}
	mode := *cooked
	mode.Lflag &^= unix.ICANON | unix.ECHO | unix.ISIG | unix.IEXTEN
	mode.Iflag &^= unix.ICRNL | unix.IXON | unix.BRKINT | unix.ISTRIP | unix.INPCK
	mode.Oflag |= unix.ONLCR
	mode.Cflag |= unix.CS8
	mode.Cc[unix.VMIN], mode.Cc[unix.VTIME] = 1, 0
	if err := unix.IoctlSetTermios(t.Fd(), setTermios, &mode); err != nil {
		return newError("setRawMode", err)
	}
	t.cooked = cooked
	return nil
}

// WindowSize returns the size in characters of the terminal that fd refers to.
func WindowSize(fd int) (columns, rows int, err error) {
	size, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
	if err != nil {
		return 0, 0, newError("getWindowSize", err)
	}
	return int(size.Col), int(size.Row), nil
}

// Close leaves raw mode and closes the stream.
func (t *TTY) Close(done func()) {
	_ = t.SetRawMode(false) // fails only if the terminal has gone
	t.Stream.Close(done)
}

// RestoreModes takes the loop's terminals out of raw mode, and makes the standard
// streams that it opened blocking again. Those modes outlive a process, so one
// that exits without Close should call this last.
func (l *Loop) RestoreModes() {
	for _, w := range l.watchers.byFD {
		if w == nil {
			continue
		}
		switch owner := w.owner.(type) {
		case *TTY:
			_ = owner.SetRawMode(false) // fails only if the terminal has gone
		case *streamOwner:
			(*Stream)(owner).restoreMode()
		}
	}
}
