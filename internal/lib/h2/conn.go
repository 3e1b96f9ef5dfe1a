// Package h2 is the state machine of an HTTP/2 connection (RFC 9113), for either
// end. It does no I/O and never blocks: bytes go in through [Conn.Receive] and come
// out of [Conn.Flush], and what they mean is told to a [Handler].
//
// A Conn and its streams belong to one goroutine.
package h2

import (
	"bytes"
	"encoding/binary"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"
)

type (
	// A Field is one header.
	Field = hpack.HeaderField
	// A Code says why a stream or connection ended.
	Code = http2.ErrCode
)

// The codes that this package and its callers choose between.
const (
	NoError          = http2.ErrCodeNo
	ProtocolError    = http2.ErrCodeProtocol
	InternalError    = http2.ErrCodeInternal
	FlowControlError = http2.ErrCodeFlowControl
	StreamClosed     = http2.ErrCodeStreamClosed
	FrameSizeError   = http2.ErrCodeFrameSize
	RefusedStream    = http2.ErrCodeRefusedStream
	Cancel           = http2.ErrCodeCancel
	CompressionError = http2.ErrCodeCompression
	EnhanceYourCalm  = http2.ErrCodeEnhanceYourCalm
)

// MaxStreamID is the highest number that a stream can have.
const MaxStreamID = 1<<31 - 1

// A Handler hears what happens on a connection. Its methods may call any of the
// Conn's except Receive. Byte slices are only lent.
type Handler interface {
	// Headers delivers a block of fields, which the handler then owns. A Request or a
	// Promise is the first that it hears of the stream.
	Headers(s *Stream, kind BlockKind, fields []Field, flags uint8)
	// Data delivers part of a body. The last part may be empty.
	Data(s *Stream, data []byte, last bool)
	// Progress reports what has become of a stream.
	Progress(s *Stream, progress Progress)
	// Ending is asked when a stream's queue runs out, so that the last data can carry
	// the end. It must not call the Conn.
	Ending(s *Stream) (ending, withTrailers bool)

	RemoteSettings()
	SettingsAcknowledged()
	Ping(payload [8]byte, ack bool)
	GoAway(code Code, lastStream uint32, debug []byte)
	AltSvc(stream uint32, origin, value string)
	Origins(origins []string)
}

// A Conn is one end of a connection.
type Conn struct {
	// Local has the settings that the peer has acknowledged, and Remote the peer's own.
	Local, Remote Settings
	// NextStreamID is the number of the next stream that this end opens.
	NextStreamID uint32
	// LastPeerStream is the number of the last stream that this end took from the peer.
	LastPeerStream uint32
	// FramesReceived and FramesSent count whole frames.
	FramesReceived, FramesSent int

	config  Config
	handler Handler
	framer  *http2.Framer
	stopped bool

	// Input.
	preface     string // what is still expected of it
	partial     []byte // the start of a frame
	frame       bytes.Reader
	sawSettings bool
	block       headerBlock
	decoder     *hpack.Decoder

	// Output. Only DATA frames can be held up, so all others are encoded at once.
	control  frameBuffer
	encoder  *hpack.Encoder
	encoded  bytes.Buffer
	ready    []*Stream // have something to send
	starved  []*Stream // wait for the connection's window
	waiting  []*Stream // requests that wait for the peer to allow another stream
	progress []*Stream // have something to report

	streams        map[uint32]*Stream
	localOpen      int
	peerOpen       int
	reserved       int    // promised by the peer, and not yet answered
	highestPeer    uint32 // of all that the peer opened, taken or not
	highestLocal   uint32
	highestReset   uint32 // frames for streams up to this may have crossed our reset
	goAwayAfter    uint32 // streams above this are ignored
	unacknowledged [][]Setting

	sendWindow    int
	owedWindows   []*Stream
	receiveWindow window
	usage         usage
}

// New starts a connection. The first thing to send on it must be [Conn.SendSettings].
func New(config Config, handler Handler) *Conn {
	c := &Conn{
		Local: initialSettings(), Remote: initialSettings(), NextStreamID: 1,
		config: config, handler: handler, streams: map[uint32]*Stream{}, goAwayAfter: MaxStreamID,
		sendWindow: defaultWindow, receiveWindow: window{size: defaultWindow},
	}
	c.Remote.MaxConcurrentStreams = config.PeerMaxConcurrentStreams
	c.framer = http2.NewFramer(&c.control, &c.frame)
	c.framer.SetReuseFrames()
	// The framer's own check of order refuses a CONTINUATION after a PUSH_PROMISE.
	c.framer.AllowIllegalReads = true
	c.decoder = hpack.NewDecoder(defaultTableSize, c.collectField)
	c.encoder = hpack.NewEncoder(&c.encoded)
	c.encoder.SetMaxDynamicTableSizeLimit(config.MaxEncoderTableSize)
	if config.Server {
		c.NextStreamID, c.preface = 2, http2.ClientPreface
	} else {
		c.control = append(c.control, http2.ClientPreface...)
	}
	return c
}

// Stop makes the connection ignore all further input, and tell its handler no more.
// What is queued can still be flushed.
func (c *Conn) Stop() { c.stopped = true }

// Ping asks the peer to echo a payload.
func (c *Conn) Ping(payload [8]byte) { c.sent(c.framer.WritePing(false, payload)) }

// GoAway tells the peer that streams after lastStream will not be served.
func (c *Conn) GoAway(code Code, lastStream uint32, debug []byte) {
	c.goAwayAfter = min(c.goAwayAfter, lastStream)
	c.sent(c.framer.WriteGoAway(c.goAwayAfter, code, debug))
}

// The extension frames of RFC 7838 and RFC 8336.
const (
	frameAltSvc http2.FrameType = 0xa
	frameOrigin http2.FrameType = 0xc
)

// AltSvc announces an alternative service, for a stream or else for an origin. It
// does nothing for a stream that is not open.
func (c *Conn) AltSvc(stream uint32, origin, value string) {
	if stream == 0 || c.streams[stream] != nil {
		c.sent(c.framer.WriteRawFrame(frameAltSvc, 0, stream, append(appendCounted(nil, origin), value...)))
	}
}

// Origins announces the origins that a server answers for.
func (c *Conn) Origins(origins []string) {
	var payload []byte
	for _, origin := range origins {
		payload = appendCounted(payload, origin)
	}
	c.sent(c.framer.WriteRawFrame(frameOrigin, 0, 0, payload))
}

func appendCounted(dst []byte, text string) []byte {
	return append(binary.BigEndian.AppendUint16(dst, uint16(len(text))), text...)
}

func cutCounted(payload []byte) (text string, rest []byte, ok bool) {
	if len(payload) < 2 {
		return "", nil, false
	}
	end := 2 + int(binary.BigEndian.Uint16(payload))
	if end > len(payload) {
		return "", nil, false
	}
	return string(payload[2:end]), payload[end:], true
}

// sent counts a frame that the framer wrote. It refuses only illegal arguments.
func (c *Conn) sent(err error) {
	if err == nil {
		c.FramesSent++
	}
}

func (c *Conn) isLocal(id uint32) bool { return (id%2 == 0) == c.config.Server }

// isIdle reports whether a stream has never been opened.
func (c *Conn) isIdle(id uint32) bool {
	if c.isLocal(id) {
		return id > c.highestLocal
	}
	return id > c.highestPeer
}
