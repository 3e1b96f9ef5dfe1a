package http2

import (
	"errors"
	"strconv"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/jsbind"
)

func invalidStream(r *jsbind.Realm) jsbind.Value {
	return r.Error("ERR_HTTP2_INVALID_STREAM", "The stream has been destroyed")
}

func invalidSession(r *jsbind.Realm) jsbind.Value {
	return r.Error("ERR_HTTP2_INVALID_SESSION", "The session has been destroyed")
}

func goneAway(r *jsbind.Realm) jsbind.Value {
	return r.Error("ERR_HTTP2_GOAWAY_SESSION", "New streams cannot be created after receiving a GOAWAY")
}

func alreadyResponded(r *jsbind.Realm) jsbind.Value {
	return r.Error("ERR_HTTP2_HEADERS_SENT", "Response has already been initiated.")
}

func invalidStatus(r *jsbind.Realm, status int) jsbind.Value {
	return r.RangeError("ERR_HTTP2_STATUS_INVALID", "Invalid status code: %d", status)
}

func sessionError(r *jsbind.Realm, code h2.Code) jsbind.Value {
	return r.Error("ERR_HTTP2_SESSION_ERROR", "Session closed with error code %d", uint32(code))
}

func streamError(r *jsbind.Realm, code h2.Code) jsbind.Value {
	name := strconv.FormatUint(uint64(code), 10)
	if code <= lastNamedCode {
		name = "NGHTTP2_" + code.String()
	}
	return r.Error("ERR_HTTP2_STREAM_ERROR", "Stream closed with error code %s", name)
}

const lastNamedCode = 13

// cancelled is the error of a request whose session ended before it had connected.
func cancelled(r *jsbind.Realm, cause jsbind.Value) jsbind.Value {
	const code, message = "ERR_HTTP2_STREAM_CANCEL", "The pending stream has been canceled"
	if cause == nil {
		return r.Error(code, message)
	}
	err := r.Error(code, message+" (caused by: %s)", jsbind.Get(cause, "message"))
	jsbind.Define(err, "cause", cause)
	return err
}

// openingError says why a stream could not be opened.
func openingError(r *jsbind.Realm, cause error) jsbind.Value {
	switch {
	case errors.Is(cause, h2.ErrOutOfStreams):
		return r.Error("ERR_HTTP2_OUT_OF_STREAMS", "No stream ID is available because maximum stream ID has been reached")
	case errors.Is(cause, h2.ErrBlockTooLarge):
		return streamError(r, h2.FrameSizeError)
	}
	return invalidStream(r)
}

// peerError has the message and number that nghttp2 gives a fault, with ours as its reason.
func peerError(r *jsbind.Realm, fault *h2.Error) jsbind.Value {
	code, message, errno := "ERR_HTTP2_ERROR", "Protocol error", -505
	switch {
	case fault == h2.ErrBadPreface:
		message, errno = "Received bad client magic byte string", -903
	case fault == h2.ErrInvalidFrames:
		code, message = "ERR_HTTP2_TOO_MANY_INVALID_FRAMES", "Too many invalid HTTP/2 frames"
	case fault.Code == h2.EnhanceYourCalm:
		message, errno = "Flooding was detected in this HTTP/2 session, and it must be closed", -904
	}
	err := r.Error(code, "%s", message)
	jsbind.Define(err, "errno", r.Int(errno))
	jsbind.Define(err, "reason", r.String(fault.Reason))
	return err
}
