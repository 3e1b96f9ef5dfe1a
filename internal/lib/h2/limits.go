package h2

import "time"

// A Config chooses an end's role, and bounds what its peer can make it spend.
type Config struct {
	Server bool
	// Now is a steady clock.
	Now func() time.Duration

	// MaxMemory is how many bytes of streams and unsent data there may be before new
	// streams are refused, and MaxRejectedStreams how many in a row may be.
	MaxMemory, MaxRejectedStreams int
	// MaxInvalidFrames is how many malformed messages and empty frames are put up with.
	MaxInvalidFrames int
	// MaxFields and MaxSettings are for one received block or frame.
	MaxFields, MaxSettings int
	// MaxReservedStreams is how many promised streams may await their responses.
	MaxReservedStreams int
	// The peer may reset ResetBurst of its streams at once, and then ResetRate a second.
	ResetBurst, ResetRate int

	// MaxSentBlock bounds the size of a block of fields, before compression.
	MaxSentBlock        int
	MaxEncoderTableSize uint32
	// PeerMaxConcurrentStreams is assumed until the peer's settings arrive.
	PeerMaxConcurrentStreams uint32
	Padding                  Padding
	// AllowEdgeSpace keeps fields whose values begin or end with white space.
	AllowEdgeSpace bool
	// CustomSettings are the peer's unregistered settings that are worth keeping.
	CustomSettings []uint16
}

// DefaultConfig has Node's defaults. Now must still be set.
func DefaultConfig() Config {
	return Config{
		MaxMemory: 10_000_000, MaxRejectedStreams: 100, MaxInvalidFrames: 1000, MaxFields: 128, MaxSettings: 32,
		MaxReservedStreams: 200, ResetBurst: 1000, ResetRate: 33,
		MaxSentBlock: 64 << 10, MaxEncoderTableSize: defaultTableSize, PeerMaxConcurrentStreams: 100,
	}
}

const (
	maxContinuations = 8
	// maxUnsentReplies bounds the frames that a peer which does not read can ask for.
	maxUnsentReplies = 10_000
	// Each SETTINGS frame may cost a visit to every stream.
	settingsBurst, settingsRate = 1000, 33
	// streamCost is what an open stream counts for in Config.MaxMemory.
	streamCost = 1024
	// A server holds unreadFactor times Config.MaxMemory of data that is not being read.
	// Each frame counts for chunkCost more than its size.
	unreadFactor, chunkCost = 10, 64
)

// An Error is a fault of the peer's that ends the connection.
type Error struct {
	Code   Code
	Reason string
}

func (e *Error) Error() string { return e.Reason }

// The faults that callers tell apart.
var (
	ErrBadPreface    = &Error{ProtocolError, "bad connection preface"}
	ErrInvalidFrames = &Error{EnhanceYourCalm, "too many invalid frames"}
)

func violation(reason string) *Error { return &Error{ProtocolError, reason} }

func flood(what string) *Error { return &Error{EnhanceYourCalm, "too many " + what} }

// usage is what the peer has cost so far.
type usage struct {
	memory, unread   int
	invalidFrames    int
	rejectedStreams  int // in a row
	unsentReplies    int
	resets, settings bucket
}

// A bucket is a leaky bucket.
type bucket struct {
	level float64
	at    time.Duration
}

func (b *bucket) overflows(now time.Duration, burst, rate int) bool {
	b.level = max(0, b.level-(now-b.at).Seconds()*float64(rate)) + 1
	b.at = now
	return b.level > float64(burst)
}

// replied counts a frame that the peer's input called for.
func (c *Conn) replied(err error) {
	c.sent(err)
	c.usage.unsentReplies++
}

func (c *Conn) countInvalidFrame() *Error {
	if c.usage.invalidFrames > c.config.MaxInvalidFrames {
		return ErrInvalidFrames
	}
	c.usage.invalidFrames++
	return nil
}

// rejectStream resets a stream that the peer has misused. It may not have a Stream yet.
func (c *Conn) rejectStream(id uint32, code Code) *Error {
	c.sendReset(id, code)
	c.usage.unsentReplies++
	if s := c.streams[id]; s != nil {
		c.closeNow(s, code)
	}
	return c.countInvalidFrame()
}

// refuseStream turns away a new stream that there is no room for.
func (c *Conn) refuseStream(id uint32, code Code) *Error {
	c.sendReset(id, code)
	c.usage.unsentReplies++
	if code != EnhanceYourCalm {
		return nil
	}
	c.usage.rejectedStreams++
	if c.usage.rejectedStreams > c.config.MaxRejectedStreams {
		return flood("refused streams")
	}
	return nil
}

// holdsUnread counts data that arrives while its stream is not being read, and reports
// whether there is room. Windows alone would allow 64 KiB for each of 10,000 streams.
func (c *Conn) holdsUnread(s *Stream, size int) bool {
	if s.reading || !c.config.Server {
		return true
	}
	s.unread += size + chunkCost
	c.usage.unread += size + chunkCost
	return c.usage.unread <= unreadFactor*c.config.MaxMemory
}

func (c *Conn) releaseUnread(s *Stream) {
	c.usage.unread -= s.unread
	s.unread = 0
}

func (c *Conn) hasRoomFor(cost int) bool {
	return c.usage.memory+len(c.control)+cost <= c.config.MaxMemory
}
