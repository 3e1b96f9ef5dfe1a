// Package ciphers runs Go's symmetric ciphers a piece at a time, under the names
// that OpenSSL gives them.
package ciphers

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/crypto/chacha20"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// A Spec describes a cipher. Sizes are in bytes.
type Spec struct {
	Name, Mode                 string
	NID                        int // OpenSSL's number for it
	KeySize, IVSize, BlockSize int
}

// All lists the ciphers under their canonical names.
func All() []Spec {
	all := []Spec{
		{"des-ede3-cbc", "cbc", 44, 24, 8, 8}, {"des-ede3", "ecb", 33, 24, 0, 8},
		{"des-ede3-cfb", "cfb", 61, 24, 8, 1}, {"des-ede3-ofb", "ofb", 63, 24, 8, 1},
		{"des-ede3-cfb1", "cfb", 658, 24, 8, 1}, {"des-ede3-cfb8", "cfb", 659, 24, 8, 1},
		{"des-ede-cbc", "cbc", 43, 16, 8, 8}, {"des-ede", "ecb", 32, 16, 0, 8},
		{"chacha20", "stream", 1019, 32, 16, 1}, {"chacha20-poly1305", "stream", 1018, 32, 12, 1},
	}
	for i, bits := range []string{"128", "192", "256"} {
		size, name, id := 16+8*i, "aes-"+bits+"-", "id-aes"+bits+"-"
		all = append(all,
			Spec{name + "ecb", "ecb", 418 + 4*i, size, 0, 16}, Spec{name + "cbc", "cbc", 419 + 4*i, size, 16, 16},
			Spec{name + "ofb", "ofb", 420 + 4*i, size, 16, 1}, Spec{name + "cfb", "cfb", 421 + 4*i, size, 16, 1},
			Spec{name + "ctr", "ctr", 904 + i, size, 16, 1}, Spec{id + "gcm", "gcm", 895 + 3*i, size, 12, 1},
			Spec{name + "cfb1", "cfb", 650 + i, size, 16, 1}, Spec{name + "cfb8", "cfb", 653 + i, size, 16, 1},
			Spec{id + "ccm", "ccm", 896 + 3*i, size, 12, 1},
			Spec{id + "wrap", "wrap", 788 + i, size, 8, 8}, Spec{id + "wrap-pad", "wrap", 897 + 3*i, size, 4, 8})
	}
	return all
}

// A Table finds ciphers by lower-case name or alias.
type Table map[string]Spec

// NewTable indexes All.
func NewTable() Table {
	table := Table{}
	for _, spec := range All() {
		table[spec.Name] = spec
	}
	table["des3"], table["des-ede3-ecb"], table["des-ede-ecb"] = table["des-ede3-cbc"], table["des-ede3"], table["des-ede"]
	for size := 128; size <= 256; size += 64 {
		bits := strconv.Itoa(size)
		table["aes"+bits] = table["aes-"+bits+"-cbc"]
		table["aes-"+bits+"-gcm"] = table["id-aes"+bits+"-gcm"]
		table["aes-"+bits+"-ccm"] = table["id-aes"+bits+"-ccm"]
		table["aes"+bits+"-wrap"] = table["id-aes"+bits+"-wrap"]
	}
	return table
}

// Authenticated reports whether the cipher makes a tag.
func (s Spec) Authenticated() bool {
	return s.Mode == "gcm" || s.Mode == "ccm" || s.Name == "chacha20-poly1305"
}

// AcceptsIV reports whether the cipher works with an IV of this size.
func (s Spec) AcceptsIV(size int) bool {
	return size == s.IVSize || s.Mode == "gcm" && size > 0 && size <= 128 || s.Mode == "ccm" && size >= 7 && size <= 13
}

// An Engine encrypts or decrypts one message. It neither keeps nor changes its
// input, and the caller owns its output.
type Engine interface {
	Update(input []byte) ([]byte, error)
	Final() ([]byte, error)
}

// Start begins a message. The engine may be a *Blocks or an Authenticator.
func (s Spec) Start(key, iv []byte, encrypt bool) (Engine, error) {
	if !s.AcceptsIV(len(iv)) {
		return nil, ossl.Coded("TypeError", "ERR_CRYPTO_INVALID_IV", "Invalid initialization vector")
	}
	if len(key) != s.KeySize {
		return nil, ossl.Coded("RangeError", "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length")
	}
	if s.Name == "chacha20-poly1305" {
		return newChaChaPoly(key, slices.Clone(iv), encrypt)
	}
	if s.Name == "chacha20" {
		stream, err := newChaCha(key, iv[4:], uint32(iv[0])|uint32(iv[1])<<8|uint32(iv[2])<<16|uint32(iv[3])<<24)
		return stream, err
	}
	block, err := s.newBlock(key)
	if err != nil {
		return nil, err
	}
	switch s.Mode {
	case "gcm":
		return newGCM(block, slices.Clone(iv), encrypt)
	case "ccm":
		return &CCM{block: block, nonce: slices.Clone(iv), encrypt: encrypt, declared: -1}, nil
	case "wrap":
		return keyWrap{block, iv, encrypt}, nil
	case "ctr":
		return streaming{cipher.NewCTR(block, iv)}, nil
	case "ofb":
		return streaming{cipher.NewOFB(block, iv)}, nil //nolint:staticcheck // The script chose it.
	case "cfb":
		_, suffix, _ := strings.Cut(s.Name, "cfb")
		if width, err := strconv.Atoi(suffix); err == nil {
			return streaming{&narrowFeedback{block, slices.Clone(iv), make([]byte, len(iv)), uint(width), encrypt}}, nil
		}
		if encrypt {
			return streaming{cipher.NewCFBEncrypter(block, iv)}, nil //nolint:staticcheck // The script chose it.
		}
		return streaming{cipher.NewCFBDecrypter(block, iv)}, nil //nolint:staticcheck // The script chose it.
	}
	return newBlocks(block, iv, encrypt), nil
}

func (s Spec) newBlock(key []byte) (cipher.Block, error) {
	if strings.HasPrefix(s.Name, "des") {
		return des.NewTripleDESCipher(slices.Concat(key, key)[:24]) // Two keys repeat the first.
	}
	return aes.NewCipher(key)
}

// Run processes a whole message.
func (s Spec) Run(key, iv, input []byte, encrypt bool) ([]byte, error) {
	engine, err := s.Start(key, iv, encrypt)
	if err != nil {
		return nil, err
	}
	output, err := engine.Update(input)
	if err != nil {
		return nil, err
	}
	rest, err := engine.Final()
	return append(output, rest...), err
}

type streaming struct{ stream cipher.Stream }

func (s streaming) Update(input []byte) ([]byte, error) {
	output := make([]byte, len(input))
	s.stream.XORKeyStream(output, input)
	return output, nil
}

func (streaming) Final() ([]byte, error) { return nil, nil }

// chaCha stops with an error where the library would panic: at the end of its counter.
type chaCha struct {
	streaming
	left int64
}

func newChaCha(key, nonce []byte, counter uint32) (*chaCha, error) {
	stream, err := chacha20.NewUnauthenticatedCipher(key, nonce)
	if err != nil {
		return nil, err
	}
	stream.SetCounter(counter)
	return &chaCha{streaming{stream}, (1<<32 - int64(counter)) * 64}, nil
}

func (c *chaCha) Update(input []byte) ([]byte, error) {
	c.left -= int64(len(input))
	if c.left < 0 {
		return nil, ossl.Gap("Overflowing the ChaCha20 counter")
	}
	return c.streaming.Update(input)
}
