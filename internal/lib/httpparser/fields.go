package httpparser

import "bytes"

// A span locates a field in the parser's text. The first one of a head holds the
// target or the reason as its value.
type span struct{ nameStart, nameEnd, valueStart, valueEnd int }

// tokenBits marks the ASCII characters that RFC 9110 allows in a token.
var tokenBits = [2]uint64{0x03ff6cfa00000000, 0x57ffffffc7fffffe}

// IsToken reports whether text is a valid method or field name.
func IsToken[T string | []byte](text T) bool {
	for i := range len(text) {
		if c := text[i]; c >= 0x80 || tokenBits[c>>6]&(1<<(c&63)) == 0 {
			return false
		}
	}
	return len(text) > 0
}

// IsFieldValue reports whether text is free of control characters other than tab.
func IsFieldValue[T string | []byte](text T) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' && c != '\t' || c == 0x7f {
			return false
		}
	}
	return true
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

// trim returns the bounds of text without the white space around it.
func trim(text []byte) (start, end int) {
	for end = len(text); end > 0 && isSpace(text[end-1]); {
		end--
	}
	for start < end && isSpace(text[start]) {
		start++
	}
	return start, end
}

func (p *Parser) parseField(line []byte) error {
	if isSpace(line[0]) && p.Lenient && len(p.spans) > 1 {
		// An obsolete folded line continues the value before it.
		last := &p.spans[len(p.spans)-1]
		last.valueEnd += copy(p.text[last.valueEnd:], line)
		return p.count(len(line))
	}
	name, value, found := bytes.Cut(line, []byte{':'})
	if !found || !IsToken(name) {
		if isSpace(line[0]) && len(p.spans) > 1 {
			return failure("INVALID_HEADER_TOKEN", "Unexpected whitespace after header value")
		}
		return failure("INVALID_HEADER_TOKEN", "Invalid header token")
	}
	if !IsFieldValue(value) && !p.Lenient {
		if bytes.IndexByte(value, '\r') >= 0 {
			return failure("LF_EXPECTED", "Missing expected LF after header value")
		}
		return failure("INVALID_HEADER_TOKEN", "Invalid header value char")
	}
	start, end := trim(value)
	offset := p.lineStart + len(name) + 1
	p.spans = append(p.spans, span{p.lineStart, offset - 1, offset + start, offset + end})
	if err := p.count(len(name) + end - start); err != nil {
		return err
	}
	return p.noteField(name, value[start:end])
}

// endFields turns the spans into strings, which share one allocation.
func (p *Parser) endFields() Event {
	text, spans := string(p.text), p.spans
	if p.state == inFields {
		if first := text[spans[0].valueStart:spans[0].valueEnd]; p.Responses {
			p.Head.Reason = first
		} else {
			p.Head.Target = first
		}
		spans = spans[1:]
	}
	fields := make([]Field, len(spans))
	for i, s := range spans {
		fields[i] = Field{text[s.nameStart:s.nameEnd], text[s.valueStart:s.valueEnd]}
	}
	if p.state == inTrailers {
		p.Trailers = fields
		p.enter(atEnd)
		return NeedMore
	}
	p.Head.Fields = fields
	p.startBody()
	return HeadDone
}
