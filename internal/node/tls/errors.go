package tls

import (
	"crypto/tls"
	"errors"
	"slices"
	"strings"
	"syscall"

	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/jsbind"
)

// reasons pairs fragments of crypto/tls's errors, which have no types, with the
// reasons that OpenSSL gives. Programs test the codes that are made from those.
var reasons = [][2]string{
	{"remote error: tls: protocol version", "tlsv1 alert protocol version"},
	{"remote error: tls: handshake failure", "ssl/tls alert handshake failure"},
	{"remote error: tls: certificate required", "tlsv13 alert certificate required"},
	{"remote error: tls: bad certificate", "ssl/tls alert bad certificate"},
	{"remote error: tls: unknown certificate authority", "tlsv1 alert unknown ca"},
	{"remote error: tls: no application protocol", "tlsv1 alert no application protocol"},
	{"remote error: tls: unrecognized name", "ssl/tls alert handshake failure"},
	{"remote error: tls: internal error", "tlsv1 alert internal error"},
	{"remote error: tls: illegal parameter", "ssl/tls alert illegal parameter"},
	{"remote error: tls: unexpected message", "ssl/tls alert unexpected message"},
	{"remote error: tls: bad record MAC", "ssl/tls alert bad record mac"},
	{"does not look like a TLS handshake", "wrong version number"},
	{"received record with version", "wrong version number"},
	{"oversized record", "packet length too long"},
	{"client offered only unsupported versions", "unsupported protocol"},
	{"unsupported protocol version", "unsupported protocol"},
	{"no supported versions satisfy", "no protocols available"},
	{"no cipher suite supported", "no shared cipher"},
	{"no certificates configured", "no suitable signature algorithm"},
	{"no key exchanges supported", "no suitable key share"},
	{"didn't provide a certificate", "peer did not return a certificate"},
	{"unsupported application protocols", "no application protocol"},
	{"unexpected message", "unexpected message"},
	{"bad record MAC", "decryption failed or bad record mac"},
}

// applicationData starts a record of that type.
const applicationData = "\x17\x03"

func protocolError(r *jsbind.Realm, err error) jsbind.Value {
	_, coded := errors.AsType[jsbind.Throwable](err)
	if _, system := errors.AsType[syscall.Errno](err); system || coded {
		return net.CallError(r, "read", err)
	}
	return libraryError(r, "ERR_SSL_", "SSL routines", reasonFor(err), err.Error())
}

func reasonFor(err error) string {
	if record, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		start := string(record.RecordHeader[:])
		switch {
		case start == "CONNE":
			return "https proxy request"
		case slices.Contains([]string{"GET ", "POST", "HEAD", "PUT "}, start[:4]):
			return "http request"
		case start[:2] == applicationData && strings.Contains(record.Msg, "first record"):
			return "unexpected message"
		}
	}
	for _, pair := range reasons {
		if strings.Contains(err.Error(), pair[0]) {
			return pair[1]
		}
	}
	return "internal error"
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
