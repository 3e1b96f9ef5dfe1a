package tls

import (
	"cmp"
	"crypto/tls"
	"encoding/binary"
	"errors"
	stdnet "net"
	"slices"
	"strings"
	"syscall"

	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
)

// This file gives failures the reasons that OpenSSL would, since programs test the
// codes that are made from those.

// The numbers of RFC 8446.
const (
	alertRecord, handshakeRecord = 21, 22
	clientHello, serverHello     = 1, 2
	handshakeFailure             = 40
	recordHeaderSize             = 5
	maxPlainRecord               = 16 << 10
)

// greetingSize covers the header of a peer's first record, and the type of its message.
const greetingSize = recordHeaderSize + 1

const noCertificates = "no certificates configured"

// localReasons are found by a fragment of crypto/tls's errors, which have no types.
var localReasons = [...]struct{ fragment, reason string }{
	{"received record with version", "wrong version number"},
	{"oversized record", "encrypted length too long"},
	{"record overflow", "data length too long"},
	{"exceeds maximum", "excessive message size"},
	{"error decoding message", "length mismatch"},
	{"client offered only unsupported versions", "unsupported protocol"},
	{"unsupported protocol version", "unsupported protocol"},
	{"no supported versions satisfy", "no protocols available"},
	{"no cipher suite supported", "no shared cipher"},
	{noCertificates, "no suitable signature algorithm"},
	{"no key exchanges supported", "no suitable key share"},
	{"didn't provide a certificate", "peer did not return a certificate"},
	{"unsupported application protocols", "no application protocol"},
	{"unexpected message", "unexpected message"},
	{"unexpected handshake message", "unexpected message"},
	{"bad record MAC", "decryption failed or bad record mac"},
}

// alertReasons are for the alerts that a peer can send, by number.
var alertReasons = [...]string{
	10:  "ssl/tls alert unexpected message",
	20:  "ssl/tls alert bad record mac",
	21:  "tlsv1 alert decryption failed",
	22:  "tlsv1 alert record overflow",
	30:  "ssl/tls alert decompression failure",
	40:  "ssl/tls alert handshake failure",
	41:  "ssl/tls alert no certificate",
	42:  "ssl/tls alert bad certificate",
	43:  "ssl/tls alert unsupported certificate",
	44:  "ssl/tls alert certificate revoked",
	45:  "ssl/tls alert certificate expired",
	46:  "ssl/tls alert certificate unknown",
	47:  "ssl/tls alert illegal parameter",
	48:  "tlsv1 alert unknown ca",
	49:  "tlsv1 alert access denied",
	50:  "tlsv1 alert decode error",
	51:  "tlsv1 alert decrypt error",
	60:  "tlsv1 alert export restriction",
	70:  "tlsv1 alert protocol version",
	71:  "tlsv1 alert insufficient security",
	80:  "tlsv1 alert internal error",
	86:  "tlsv1 alert inappropriate fallback",
	90:  "tlsv1 alert user cancelled",
	100: "tlsv1 alert no renegotiation",
	109: "tlsv13 alert missing extension",
	110: "tlsv1 unsupported extension",
	111: "tlsv1 certificate unobtainable",
	112: "tlsv1 unrecognized name",
	113: "tlsv1 bad certificate status response",
	114: "tlsv1 bad certificate hash value",
	115: "tlsv1 alert unknown psk identity",
	116: "tlsv13 alert certificate required",
	120: "tlsv1 alert no application protocol",
}

// protocolError converts a failure. The reason is worked out unless it is given.
func protocolError(r *jsbind.Realm, err error, reason string) jsbind.Value {
	_, coded := errors.AsType[jsbind.Throwable](err)
	if _, system := errors.AsType[syscall.Errno](err); system || coded {
		return net.CallError(r, "read", err)
	}
	return libraryError(r, "ERR_SSL_", "SSL routines", cmp.Or(reason, reasonFor(err), "internal error"), err.Error())
}

func reasonFor(err error) string {
	if remote, ok := errors.AsType[*stdnet.OpError](err); ok && remote.Op == "remote error" {
		for number, reason := range &alertReasons {
			if tls.AlertError(number).Error() == remote.Err.Error() {
				return reason
			}
		}
		return ""
	}
	for _, local := range &localReasons {
		if strings.Contains(err.Error(), local.fragment) {
			return local.reason
		}
	}
	return ""
}

// greetingFault says what is wrong with the first bytes from a peer, if anything is.
func greetingFault(greeting []byte, isServer bool) string {
	if len(greeting) < recordHeaderSize {
		return ""
	}
	hello := byte(serverHello)
	if isServer {
		hello = clientHello
	}
	record := greeting[0]
	message := greeting[recordHeaderSize:]
	switch {
	case string(greeting[:5]) == "CONNE":
		return "https proxy request"
	case slices.Contains([]string{"GET ", "POST", "HEAD", "PUT "}, string(greeting[:4])):
		return "http request"
	case isServer && record >= 0x80 && greeting[2] == clientHello: // SSL 2
		return "unknown protocol"
	case greeting[1] != 3:
		return "wrong version number"
	case binary.BigEndian.Uint16(greeting[3:]) > maxPlainRecord:
		return "data length too long"
	case record == alertRecord && !isServer:
		return ""
	case record != handshakeRecord, len(message) > 0 && message[0] != hello:
		return "unexpected message"
	}
	return ""
}

// libraryError makes an error of the shape that Node gives OpenSSL's.
func libraryError(r *jsbind.Realm, prefix, library, reason, detail string) *jsbind.Object {
	message := library + "::" + reason
	if detail != "" {
		message += " (" + detail + ")"
	}
	err := r.NewError("Error", message)
	jsbind.Define(err, "library", r.String(library))
	jsbind.Define(err, "reason", r.String(reason))
	jsbind.Define(err, "code", r.String(prefix+strings.ToUpper(strings.ReplaceAll(reason, " ", "_"))))
	return err
}
