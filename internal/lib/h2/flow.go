package h2

import "golang.org/x/net/http2"

// A window is how much the peer may send.
type window struct {
	size int
	used int // received, and not yet granted again
}

func (w *window) take(n int) bool {
	w.used += n
	return n == 0 || w.used <= w.size
}

func (w *window) isLow() bool { return w.used > 0 && w.used >= w.size/2 }

// replenish grants what has been used, once that is half of the window.
func (c *Conn) replenish(id uint32, w *window) {
	if w.isLow() {
		c.replied(c.framer.WriteWindowUpdate(id, uint32(w.used)))
		w.used = 0
	}
}

func (s *Stream) wantsData() bool { return s.reading && !s.remoteEnded && !s.closed }

// replenishStream waits for the next flush, since the peer cannot use a window sooner.
func (c *Conn) replenishStream(s *Stream) {
	if s.wantsData() && !s.owedWindow && s.receiveWindow.isLow() {
		s.owedWindow = true
		c.owedWindows = append(c.owedWindows, s)
	}
}

func (c *Conn) grantWindows() {
	for len(c.owedWindows) > 0 {
		s := shift(&c.owedWindows)
		s.owedWindow = false
		if s.wantsData() {
			c.replenish(s.ID, &s.receiveWindow)
		}
	}
}

// SetReading says whether the stream's data is being consumed, which at first it is
// not. Only then does the peer get a window for more.
func (c *Conn) SetReading(s *Stream, reading bool) {
	s.reading = reading
	if reading {
		c.releaseUnread(s)
	}
	c.replenishStream(s)
}

// SetWindow changes how much the peer may have under way on the whole connection.
func (c *Conn) SetWindow(size int) {
	w := &c.receiveWindow
	// What has been granted cannot be taken back, so a smaller window starts out as a debt.
	w.used += size - w.size
	if size > w.size && w.used > 0 {
		c.sent(c.framer.WriteWindowUpdate(0, uint32(w.used)))
		w.used = 0
	}
	w.size = size
}

// Windows returns the size of the connection's receiving window, how much of that is
// used, and how much this end may send.
func (c *Conn) Windows() (size, used, send int) {
	return c.receiveWindow.size, c.receiveWindow.used, c.sendWindow
}

// widen changes a stream's sending window, and reports whether that is still legal.
func (c *Conn) widen(s *Stream, by int) bool {
	s.sendWindow += by
	if len(s.queue) > 0 {
		c.schedule(s)
	}
	return s.sendWindow <= maxWindow
}

func (c *Conn) receiveWindowUpdate(frame *http2.WindowUpdateFrame) *Error {
	id := frame.StreamID
	if id == 0 {
		c.sendWindow += int(frame.Increment)
		if c.sendWindow > maxWindow {
			return &Error{FlowControlError, "window too large"}
		}
		return nil
	}
	if c.isIdle(id) {
		return violation("WINDOW_UPDATE on an idle stream")
	}
	if s := c.streams[id]; s != nil && !c.widen(s, int(frame.Increment)) {
		return c.rejectStream(id, FlowControlError)
	}
	return nil
}
