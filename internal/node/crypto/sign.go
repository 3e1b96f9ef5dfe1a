package crypto

import (
	"bytes"
	"crypto"
	"hash"

	"github.com/gonode/gonode/internal/lib/digest"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/crypto/keys"
	"github.com/gonode/gonode/internal/node/crypto/ossl"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// A signer is the state of a Sign or a Verify.
type signer struct {
	stream    *stream.Stream
	algorithm crypto.Hash
	hash      hash.Hash // nil once it has been used
}

func (s *signer) OnWrite(chunks []stream.Chunk, done stream.Done) {
	for _, chunk := range chunks {
		r := s.stream.Realm
		r.Invoke(s.stream.Object, "update", buffer.New(r, chunk.Bytes()), r.String("buffer"))
	}
	done(nil)
}

func (m *module) running(s *signer) hash.Hash {
	if s.hash == nil {
		panic(m.Error("ERR_CRYPTO_INVALID_STATE", "Not initialised"))
	}
	return s.hash
}

// conclude ends a Sign or a Verify, and returns its scheme and digest.
func (m *module) conclude(s *signer, key jsbind.Value, why purpose) (keys.Scheme, []byte) {
	scheme := m.readScheme(key, why)
	sum := m.running(s).Sum(nil)
	s.hash = nil
	scheme.Hash = s.algorithm
	if scheme.Key.SignsMessages() {
		panic(m.Error("ERR_CRYPTO_UNSUPPORTED_OPERATION", "Unsupported crypto operation"))
	}
	return scheme, sum
}

func (m *module) signerClass(name string) *jsbind.Class[signer] {
	class := jsbind.NewClass[signer](m.Realm, jsbind.ClassSpec{Name: name, Length: 2, Parent: stream.Class(m.Realm, "Writable"),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			algorithm := digest.Find(m.CheckString(c.Argument(0), "algorithm"))
			if algorithm == 0 {
				panic(m.TypeError("ERR_CRYPTO_INVALID_DIGEST", "Invalid digest"))
			}
			s := &signer{algorithm: algorithm, hash: algorithm.New()}
			s.stream = stream.NewWritable(m.Realm, this, c.Argument(1), s)
		}})
	stream.Implement[*signer](m.Realm, class.Prototype)
	class.Method("update", 2, func(s *signer, c jsbind.Call) jsbind.Value {
		data := m.chunk(c.Argument(0), c.Argument(1), "data")
		m.running(s).Write(data)
		return c.This
	})
	m.exportClass(name, 2, class.Constructor)
	return class
}

func (m *module) defineSignatures() {
	m.signerClass("Sign").Method("sign", 2, func(s *signer, c jsbind.Call) jsbind.Value {
		m.checkSigningKey(c.Argument(0))
		scheme, sum := m.conclude(s, c.Argument(0), usePrivate)
		signature, err := scheme.Sign(sum)
		m.Check(err)
		return m.output(signature, c.Argument(1))
	})
	m.signerClass("Verify").Method("verify", 3, func(s *signer, c jsbind.Call) jsbind.Value {
		scheme, sum := m.conclude(s, c.Argument(0), usePublic)
		valid, err := scheme.Verify(sum, m.input(c.Argument(1), c.Argument(2), "signature"))
		m.Check(err)
		return m.Bool(valid)
	})
	m.export("sign", 4, m.eitherForm(3, m.sign))
	m.export("verify", 5, m.eitherForm(4, m.verify))
	m.exportEncryption("publicEncrypt", usePublic, keys.PaddingOAEP, keys.Encryption.PublicEncrypt)
	m.exportEncryption("privateDecrypt", usePrivate, keys.PaddingOAEP, keys.Encryption.PrivateDecrypt)
	m.exportEncryption("privateEncrypt", usePrivate, keys.PaddingPKCS1, keys.Encryption.PrivateEncrypt)
	m.exportEncryption("publicDecrypt", usePublic, keys.PaddingPKCS1, keys.Encryption.PublicDecrypt)
}

func (m *module) checkSigningKey(v jsbind.Value) {
	if !jsbind.Truthy(v) {
		panic(m.Error("ERR_CRYPTO_SIGN_KEY_REQUIRED", "No key provided to sign"))
	}
}

