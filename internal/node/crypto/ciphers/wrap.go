package ciphers

import (
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"slices"
)

// keyWrap is the mode of RFC 3394, or with an IV of 4 bytes that of RFC 5649.
// Each Update is a whole message.
type keyWrap struct {
	block   cipher.Block
	iv      []byte
	encrypt bool
}

func (keyWrap) Final() ([]byte, error) { return nil, nil }

func (w keyWrap) Update(input []byte) ([]byte, error) {
	process := w.unwrap
	if w.encrypt {
		process = w.wrap
	}
	if output := process(input); output != nil || len(input) == 0 {
		return output, nil
	}
	return nil, ErrState
}

// frame puts the check value before a key, and any padding after it.
func (w keyWrap) frame(key []byte) []byte {
	if len(w.iv) == 8 {
		return slices.Concat(w.iv, key)
	}
	return slices.Concat(w.iv, binary.BigEndian.AppendUint32(nil, uint32(len(key))), key, make([]byte, -len(key)&7))
}

func (w keyWrap) fits(data []byte) bool { return len(data)%8 == 0 && len(data) >= 8+2*len(w.iv) }

func (w keyWrap) wrap(key []byte) []byte {
	data := w.frame(key)
	if !w.fits(data) {
		return nil
	}
	w.mix(data)
	return data
}

func (w keyWrap) unwrap(wrapped []byte) []byte {
	if !w.fits(wrapped) {
		return nil
	}
	data := slices.Clone(wrapped)
	w.mix(data)
	key := data[8:]
	if len(w.iv) == 4 {
		key = key[:min(int(binary.BigEndian.Uint32(data[4:])), len(key))]
	}
	if subtle.ConstantTimeCompare(w.frame(key), data) != 1 {
		return nil
	}
	return key
}

// mix runs the six passes over framed data, forwards or backwards.
func (w keyWrap) mix(data []byte) {
	crypt := w.block.Decrypt
	if w.encrypt {
		crypt = w.block.Encrypt
	}
	words := len(data)/8 - 1
	if words == 1 {
		crypt(data, data)
		return
	}
	pair := make([]byte, 16)
	copy(pair, data[:8])
	count := func(step int) { binary.BigEndian.PutUint64(pair, binary.BigEndian.Uint64(pair)^uint64(step)) }
	for i := range 6 * words {
		step := i + 1
		if !w.encrypt {
			step = 6*words - i
			count(step)
		}
		word := data[8+(step-1)%words*8:][:8]
		copy(pair[8:], word)
		crypt(pair, pair)
		copy(word, pair[8:])
		if w.encrypt {
			count(step)
		}
	}
	copy(data, pair[:8])
}
