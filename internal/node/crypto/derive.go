package crypto

import (
	"crypto/hkdf"
	"fmt"
	"math"
	"slices"

	"github.com/gonode/gonode/internal/lib/kdf"
	"github.com/gonode/gonode/jsbind"
)

// maxWorkMemory caps what a derivation may ask for, since Go cannot survive a failed allocation.
const maxWorkMemory = 4 << 30

func (m *module) defineDerivations() {
	m.export("pbkdf2Sync", 5, m.SyncForm(m.pbkdf2))
	m.export("pbkdf2", 6, m.CallbackForm("callback", m.pbkdf2))
	m.exportBothForms("scrypt", 3, m.scrypt)
	m.exportBothForms("hkdf", 5, m.hkdf)
	m.exportBothForms("argon2", 2, m.argon2)
}

// derivation is bytesJob for libraries that refuse to derive nothing.
func (m *module) derivation(length int, work func() ([]byte, error)) jsbind.Job {
	m.reserveForWork(length)
	if length == 0 {
		work = func() ([]byte, error) { return nil, nil }
	}
	return m.bytesJob(work)
}

func (m *module) pbkdf2(c jsbind.Call) jsbind.Job {
	m.CheckString(c.Argument(4), "digest")
	password, salt := m.input(c.Argument(0), nil, "password"), m.input(c.Argument(1), nil, "salt")
	iterations, length := m.int32(c.Argument(2), "iterations", 1), m.int32(c.Argument(3), "keylen", 0)
	hash := m.checkDigest(c.Argument(4), "digest")
	return m.derivation(length, func() ([]byte, error) {
		return kdf.PBKDF2(m.Host.Lifetime, hash.New, password, salt, iterations, length)
	})
}

func (m *module) scrypt(c jsbind.Call) jsbind.Job {
	password, salt := m.input(c.Argument(0), nil, "password"), m.input(c.Argument(1), nil, "salt")
	length, options := m.int32(c.Argument(2), "keylen", 0), c.Argument(3)
	setting := func(short, long string, fallback int) int {
		name, value := short, jsbind.Get(options, short)
		if alias := jsbind.Get(options, long); !jsbind.IsUndefined(alias) {
			if !jsbind.IsUndefined(value) {
				panic(m.TypeError("ERR_INCOMPATIBLE_OPTION_PAIR", `Option "%s" cannot be used in combination with option "%s"`, short, long))
			}
			name, value = long, alias
		}
		if jsbind.IsUndefined(value) || m.uint32(value, name) == 0 {
			return fallback
		}
		return int(value.ToInteger())
	}
	n, r, p, limit := setting("N", "cost", 16384), setting("r", "blockSize", 8), setting("p", "parallelization", 1), 32<<20
	if v := jsbind.Get(options, "maxmem"); !jsbind.IsUndefined(v) && m.CheckInt(v, "maxmem", 0, jsbind.MaxSafeInteger) != 0 {
		limit = min(int(v.ToInteger()), maxWorkMemory)
	}
	if n < 2 || n&(n-1) != 0 {
		panic(m.RangeError("ERR_CRYPTO_INVALID_SCRYPT_PARAMS", "Invalid scrypt params"))
	}
	if r == 1 && n >= 1<<16 || 128*float64(r)*float64(n+2+p) > float64(limit) {
		panic(m.RangeError("ERR_CRYPTO_INVALID_SCRYPT_PARAMS",
			"Invalid scrypt params: error:030000AC:digital envelope routines::memory limit exceeded"))
	}
	m.reserveForWork(128 * r * (n + p))
	return m.derivation(length, func() ([]byte, error) { return kdf.Scrypt(m.Host.Lifetime, password, salt, n, r, p, length) })
}

func (m *module) hkdf(c jsbind.Call) jsbind.Job {
	m.CheckString(c.Argument(0), "digest")
	key, salt, info := m.secret(c.Argument(1), nil, "ikm"), m.input(c.Argument(2), nil, "salt"), m.input(c.Argument(3), nil, "info")
	length := m.CheckInt(c.Argument(4), "length", 0, jsbind.MaxSafeInteger)
	if len(info) > 1024 {
		panic(m.OutOfRange("info", "must not contain more than 1024 bytes", m.Int(len(info))))
	}
	hash := m.checkDigest(c.Argument(0), "digest")
	if length > 255*hash.Size() {
		panic(m.RangeError("ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length"))
	}
	var derived []byte
	return jsbind.Job{
		Work:   func() (err error) { derived, err = hkdf.Key(hash.New, key, salt, string(info), length); return err },
		Result: func() jsbind.Value { return m.arrayBuffer(derived) },
	}
}

func (m *module) argon2(c jsbind.Call) jsbind.Job {
	m.CheckString(c.Argument(0), "algorithm")
	variants := []string{kdf.Argon2d: "argon2d", kdf.Argon2i: "argon2i", kdf.Argon2id: "argon2id"}
	variant := m.CheckOneOf(c.Argument(0), "algorithm", variants...)
	parameters := m.CheckObject(c.Argument(1), "parameters")
	data := func(name string) []byte { return m.input(jsbind.Get(parameters, name), nil, "parameters."+name) }
	count := func(name string, low, high int) int {
		return m.CheckInt(jsbind.Get(parameters, name), "parameters."+name, low, high)
	}
	message, nonce := data("message"), data("nonce")
	if len(nonce) < 8 {
		panic(m.OutOfRange("parameters.nonce.byteLength", fmt.Sprintf(">= 8 && <= %d", math.MaxUint32), m.Int(len(nonce))))
	}
	lanes, length := count("parallelism", 1, 1<<24-1), count("tagLength", 4, math.MaxUint32)
	memory, passes := count("memory", 8*lanes, math.MaxUint32), count("passes", 1, math.MaxUint32)
	optional := func(name string) []byte {
		if jsbind.IsUndefined(jsbind.Get(parameters, name)) {
			return nil
		}
		return data(name)
	}
	inputs := kdf.Argon2{
		Variant: kdf.Argon2Variant(slices.Index(variants, variant)), Lanes: lanes, Memory: memory, Passes: passes, Length: length,
		Message: message, Nonce: nonce, Secret: optional("secret"), AssociatedData: optional("associatedData"),
	}
	if memory > maxWorkMemory>>10 {
		panic(m.Unsupported("Argon2 with over 4 GB"))
	}
	m.reserveForWork(1024*memory + length)
	return m.bytesJob(func() ([]byte, error) { return inputs.Derive(m.Host.Lifetime) })
}

// reserveForWork ends an embedded runtime that asks for more working memory than its limit leaves.
// Node's own limit, which the command follows, is only for the heap.
func (m *module) reserveForWork(bytes int) {
	if m.Host.NativeMemory > 0 {
		m.Engine.Objects().Reserve(float64(bytes))
	}
}
