package ciphers

import (
	"bytes"
	"crypto/cipher"
	"crypto/subtle"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// Blocks is the engine of CBC and ECB.
type Blocks struct {
	// Padding is PKCS#7 padding, which is on at first.
	Padding bool

	crypt   func(dst, src []byte)
	size    int
	encrypt bool
	held    []byte
}

func newBlocks(block cipher.Block, iv []byte, encrypt bool) *Blocks {
	b := &Blocks{Padding: true, size: block.BlockSize(), encrypt: encrypt}
	switch {
	case len(iv) == 0:
		one := block.Decrypt
		if encrypt {
			one = block.Encrypt
		}
		b.crypt = func(dst, src []byte) {
			for i := 0; i < len(src); i += b.size {
				one(dst[i:], src[i:])
			}
		}
	case encrypt:
		b.crypt = cipher.NewCBCEncrypter(block, iv).CryptBlocks
	default:
		b.crypt = cipher.NewCBCDecrypter(block, iv).CryptBlocks
	}
	return b
}

// Update implements Engine.
func (b *Blocks) Update(input []byte) ([]byte, error) {
	data := bytes.Join([][]byte{b.held, input}, nil) // Unlike make, this does not clear the memory first.
	ready := len(data) - len(data)%b.size
	if !b.encrypt && b.Padding && ready == len(data) && ready > 0 {
		ready -= b.size // This block may be the one with the padding.
	}
	b.held = append(b.held[:0], data[ready:]...)
	b.crypt(data[:ready], data[:ready])
	return data[:ready:ready], nil
}

// Final implements Engine.
func (b *Blocks) Final() ([]byte, error) {
	last := b.held
	if missing := b.size - len(last); b.encrypt && b.Padding {
		last = append(last, bytes.Repeat([]byte{byte(missing)}, missing)...)
	} else if len(last) == 0 && !b.Padding {
		return nil, nil
	}
	if len(last) != b.size {
		return nil, ossl.WrongFinalBlock
	}
	b.crypt(last, last)
	if b.encrypt || !b.Padding {
		return last, nil
	}
	count := int(last[b.size-1])
	valid := subtle.ConstantTimeLessOrEq(1, count) & subtle.ConstantTimeLessOrEq(count, b.size)
	for i, c := range last {
		valid &= subtle.ConstantTimeLessOrEq(count+1, b.size-i) | subtle.ConstantTimeByteEq(c, byte(count))
	}
	if valid == 0 {
		return nil, ossl.BadDecrypt
	}
	return last[:b.size-count], nil
}
