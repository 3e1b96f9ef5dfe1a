package httpparser

import (
	"bytes"
	"slices"
)

// Methods lists, in order, the request methods that the parser accepts.
var Methods = []string{
	"ACL", "BIND", "CHECKOUT", "CONNECT", "COPY", "DELETE", "GET", "HEAD", "LINK", "LOCK", "M-SEARCH", "MERGE",
	"MKACTIVITY", "MKCALENDAR", "MKCOL", "MOVE", "NOTIFY", "OPTIONS", "PATCH", "POST", "PROPFIND", "PROPPATCH",
	"PURGE", "PUT", "QUERY", "REBIND", "REPORT", "SEARCH", "SOURCE", "SUBSCRIBE", "TRACE", "UNBIND", "UNLINK",
	"UNLOCK", "UNSUBSCRIBE",
}

const longestMethod = len("UNSUBSCRIBE")

// checkStart checks as much of the first word as has arrived.
func (p *Parser) checkStart(line []byte) error {
	if p.Responses {
		if n := min(len(line), len("HTTP/")); string(line[:n]) != "HTTP/"[:n] {
			return failure("INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/")
		}
		return nil
	}
	word, _, whole := bytes.Cut(line[:min(len(line), longestMethod+1)], []byte{' '})
	i, found := slices.BinarySearch(Methods, string(word))
	if found && whole {
		p.Head.Method = Methods[i]
	} else if whole || i == len(Methods) || !bytes.HasPrefix([]byte(Methods[i]), word) {
		return failure("INVALID_METHOD", "Invalid method encountered")
	}
	return nil
}

func (p *Parser) parseStartLine(line []byte) error {
	p.state = inFields
	if p.Responses {
		return p.parseStatusLine(line)
	}
	rest := bytes.TrimLeft(line[len(p.Head.Method):], " ")
	target, version, _ := bytes.Cut(rest, []byte{' '})
	if len(target) == 0 || p.Head.Method != "CONNECT" && !startsTarget(target) {
		return failure("INVALID_URL", "Unexpected start char in url")
	}
	if slices.ContainsFunc(target, func(c byte) bool { return c <= ' ' || c == 0x7f }) {
		return failure("INVALID_URL", "Invalid char in url path")
	}
	start := len(line) - len(rest)
	p.spans = append(p.spans, span{valueStart: start, valueEnd: start + len(target)})
	if err := p.parseVersion(bytes.TrimLeft(version, " ")); err != nil {
		return err
	}
	return p.count(len(target))
}

// startsTarget accepts a path, an asterisk or an absolute URL.
func startsTarget(target []byte) bool {
	if target[0] == '/' || target[0] == '*' {
		return true
	}
	scheme, _, absolute := bytes.Cut(target, []byte("://"))
	return absolute && len(scheme) > 0 && !slices.ContainsFunc(scheme, func(c byte) bool { return c|0x20 < 'a' || c|0x20 > 'z' })
}

func (p *Parser) parseVersion(text []byte) error {
	number, ok := bytes.CutPrefix(text, []byte("HTTP/"))
	if !ok {
		return failure("INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/")
	}
	switch string(number) {
	case "1.1", "1.0", "0.9", "2.0":
		p.Head.Major, p.Head.Minor = int(number[0]-'0'), int(number[2]-'0')
		return nil
	}
	return failure("INVALID_VERSION", "Invalid HTTP version")
}

func (p *Parser) parseStatusLine(line []byte) error {
	version, rest, _ := bytes.Cut(line, []byte{' '})
	if err := p.parseVersion(version); err != nil {
		return err
	}
	code, reason, _ := bytes.Cut(rest, []byte{' '})
	number, ok := parseDecimal(code)
	if !ok || len(code) != 3 {
		return failure("INVALID_STATUS", "Invalid status code")
	}
	if bytes.IndexByte(reason, '\r') >= 0 && !p.Lenient {
		return failure("STRICT", "Expected LF after CR")
	}
	p.Head.StatusCode = int(number)
	p.spans = append(p.spans, span{valueStart: len(line) - len(reason), valueEnd: len(line)})
	return p.count(len(reason))
}
