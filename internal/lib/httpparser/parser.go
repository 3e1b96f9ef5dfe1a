// Package httpparser is a strict, incremental parser of HTTP/1 requests and
// responses (RFC 9112). It does no I/O, and holds no more than one message head.
package httpparser

import (
	"bytes"
	"sync"
)

// An Event is what [Parser.Next] found.
type Event int

const (
	// NeedMore means that all the input has been used.
	NeedMore Event = iota
	// HeadDone means that [Parser.Head] is complete.
	HeadDone
	// Body means that a piece of the body was returned.
	Body
	// End means that the message is complete, and [Parser.Trailers] is set. The
	// parser has let go of the head's text.
	End
)

// DefaultMaxHeadSize is Node's limit on a message's head.
const DefaultMaxHeadSize = 16 << 10

// A Field is a header or trailer, with its name as it was sent.
type Field struct{ Name, Value string }

// A Head is a message's start line and header fields.
type Head struct {
	Method, Target string // of a request
	StatusCode     int    // of a response
	Reason         string
	Major, Minor   int
	Fields         []Field

	// KeepAlive says that another message may follow on the connection.
	KeepAlive bool
	// Upgrade says that the sender wants to leave HTTP after this message.
	Upgrade bool
}

// An Error is a malformed message. Its Code is the one Node uses, such as
// "HPE_INVALID_METHOD".
type Error struct{ Code, Reason string }

func (e *Error) Error() string { return "Parse Error: " + e.Reason }

func failure(code, reason string) error { return &Error{"HPE_" + code, reason} }

type state uint8

const (
	betweenMessages state = iota
	inStartLine
	inFields
	inSizedBody
	inBodyUntilClose
	inChunkSize
	inChunk
	afterChunk
	inTrailers
	atEnd
	undelimited // a request whose body has no known end
	closed
)

// A Parser reads the messages of one direction of a connection. The zero value
// reads requests.
type Parser struct {
	// Responses makes it read responses.
	Responses bool
	// MaxHeadSize limits a head, and a trailer section. Zero is the default.
	MaxHeadSize int
	// Lenient accepts bare line feeds, control characters in values and other
	// faults that can be used to smuggle requests.
	Lenient bool

	Head     Head
	Trailers []Field

	state     state
	*lines        // nil unless in a run of lines
	lineStart int // in text
	counted   int // how much of text counts towards MaxHeadSize
	framing   framing
	remaining uint64 // of the body or chunk
	err       error
}

// Idle reports whether the parser is between messages.
func (p *Parser) Idle() bool { return p.state == betweenMessages || p.state == closed }

// ExpectsBody, called after HeadDone, reports whether a body may follow.
func (p *Parser) ExpectsBody() bool { return p.state != atEnd }

// DeclaresBody reports whether the head has a length or a transfer coding.
func (p *Parser) DeclaresBody() bool { return p.framing.hasLength || p.framing.encoded }

// SkipBody, called after HeadDone, says that the message has no body whatever its
// fields claim, as in a response to HEAD.
func (p *Parser) SkipBody() {
	if p.state == inBodyUntilClose {
		p.Head.KeepAlive = p.framing.allowsKeepAlive(&p.Head)
	}
	p.state = atEnd
}

// Next consumes data up to the next event, and returns the data that is left. A
// body is a slice of data. After an error, every call returns that error.
func (p *Parser) Next(data []byte) (event Event, body, rest []byte, err error) {
	for p.err == nil && event == NeedMore && (len(data) > 0 || p.state == atEnd || p.state == undelimited) {
		switch p.state {
		case atEnd:
			p.state = betweenMessages
			if !p.Head.KeepAlive && !p.Lenient && p.Head.StatusCode/100 != 1 {
				p.state = closed
			}
			event, p.Head.Target, p.Head.Reason, p.Head.Fields = End, "", "", nil
		case undelimited:
			p.err = failure("INVALID_TRANSFER_ENCODING", "Request has invalid `Transfer-Encoding`")
		case betweenMessages, closed:
			data = p.skipBlankLines(data)
		case inBodyUntilClose:
			event, body, data = Body, data, nil
		case inSizedBody, inChunk:
			n := min(p.remaining, uint64(len(data)))
			event, body, data = Body, data[:n], data[n:]
			p.consumeBody(n)
		default:
			event, data = p.readLine(data)
		}
	}
	return event, body, data, p.err
}

// Finish tells the parser that the input has ended, and reports whether that
// completes a message.
func (p *Parser) Finish() (ended bool, err error) {
	switch {
	case p.err != nil || p.Idle():
		return false, nil
	case p.state == inBodyUntilClose || p.state == atEnd:
		p.state = closed
		return true, nil
	}
	p.err = failure("INVALID_EOF_STATE", "Invalid EOF state")
	return false, p.err
}

