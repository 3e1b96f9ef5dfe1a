package kdf

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"slices"

	"golang.org/x/crypto/salsa20/salsa" //nolint:staticcheck // scrypt is defined on this core.
	"golang.org/x/crypto/scrypt"
)

// Scrypt is RFC 7914's, with that document's n, r and p. n must be a power of two.
func Scrypt(ctx context.Context, password, salt []byte, n, r, p, length int) ([]byte, error) {
	const aboutASecond = 1 << 22
	if float64(n)*float64(r)*float64(p) <= aboutASecond {
		return scrypt.Key(password, salt, n, r, p, length)
	}
	return pausingScrypt(ctx, password, salt, n, r, p, length)
}

func pausingScrypt(ctx context.Context, password, salt []byte, n, r, p, length int) ([]byte, error) {
	size := 128 * r
	blocks, err := PBKDF2(ctx, sha256.New, password, salt, 1, p*size)
	if err != nil {
		return nil, err
	}
	table, mixed := make([]byte, n*size), make([]byte, size)
	pauseEvery := max(1, 1<<14/r)
	for block := range slices.Chunk(blocks, size) {
		for step := range 2 * n {
			if step%pauseEvery == 0 && pause(ctx) != nil {
				return nil, ctx.Err()
			}
			if step < n {
				entry := table[step*size:][:size]
				copy(entry, block)
				mixBlock(block, entry)
			} else {
				chosen := int(binary.LittleEndian.Uint32(block[size-64:])) & (n - 1)
				subtle.XORBytes(mixed, block, table[chosen*size:][:size])
				mixBlock(block, mixed)
			}
		}
	}
	return PBKDF2(ctx, sha256.New, password, blocks, 1, length)
}

// mixBlock is scryptBlockMix. The results for even pieces go first, and then those for odd ones.
func mixBlock(to, from []byte) {
	previous, input := (*[64]byte)(from[len(from)-64:]), new([64]byte)
	for piece := range len(from) / 64 {
		subtle.XORBytes(input[:], previous[:], from[piece*64:][:64])
		previous = (*[64]byte)(to[piece/2*64+piece%2*len(to)/2:])
		salsa.Core208(previous, input)
	}
}
