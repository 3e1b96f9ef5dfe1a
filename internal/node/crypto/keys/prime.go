package keys

import (
	"context"
	"crypto/rand"
	"math/big"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

// A PrimeSearch describes a random prime.
type PrimeSearch struct {
	Bits int
	// Safe asks that (prime-1)/2 be prime too.
	Safe bool
	// The prime is Remainder modulo Step, unless that is nil.
	Step, Remainder *big.Int
}

// Find draws candidates until one fits or the context ends.
func (s PrimeSearch) Find(ctx context.Context) (*big.Int, error) {
	if s.Bits < 2 || s.Safe && s.Bits < 6 && s.Bits != 3 && s.Step == nil {
		return nil, ossl.BitsTooSmall
	}
	limit, step, scratch := new(big.Int).Lsh(big.NewInt(1), uint(s.Bits)), big.NewInt(2), new(big.Int)
	if s.Step != nil {
		step = s.Step
	}
	for ctx.Err() == nil {
		n, err := rand.Int(rand.Reader, limit)
		if err != nil {
			return nil, err
		}
		n.SetBit(n, s.Bits-1, 1)
		if s.Step != nil {
			n.Sub(n, scratch.Mod(n, s.Step)).Add(n, s.Remainder)
		} else {
			n.SetBit(n, s.Bits-2, 1).SetBit(n, 0, 1) // The product of two such primes has twice the bits.
		}
		for _, composite := range s.sieve(n, step) {
			if !composite && ctx.Err() == nil && s.accepts(ctx, n) {
				return n, nil
			}
			n.Add(n, step)
		}
	}
	return nil, ctx.Err()
}

func (s PrimeSearch) accepts(ctx context.Context, n *big.Int) bool {
	half := new(big.Int).Rsh(n, 1)
	if n.BitLen() != s.Bits || s.Safe && half.Bit(0) == 0 {
		return false
	}
	return IsPrime(ctx, n, 0) && (!s.Safe || IsPrime(ctx, half, 20)) && IsPrime(ctx, n, 20)
}

// IsPrime is n.ProbablyPrime(rounds), except that for a number so large that one round takes
// seconds it says no once the context ends.
func IsPrime(ctx context.Context, n *big.Int, rounds int) bool {
	if n.BitLen() <= 8192 {
		return n.ProbablyPrime(rounds)
	}
	for factor := int64(2); factor < 1000; factor++ {
		if new(big.Int).Mod(n, big.NewInt(factor)).Sign() == 0 {
			return false
		}
	}
	for range max(rounds, 1) {
		base, err := rand.Int(rand.Reader, new(big.Int).Sub(n, big.NewInt(3)))
		if err != nil || !passesMillerRabin(ctx, n, base.Add(base, big.NewInt(2))) {
			return false
		}
	}
	return true
}

// passesMillerRabin raises base to n-1 a bit at a time. For a prime, the power is 1 or -1 when only
// the exponent's trailing zeros are left, or becomes -1 before the last of them.
func passesMillerRabin(ctx context.Context, n, base *big.Int) bool {
	one, power := big.NewInt(1), big.NewInt(1)
	minusOne := new(big.Int).Sub(n, one)
	zeros := int(minusOne.TrailingZeroBits())
	for bit := minusOne.BitLen() - 1; bit > 0 && ctx.Err() == nil; bit-- {
		power.Mul(power, power).Mod(power, n)
		if minusOne.Bit(bit) == 1 {
			power.Mul(power, base).Mod(power, n)
		}
		if bit == zeros && power.Cmp(one) == 0 || bit <= zeros && power.Cmp(minusOne) == 0 {
			return true
		}
	}
	return false
}

// sieve marks which of start, start+step and so on have a small factor, or have one
// in their half. Only large safe primes are rare enough to repay that.
func (s PrimeSearch) sieve(start, step *big.Int) []bool {
	if !s.Safe || s.Bits < 256 {
		return []bool{false}
	}
	marks, notPrime := make([]bool, 1<<16), make([]bool, min(s.Bits, 4096)<<8)
	prime, inverse, scratch := new(big.Int), new(big.Int), new(big.Int)
	for p := 3; p < len(notPrime); p += 2 {
		if notPrime[p] {
			continue
		}
		for multiple := p * p; multiple < len(notPrime); multiple += p {
			notPrime[multiple] = true
		}
		if inverse.ModInverse(step, prime.SetInt64(int64(p))) == nil {
			continue
		}
		offset := p - int(scratch.Mod(start, prime).Int64())
		for residue := range 2 {
			for i := (offset + residue) * int(inverse.Int64()) % p; i < len(marks); i += p {
				marks[i] = true
			}
		}
	}
	return marks
}
