package httpparser

import "strconv"

// These write a head. They check nothing: see IsToken and IsFieldValue.

// AppendRequestLine appends the first line of a request.
func AppendRequestLine(head []byte, method, target string) []byte {
	head = append(head, method...)
	head = append(head, ' ')
	head = append(head, target...)
	return append(head, " HTTP/1.1\r\n"...)
}

// AppendStatusLine appends the first line of a response.
func AppendStatusLine(head []byte, status int, reason string) []byte {
	head = append(head, "HTTP/1.1 "...)
	head = strconv.AppendInt(head, int64(status), 10)
	head = append(head, ' ')
	head = append(head, reason...)
	return EndLine(head)
}

// AppendField appends a header or a trailer.
func AppendField(head []byte, name, value string) []byte {
	head = append(head, name...)
	head = append(head, ": "...)
	head = append(head, value...)
	return EndLine(head)
}

// EndLine appends a line break. After the last field, that ends the head.
func EndLine(head []byte) []byte { return append(head, "\r\n"...) }
