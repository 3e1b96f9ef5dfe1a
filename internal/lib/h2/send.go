package h2

import (
	"encoding/binary"

	"golang.org/x/net/http2"
)

const (
	frameHeaderSize = 9
	// flushSize is about how much data one Flush gives.
	flushSize = 256 << 10
	// fieldOverhead is the most that HPACK adds to a field.
	fieldOverhead = 12
	maxPadding    = 256 // with the byte that gives its length
)

// Padding is a way to hide the sizes of frames.
type Padding int

// The kinds of padding.
const (
	PadNone    Padding = iota
	PadAligned         // to a multiple of eight bytes
	PadMost
)

// size returns the padding for a payload that may grow by at most room.
func (p Padding) size(payload, room int) int {
	switch p {
	case PadAligned:
		return min(-(frameHeaderSize+payload)&7, room)
	case PadMost:
		return min(maxPadding, room)
	}
	return 0
}

type frameBuffer []byte

func (b *frameBuffer) Write(frame []byte) (int, error) {
	*b = append(*b, frame...)
	return len(frame), nil
}

// appendFrameHeader starts a frame in place. The framer would copy its payload twice.
func (c *Conn) appendFrameHeader(dst []byte, length int, kind http2.FrameType, flags http2.Flags, id uint32) []byte {
	c.FramesSent++
	dst = binary.BigEndian.AppendUint32(dst, uint32(length)<<8|uint32(kind))
	return binary.BigEndian.AppendUint32(append(dst, byte(flags)), id)
}

// appendPaddedHeader starts a frame that appendPadding will end.
func (c *Conn) appendPaddedHeader(dst []byte, length, padding int, kind http2.FrameType, flags http2.Flags, id uint32) []byte {
	if padding == 0 {
		return c.appendFrameHeader(dst, length, kind, flags, id)
	}
	return append(c.appendFrameHeader(dst, length+padding, kind, flags|http2.FlagDataPadded, id), byte(padding-1))
}

func appendPadding(dst []byte, padding int) []byte {
	return append(dst, make([]byte, max(padding-1, 0))...)
}

func (c *Conn) isTooLarge(fields []Field) bool {
	size := 0
	for _, field := range fields {
		size += len(field.Name) + len(field.Value) + fieldOverhead
	}
	return size > c.config.MaxSentBlock
}

// sendBlock sends fields in a HEADERS frame, or in the PUSH_PROMISE of a stream.
func (c *Conn) sendBlock(kind http2.FrameType, id uint32, promised *Stream, fields []Field, end bool) {
	c.encoded.Reset()
	if promised != nil {
		c.encoded.Write(binary.BigEndian.AppendUint32(nil, promised.ID))
	}
	for _, field := range fields {
		_ = c.encoder.WriteField(field) // A bytes.Buffer cannot fail.
	}
	block := c.encoded.Bytes()
	padding := c.config.Padding.size(len(block), max(defaultFrameSize-len(block), 0))
	var flags http2.Flags
	if end {
		flags = http2.FlagHeadersEndStream
	}
	for {
		size := min(len(block), defaultFrameSize)
		if size == len(block) {
			flags |= http2.FlagHeadersEndHeaders
		}
		c.control = c.appendPaddedHeader(c.control, size, padding, kind, flags, id)
		c.control = appendPadding(append(c.control, block[:size]...), padding)
		if size == len(block) {
			return
		}
		block, kind, flags = block[size:], http2.FrameContinuation, 0
	}
}

func (s *Stream) canSend() bool { return s.headersSent && !s.bodySent && !s.localEnded && !s.closed }

func (c *Conn) hasWindow(s *Stream) bool {
	return len(s.queue) == 0 || s.sendWindow > 0 && c.sendWindow > 0
}

func (c *Conn) schedule(s *Stream) {
	if !s.scheduled && s.canSend() && (len(s.queue) == 0 || s.sendWindow > 0) {
		s.scheduled = true
		c.ready = append(c.ready, s)
	}
}

func (c *Conn) hasData() bool { return len(c.ready) > 0 || len(c.starved) > 0 && c.sendWindow > 0 }

// Pending reports whether Flush or Report has anything to do.
func (c *Conn) Pending() bool {
	return len(c.control) > 0 || len(c.progress) > 0 || len(c.owedWindows) > 0 || c.hasData()
}

// Backlog returns the number of streams that have something to send.
func (c *Conn) Backlog() int { return len(c.ready) + len(c.starved) + len(c.waiting) }

// Flush appends the next bytes to send. Streams take turns, a frame at a time.
func (c *Conn) Flush(dst []byte) []byte {
	c.grantWindows()
	dst = c.appendControl(dst)
	for len(dst) < flushSize && c.hasData() {
		queue := &c.ready
		if len(c.starved) > 0 && c.sendWindow > 0 {
			queue = &c.starved
		}
		s := shift(queue)
		if len(s.queue) > 0 && c.sendWindow <= 0 {
			c.starved = append(c.starved, s)
			continue
		}
		s.scheduled = false
		if s.canSend() && c.hasWindow(s) {
			dst = c.appendData(dst, s)
			c.closeIfEnded(s)
			dst = c.appendControl(dst) // The closing may have let a waiting request start.
			if len(s.queue) > 0 {
				c.schedule(s)
			}
		}
	}
	return dst
}

func (c *Conn) appendControl(dst []byte) []byte {
	dst = append(dst, c.control...)
	c.control, c.usage.unsentReplies = c.control[:0], 0
	if cap(c.control) > flushSize {
		c.control = nil
	}
	return dst
}

// appendData appends a stream's next DATA frame, if it needs one.
func (c *Conn) appendData(dst []byte, s *Stream) []byte {
	room := max(min(s.sendWindow, c.sendWindow, defaultFrameSize), 0)
	size, isAll := s.available(room)
	var flags http2.Flags
	if isAll {
		ending, withTrailers := c.handler.Ending(s)
		c.note(s, Sent)
		s.bodySent = ending || s.ending
		if s.bodySent && withTrailers {
			c.note(s, WantsTrailers)
		} else if s.bodySent {
			flags = http2.FlagDataEndStream
		}
	}
	if size == 0 && flags == 0 {
		return dst
	}
	padding := c.config.Padding.size(size, room-size)
	dst = c.appendPaddedHeader(dst, size, padding, http2.FrameData, flags, s.ID)
	dst = appendPadding(s.dequeue(dst, size), padding)
	s.sendWindow -= size + padding
	c.sendWindow -= size + padding
	c.usage.memory -= size
	s.localEnded = flags != 0
	return dst
}

// available returns how much of the queue fits in room, and whether that is all of it.
func (s *Stream) available(room int) (size int, isAll bool) {
	for _, data := range s.queue {
		size += len(data)
		if size > room {
			return room, false
		}
	}
	return size, true
}

func (s *Stream) dequeue(dst []byte, size int) []byte {
	for size > 0 {
		data := s.queue[0]
		if len(data) > size {
			s.queue[0] = data[size:]
			return append(dst, data[:size]...)
		}
		dst, size = append(dst, data...), size-len(data)
		s.queue[0] = nil
		s.queue = s.queue[1:]
	}
	return dst
}
