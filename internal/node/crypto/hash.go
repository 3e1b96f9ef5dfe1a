package crypto

import (
	"bytes"
	"crypto"
	"crypto/hmac"
	"hash"
	"math"

	"github.com/gonode/gonode/internal/lib/digest"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// A hasher is the state of a Hash or an Hmac.
type hasher struct {
	stream *stream.Stream
	hash   hash.Hash
	name   string
	sum    []byte // set once the input has ended
	spent  bool   // digest has been called
}

func (h *hasher) finish() []byte {
	if h.sum == nil {
		h.sum = h.hash.Sum(make([]byte, 0, h.hash.Size()))
	}
	return bytes.Clone(h.sum)
}

func (h *hasher) OnTransform(chunk stream.Chunk, done stream.Done) {
	h.hash.Write(chunk.Bytes())
	done(nil)
}

func (h *hasher) OnFlush(done stream.Done) {
	h.stream.Readable.PushBytes(h.finish())
	done(nil)
}

func (m *module) checkNotSpent(h *hasher) {
	if h.spent {
		panic(m.Error("ERR_CRYPTO_HASH_FINALIZED", "Digest already called"))
	}
}

// checkDigest accepts the name of a hash of fixed size.
func (m *module) checkDigest(v jsbind.Value, name string) crypto.Hash {
	found := digest.Find(m.CheckString(v, name))
	if found == 0 {
		panic(m.TypeError("ERR_CRYPTO_INVALID_DIGEST", "Invalid digest: %s", v.String()))
	}
	return found
}

// setLength applies the outputLength option, and reports whether the hash allows it.
func (m *module) setLength(h hash.Hash, length jsbind.Value, name string) bool {
	shake, variable := h.(*digest.Shake)
	if jsbind.IsUndefined(length) {
		if variable && m.Host.HasFlag("pending-deprecation") {
			m.Deprecate("DEP0198", "Creating SHAKE128/256 digests without an explicit options.outputLength is deprecated.")
		}
		return true
	}
	size := m.CheckInt(length, name, 0, math.MaxUint32)
	if variable {
		shake.Length = size
	}
	return size == h.Size()
}

func (m *module) hasherClass(name, deprecation string, start func(c jsbind.Call) (*hasher, jsbind.Value)) *jsbind.Class[hasher] {
	prepare := func(this *jsbind.Object, c jsbind.Call) *jsbind.Object {
		h, options := start(c)
		if !jsbind.IsUndefined(options) {
			h.stream = stream.NewTransform(m.Realm, this, options, h)
		}
		jsbind.AttachPartial(this, h)
		return this
	}
	class := jsbind.NewClass[hasher](m.Realm, jsbind.ClassSpec{Name: name, Length: 2, Parent: stream.Class(m.Realm, "Transform"),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			m.Deprecate(deprecation, "crypto."+name+" constructor is deprecated.")
			prepare(this, c)
		}})
	stream.Implement[*hasher](m.Realm, class.Prototype)
	m.CompleteOnDemand(class.Prototype, func(this *jsbind.Object) {
		h := jsbind.PartialStateOf[hasher](this)
		h.stream = stream.NewTransform(m.Realm, this, nil, h)
	})
	lightMethod(m, class, "update", 2, func(h *hasher, c jsbind.Call) jsbind.Value {
		m.checkNotSpent(h)
		h.hash.Write(m.chunk(c.Argument(0), c.Argument(1), "data"))
		return c.This
	})
	jsbind.Define(m.built, name, class.Constructor)
	m.export("create"+name, 2, func(c jsbind.Call) jsbind.Value { return prepare(class.Blank(), c) })
	return class
}

func (m *module) startHash(c jsbind.Call) (*hasher, jsbind.Value) {
	h := new(hasher)
	if original := jsbind.PartialStateOf[hasher](c.Argument(0)); original != nil && original.name != "" {
		h.name = original.name
		h.hash = digest.Copy(original.hash, h.name)
		if h.hash == nil {
			panic(m.Unsupported("Copying a " + h.name + " hash"))
		}
	} else {
		h.name = m.CheckString(c.Argument(0), "algorithm")
		h.hash = digest.New(h.name)
		if h.hash == nil {
			panic(m.NewError("Error", "Digest method not supported"))
		}
	}
	if !m.setLength(h.hash, jsbind.Get(c.Argument(1), "outputLength"), "options.outputLength") {
		panic(m.Error("ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH", "error:030000B2:digital envelope routines::not XOF or invalid length"))
	}
	return h, c.Argument(1)
}

func (m *module) startHmac(c jsbind.Call) (*hasher, jsbind.Value) {
	m.CheckString(c.Argument(0), "hmac")
	key := m.secret(c.Argument(1), jsbind.Get(c.Argument(2), "encoding"), "key")
	return &hasher{hash: hmac.New(m.checkDigest(c.Argument(0), "hmac").New, key)}, c.Argument(2)
}

func (m *module) defineHashes() {
	encodingOf := func(c jsbind.Call) jsbind.Value {
		if jsbind.Truthy(c.Argument(0)) {
			return m.ToString(c.Argument(0))
		}
		return nil
	}
	plain := m.hasherClass("Hash", "DEP0179", m.startHash)
	lightMethod(m, plain, "digest", 1, func(h *hasher, c jsbind.Call) jsbind.Value {
		m.checkNotSpent(h)
		name := encodingOf(c)
		h.spent = true
		return m.output(h.finish(), name)
	})
	lightMethod(m, plain, "copy", 1, func(h *hasher, c jsbind.Call) jsbind.Value {
		m.checkNotSpent(h)
		return m.Invoke(m.built, "createHash", c.This, c.Argument(0))
	})
	lightMethod(m, m.hasherClass("Hmac", "DEP0181", m.startHmac), "digest", 1, func(h *hasher, c jsbind.Call) jsbind.Value {
		name := encodingOf(c)
		if h.spent {
			return m.output(nil, name)
		}
		h.spent = true
		return m.output(h.finish(), name)
	})
	m.export("hash", 3, m.hashOnce)
	m.export("getHashes", 0, func(jsbind.Call) jsbind.Value { return m.Strings(digest.Names()) })
}

func (m *module) hashOnce(c jsbind.Call) jsbind.Value {
	name, data := m.CheckString(c.Argument(0), "algorithm"), m.chunk(c.Argument(1), nil, "input")
	format, length := c.Argument(2), jsbind.Undefined
	if !jsbind.IsUndefined(format) && jsbind.TypeOf(format) != "string" {
		options := m.CheckObject(format, "options")
		format, length = jsbind.Get(options, "outputEncoding"), jsbind.Get(options, "outputLength")
	}
	if jsbind.IsUndefined(format) {
		format = m.String("hex")
	} else if _, known := encodingNamed(format); !known && m.CheckString(format, "outputEncoding") != "buffer" {
		panic(m.InvalidArgValue("outputEncoding", format, "is invalid"))
	}
	h := digest.New(name)
	if h == nil {
		panic(m.Error("ERR_OSSL_EVP_UNSUPPORTED", "Digest method %s is not supported", name))
	}
	if !m.setLength(h, length, "outputLength") {
		panic(m.NewError("Error", "Output length "+length.String()+" is invalid for "+name+", which does not support XOF"))
	}
	h.Write(data)
	return m.output(h.Sum(nil), format)
}
