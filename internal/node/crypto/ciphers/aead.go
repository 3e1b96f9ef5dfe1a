package ciphers

import (
	"bytes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"errors"

	"golang.org/x/crypto/chacha20poly1305"
)

var (
	// ErrState refuses data that an engine can no longer take.
	ErrState        = errors.New("Trying to add data in unsupported state")
	errNotAuthentic = errors.New("Unsupported state or unable to authenticate data")
)

// An Authenticator is an Engine that makes or checks a tag.
type Authenticator interface {
	// Data returns what goes with the message, for the caller to read and set.
	Data() *Authentication
	// Started reports whether the message has begun, so that Additional must not change.
	Started() bool
}

// Authentication is what an authenticated message has besides its text.
type Authentication struct {
	// Additional is the data that is authenticated but not encrypted.
	Additional []byte
	// Tag is there after Final when encrypting, and is given when decrypting.
	Tag []byte
}

// Data implements Authenticator.
func (a *Authentication) Data() *Authentication { return a }

// AEAD is the engine of GCM and ChaCha20-Poly1305. Go offers them only for whole
// messages, so Update answers from the bare key stream and keeps the plaintext,
// which Final seals to learn the tag.
type AEAD struct {
	Authentication

	whole     cipher.AEAD
	keyStream Engine
	nonce     []byte
	encrypt   bool
	plain     [][]byte
}

func newChaChaPoly(key, nonce []byte, encrypt bool) (Engine, error) {
	whole, err := chacha20poly1305.New(key)
	if err != nil {
		return nil, err
	}
	keyStream, err := newChaCha(key, nonce, 1)
	return &AEAD{whole: whole, keyStream: keyStream, nonce: nonce, encrypt: encrypt}, err
}

func newGCM(block cipher.Block, nonce []byte, encrypt bool) (Engine, error) {
	whole, err := cipher.NewGCMWithNonceSize(block, len(nonce))
	if err != nil {
		return nil, err
	}
	// Sealing zeros shows the first block of key stream, which is the encrypted counter.
	counter := whole.Seal(nil, nonce, make([]byte, 16), nil)[:16]
	block.Decrypt(counter, counter)
	left := (1<<32 - int64(binary.BigEndian.Uint32(counter[12:]))) * 16
	keyStream := &counter32{block, counter, cipher.NewCTR(block, counter), left}
	return &AEAD{whole: whole, keyStream: streaming{keyStream}, nonce: nonce, encrypt: encrypt}, nil
}

// counter32 is CTR in which, as in GCM, only the last 32 bits count.
type counter32 struct {
	block  cipher.Block
	start  []byte
	stream cipher.Stream
	left   int64 // bytes until those bits wrap
}

func (c *counter32) XORKeyStream(dst, src []byte) {
	size := min(int64(len(src)), c.left)
	c.stream.XORKeyStream(dst, src[:size])
	c.left -= size
	if c.left == 0 {
		c.stream, c.left = cipher.NewCTR(c.block, append(c.start[:12:12], 0, 0, 0, 0)), 1<<36
		c.XORKeyStream(dst[size:], src[size:])
	}
}

// Started implements Authenticator.
func (a *AEAD) Started() bool { return len(a.plain) > 0 }

// Update implements Engine.
func (a *AEAD) Update(input []byte) ([]byte, error) {
	output, err := a.keyStream.Update(input)
	plain := output
	if a.encrypt {
		plain = input
	}
	if len(plain) > 0 {
		// The spare room lets Final seal a message of one piece in place.
		a.plain = append(a.plain, bytes.Join([][]byte{plain, make([]byte, 16)}, nil)[:len(plain)])
	}
	return output, err
}

// Final implements Engine.
func (a *AEAD) Final() ([]byte, error) {
	var message []byte
	if len(a.plain) == 1 {
		message = a.plain[0]
	} else {
		message = bytes.Join(append(a.plain, make([]byte, 16)), nil)
		message = message[:len(message)-16]
	}
	a.plain = nil
	tag := a.whole.Seal(message[:0], a.nonce, message, a.Additional)[len(message):]
	if a.encrypt {
		a.Tag = bytes.Clone(tag)
	} else if len(a.Tag) == 0 || len(a.Tag) > len(tag) || subtle.ConstantTimeCompare(a.Tag, tag[:len(a.Tag)]) != 1 {
		return nil, errNotAuthentic
	}
	return nil, nil
}
