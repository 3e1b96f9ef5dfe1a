package keys

import (
	"context"
	"math/big"
	"testing"
)

func TestMillerRabinMatchesTheLibrary(t *testing.T) {
	// Below 1,373,653, no composite passes for both of these bases.
	for odd := int64(5); odd < 20_000; odd += 2 {
		n := big.NewInt(odd)
		got := passesMillerRabin(t.Context(), n, big.NewInt(2)) && passesMillerRabin(t.Context(), n, big.NewInt(3))
		if got != n.ProbablyPrime(0) {
			t.Errorf("%d: got %v", odd, got)
		}
	}
}

func TestHugeNumbersAreTestedUntilTheContextEnds(t *testing.T) {
	mersenne := func(exponent uint) *big.Int {
		one := big.NewInt(1)
		return new(big.Int).Sub(new(big.Int).Lsh(one, exponent), one)
	}
	if !IsPrime(t.Context(), mersenne(9689), 1) || IsPrime(t.Context(), mersenne(9697), 1) {
		t.Error("of these, only 2^9689-1 is prime")
	}
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if IsPrime(ctx, mersenne(756839), 20) {
		t.Error("the test was not given up")
	}
}
