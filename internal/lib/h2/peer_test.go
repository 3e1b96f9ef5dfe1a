package h2

import (
	"bytes"
	"time"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"
)

// A recorder is a Handler that keeps what it hears.
type recorder struct {
	conn    *Conn
	now     time.Duration
	opened  []*Stream
	kinds   []BlockKind
	fields  []Field // of the last block
	bodies  map[uint32][]byte
	closed  map[uint32]Code
	notes   []string
	onBlock func(s *Stream, kind BlockKind)
}

func newRecorder(server bool, adjust func(*Config), settings ...Setting) *recorder {
	r := &recorder{bodies: map[uint32][]byte{}, closed: map[uint32]Code{}}
	config := DefaultConfig()
	config.Server, config.Now = server, func() time.Duration { return r.now }
	if adjust != nil {
		adjust(&config)
	}
	r.conn = New(config, r)
	r.conn.SendSettings(settings)
	return r
}

func (r *recorder) Headers(s *Stream, kind BlockKind, fields []Field, _ uint8) {
	r.kinds, r.fields = append(r.kinds, kind), fields
	if kind == Request || kind == Promise {
		r.opened = append(r.opened, s)
	}
	if r.onBlock != nil {
		r.onBlock(s, kind)
	}
}

func (r *recorder) Data(s *Stream, data []byte, _ bool) {
	r.bodies[s.ID] = append(r.bodies[s.ID], data...)
}

func (r *recorder) Progress(s *Stream, progress Progress) {
	if _, gone := r.closed[s.ID]; gone {
		panic("progress after Closed")
	}
	if progress&Closed != 0 {
		r.closed[s.ID] = s.Code
	} else if progress&WantsTrailers != 0 {
		_ = r.conn.SendTrailers(s, s.Owner.([]Field))
	}
}

// Ending takes a stream's Owner for its trailers.
func (r *recorder) Ending(s *Stream) (ending, withTrailers bool) { return false, s.Owner != nil }

func (r *recorder) RemoteSettings()                  {}
func (r *recorder) SettingsAcknowledged()            {}
func (r *recorder) GoAway(Code, uint32, []byte)      { r.notes = append(r.notes, "goaway") }
func (r *recorder) AltSvc(_ uint32, _, value string) { r.notes = append(r.notes, value) }
func (r *recorder) Origins(origins []string)         { r.notes = append(r.notes, origins...) }

func (r *recorder) Ping(payload [8]byte, ack bool) {
	if ack {
		r.notes = append(r.notes, string(payload[:]))
	}
}

func (r *recorder) flush() []byte {
	output := r.conn.Flush(nil)
	r.conn.Report()
	return output
}

func fieldsOf(pairs ...string) (fields []Field) {
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, Field{Name: pairs[i], Value: pairs[i+1]})
	}
	return fields
}

func request(more ...string) []Field {
	return fieldsOf(append([]string{":method", "POST", ":scheme", "http", ":authority", "a", ":path", "/"}, more...)...)
}

// A script is the bytes of a client that may send any frame.
type script struct {
	*http2.Framer
	output, block bytes.Buffer
	encoder       *hpack.Encoder
}

func newScript() *script {
	s := new(script)
	s.Framer, s.encoder = http2.NewFramer(&s.output, nil), hpack.NewEncoder(&s.block)
	s.AllowIllegalWrites = true
	s.output.WriteString(http2.ClientPreface)
	_ = s.WriteSettings()
	return s
}

func (s *script) encode(fields []Field) []byte {
	s.block.Reset()
	for _, field := range fields {
		_ = s.encoder.WriteField(field)
	}
	return s.block.Bytes()
}

func (s *script) headers(id uint32, end bool, fields []Field) {
	_ = s.WriteHeaders(http2.HeadersFrameParam{StreamID: id, BlockFragment: s.encode(fields), EndStream: end, EndHeaders: true})
}

// sendTo delivers what has been written since the last call.
func (s *script) sendTo(r *recorder) *Error { return r.conn.Receive(s.output.Next(s.output.Len())) }

// resets lists the codes of the RST_STREAM frames in a server's output.
func resets(output []byte) (codes []Code) {
	framer := http2.NewFramer(nil, bytes.NewReader(output))
	for {
		frame, err := framer.ReadFrame()
		if err != nil {
			return codes
		}
		if reset, ok := frame.(*http2.RSTStreamFrame); ok {
			codes = append(codes, reset.ErrCode)
		}
	}
}
