package h2

import (
	"errors"
	"slices"

	"golang.org/x/net/http2"
)

// Progress is a set of things that have become of a stream.
type Progress uint8

const (
	// Sent means that everything queued has been flushed.
	Sent Progress = 1 << iota
	// WantsTrailers means that the body is out, and [Conn.SendTrailers] is due.
	WantsTrailers
	// Closed is the last that is heard of a stream. Its Code says why.
	Closed
)

// A Stream is one request and its response.
type Stream struct {
	ID uint32
	// Code is why the stream closed.
	Code Code
	// Owner is the caller's.
	Owner any

	queue        [][]byte
	inline       [1][]byte // holds the usual queue
	request      []Field   // until the stream may start
	cost, unread int

	sendWindow    int
	receiveWindow window
	maxHeaderList uint32
	// expected is how much more body content-length has announced, or negative.
	expected int64
	method   string // of a request that this end made or was promised

	progress                Progress
	headersSent, sawHeaders bool // the final ones
	ending, bodySent        bool
	localEnded, remoteEnded bool
	closed, reported        bool
	scheduled               bool
	reading, owedWindow     bool
}

// Ended reports which ends have finished sending.
func (s *Stream) Ended() (local, remote bool) { return s.localEnded, s.remoteEnded }

// Window returns how much the peer may still send.
func (s *Stream) Window() int { return s.receiveWindow.size - s.receiveWindow.used }

// The reasons why a block of fields cannot be sent.
var (
	ErrBlockTooLarge = errors.New("header block too large")
	ErrOutOfStreams  = errors.New("no stream number is left")
	ErrStreamEnded   = errors.New("stream has ended")
)

func (c *Conn) newStream(id uint32, cost int) *Stream {
	c.usage.memory += cost
	return &Stream{ID: id, cost: cost, expected: -1, maxHeaderList: c.Local.MaxHeaderListSize}
}

func (c *Conn) open(s *Stream) {
	s.sendWindow, s.receiveWindow.size = int(c.Remote.InitialWindowSize), int(c.Local.InitialWindowSize)
	c.streams[s.ID] = s
	if c.isLocal(s.ID) {
		c.localOpen++
		c.highestLocal = s.ID
	} else {
		c.peerOpen++
		c.LastPeerStream, c.usage.rejectedStreams = s.ID, 0
	}
}

func (c *Conn) newLocalStream(fields []Field) (*Stream, error) {
	if c.NextStreamID > MaxStreamID {
		return nil, ErrOutOfStreams
	}
	if c.isTooLarge(fields) {
		return nil, ErrBlockTooLarge
	}
	s := c.newStream(c.NextStreamID, streamCost)
	c.NextStreamID += 2
	return s, nil
}

// Request opens a client's stream, as soon as the peer allows another. It keeps fields.
func (c *Conn) Request(fields []Field, end bool) (*Stream, error) {
	s, err := c.newLocalStream(fields)
	if err != nil {
		return nil, err
	}
	s.request, s.localEnded, s.method = fields, end, valueOf(fields, ":method")
	c.waiting = append(c.waiting, s)
	c.startWaiting()
	return s, nil
}

func (c *Conn) startWaiting() {
	for len(c.waiting) > 0 && int64(c.localOpen) < int64(c.Remote.MaxConcurrentStreams) {
		s := shift(&c.waiting)
		if s.closed {
			continue
		}
		c.open(s)
		c.sendBlock(http2.FrameHeaders, s.ID, nil, s.request, s.localEnded)
		s.request, s.headersSent = nil, true
		if len(s.queue) > 0 || s.ending {
			c.schedule(s)
		}
	}
}

// Promise opens a server's stream, for a request that the client has not made.
func (c *Conn) Promise(parent *Stream, fields []Field) (*Stream, error) {
	if parent.localEnded || parent.closed {
		return nil, ErrStreamEnded
	}
	s, err := c.newLocalStream(fields)
	if err != nil {
		return nil, err
	}
	s.remoteEnded, s.sawHeaders = true, true
	c.open(s)
	c.sendBlock(http2.FramePushPromise, parent.ID, s, fields, false)
	return s, nil
}

// Inform sends an interim response.
func (c *Conn) Inform(s *Stream, fields []Field) error { return c.sendHeaders(s, fields, false) }

// Respond sends the final response's fields.
func (c *Conn) Respond(s *Stream, fields []Field, end bool) error {
	if err := c.sendHeaders(s, fields, end); err != nil {
		return err
	}
	s.headersSent = true
	if len(s.queue) > 0 || s.ending {
		c.schedule(s)
	}
	return nil
}

