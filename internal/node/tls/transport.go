package tls

import (
	"bytes"
	"context"
	"errors"
	"io"
	"syscall"

	"github.com/gonode/gonode/internal/node/net"
)

// maxEarlyInput is how much may arrive during one step of the handshake before
// reading pauses.
const maxEarlyInput = 256 << 10

type phase int

const (
	notStarted phase = iota
	awaitingPeer
	stepping // the engine belongs to the thread pool, or waits for an answer
	established
	closed
)

// A transport is the net.Transport of a TLS socket, on top of a plain one.
type transport struct {
	net.Transport // the plain one
	session       *session
	engine        engine
	phase         phase

	greeting   []byte // the first bytes from the peer
	early      []byte // what arrived while the engine was busy
	earlyEnd   bool
	held       []func() // writes and a shutdown that wait for the handshake
	onRead     func([]byte, error)
	delivering bool
	broken     bool // a fault in the records has been reported
	ended      bool
	disown     func() bool // cancels the clean-up at the end of the runtime
}

func (t *transport) start() {
	if t.phase != notStarted {
		return
	}
	r := t.session.realm
	t.engine.begin(t.session.newConn(&t.engine), func() { t.session.checkPeer(t.engine.conn) })
	t.disown = context.AfterFunc(r.Host.Lifetime, t.engine.abandon)
	t.step()
	t.listen()
}

func (t *transport) listen() {
	if t.earlyEnd || t.engine.inputEnded && t.phase != stepping || t.phase == closed {
		return
	}
	if err := t.Transport.ReadStart(t.received); err != nil {
		t.session.fail(err)
	}
}

// step moves the handshake on, off the loop: signing takes a millisecond.
func (t *transport) step() {
	t.phase = stepping
	t.absorbEarly()
	var asked question
	var unfinished bool
	t.session.module.steps.submit(t.session.realm.Loop, func() { asked, unfinished = t.engine.step() }, func() {
		if t.phase == closed {
			return
		}
		// A client's last flight, with its certificate, is for a server that it accepts.
		if unfinished || t.engine.err != nil || t.session.isServer {
			t.flush(nil)
		}
		t.session.announceSecrets()
		switch {
		case t.phase == closed:
		case !unfinished:
			t.finishHandshake()
		case asked != nil:
			t.session.enter(func() { asked(t.answered) })
		case len(t.early) > 0 || t.earlyEnd:
			t.step()
			t.listen()
		default:
			t.phase = awaitingPeer
		}
	})
}

func (t *transport) answered() {
	if t.phase != closed {
		t.step()
	}
}

func (t *transport) absorbEarly() {
	t.engine.input, t.early = append(t.engine.input, t.early...), nil
	t.engine.inputEnded = t.earlyEnd
}

func (t *transport) finishHandshake() {
	t.disown()
	if err := t.engine.err; err != nil {
		t.session.fail(err)
		return
	}
	t.phase = established
	t.absorbEarly()
	// The script may refuse the peer, so nothing is sent or delivered before this.
	t.delivering = true
	t.session.secured(t.engine.conn)
	t.delivering = false
	t.releaseHeld()
	if t.phase == established {
		t.flush(nil)
		t.listen()
		t.deliver()
	}
}

func (t *transport) releaseHeld() {
	held := t.held
	t.held = nil
	for _, action := range held {
		action()
	}
}

func (t *transport) received(data []byte, err error) {
	ended := errors.Is(err, io.EOF)
	switch {
	case t.phase == closed:
	case err != nil && !ended:
		t.session.fail(err)
	case t.phase == established:
		if len(t.engine.input) > 0 {
			data = append(t.engine.input, data...)
		}
		t.engine.input, t.engine.inputEnded, t.earlyEnd = data, ended, ended
		t.deliver()
		t.engine.keepInput()
	default:
		t.greeting = append(t.greeting, data[:min(len(data), greetingSize-len(t.greeting))]...)
		t.early = append(t.early, data...)
		t.earlyEnd = ended
		if t.phase == awaitingPeer {
			t.step()
		} else if len(t.early) > maxEarlyInput {
			t.Transport.ReadStop()
		}
	}
}

