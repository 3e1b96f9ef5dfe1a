// Package websocket owns the WebSocket client. Frames are coded in Go, and the
// handshake is an upgrade request of node:http.
package websocket

import (
	"crypto/rand"
	"crypto/sha1"
	_ "embed"
	"encoding/base64"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

const (
	maxMessageSize = 128 << 20
	handshakeGUID  = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
)

var (
	//go:embed websocket.js
	source string
	script = jsbind.NewScript("node:internal/websocket", source)
)

// Module builds the WebSocket class.
func Module(r *jsbind.Realm) jsbind.Value {
	native := r.NewObject()
	r.Method(native, "newHandshake", 0, func(jsbind.Call) jsbind.Value {
		var nonce [16]byte
		rand.Read(nonce[:])
		key := base64.StdEncoding.EncodeToString(nonce[:])
		accept := sha1.Sum([]byte(key + handshakeGUID))
		return r.Strings([]string{key, base64.StdEncoding.EncodeToString(accept[:])})
	})
	r.Method(native, "bytesOf", 1, func(c jsbind.Call) jsbind.Value { return buffer.New(r, bytesOf(r, c.Argument(0))) })
	r.Method(native, "encodeFrame", 2, func(c jsbind.Call) jsbind.Value {
		return buffer.New(r, encodeFrame(byte(c.Argument(0).ToInteger()), r.CheckBytes(c.Argument(1), "payload")))
	})
	r.Method(native, "newParser", 2, func(c jsbind.Call) jsbind.Value {
		return newParser(r, r.CheckFunc(c.Argument(0), "onFrame"), r.CheckFunc(c.Argument(1), "onViolation"))
	})
	return script.Run(r, native)
}

// bytesOf returns the memory of a Blob, buffer or view, and otherwise the value as text.
func bytesOf(r *jsbind.Realm, v jsbind.Value) []byte {
	if blob := jsbind.StateOf[buffer.Blob](v); blob != nil {
		return blob.Data
	}
	if data, ok := r.Bytes(v); ok {
		return data
	}
	if data, ok := jsbind.ArrayBufferBytes(v); ok {
		return data
	}
	return encoding.UTF8.Encode(r.ToString(v))
}

// newParser makes a data listener. OnFrame gets an opcode, and a string or an ArrayBuffer.
func newParser(r *jsbind.Realm, onFrame, onViolation jsbind.Func) jsbind.Value {
	p := &parser{limit: maxMessageSize}
	deliver := func(opcode byte, payload []byte) {
		if opcode == opText {
			onFrame.Call(jsbind.Undefined, r.Int(opText), buffer.Decode(r, encoding.UTF8, payload))
		} else {
			onFrame.Call(jsbind.Undefined, r.Int(int(opcode)), r.VM.ToValue(r.VM.NewArrayBuffer(payload)))
		}
	}
	var fault *violation
	return r.NewFunction("parse", 1, func(c jsbind.Call) jsbind.Value {
		if fault == nil {
			fault = p.feed(r.CheckBytes(c.Argument(0), "data"), deliver)
			if fault != nil {
				onViolation.Call(jsbind.Undefined, r.String(fault.reason), r.Int(fault.code))
			}
		}
		return jsbind.Undefined
	})
}