// SendTrailers ends a stream that WantsTrailers. There may be none.
func (c *Conn) SendTrailers(s *Stream, fields []Field) error {
	if len(fields) > 0 || s.localEnded || s.closed {
		return c.sendHeaders(s, fields, true)
	}
	c.control = c.appendFrameHeader(c.control, 0, http2.FrameData, http2.FlagDataEndStream, s.ID)
	c.endLocally(s)
	return nil
}

func (c *Conn) sendHeaders(s *Stream, fields []Field, end bool) error {
	if s.localEnded || s.closed {
		return ErrStreamEnded
	}
	if c.isTooLarge(fields) {
		return ErrBlockTooLarge
	}
	c.sendBlock(http2.FrameHeaders, s.ID, nil, fields, end)
	if end {
		c.endLocally(s)
	}
	return nil
}

// Write queues part of a body, which must not change until the stream reports Sent or
// Closed. It reports whether the stream could take it.
func (c *Conn) Write(s *Stream, data []byte) bool {
	if s.closed || s.localEnded || s.bodySent {
		return false
	}
	if len(s.queue) == 0 {
		s.queue = s.inline[:0]
	}
	if len(data) > 0 {
		s.queue = append(s.queue, data)
		c.usage.memory += len(data)
	}
	c.schedule(s)
	return true
}

// End says that no more will be written.
func (c *Conn) End(s *Stream) {
	s.ending = true
	c.schedule(s)
}

// Reset closes a stream, after sending what its windows allow of the data written so far.
func (c *Conn) Reset(s *Stream, code Code) {
	for s.canSend() && len(c.control) < flushSize && c.hasWindow(s) {
		c.control = c.appendData(c.control, s)
		c.closeIfEnded(s)
		if len(s.queue) == 0 {
			break
		}
	}
	if s.closed {
		return
	}
	if s.request == nil {
		c.sendReset(s.ID, code)
	}
	c.close(s, code)
}

func (c *Conn) sendReset(id uint32, code Code) {
	c.highestReset = max(c.highestReset, id)
	c.sent(c.framer.WriteRSTStream(id, code))
}

func (c *Conn) endLocally(s *Stream) {
	s.localEnded = true
	c.note(s, Sent)
	c.closeIfEnded(s)
}

func (c *Conn) closeIfEnded(s *Stream) {
	if s.localEnded && s.remoteEnded {
		c.close(s, NoError)
	}
}

// close forgets a stream. The handler hears of that from the next Report.
func (c *Conn) close(s *Stream, code Code) {
	c.forget(s, code)
	c.note(s, Closed)
}

// closeNow is close for what the peer did, which is reported in order with its frames.
func (c *Conn) closeNow(s *Stream, code Code) {
	if !s.closed && !c.stopped {
		c.forget(s, code)
		s.progress |= Closed
		c.report(s)
	}
}

func (c *Conn) forget(s *Stream, code Code) {
	s.closed, s.Code = true, code
	c.releaseUnread(s)
	for _, data := range s.queue {
		c.usage.memory -= len(data)
	}
	s.queue, s.inline[0] = nil, nil
	isThis := func(other *Stream) bool { return other == s }
	if s.owedWindow {
		c.owedWindows = slices.DeleteFunc(c.owedWindows, isThis)
	}
	if s.scheduled {
		c.ready, c.starved = slices.DeleteFunc(c.ready, isThis), slices.DeleteFunc(c.starved, isThis)
	}
	if s.request != nil {
		return
	}
	delete(c.streams, s.ID)
	if c.isLocal(s.ID) {
		c.localOpen--
		c.startWaiting()
		return
	}
	c.peerOpen--
	if !s.sawHeaders {
		c.reserved--
	}
}

func (c *Conn) note(s *Stream, progress Progress) {
	if s.progress == 0 {
		c.progress = append(c.progress, s)
	}
	s.progress |= progress
}

// Report tells the handler of the progress that has been flushed. Call it when the
// bytes have been written, so that a slow peer holds up those who write to it.
func (c *Conn) Report() {
	for n := len(c.progress); n > 0 && len(c.progress) > 0 && !c.stopped; n-- {
		c.report(shift(&c.progress))
	}
}

func (c *Conn) report(s *Stream) {
	progress := s.progress
	s.progress = 0
	if len(s.queue) > 0 {
		progress &^= Sent
	}
	if progress == 0 || s.reported {
		return
	}
	if progress&Closed != 0 {
		s.reported = true
		c.usage.memory -= s.cost
	}
	c.handler.Progress(s, progress)
}

// shift takes the first stream from a queue.
func shift(queue *[]*Stream) *Stream {
	first := (*queue)[0]
	(*queue)[0] = nil
	if len(*queue) == 1 {
		*queue = (*queue)[:0] // keeps its room
	} else {
		*queue = (*queue)[1:]
	}
	return first
}
