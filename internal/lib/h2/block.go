package h2

import (
	"slices"

	"golang.org/x/net/http2"
)

// A BlockKind says what a block of fields is.
type BlockKind int

// The kinds of block. Interim is a response whose status is 1xx.
const (
	Request BlockKind = iota
	Promise
	Interim
	Response
	Trailers
)

// A headerBlock is a HEADERS or PUSH_PROMISE frame and its continuations, as they arrive.
type headerBlock struct {
	open             bool
	stream, promised uint32
	isPromise        bool
	flags            http2.Flags
	dependsOnItself  bool
	frames           int
	wireSize         int
	listSize         int64
	fields           []Field
	tooMany          bool
}

func (b *headerBlock) begin(header http2.FrameHeader, promised uint32, dependsOnItself bool) {
	*b = headerBlock{
		open: true, stream: header.StreamID, promised: promised, isPromise: header.Type == http2.FramePushPromise,
		flags: header.Flags | http2.FlagHeadersEndHeaders, dependsOnItself: dependsOnItself, fields: b.fields[:0],
	}
}

func (b *headerBlock) endsStream() bool { return b.flags.Has(http2.FlagHeadersEndStream) }

func (b *headerBlock) exceeds(maxListSize uint32) bool {
	return b.tooMany || b.listSize > int64(maxListSize)
}

func (c *Conn) collectField(field Field) {
	b := &c.block
	if len(b.fields) >= c.config.MaxFields {
		b.tooMany = true
		c.decoder.SetEmitEnabled(false)
		return
	}
	b.listSize += int64(field.Size())
	b.fields = append(b.fields, field)
}

// receiveFragment decodes even a block that nobody wants, since that changes the table.
func (c *Conn) receiveFragment(fragment []byte, last bool) *Error {
	b := &c.block
	if b.frames > maxContinuations {
		return flood("CONTINUATION frames")
	}
	b.frames++
	b.wireSize += len(fragment)
	_, err := c.decoder.Write(fragment)
	if err == nil && last {
		err = c.decoder.Close()
	}
	if err != nil {
		return &Error{CompressionError, "malformed header block"}
	}
	if !last {
		return nil
	}
	b.open = false
	c.decoder.SetEmitEnabled(true)
	if b.isPromise {
		return c.receivePromise()
	}
	if s := c.streams[b.stream]; s != nil {
		return c.receiveLaterBlock(s)
	}
	if c.config.Server && !c.isLocal(b.stream) && c.isIdle(b.stream) {
		return c.receiveRequest()
	}
	return c.missingStream(b.stream)
}

// admit opens a stream of the peer's for the request in the block. It gives nil if the
// stream was turned away.
func (c *Conn) admit(id uint32) (*Stream, message, *Error) {
	b := &c.block
	cost := streamCost + b.wireSize
	if b.exceeds(c.Local.MaxHeaderListSize) {
		return nil, message{}, c.rejectStream(id, EnhanceYourCalm)
	}
	if !c.hasRoomFor(cost) {
		return nil, message{}, c.refuseStream(id, EnhanceYourCalm)
	}
	m, ok := parseMessage(b.fields, c.config.AllowEdgeSpace)
	if !ok || b.dependsOnItself || !m.isRequest(c.allowsExtendedConnect()) || !b.isPromise && b.endsStream() && m.length > 0 {
		return nil, message{}, c.rejectStream(id, ProtocolError)
	}
	s := c.newStream(id, cost)
	c.open(s)
	return s, m, nil
}

func (c *Conn) allowsExtendedConnect() bool {
	return c.Local.EnableConnectProtocol || c.declared(http2.SettingEnableConnectProtocol, 0) == 1
}

func (c *Conn) receiveRequest() *Error {
	b := &c.block
	c.highestPeer = b.stream
	if b.stream > c.goAwayAfter {
		return nil
	}
	if int64(c.peerOpen) >= int64(c.declared(http2.SettingMaxConcurrentStreams, c.Local.MaxConcurrentStreams)) {
		return c.refuseStream(b.stream, RefusedStream)
	}
	s, m, fault := c.admit(b.stream)
	if s == nil {
		return fault
	}
	s.sawHeaders, s.remoteEnded = true, b.endsStream()
	if m.method != "CONNECT" {
		s.expected = m.length
	}
	c.handler.Headers(s, Request, slices.Clone(m.fields), uint8(b.flags))
	return nil
}

func (c *Conn) receivePromise() *Error {
	b := &c.block
	id := b.promised
	if c.config.Server || !c.Local.EnablePush || !c.isLocal(b.stream) || c.isIdle(b.stream) || c.isLocal(id) || !c.isIdle(id) {
		return violation("PUSH_PROMISE out of place")
	}
	c.highestPeer = id
	if id > c.goAwayAfter {
		return nil
	}
	if c.streams[b.stream] == nil || c.reserved >= c.config.MaxReservedStreams || c.declared(http2.SettingEnablePush, 1) == 0 {
		return c.refuseStream(id, Cancel)
	}
	s, m, fault := c.admit(id)
	if s == nil {
		return fault
	}
	c.reserved++
	s.localEnded, s.method = true, m.method
	c.handler.Headers(s, Promise, slices.Clone(m.fields), uint8(b.flags))
	return nil
}

// receiveLaterBlock takes a response or trailers.
func (c *Conn) receiveLaterBlock(s *Stream) *Error {
	b := &c.block
	if s.remoteEnded {
		return c.rejectStream(s.ID, StreamClosed)
	}
	if b.exceeds(s.maxHeaderList) {
		return c.rejectStream(s.ID, EnhanceYourCalm)
	}
	end := b.endsStream()
	m, ok := parseMessage(b.fields, c.config.AllowEdgeSpace)
	kind := Response
	switch {
	case s.sawHeaders:
		kind, ok = Trailers, ok && end && m.pseudo == 0
	case !m.isResponse():
		ok = false
	case m.status[0] == '1':
		kind, ok = Interim, ok && !end
	case m.hasBody(s.method):
		s.expected = m.length
	}
	if !ok || b.dependsOnItself || !s.countBody(0, end) {
		return c.rejectStream(s.ID, ProtocolError)
	}
	if kind == Response {
		s.sawHeaders = true
		if !c.isLocal(s.ID) {
			c.reserved--
		}
	}
	s.remoteEnded = end
	c.handler.Headers(s, kind, slices.Clone(m.fields), uint8(b.flags))
	c.finishReceiving(s)
	return nil
}
