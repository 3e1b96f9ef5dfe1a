package h2

import (
	"strconv"
	"strings"

	"github.com/gonode/gonode/internal/lib/httpparser"
)

// A pseudoSet is a set of pseudo-headers.
type pseudoSet uint8

const (
	hasMethod pseudoSet = 1 << iota
	hasScheme
	hasAuthority
	hasPath
	hasProtocol
	hasStatus
)

// A message is a block of fields, as HTTP reads it (RFC 9113, section 8).
type message struct {
	fields                       []Field
	pseudo                       pseudoSet
	method, scheme, path, status string
	hasHost                      bool
	length                       int64 // negative if none is given
}

// parseMessage reports whether fields are well formed. Like Node, it drops an ordinary
// field that has a forbidden character, and keeps the message.
func parseMessage(fields []Field, allowEdgeSpace bool) (m message, ok bool) {
	m = message{fields: fields[:0], length: -1}
	inPseudo := true
	for _, field := range fields {
		name, value := field.Name, field.Value
		if strings.HasPrefix(name, ":") {
			if !inPseudo || !m.addPseudo(name, value) {
				return m, false
			}
			m.fields = append(m.fields, field)
			continue
		}
		inPseudo = false
		if hasUpperCase(name) || IsConnectionField(name, value) {
			return m, false
		}
		switch name {
		case "host":
			m.hasHost = true
		case "content-length":
			length, err := strconv.ParseUint(value, 10, 63)
			if err != nil || m.length >= 0 {
				return m, false
			}
			m.length = int64(length)
		}
		if httpparser.IsToken(name) && httpparser.IsFieldValue(value) && (allowEdgeSpace || !hasEdgeSpace(value)) {
			m.fields = append(m.fields, field)
		}
	}
	return m, true
}

func (m *message) addPseudo(name, value string) bool {
	var member pseudoSet
	switch name {
	case ":method":
		member, m.method = hasMethod, value
	case ":scheme":
		member, m.scheme = hasScheme, value
	case ":authority":
		member = hasAuthority
	case ":path":
		member, m.path = hasPath, value
	case ":protocol":
		member = hasProtocol
	case ":status":
		member, m.status = hasStatus, value
	default:
		return false
	}
	repeated := m.pseudo&member != 0
	m.pseudo |= member
	return !repeated && isVisible(value)
}

func (m *message) isRequest(allowsExtendedConnect bool) bool {
	const whole = hasMethod | hasScheme | hasPath
	if m.pseudo&hasProtocol != 0 {
		return allowsExtendedConnect && m.method == "CONNECT" && m.pseudo == whole|hasAuthority|hasProtocol
	}
	if m.method == "CONNECT" {
		return m.pseudo == hasMethod|hasAuthority
	}
	if m.pseudo != whole|hasAuthority && (m.pseudo != whole || !m.hasHost) || !httpparser.IsToken(m.method) {
		return false
	}
	return m.path[0] == '/' || m.path == "*" && m.method == "OPTIONS" || m.scheme != "http" && m.scheme != "https"
}

func (m *message) isResponse() bool {
	status, err := strconv.Atoi(m.status)
	return m.pseudo == hasStatus && err == nil && len(m.status) == 3 && status >= 100 && status != 101
}

// hasBody reports whether a response's content-length counts the data that follows.
func (m *message) hasBody(method string) bool {
	return method != "HEAD" && m.status != "204" && m.status != "304" && (method != "CONNECT" || m.status[0] != '2')
}

// IsConnectionField reports whether a field belongs to HTTP/1 connections only. Its
// name is in lower case.
func IsConnectionField(name, value string) bool {
	switch name {
	case "connection", "keep-alive", "proxy-connection", "transfer-encoding", "upgrade":
		return true
	case "te":
		return !strings.EqualFold(value, "trailers")
	}
	return false
}

func valueOf(fields []Field, name string) string {
	for _, field := range fields {
		if field.Name == name {
			return field.Value
		}
	}
	return ""
}

func hasUpperCase(name string) bool {
	for i := range len(name) {
		if 'A' <= name[i] && name[i] <= 'Z' {
			return true
		}
	}
	return false
}

func hasEdgeSpace(value string) bool { return len(strings.Trim(value, " \t")) != len(value) }

// isVisible reports whether text is not empty, and has no space or control character.
func isVisible(text string) bool {
	for i := range len(text) {
		if text[i] <= ' ' || text[i] == 0x7f {
			return false
		}
	}
	return text != ""
}
