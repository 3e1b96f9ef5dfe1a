package h2

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"golang.org/x/net/http2"
)

// Receive takes bytes from the peer, and keeps none of them. After an error the
// connection takes no more, and the caller should send a GOAWAY with its code.
func (c *Conn) Receive(data []byte) *Error {
	if c.stopped {
		return nil
	}
	fault := c.receive(data)
	if fault != nil {
		c.stopped = true
	}
	return fault
}

func (c *Conn) receive(data []byte) *Error {
	if n := min(len(c.preface), len(data)); n > 0 {
		if string(data[:n]) != c.preface[:n] {
			return ErrBadPreface
		}
		c.preface, data = c.preface[n:], data[n:]
	}
	for len(data) > 0 && !c.stopped {
		frame, rest, fault := c.nextFrame(data)
		if frame == nil {
			return fault
		}
		data = rest
		if fault := c.receiveFrame(frame); fault != nil {
			return fault
		}
		if c.usage.unsentReplies > maxUnsentReplies {
			return flood("unread replies")
		}
	}
	return nil
}

// nextFrame returns the next whole frame, or else keeps what there is of it.
func (c *Conn) nextFrame(data []byte) (frame, rest []byte, fault *Error) {
	if len(c.partial) == 0 && len(data) >= frameHeaderSize {
		if size := frameSize(data); size <= len(data) && c.fits(size) {
			return data[:size], data[size:], nil
		}
	}
	data = c.fillPartial(data, frameHeaderSize)
	if len(c.partial) < frameHeaderSize {
		return nil, nil, nil
	}
	size := frameSize(c.partial)
	if !c.sawSettings && http2.FrameType(c.partial[3]) != http2.FrameSettings {
		return nil, nil, errNoSettings
	}
	if !c.fits(size) {
		return nil, nil, &Error{FrameSizeError, "frame too large"}
	}
	data = c.fillPartial(data, size)
	if len(c.partial) < size {
		return nil, nil, nil
	}
	frame, c.partial = c.partial, c.partial[:0]
	return frame, data, nil
}

var errNoSettings = &Error{ProtocolError, "the first frame is not SETTINGS"}

func frameSize(header []byte) int {
	return frameHeaderSize + int(header[0])<<16 + int(header[1])<<8 + int(header[2])
}

func (c *Conn) fits(size int) bool { return size-frameHeaderSize <= int(c.Local.MaxFrameSize) }

func (c *Conn) fillPartial(data []byte, size int) (rest []byte) {
	n := min(max(size-len(c.partial), 0), len(data))
	c.partial = append(c.partial, data[:n]...)
	return data[n:]
}

// frameFault converts an error of the framer's. The RFC lets any end the connection.
func frameFault(err error) *Error {
	if code, ok := errors.AsType[http2.ConnectionError](err); ok {
		return &Error{Code(code), "malformed frame"}
	}
	return violation("malformed frame")
}

func (c *Conn) receiveFrame(raw []byte) *Error {
	c.frame.Reset(raw)
	frame, err := c.framer.ReadFrame()
	c.frame.Reset(nil)
	if err != nil {
		return frameFault(err)
	}
	c.FramesReceived++
	header := frame.Header()
	if !c.sawSettings && (header.Type != http2.FrameSettings || header.Flags.Has(http2.FlagSettingsAck)) {
		return errNoSettings
	}
	if c.block.open != (header.Type == http2.FrameContinuation) || c.block.open && header.StreamID != c.block.stream {
		return violation("CONTINUATION out of place")
	}
	switch frame := frame.(type) {
	case *http2.DataFrame:
		return c.receiveData(frame)
	case *http2.HeadersFrame:
		c.block.begin(header, 0, frame.HasPriority() && frame.Priority.StreamDep == header.StreamID)
		return c.receiveFragment(frame.HeaderBlockFragment(), frame.HeadersEnded())
	case *http2.PushPromiseFrame:
		c.block.begin(header, frame.PromiseID, false)
		return c.receiveFragment(frame.HeaderBlockFragment(), frame.HeadersEnded())
	case *http2.ContinuationFrame:
		return c.receiveFragment(frame.HeaderBlockFragment(), frame.HeadersEnded())
	case *http2.RSTStreamFrame:
		return c.receiveReset(frame)
	case *http2.SettingsFrame:
		return c.receiveSettings(frame)
	case *http2.WindowUpdateFrame:
		return c.receiveWindowUpdate(frame)
	case *http2.PingFrame:
		if !frame.IsAck() {
			c.replied(c.framer.WritePing(true, frame.Data))
		}
		c.handler.Ping(frame.Data, frame.IsAck())
	case *http2.GoAwayFrame:
		c.receiveGoAway(frame)
	case *http2.PriorityFrame:
		if frame.StreamDep == header.StreamID {
			return violation("stream depends on itself")
		}
	case *http2.UnknownFrame:
		c.receiveExtension(header, frame.Payload())
	}
	return nil
}

