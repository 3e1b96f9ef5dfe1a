package crypto

import (
	"context"
	"crypto/hmac"
	"crypto/subtle"
	"encoding/binary"
	"hash"
	"runtime"
)

// stretch is PBKDF2, from RFC 8018. Unlike crypto/pbkdf2 it gives up when ctx ends: one job can
// take an hour, and would outlast its runtime.
func stretch(ctx context.Context, newHash func() hash.Hash, password, salt []byte, iterations, length int) ([]byte, error) {
	const checkEvery = 4096
	mac := hmac.New(newHash, password)
	key := make([]byte, length)
	var link []byte
	for block, rest := uint32(1), key; len(rest) > 0; block++ {
		link = binary.BigEndian.AppendUint32(append(link[:0], salt...), block)
		size := min(len(rest), mac.Size())
		for i := range iterations {
			if i%checkEvery == checkEvery-1 {
				runtime.Gosched() // Loops with short callbacks come first.
			}
			if i%checkEvery == 0 && ctx.Err() != nil {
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
