// Package digest finds Go's hash functions by the names that OpenSSL gives them.
package digest

import (
	"crypto"
	_ "crypto/md5" // These register themselves with package crypto.
	_ "crypto/sha1"
	_ "crypto/sha256"
	"crypto/sha3"
	_ "crypto/sha512"
	"encoding"
	"hash"
	"strings"

	_ "golang.org/x/crypto/blake2b"
	_ "golang.org/x/crypto/blake2s"
	"golang.org/x/crypto/ripemd160" //nolint:staticcheck // Old, but scripts still ask for it.
)

// Names lists the names that Find knows, in order.
func Names() []string {
	return strings.Fields(`RSA-MD5 RSA-RIPEMD160 RSA-SHA1 RSA-SHA1-2 RSA-SHA224 RSA-SHA256 RSA-SHA3-224 RSA-SHA3-256
		RSA-SHA3-384 RSA-SHA3-512 RSA-SHA384 RSA-SHA512 RSA-SHA512/224 RSA-SHA512/256 blake2b512 blake2s256 md5
		md5WithRSAEncryption ripemd ripemd160 rmd160 sha1 sha1WithRSAEncryption sha224 sha224WithRSAEncryption sha256
		sha256WithRSAEncryption sha3-224 sha3-256 sha3-384 sha3-512 sha384 sha384WithRSAEncryption sha512 sha512-224
		sha512-256 sha512WithRSAEncryption shake128 shake256`)
}

// Find returns the hash of fixed size that has a name, or 0.
func Find(name string) crypto.Hash {
	switch strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(name), "rsa-"), "withrsaencryption") {
	case "sha256", "sha-256", "sha2-256":
		return crypto.SHA256
	case "sha1", "sha-1", "sha1-2", "dss1":
		return crypto.SHA1
	case "md5":
		return crypto.MD5
	case "sha224", "sha-224", "sha2-224":
		return crypto.SHA224
	case "sha384", "sha-384", "sha2-384":
		return crypto.SHA384
	case "sha512", "sha-512", "sha2-512":
		return crypto.SHA512
	case "sha512-224", "sha512/224", "sha-512/224":
		return crypto.SHA512_224
	case "sha512-256", "sha512/256", "sha-512/256":
		return crypto.SHA512_256
	case "sha3-224":
		return crypto.SHA3_224
	case "sha3-256":
		return crypto.SHA3_256
	case "sha3-384":
		return crypto.SHA3_384
	case "sha3-512":
		return crypto.SHA3_512
	case "blake2b512":
		return crypto.BLAKE2b_512
	case "blake2s256":
		return crypto.BLAKE2s_256
	case "ripemd160", "ripemd", "rmd160", "ripemd-160":
		return crypto.RIPEMD160
	}
	return 0
}

// New starts the named hash, which may be a *Shake. It returns nil if there is none.
func New(name string) hash.Hash {
	switch found := Find(name); found {
	case 0:
	case crypto.RIPEMD160:
		return ripemd160.New()
	default:
		return found.New()
	}
	switch strings.ToLower(name) {
	case "shake128", "shake-128":
		return &Shake{*sha3.NewSHAKE128(), 16}
	case "shake256", "shake-256":
		return &Shake{*sha3.NewSHAKE256(), 32}
	}
	return nil
}

// Copy returns a second hash in the same state, or nil if h cannot be copied.
func Copy(h hash.Hash, name string) hash.Hash {
	source, ok := h.(encoding.BinaryMarshaler)
	if !ok {
		return nil
	}
	second := New(name)
	state, err := source.MarshalBinary()
	if err != nil || second.(encoding.BinaryUnmarshaler).UnmarshalBinary(state) != nil {
		return nil
	}
	return second
}

// A Shake is a hash whose length can be chosen.
type Shake struct {
	sha3.SHAKE
	Length int
}

// Size implements hash.Hash.
func (s *Shake) Size() int { return s.Length }

// Sum implements hash.Hash.
func (s *Shake) Sum(b []byte) []byte {
	state, sum := s.SHAKE, make([]byte, s.Length)
	_, _ = state.Read(sum) // It cannot fail.
	return append(b, sum...)
}
