package kdf

import (
	"context"
	"crypto/hmac"
	"crypto/subtle"
	"encoding/binary"
	"hash"
)

// PBKDF2 is RFC 8018's.
func PBKDF2(ctx context.Context, newHash func() hash.Hash, password, salt []byte, iterations, length int) ([]byte, error) {
	const pauseEvery = 4096
	mac := hmac.New(newHash, password)
	key := make([]byte, length)
	var link []byte
	rounds := 0
	for block, rest := uint32(1), key; len(rest) > 0; block++ {
		link = binary.BigEndian.AppendUint32(append(link[:0], salt...), block)
		size := min(len(rest), mac.Size())
		for range iterations {
			rounds++
			if rounds%pauseEvery == 0 && pause(ctx) != nil {
				return nil, ctx.Err()
			}
			mac.Reset()
			mac.Write(link)
			link = mac.Sum(link[:0])
			subtle.XORBytes(rest[:size], rest[:size], link)
		}
		rest = rest[size:]
	}
	return key, nil
}
