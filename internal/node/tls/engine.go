package tls

import (
	"bytes"
	"crypto/tls"
	"io"
	"iter"
	"net"
	"strings"
	"sync"
	"time"
)

// An engine runs crypto/tls over memory: the loop gives it what arrives, and takes
// what it has to send.
//
// crypto/tls cannot resume a handshake after a failed read, so the handshake is a
// coroutine that pauses in Read. Afterwards Read fails with a temporary error, which
// crypto/tls does tolerate.
type engine struct {
	conn *tls.Conn

	input, output    []byte
	inputEnded, mute bool

	// pause suspends the handshake, with a question for the loop or with nil to
	// wait for input. It is nil once the handshake is over.
	pause func(question) bool
	err   error

	lock   sync.Mutex // for resume and stop, which the end of the runtime can race
	resume func() (question, bool)
	stop   func()
}

// A question runs on the loop while the handshake waits for it to call answered.
type question func(answered func())

// begin prepares a handshake, which then runs checked if it succeeded.
func (e *engine) begin(conn *tls.Conn, checked func()) {
	e.conn = conn
	e.resume, e.stop = iter.Pull(func(yield func(question) bool) {
		e.pause = yield
		e.err = conn.Handshake()
		if e.err == nil {
			checked()
		} else if strings.Contains(e.err.Error(), noCertificates) && len(e.output) > 0 {
			// The alert, which is not encrypted, blames the name that the client asked for.
			e.output[len(e.output)-1] = handshakeFailure
		}
		e.pause = nil
	})
}

// step runs the handshake until it pauses or ends. Any goroutine may call it.
func (e *engine) step() (asked question, unfinished bool) {
	e.lock.Lock()
	defer e.lock.Unlock()
	return e.resume()
}

// abandon ends an unfinished handshake, and with it its goroutine.
func (e *engine) abandon() {
	e.lock.Lock()
	defer e.lock.Unlock()
	e.stop()
}

// keepInput copies input that was only lent.
func (e *engine) keepInput() { e.input = bytes.Clone(e.input) }

type wouldBlock struct{}

func (wouldBlock) Error() string   { return "no input yet" }
func (wouldBlock) Timeout() bool   { return false }
func (wouldBlock) Temporary() bool { return true }

// The remaining methods implement net.Conn, for crypto/tls.

func (e *engine) Read(p []byte) (int, error) {
	for len(e.input) == 0 {
		switch {
		case e.inputEnded:
			return 0, io.EOF
		case e.pause == nil:
			return 0, wouldBlock{}
		case !e.pause(nil):
			return 0, net.ErrClosed
		}
	}
	n := copy(p, e.input)
	e.input = e.input[n:]
	return n, nil
}

func (e *engine) Write(p []byte) (int, error) {
	if !e.mute {
		e.output = append(e.output, p...)
	}
	return len(p), nil
}

func (*engine) Close() error                     { return nil }
func (*engine) LocalAddr() net.Addr              { return &net.UnixAddr{} }
func (*engine) RemoteAddr() net.Addr             { return &net.UnixAddr{Name: "peer"} } // Sessions are cached by it.
func (*engine) SetDeadline(time.Time) error      { return nil }
func (*engine) SetReadDeadline(time.Time) error  { return nil }
func (*engine) SetWriteDeadline(time.Time) error { return nil }