func (p *Parser) skipBlankLines(data []byte) []byte {
	for len(data) > 0 && (data[0] == '\r' || data[0] == '\n') {
		data = data[1:]
	}
	if len(data) > 0 && p.state == closed {
		p.err = failure("CLOSED_CONNECTION", "Data after `Connection: close`")
	} else if len(data) > 0 {
		p.Head, p.Trailers, p.framing = Head{}, nil, framing{}
		p.enter(inStartLine)
	}
	return data
}

// lines holds the head, chunk size line or trailers so far. A parser has one only while
// it needs it, so that an idle connection stays small.
type lines struct {
	text  []byte
	spans []span
}

var spareLines = sync.Pool{New: func() any { return new(lines) }}

// largeText is the size above which lines are not worth keeping for the next parser.
const largeText = 4 << 10

// enter changes state, and starts a new run of lines if that state has one.
func (p *Parser) enter(next state) {
	p.state, p.lineStart, p.counted = next, 0, 0
	switch next {
	case inStartLine, inChunkSize, afterChunk, inTrailers:
		if p.lines == nil {
			p.lines = spareLines.Get().(*lines)
		}
		p.text, p.spans = p.text[:0], p.spans[:0]
	default:
		if p.lines != nil && cap(p.text) <= largeText {
			spareLines.Put(p.lines)
		}
		p.lines = nil
	}
}

func (p *Parser) consumeBody(n uint64) {
	p.remaining -= n
	if p.remaining > 0 {
		return
	}
	if p.state == inChunk {
		p.enter(afterChunk)
	} else {
		p.state = atEnd
	}
}

// readLine adds data to the current line, and handles the line if that completes it.
func (p *Parser) readLine(data []byte) (event Event, rest []byte) {
	end := bytes.IndexByte(data, '\n') + 1
	complete := end > 0
	if !complete {
		end = len(data)
	}
	checked := len(p.text) - p.lineStart
	p.text, rest = append(p.text, data[:end]...), data[end:]
	line := p.text[p.lineStart:]
	p.err = p.checkPartial(line, checked)
	if p.err != nil || !complete {
		return NeedMore, rest
	}

	line, hasReturn := bytes.CutSuffix(line[:len(line)-1], []byte{'\r'})
	state := p.state
	switch state {
	case inStartLine:
		p.err = p.parseStartLine(line)
	case inChunkSize:
		p.err = p.parseChunkSize(line)
	case afterChunk:
		p.enter(inChunkSize)
	default:
		if len(line) > 0 {
			p.err = p.parseField(line)
		} else {
			event = p.endFields()
		}
	}
	if p.err == nil && !hasReturn && !p.Lenient {
		p.err = p.bareLineFeed(state, line)
	}
	if p.err != nil {
		return NeedMore, rest
	}
	if p.lines != nil {
		p.lineStart = len(p.text)
	}
	return event, rest
}

// bareLineFeed is the error for a line that is valid but for its ending.
func (p *Parser) bareLineFeed(in state, line []byte) error {
	switch {
	case in == inStartLine && !p.Responses:
		return failure("INVALID_VERSION", "Expected CRLF after version")
	case (in == inFields || in == inTrailers) && len(line) == 0:
		return failure("INVALID_HEADER_TOKEN", "Invalid header field char")
	}
	return failure("CR_EXPECTED", "Missing expected CR")
}

// checkPartial finds the faults that need not wait for the end of the line: a peer
// that does not speak HTTP may never send one. The first bytes have been checked.
func (p *Parser) checkPartial(line []byte, checked int) error {
	switch p.state {
	case afterChunk:
		if !bytes.HasPrefix([]byte("\r\n"), line) && line[0] != '\n' {
			return failure("STRICT", "Expected LF after chunk data")
		}
		return nil
	case inChunkSize:
		if len(line) > maxChunkLine {
			return failure("CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow")
		}
		return checkChunkDigits(line)
	case inStartLine:
		if checked <= longestMethod {
			if err := p.checkStart(line); err != nil {
				return err
			}
		}
	}
	// Punctuation does not count towards the limit, but it is not free either.
	punctuation := len(": \r\n")
	if p.state == inStartLine {
		punctuation = longestMethod + len("  HTTP/1.1\r\n")
	}
	if p.counted+len(line)-punctuation >= p.maxHeadSize() || len(p.text) > 5*p.maxHeadSize()+punctuation {
		return errHeadOverflow
	}
	return nil
}

var errHeadOverflow = &Error{"HPE_HEADER_OVERFLOW", "Header overflow"}

func (p *Parser) maxHeadSize() int {
	if p.MaxHeadSize > 0 {
		return p.MaxHeadSize
	}
	return DefaultMaxHeadSize
}

func (p *Parser) count(n int) error {
	p.counted += n
	if p.counted >= p.maxHeadSize() {
		return errHeadOverflow
	}
	return nil
}