// deliver decrypts for as long as the socket reads.
func (t *transport) deliver() {
	if t.delivering {
		return
	}
	t.delivering = true
	plain := t.session.module.takeScratch()
	for t.onRead != nil && t.phase == established && !t.ended {
		n, err := t.engine.conn.Read(plain[:cap(plain)])
		t.flush(nil)
		t.session.announceSecrets()
		if n > 0 && t.onRead != nil {
			t.onRead(plain[:n], nil)
		}
		if errors.Is(err, wouldBlock{}) {
			break
		}
		if err != nil {
			t.inputFailed(err)
		}
	}
	t.session.module.scratch = append(t.session.module.scratch, plain)
	t.delivering = false
	if t.onRead == nil && t.phase == established {
		t.Transport.ReadStop()
	}
}

func (t *transport) inputFailed(err error) {
	// Many peers close without a close_notify, and Node accepts that.
	if !isEnd(err) && !t.broken {
		t.broken = true
		t.session.reportBreak(err)
	}
	if t.onRead != nil { // or else the next Read gives the same error
		t.ended = true
		t.onRead(nil, io.EOF)
	}
}

func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// flush sends the engine's output, and then calls done, which may be nil.
func (t *transport) flush(done func(error)) {
	output := t.engine.output
	t.engine.output = nil
	if len(output) == 0 && done == nil {
		return
	}
	n, err := t.Transport.TryWrite(output)
	if err == nil && n < len(output) {
		t.Transport.Write(done, bytes.Clone(output[n:]))
	} else if done != nil {
		t.session.realm.Loop.Defer(func() { done(err) })
	}
}

func (t *transport) ReadStart(onRead func([]byte, error)) error {
	t.onRead = onRead
	if t.phase == established && !t.delivering {
		t.listen()
		t.session.realm.Loop.Defer(t.deliver)
	}
	return nil
}

func (t *transport) ReadStop() { t.onRead = nil }

// TryWrite takes nothing: encrypted data cannot be handed back if it does not fit.
func (t *transport) TryWrite(...[]byte) (int, error) { return 0, nil }

// whenEstablished reports whether the action can run now, and else holds or fails it.
func (t *transport) whenEstablished(retry func(), done func(error)) bool {
	switch {
	case t.phase == closed:
		t.session.realm.Loop.Defer(func() { done(syscall.ECANCELED) })
	case t.phase == established && len(t.held) == 0:
		return true
	default:
		t.held = append(t.held, retry)
		t.start()
	}
	return false
}

func (t *transport) Write(done func(error), buffers ...[]byte) {
	if !t.whenEstablished(func() { t.Write(done, buffers...) }, done) {
		return
	}
	m := t.session.module
	plain := buffers[0]
	if len(buffers) > 1 {
		plain = bytes.Join(buffers, nil) // so that small pieces share a record
	}
	scratch := m.takeScratch()
	t.engine.output = append(scratch, t.engine.output...)
	if _, err := t.engine.conn.Write(plain); err != nil {
		t.session.realm.Loop.Defer(func() { done(syscall.EPIPE) })
		t.flush(nil)
	} else {
		t.flush(done)
	}
	m.scratch = append(m.scratch, scratch)
}

func (t *transport) Shutdown(done func(error)) {
	if t.phase == notStarted {
		t.Transport.Shutdown(done)
	} else if t.whenEstablished(func() { t.Shutdown(done) }, done) {
		_ = t.engine.conn.CloseWrite() // It fails only if the connection already has.
		t.flush(nil)
		t.Transport.Shutdown(done)
	}
}

func (t *transport) Close(done func()) {
	if t.phase != notStarted && t.disown() {
		go t.engine.abandon() // It may have to wait for a step.
	}
	t.phase, t.onRead = closed, nil
	t.releaseHeld()
	t.Transport.Close(done)
}
