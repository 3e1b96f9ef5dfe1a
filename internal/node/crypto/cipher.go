package crypto

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/crypto/ciphers"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// A cipherState is the state of a Cipheriv or a Decipheriv.
type cipherState struct {
	*module
	stream    *stream.Stream
	spec      ciphers.Spec
	engine    ciphers.Engine
	aead      ciphers.Authenticator // the engine, if it is one
	tagLength int                   // 0 unless the script chose one
	decoder   *encoding.Decoder
	ended     bool
}

func (m *module) findCipher(name string) (ciphers.Spec, bool) {
	if m.ciphers == nil {
		m.ciphers = ciphers.NewTable()
	}
	spec, found := m.ciphers[strings.ToLower(name)]
	return spec, found
}

func (m *module) checkCipher(name string) ciphers.Spec {
	spec, found := m.findCipher(name)
	if !found {
		panic(m.Error("ERR_CRYPTO_UNKNOWN_CIPHER", "Unknown cipher"))
	}
	return spec
}

func (m *module) startCipher(c jsbind.Call, encrypt bool) *cipherState {
	name, options := m.CheckString(c.Argument(0), "cipher"), c.Argument(3)
	key := m.secret(c.Argument(1), jsbind.Get(options, "encoding"), "key")
	var iv []byte
	if c.Argument(2) != jsbind.Null {
		iv = m.input(c.Argument(2), nil, "iv")
	}
	length := jsbind.Get(options, "authTagLength")
	if !jsbind.IsNullish(length) && !isUint32(length) {
		panic(m.InvalidArgValue("options.authTagLength", length, "is invalid"))
	}
	s := &cipherState{module: m, spec: m.checkCipher(name)}
	var err error
	s.engine, err = s.spec.Start(key, iv, encrypt)
	m.Check(err)
	s.aead, _ = s.engine.(ciphers.Authenticator)
	if s.aead != nil && !jsbind.IsNullish(length) {
		s.checkTagLength(int(length.ToInteger()))
		s.tagLength = int(length.ToInteger())
	} else if s.spec.Mode != "gcm" {
		s.tagLength = 16
	}
	if ccm, ok := s.engine.(*ciphers.CCM); ok {
		if jsbind.IsNullish(length) {
			panic(m.TypeError("ERR_CRYPTO_INVALID_AUTH_TAG", "authTagLength required for %s", name))
		}
		ccm.TagSize = s.tagLength
	}
	return s
}

func (s *cipherState) checkTagLength(length int) {
	valid := length >= 1 && length <= 16
	switch s.spec.Mode {
	case "gcm":
		valid = valid && (length >= 12 || length == 8 || length == 4)
	case "ccm":
		valid = valid && length >= 4 && length%2 == 0
	}
	if !valid || s.tagLength != 0 && length != s.tagLength {
		panic(s.TypeError("ERR_CRYPTO_INVALID_AUTH_TAG", "Invalid authentication tag length: %d", length))
	}
}

// declareLength takes the plaintextLength option of setAAD, which only CCM needs.
func (s *cipherState) declareLength(length jsbind.Value) {
	if !jsbind.IsNullish(length) && !isUint32(length) {
		panic(s.InvalidArgValue("options.plaintextLength", length, "is invalid"))
	}
	if ccm, ok := s.engine.(*ciphers.CCM); ok {
		if jsbind.IsNullish(length) {
			panic(s.TypeError("ERR_MISSING_ARGS", "options.plaintextLength required for CCM mode with AAD"))
		}
		s.Check(ccm.Declare(int(length.ToInteger())))
	}
}

func (s *cipherState) update(input []byte) ([]byte, error) {
	if s.ended {
		return nil, ciphers.ErrState
	}
	return s.engine.Update(input)
}

func (s *cipherState) final() ([]byte, error) {
	if s.ended {
		return nil, &jsbind.CodedError{Code: "ERR_CRYPTO_INVALID_STATE", Message: "Invalid state"}
	}
	s.ended = true
	return s.engine.Final()
}

func (s *cipherState) push(output []byte, err error) jsbind.Value {
	if err != nil {
		return s.ErrorValue(err)
	}
	s.stream.Readable.PushBytes(output)
	return nil
}

func (s *cipherState) OnTransform(chunk stream.Chunk, done stream.Done) {
	done(s.push(s.update(chunk.Bytes())))
}

func (s *cipherState) OnFlush(done stream.Done) { done(s.push(s.final())) }

// deliver decodes output, holding back a character that a later piece completes.
func (s *cipherState) deliver(output []byte, encodingName jsbind.Value) jsbind.Value {
	if !jsbind.Truthy(encodingName) || encodingName.String() == "buffer" {
		return buffer.New(s.Realm, output)
	}
	if e := buffer.CheckEncoding(s.Realm, encodingName); s.decoder == nil {
		s.decoder = encoding.NewDecoder(e)
	} else if e != s.decoder.Encoding() {
		panic(s.Error("ERR_INTERNAL_ASSERTION", "Cannot change encoding"))
	}
	buffer.CheckStringLength(s.Realm, s.decoder.Encoding(), len(output))
	text := s.decoder.Write(s.VM, output)
	if s.ended {
		return text.Concat(s.decoder.End(s.VM))
	}
	return text
}

