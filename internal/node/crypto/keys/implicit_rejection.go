package keys

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"math/bits"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// pkcs1Overhead is two bytes of header, at least eight of padding, and a zero.
const pkcs1Overhead = 11

// decryptPKCS1 never says that the padding was wrong, which would let a peer decrypt anything. It
// answers instead with a message that only the key's holder can predict: OpenSSL's implicit
// rejection. Nothing here may branch on the decrypted block.
func (e Encryption) decryptPKCS1(ciphertext []byte) ([]byte, error) {
	size := e.Key.Size()
	if size < pkcs1Overhead {
		return nil, ossl.IllegalPadding
	}
	block, err := e.raisePrivate(ciphertext)
	if err != nil {
		return nil, err
	}
	decoy, decoyLength := e.decoyFor(ciphertext)

	separator, searching := 0, 1
	for i := 2; i < size; i++ {
		isSeparator := searching & subtle.ConstantTimeByteEq(block[i], 0)
		separator = subtle.ConstantTimeSelect(isSeparator, i, separator)
		searching ^= isSeparator
	}
	valid := subtle.ConstantTimeCompare(block[:2], []byte{0, 2}) & subtle.ConstantTimeLessOrEq(pkcs1Overhead-1, separator)
	subtle.ConstantTimeCopy(valid, decoy, block)
	return decoy[subtle.ConstantTimeSelect(valid, separator+1, size-decoyLength):], nil
}

// decoyFor returns a block of the key's size, and how much of its end is the message.
func (e Encryption) decoyFor(ciphertext []byte) (block []byte, length int) {
	const candidates = 128

	size, secret := e.Key.Size(), sha256.Sum256(e.privateExponent())
	mac := hmac.New(sha256.New, secret[:])
	mac.Write(make([]byte, size-len(ciphertext)))
	mac.Write(ciphertext)
	key := mac.Sum(nil)

	longest := size - pkcs1Overhead
	mask := 1<<bits.Len(uint(longest+1)) - 1
	lengths := expand(key, "length", 2*candidates)
	for i := range candidates {
		candidate := int(binary.BigEndian.Uint16(lengths[2*i:])) & mask
		length = subtle.ConstantTimeSelect(subtle.ConstantTimeLessOrEq(candidate, longest), candidate, length)
	}
	return expand(key, "message", size), length
}

// expand is the scheme's pseudo-random function.
func expand(key []byte, label string, size int) (output []byte) {
	for counter := uint16(0); len(output) < size; counter++ {
		mac := hmac.New(sha256.New, key)
		mac.Write(binary.BigEndian.AppendUint16(nil, counter))
		mac.Write([]byte(label))
		mac.Write(binary.BigEndian.AppendUint16(nil, uint16(size*8)))
		output = mac.Sum(output)
	}
	return output[:size]
}
