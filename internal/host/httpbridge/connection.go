package httpbridge

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/gonode/gonode/uv"
)

// window is how much output may wait for the Go side before the script must.
const window = 64 << 10

// A connection is a net.Transport whose other end is a Go handler's goroutine.
// The Transport methods run on the loop.
type connection struct {
	loop *uv.Loop

	// The loop's side.
	onRead  func([]byte, error)
	pending []func() // deliveries that wait for reading to start
	onReset func()
	closed  bool

	changed chan struct{} // tells the handler of output
	gone    chan struct{} // closed when the handler has returned

	// tooLarge says that http.MaxBytesReader has cut the body short.
	tooLarge atomic.Bool

	lock    sync.Mutex
	output  []byte
	written []func(error)
	ended   bool
}

func newConnection(loop *uv.Loop) *connection {
	return &connection{loop: loop, changed: make(chan struct{}, 1), gone: make(chan struct{})}
}

// deliver passes input to the script when it is reading, and then calls taken.
func (c *connection) deliver(data []byte, taken func()) {
	switch {
	case c.closed:
	case c.onRead == nil || len(c.pending) > 0:
		c.pending = append(c.pending, func() { c.deliver(data, taken) })
	default:
		c.onRead(data, nil)
		if taken != nil {
			taken()
		}
	}
}

// sendBody feeds the request's body to the script, one piece at a time.
func (c *connection) sendBody(body io.Reader, chunked bool) {
	piece, taken := make([]byte, 32<<10), make(chan struct{}, 1)
	for {
		n, err := body.Read(piece)
		data := piece[:n]
		if chunked && n > 0 {
			data = fmt.Appendf(nil, "%x\r\n%s\r\n", n, data)
		}
		if chunked && errors.Is(err, io.EOF) {
			data = append(data, "0\r\n\r\n"...)
		}
		c.loop.Post(func() { c.deliver(data, func() { taken <- struct{}{} }) })
		select {
		case <-taken:
		case <-c.gone:
			return
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				_, tooLarge := errors.AsType[*http.MaxBytesError](err)
				c.tooLarge.Store(tooLarge)
				c.loop.Post(c.reset)
			}
			return
		}
	}
}

// reset tells the script that the client has gone, whether or not it is reading.
func (c *connection) reset() {
	if !c.closed && c.onReset != nil {
		c.onReset()
	}
}

// endInput tells the script that an upgraded client will send no more.
func (c *connection) endInput() {
	switch {
	case c.closed:
	case c.onRead == nil || len(c.pending) > 0:
		c.pending = append(c.pending, c.endInput)
	default:
		c.onRead(nil, io.EOF)
	}
}

// takeOutput passes what the script has written to write. It gives io.EOF once the
// script has ended the connection.
func (c *connection) takeOutput(write func([]byte) error) error {
	c.lock.Lock()
	output, written, ended := c.output, c.written, c.ended
	c.output, c.written = nil, nil
	c.lock.Unlock()

	err := write(output)
	for _, done := range written {
		c.loop.Post(func() { done(errnoFor(err)) })
	}
	if err == nil && ended {
		return io.EOF
	}
	return err
}

func errnoFor(err error) error {
	if err != nil {
		return syscall.EPIPE
	}
	return nil
}

// change updates the output under the lock, and wakes the handler.
func (c *connection) change(update func()) {
	c.lock.Lock()
	update()
	c.lock.Unlock()
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

func (c *connection) ReadStart(onRead func([]byte, error)) error {
	c.onRead = onRead
	if len(c.pending) > 0 {
		c.loop.Defer(func() {
			pending := c.pending
			c.pending = nil
			for _, retry := range pending {
				retry()
			}
		})
	}
	return nil
}

func (c *connection) ReadStop() { c.onRead = nil }

func (c *connection) TryWrite(buffers ...[]byte) (n int, _ error) {
	c.change(func() {
		for _, data := range buffers {
			if len(c.written) > 0 || len(c.output)+len(data) > window {
				return
			}
			c.output = append(c.output, data...)
			n += len(data)
		}
	})
	return n, nil
}

func (c *connection) Write(done func(error), buffers ...[]byte) {
	c.change(func() {
		for _, data := range buffers {
			c.output = append(c.output, data...)
		}
		c.written = append(c.written, done)
	})
}

func (c *connection) Shutdown(done func(error)) {
	c.change(func() { c.ended = true })
	c.loop.Defer(func() { done(nil) })
}

func (c *connection) Close(done func()) {
	c.closed = true
	var unwritten []func(error)
	c.change(func() { c.ended, unwritten, c.written = true, c.written, nil })
	c.loop.Defer(func() {
		for _, written := range unwritten {
			written(syscall.ECANCELED)
		}
		if done != nil {
			done()
		}
	})
}

// The runtime stays alive for its host, so a connection need not keep it so.

func (c *connection) Ref()                {}
func (c *connection) Unref()              {}
func (c *connection) HasRef() bool        { return false }
func (c *connection) Fd() int             { return -1 }
func (c *connection) WriteQueueSize() int { return 0 }