// readScheme reads a key along with its signing options.
func (m *module) readScheme(options jsbind.Value, why purpose) keys.Scheme {
	integer := func(name string, fallback int) int {
		v := jsbind.Get(options, name)
		if jsbind.IsUndefined(v) {
			return fallback
		}
		if !isInt32(v) {
			panic(m.InvalidArgValue("options."+name, v, "is invalid"))
		}
		return int(v.ToInteger())
	}
	scheme := keys.Scheme{Padding: integer("padding", 0), SaltLength: integer("saltLength", keys.SaltAuto)}
	if form := jsbind.Get(options, "dsaEncoding"); !jsbind.IsUndefined(form) {
		scheme.P1363 = form.String() == "ieee-p1363"
		if !scheme.P1363 && form.String() != "der" {
			panic(m.InvalidArgValue("options.dsaEncoding", form, "is invalid"))
		}
	}
	scheme.Key = m.readKey(options, why)
	if context := jsbind.Get(options, "context"); !jsbind.IsUndefined(context) {
		scheme.Context = string(m.CheckBytes(context, "options.context"))
		if len(scheme.Context) > 255 {
			panic(m.RangeError("ERR_OUT_OF_RANGE", "context string must be at most 255 bytes"))
		}
		if scheme.Context != "" && !scheme.Key.TakesContext() {
			panic(m.Error("ERR_CRYPTO_OPERATION_FAILED", "Context parameter is unsupported"))
		}
	}
	if scheme.Padding == 0 {
		scheme.Padding = keys.PaddingPKCS1
		if scheme.Key.Type == "rsa-pss" {
			scheme.Padding = keys.PaddingPSS
		}
	}
	return scheme
}

// oneShot reads the algorithm, data and key that sign and verify share. It
// returns the work of hashing the data.
func (m *module) oneShot(c jsbind.Call, why purpose) (keys.Scheme, func() ([]byte, error)) {
	var hash crypto.Hash
	if !jsbind.IsNullish(c.Argument(0)) {
		hash = m.checkDigest(c.Argument(0), "algorithm")
	}
	data := m.input(c.Argument(1), nil, "data")
	if why == usePrivate {
		m.checkSigningKey(c.Argument(2))
	}
	scheme := m.readScheme(c.Argument(2), why)
	scheme.Hash = hash
	if hash == 0 && !scheme.Key.SignsMessages() {
		scheme.Hash = crypto.SHA256
		if scheme.Key.PSS != nil {
			scheme.Hash = scheme.Key.PSS.Hash
		}
	}
	return scheme, func() ([]byte, error) {
		if hash != 0 && scheme.Key.SignsMessages() {
			return nil, ossl.InvalidDigest
		}
		return scheme.Digest(data), nil
	}
}

func (m *module) sign(c jsbind.Call) jsbind.Job {
	scheme, hash := m.oneShot(c, usePrivate)
	return m.bytesJob(func() ([]byte, error) {
		sum, err := hash()
		if err != nil {
			return nil, err
		}
		return scheme.Sign(sum)
	})
}

func (m *module) verify(c jsbind.Call) jsbind.Job {
	scheme, hash := m.oneShot(c, usePublic)
	signature, valid := bytes.Clone(m.CheckBytes(c.Argument(3), "signature")), false
	return jsbind.Job{
		Work: func() error {
			sum, err := hash()
			if err == nil {
				valid, err = scheme.Verify(sum, signature)
			}
			return err
		},
		Result: func() jsbind.Value { return m.Bool(valid) },
	}
}

func (m *module) exportEncryption(name string, why purpose, padding int, run func(keys.Encryption, []byte) ([]byte, error)) {
	m.export(name, 2, func(c jsbind.Call) jsbind.Value {
		options := c.Argument(0)
		encodingName := jsbind.Get(options, "encoding")
		e := keys.Encryption{Padding: padding, Hash: crypto.SHA1}
		if chosen := jsbind.Get(options, "padding"); jsbind.Truthy(chosen) {
			e.Padding = int(chosen.ToInteger())
		}
		if hash := jsbind.Get(options, "oaepHash"); !jsbind.IsUndefined(hash) {
			e.Hash = digest.Find(m.CheckString(hash, "key.oaepHash"))
			if e.Hash == 0 {
				panic(m.Error("ERR_OSSL_EVP_INVALID_DIGEST", "Invalid digest used"))
			}
		}
		if label := jsbind.Get(options, "oaepLabel"); !jsbind.IsUndefined(label) {
			e.Label = m.input(label, encodingName, "key.oaepLabel")
		}
		key := m.readKey(options, why)
		e.Key = key.RSA
		data := m.input(c.Argument(1), encodingName, "buffer")
		if key.Type != "rsa" {
			m.Check(ossl.WrongKeyType)
		}
		output, err := run(e, data)
		m.Check(err)
		return buffer.New(m.Realm, output)
	})
}
