package kdf

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"testing"
)

var password, salt = []byte("password"), []byte("some salt")

func expectSame(t *testing.T, inputs any, derivations ...func() ([]byte, error)) {
	t.Helper()
	want, wantErr := derivations[0]()
	got, err := derivations[1]()
	if err != nil || wantErr != nil || !bytes.Equal(got, want) {
		t.Errorf("%+v: got %x, %v; want %x, %v", inputs, got, err, want, wantErr)
	}
}

func TestPausingScryptMatchesTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		n, r, p, length := 2<<random.IntN(8), 1+random.IntN(9), 1+random.IntN(3), 1+random.IntN(100)
		expectSame(t, []int{n, r, p, length},
			func() ([]byte, error) { return Scrypt(t.Context(), password, salt, n, r, p, length) },
			func() ([]byte, error) { return pausingScrypt(t.Context(), password, salt, n, r, p, length) })
	}
}

func TestPausingArgon2MatchesTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		a := Argon2{Variant: Argon2i + Argon2Variant(random.IntN(2)), Message: password, Nonce: salt, Lanes: 1 + random.IntN(4)}
		a.Memory, a.Passes, a.Length = 8*a.Lanes+random.IntN(1<<random.IntN(12)), 1+random.IntN(3), 4+random.IntN(200)
		expectSame(t, a,
			func() ([]byte, error) { return a.Derive(t.Context()) },
			func() ([]byte, error) { return a.derivePausing(t.Context()) })
	}
}

func TestArgon2dWithASecret(t *testing.T) {
	filled := func(value byte, count int) []byte { return bytes.Repeat([]byte{value}, count) }
	// These are the inputs of the RFC's example, and Node's result.
	a := Argon2{Argon2d, filled(1, 32), filled(2, 16), filled(3, 8), filled(4, 12), 4, 32, 3, 32}
	expectSame(t, a,
		func() ([]byte, error) {
			return hex.DecodeString("512b391b6f1162975371d30919734294f868e3be3984f3c1a13a4db9fabe4acb")
		},
		func() ([]byte, error) { return a.Derive(t.Context()) })
}

func TestLongJobsEndWithTheirContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	_, fromScrypt := Scrypt(ctx, password, salt, 1<<14, 8, 1<<12, 32)
	_, fromPBKDF2 := PBKDF2(ctx, sha256.New, password, salt, 1<<30, 32)
	_, fromArgon2 := Argon2{Variant: Argon2id, Nonce: salt, Lanes: 1, Memory: 64, Passes: 1 << 30, Length: 32}.Derive(ctx)
	for i, err := range []error{fromScrypt, fromPBKDF2, fromArgon2} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("job %d: %v", i, err)
		}
	}
}
