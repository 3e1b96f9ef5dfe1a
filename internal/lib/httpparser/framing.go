package httpparser

import (
	"bytes"
	"math"
	"strconv"
)

// framing is what the header fields say about the body and the connection.
type framing struct {
	length               uint64
	hasLength            bool
	encoded, chunked     bool // Transfer-Encoding is present; its last coding is chunked
	close, keepAlive     bool
	upgradeAsked, offers bool // "Connection: upgrade"; an Upgrade field
}

func is(text []byte, lowerCase string) bool {
	return len(text) == len(lowerCase) && bytes.EqualFold(text, []byte(lowerCase))
}

func (p *Parser) noteField(name, value []byte) error {
	f := &p.framing
	switch {
	case is(name, "content-length"):
		return p.noteLength(value)
	case is(name, "transfer-encoding"):
		return p.noteEncoding(value)
	case p.state == inTrailers:
	case is(name, "upgrade"):
		f.offers = len(value) > 0
	case is(name, "connection"), is(name, "proxy-connection"):
		for option := range bytes.SplitSeq(value, []byte{','}) {
			option = bytes.TrimSpace(option)
			f.close = f.close || is(option, "close")
			f.keepAlive = f.keepAlive || is(option, "keep-alive")
			f.upgradeAsked = f.upgradeAsked || is(option, "upgrade")
		}
	}
	return nil
}

func (p *Parser) noteLength(value []byte) error {
	f := &p.framing
	length, ok := parseDecimal(value)
	switch {
	case f.encoded && !p.Lenient:
		return failure("INVALID_CONTENT_LENGTH", "Content-Length can't be present with Transfer-Encoding")
	case f.hasLength:
		return failure("UNEXPECTED_CONTENT_LENGTH", "Duplicate Content-Length")
	case !ok:
		return failure("INVALID_CONTENT_LENGTH", "Invalid character in Content-Length")
	}
	f.length, f.hasLength = length, true
	return nil
}

func (p *Parser) noteEncoding(value []byte) error {
	f := &p.framing
	if f.hasLength && !p.Lenient {
		return failure("INVALID_TRANSFER_ENCODING", "Transfer-Encoding can't be present with Content-Length")
	}
	if len(value) == 0 {
		return nil
	}
	for coding := range bytes.SplitSeq(value, []byte{','}) {
		if f.chunked && !p.Responses && !p.Lenient {
			return failure("INVALID_TRANSFER_ENCODING", "Invalid `Transfer-Encoding` header value")
		}
		start, end := trim(coding)
		f.encoded, f.chunked = true, is(coding[start:end], "chunked")
	}
	return nil
}

func parseDecimal(digits []byte) (n uint64, ok bool) {
	for _, c := range digits {
		if c < '0' || c > '9' || n > (math.MaxUint64-9)/10 {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	return n, len(digits) > 0
}

func (f *framing) allowsKeepAlive(head *Head) bool {
	if head.Major > 0 && head.Minor > 0 {
		return !f.close
	}
	// An older sender cannot have meant a transfer coding (RFC 9112, section 6.1).
	return f.keepAlive && !f.encoded
}

// startBody decides how the body is delimited (RFC 9112, section 6.3).
func (p *Parser) startBody() {
	f, head := &p.framing, &p.Head
	head.Upgrade = head.Method == "CONNECT" || f.upgradeAsked && f.offers && (!p.Responses || head.StatusCode == 101)
	head.KeepAlive = f.allowsKeepAlive(head)
	switch status := head.StatusCode; {
	case status/100 == 1 || status == 204 || status == 304:
		p.enter(atEnd)
	case f.chunked:
		p.enter(inChunkSize)
	case f.encoded && !p.Responses && !p.Lenient:
		p.enter(undelimited)
	case f.encoded || !f.hasLength && p.Responses:
		head.KeepAlive = false
		p.enter(inBodyUntilClose)
	case f.length > 0:
		p.remaining = f.length
		p.enter(inSizedBody)
	default:
		p.enter(atEnd)
	}
}

// maxChunkLine limits a chunk's size line: Node's 16 KiB of extensions, and the size.
const maxChunkLine = 16<<10 + len("ffffffffffffffff;=\r\n")

var errChunkSize = &Error{"HPE_INVALID_CHUNK_SIZE", "Invalid character in chunk size"}

// checkChunkDigits refuses the start of a line that cannot become a chunk's size.
func checkChunkDigits(line []byte) error {
	const longestSize = 16
	rest := bytes.TrimLeft(line[:min(len(line), longestSize)], "0123456789abcdefABCDEF")
	if len(rest) > 0 && bytes.IndexByte([]byte("; \t\r\n"), rest[0]) < 0 {
		return errChunkSize
	}
	return nil
}

func (p *Parser) parseChunkSize(line []byte) error {
	digits, extensions, extended := bytes.Cut(line, []byte{';'})
	if p.Lenient {
		digits = bytes.TrimRight(digits, " \t")
	}
	size, err := strconv.ParseUint(string(digits), 16, 64)
	if err != nil {
		return errChunkSize
	}
	if extended && !validExtensions(extensions) {
		return failure("STRICT", "Invalid character in chunk extensions")
	}
	p.remaining = size
	if size > 0 {
		p.enter(inChunk)
	} else {
		p.enter(inTrailers)
	}
	return nil
}

// validExtensions checks what follows the first semicolon of a chunk's size line. A
// proxy could disagree with us on where a quote that is left open ends.
func validExtensions(text []byte) bool {
	for len(text) > 0 {
		text = skipToken(text)
		if value, ok := bytes.CutPrefix(text, []byte{'='}); ok {
			text = skipQuoted(skipToken(value))
		}
		if len(text) == 0 {
			return true
		}
		if text[0] != ';' {
			return false
		}
		text = text[1:]
	}
	return false
}

func skipToken(text []byte) []byte {
	for len(text) > 0 && IsToken(text[:1]) {
		text = text[1:]
	}
	return text
}

// skipQuoted skips a quoted string, if text starts with a whole and valid one.
func skipQuoted(text []byte) []byte {
	if len(text) == 0 || text[0] != '"' {
		return text
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			if !IsFieldValue(text[:i]) {
				return text
			}
			return text[i+1:]
		}
	}
	return text
}