func (m *module) checkState(valid bool, operation string) {
	if !valid {
		panic(m.Error("ERR_CRYPTO_INVALID_STATE", "Invalid state for operation %s", operation))
	}
}

func (m *module) cryptorClass(name string, encrypt bool) *jsbind.Class[cipherState] {
	class := jsbind.NewClass[cipherState](m.Realm, jsbind.ClassSpec{Name: name, Length: 4, Parent: stream.Class(m.Realm, "Transform"),
		Init: func(this *jsbind.Object, c jsbind.Call) {
			s := m.startCipher(c, encrypt)
			if options := c.Argument(3); !jsbind.IsUndefined(options) {
				s.stream = stream.NewTransform(m.Realm, this, options, s)
			}
			jsbind.AttachPartial(this, s)
		}})
	m.CompleteOnDemand(class.Prototype, func(this *jsbind.Object) {
		s := jsbind.PartialStateOf[cipherState](this)
		s.stream = stream.NewTransform(m.Realm, this, nil, s)
	})
	stream.Implement[*cipherState](m.Realm, class.Prototype)
	lightMethod(m, class, "update", 3, func(s *cipherState, c jsbind.Call) jsbind.Value {
		output, err := s.update(m.chunk(c.Argument(0), c.Argument(1), "data"))
		m.Check(err)
		return s.deliver(output, c.Argument(2))
	})
	lightMethod(m, class, "final", 1, func(s *cipherState, c jsbind.Call) jsbind.Value {
		output, err := s.final()
		m.Check(err)
		return s.deliver(output, c.Argument(0))
	})
	lightMethod(m, class, "setAutoPadding", 1, func(s *cipherState, c jsbind.Call) jsbind.Value {
		m.checkState(!s.ended, "setAutoPadding")
		if blocks, ok := s.engine.(*ciphers.Blocks); ok {
			blocks.Padding = jsbind.Truthy(c.Argument(0))
		}
		return c.This
	})
	lightMethod(m, class, "setAAD", 2, func(s *cipherState, c jsbind.Call) jsbind.Value {
		data := m.input(c.Argument(0), jsbind.Get(c.Argument(1), "encoding"), "aadbuf")
		m.checkState(s.aead != nil && !s.ended && !s.aead.Started(), "setAAD")
		s.declareLength(jsbind.Get(c.Argument(1), "plaintextLength"))
		s.aead.Data().Additional = append(s.aead.Data().Additional, data...)
		return c.This
	})
	m.exportClass(name, 4, class.Constructor)
	return class
}

func (m *module) defineCiphers() {
	lightMethod(m, m.cryptorClass("Cipheriv", true), "getAuthTag", 0, func(s *cipherState, _ jsbind.Call) jsbind.Value {
		m.checkState(s.aead != nil && s.ended && s.aead.Data().Tag != nil, "getAuthTag")
		tag := bytes.Clone(s.aead.Data().Tag)
		if s.tagLength != 0 {
			tag = tag[:s.tagLength]
		}
		return buffer.New(m.Realm, tag)
	})
	lightMethod(m, m.cryptorClass("Decipheriv", false), "setAuthTag", 2, func(s *cipherState, c jsbind.Call) jsbind.Value {
		tag := m.input(c.Argument(0), c.Argument(1), "buffer")
		m.checkState(s.aead != nil && !s.ended && s.aead.Data().Tag == nil, "setAuthTag")
		s.checkTagLength(len(tag))
		if s.tagLength == 0 && len(tag) != 16 {
			m.Deprecate("DEP0182", "Using AES-GCM authentication tags of less than 128 bits without specifying "+
				"the authTagLength option when initializing decryption is deprecated.")
		}
		s.aead.Data().Tag = bytes.Clone(tag)
		return c.This
	})
	m.export("getCiphers", 0, func(jsbind.Call) jsbind.Value { return m.Strings(slices.Sorted(maps.Keys(ciphers.NewTable()))) })
	m.export("getCipherInfo", 2, m.getCipherInfo)
}

func (m *module) getCipherInfo(c jsbind.Call) jsbind.Value {
	wanted, options := c.Argument(0), c.Argument(1)
	spec, found := ciphers.Spec{}, false
	switch jsbind.TypeOf(wanted) {
	case "string":
		spec, found = m.findCipher(wanted.String())
	case "number":
		for _, candidate := range ciphers.All() {
			if candidate.NID == m.int32(wanted, "nameOrNid", minInt32) {
				spec, found = candidate, true
			}
		}
	default:
		panic(m.InvalidArgType("nameOrNid", wanted, "string", "number"))
	}
	m.checkOptions(options)
	keySize, ivSize := m.int32Option(options, "keyLength", minInt32, spec.KeySize), m.int32Option(options, "ivLength", minInt32, spec.IVSize)
	if !found || keySize != spec.KeySize || !spec.AcceptsIV(ivSize) {
		return nil
	}
	info := m.record("mode", spec.Mode, "name", spec.Name, "nid", spec.NID)
	if spec.Mode != "stream" {
		jsbind.Define(info, "blockSize", m.Int(spec.BlockSize))
	}
	if ivSize > 0 {
		jsbind.Define(info, "ivLength", m.Int(ivSize))
	}
	jsbind.Define(info, "keyLength", m.Int(keySize))
	return info
}