// missingStream judges a DATA or HEADERS frame for a stream that is not open.
func (c *Conn) missingStream(id uint32) *Error {
	switch {
	case c.isIdle(id):
		return violation("frame on an idle stream")
	case id <= c.highestReset, id > c.goAwayAfter, c.isLocal(id):
		return nil
	}
	return &Error{StreamClosed, "frame on a closed stream"}
}

func (c *Conn) receiveData(frame *http2.DataFrame) *Error {
	id, data, end := frame.StreamID, frame.Data(), frame.StreamEnded()
	if !c.receiveWindow.take(int(frame.Length)) {
		return &Error{FlowControlError, "data beyond the window"}
	}
	c.replenish(0, &c.receiveWindow)
	s := c.streams[id]
	switch {
	case s == nil:
		return c.missingStream(id)
	case s.remoteEnded:
		return c.rejectStream(id, StreamClosed)
	case !s.receiveWindow.take(int(frame.Length)):
		return c.rejectStream(id, FlowControlError)
	case !s.sawHeaders || !s.countBody(len(data), end):
		return c.rejectStream(id, ProtocolError)
	case !c.holdsUnread(s, len(data)):
		return c.rejectStream(id, EnhanceYourCalm)
	case len(data) == 0 && !end:
		c.replenishStream(s)
		return c.countInvalidFrame()
	}
	s.remoteEnded = end
	c.handler.Data(s, data, end)
	c.replenishStream(s)
	c.finishReceiving(s)
	return nil
}

// countBody reports whether a body still agrees with its content-length.
func (s *Stream) countBody(size int, end bool) bool {
	if s.expected < 0 {
		return true
	}
	s.expected -= int64(size)
	return s.expected == 0 || s.expected > 0 && !end
}

func (c *Conn) finishReceiving(s *Stream) {
	if s.remoteEnded && s.localEnded {
		c.closeNow(s, NoError)
	}
}

func (c *Conn) receiveReset(frame *http2.RSTStreamFrame) *Error {
	if c.isIdle(frame.StreamID) {
		return violation("RST_STREAM on an idle stream")
	}
	s := c.streams[frame.StreamID]
	if s == nil {
		return nil
	}
	c.closeNow(s, frame.ErrCode)
	if !c.isLocal(s.ID) && c.usage.resets.overflows(c.config.Now(), c.config.ResetBurst, c.config.ResetRate) {
		return flood("reset streams")
	}
	return nil
}

func (c *Conn) receiveGoAway(frame *http2.GoAwayFrame) {
	last := frame.LastStreamID
	// Requests that wait must not start in the places of those that are refused.
	refused := c.waiting
	c.waiting = nil
	c.handler.GoAway(frame.ErrCode, last, frame.DebugData())
	if c.localOpen > 0 && last < c.highestLocal {
		refused = slices.AppendSeq(refused, maps.Values(c.streams))
		slices.SortFunc(refused, func(a, b *Stream) int { return cmp.Compare(a.ID, b.ID) })
	}
	for _, s := range refused {
		if c.isLocal(s.ID) && (s.ID > last || s.request != nil) {
			c.closeNow(s, RefusedStream)
		}
	}
}

// receiveExtension ignores a frame that is unknown, misplaced or malformed.
func (c *Conn) receiveExtension(header http2.FrameHeader, payload []byte) {
	switch {
	case c.config.Server:
	case header.Type == frameAltSvc:
		origin, value, ok := cutCounted(payload)
		if ok && (origin == "") == (header.StreamID != 0) {
			c.handler.AltSvc(header.StreamID, origin, string(value))
		}
	case header.Type == frameOrigin && header.StreamID == 0:
		var origins []string
		for len(payload) > 0 {
			origin, rest, ok := cutCounted(payload)
			if !ok {
				return
			}
			origins, payload = append(origins, origin), rest
		}
		c.handler.Origins(origins)
	}
}
