package ciphers

import (
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"math"
	"slices"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

const ccmBlockSize = 16

// CCM is the engine of the mode in NIST SP 800-38C. Its tag depends on the length of
// the message from the first block on, so the message comes in one Update.
type CCM struct {
	Authentication
	// TagSize must be set before the message begins.
	TagSize int

	block   cipher.Block
	nonce   []byte
	encrypt bool
	// declared is the length that Declare was given, or -1.
	declared           int
	started, authentic bool
}

// lengthSize is how many bytes of a block the nonce leaves for a count.
func (c *CCM) lengthSize() int { return ccmBlockSize - 1 - len(c.nonce) }

func (c *CCM) checkLength(length int) error {
	if length>>(8*c.lengthSize()) != 0 {
		return ossl.Coded("RangeError", "ERR_CRYPTO_INVALID_MESSAGELEN", "Invalid message length")
	}
	return nil
}

// Declare announces the length of the message.
func (c *CCM) Declare(length int) error {
	c.declared = length
	return c.checkLength(length)
}

// Started implements Authenticator.
func (c *CCM) Started() bool { return c.started }

// Update implements Engine. It gives no plaintext unless the tag is right.
func (c *CCM) Update(input []byte) ([]byte, error) {
	if err := c.checkLength(len(input)); err != nil {
		return nil, err
	}
	if c.started && len(input) == 0 {
		return nil, nil
	}
	if c.started || c.declared >= 0 && c.declared != len(input) {
		c.authentic = false
		if c.encrypt {
			return nil, ErrState
		}
		return nil, nil
	}
	c.started = true

	// The first block of key stream hides the tag, and the rest the message.
	keyStream := cipher.NewCTR(c.block, c.nonceBlock(0, 0))
	mask, output := make([]byte, ccmBlockSize), make([]byte, len(input))
	keyStream.XORKeyStream(mask, mask)
	keyStream.XORKeyStream(output, input)

	if c.encrypt {
		c.Tag, c.authentic = c.tag(input, mask), true
		return output, nil
	}
	c.authentic = subtle.ConstantTimeCompare(c.tag(output, mask), c.Tag) == 1
	if !c.authentic {
		return nil, nil
	}
	return output, nil
}

// Final implements Engine.
func (c *CCM) Final() ([]byte, error) {
	if !c.started {
		if _, err := c.Update(nil); err != nil {
			return nil, err
		}
	}
	if !c.authentic {
		return nil, errNotAuthentic
	}
	return nil, nil
}

// nonceBlock lays out a byte of flags, the nonce and a count.
func (c *CCM) nonceBlock(flags byte, count int) []byte {
	number := binary.BigEndian.AppendUint64(nil, uint64(count))
	return slices.Concat([]byte{flags | byte(c.lengthSize()-1)}, c.nonce, number[8-c.lengthSize():])
}

// tag is the masked CBC-MAC of the parameters, the additional data and the message.
func (c *CCM) tag(message, mask []byte) []byte {
	const hasAdditional = 1 << 6
	flags := byte(c.TagSize-2) / 2 << 3
	var additional []byte
	if len(c.Additional) > 0 {
		flags |= hasAdditional
		additional = append(encodeLength(len(c.Additional)), c.Additional...)
	}

	sum := make([]byte, ccmBlockSize)
	for _, part := range [][]byte{c.nonceBlock(flags, len(message)), additional, message} {
		for piece := range slices.Chunk(part, ccmBlockSize) {
			subtle.XORBytes(sum, sum, piece)
			c.block.Encrypt(sum, sum)
		}
	}
	subtle.XORBytes(sum, sum, mask)
	return sum[:c.TagSize]
}

func encodeLength(length int) []byte {
	switch {
	case length < 0xff00:
		return binary.BigEndian.AppendUint16(nil, uint16(length))
	case length <= math.MaxUint32:
		return binary.BigEndian.AppendUint32([]byte{0xff, 0xfe}, uint32(length))
	}
	return binary.BigEndian.AppendUint64([]byte{0xff, 0xff}, uint64(length))
}
