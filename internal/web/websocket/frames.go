package websocket

import (
	"crypto/rand"
	"encoding/binary"
	"unicode/utf8"
)

// The opcodes of RFC 6455.
const (
	opContinuation = 0
	opText         = 1
	opBinary       = 2
	opClose        = 8
	opPing         = 9
	opPong         = 10
)

const (
	finalBit          = 0x80
	maskBit           = 0x80
	maxControlPayload = 125
)

// A violation is a fault of the server, with the close code that names it.
type violation struct {
	code   int
	reason string
}

func protocolViolation(reason string) *violation { return &violation{1002, reason} }

// A parser reassembles a server's messages. It holds at most one message, and that
// grows only as its bytes arrive.
type parser struct {
	limit int // on the size of a message

	header    []byte
	inPayload bool
	remaining int
	opcode    byte // of the message in progress, or opContinuation if there is none
	message   []byte
	control   []byte
}

// feed passes each message and control frame that data completes to deliver, which
// owns the payload. The parser must not be used after a violation.
func (p *parser) feed(data []byte, deliver func(opcode byte, payload []byte)) *violation {
	for len(data) > 0 {
		if !p.inPayload {
			p.header, data = append(p.header, data[0]), data[1:]
			if fault := p.readHeader(); fault != nil {
				return fault
			}
			if !p.inPayload {
				continue
			}
		}
		target := &p.message
		if p.header[0]&0x0f >= opClose {
			target = &p.control
		}
		count := min(p.remaining, len(data))
		*target, data = append(*target, data[:count]...), data[count:]
		p.remaining -= count
		if p.remaining == 0 {
			if fault := p.endFrame(deliver); fault != nil {
				return fault
			}
		}
	}
	return nil
}

// readHeader starts the payload if the header is complete.
func (p *parser) readHeader() *violation {
	header := p.header
	if len(header) < 2 {
		return nil
	}
	length := uint64(header[1] &^ maskBit)
	switch {
	case length == 126 && len(header) < 4, length == 127 && len(header) < 10:
		return nil
	case length == 126:
		length = uint64(binary.BigEndian.Uint16(header[2:]))
	case length == 127:
		length = binary.BigEndian.Uint64(header[2:])
	}

	switch opcode := header[0] & 0x0f; {
	case header[0]&0x70 != 0:
		return protocolViolation("RSV1, RSV2, RSV3 must be clear")
	case header[1]&maskBit != 0:
		return protocolViolation("Frame cannot be masked")
	case opcode > opBinary && opcode < opClose, opcode > opPong:
		return protocolViolation("Invalid opcode received")
	case opcode >= opClose:
		if header[0]&finalBit == 0 || length > maxControlPayload {
			return protocolViolation("Control frame either too large or fragmented")
		}
	case (opcode == opContinuation) == (p.opcode == opContinuation):
		return protocolViolation("Unexpected fragment")
	case length > uint64(p.limit-len(p.message)):
		return &violation{1009, "Payload size exceeds maximum allowed size"}
	case opcode != opContinuation:
		p.opcode = opcode
	}
	p.inPayload, p.remaining = true, int(length)
	return nil
}

func (p *parser) endFrame(deliver func(opcode byte, payload []byte)) *violation {
	first := p.header[0]
	p.header, p.inPayload = p.header[:0], false
	if first&finalBit == 0 {
		return nil
	}
	opcode, payload := first&0x0f, p.control
	p.control = nil
	if opcode < opClose {
		opcode, payload = p.opcode, p.message
		p.opcode, p.message = opContinuation, nil
	}

	isClose := opcode == opClose && len(payload) > 0
	if isClose && (len(payload) == 1 || !isCloseCode(binary.BigEndian.Uint16(payload))) {
		return protocolViolation("Invalid status code")
	}
	if opcode == opText && !utf8.Valid(payload) || isClose && !utf8.Valid(payload[2:]) {
		return &violation{1007, "Received invalid UTF-8 in text frame."}
	}
	deliver(opcode, payload)
	return nil
}

func isCloseCode(code uint16) bool {
	return code >= 1000 && code <= 1003 || code >= 1007 && code <= 1014 || code >= 3000 && code <= 4999
}

// encodeFrame makes a client's frame, which is masked.
func encodeFrame(opcode byte, payload []byte) []byte {
	frame := append(make([]byte, 0, len(payload)+14), finalBit|opcode)
	switch size := len(payload); {
	case size <= maxControlPayload:
		frame = append(frame, maskBit|byte(size))
	case size <= 0xffff:
		frame = binary.BigEndian.AppendUint16(append(frame, maskBit|126), uint16(size))
	default:
		frame = binary.BigEndian.AppendUint64(append(frame, maskBit|127), uint64(size))
	}
	var mask [4]byte
	rand.Read(mask[:])
	frame = append(frame, mask[:]...)
	for i, b := range payload {
		frame = append(frame, b^mask[i&3])
	}
	return frame
}
