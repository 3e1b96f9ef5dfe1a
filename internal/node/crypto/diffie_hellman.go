package crypto

import (
	"math/big"

	"github.com/gonode/gonode/internal/node/crypto/keys"
	"github.com/gonode/gonode/internal/node/crypto/ossl"
	"github.com/gonode/gonode/jsbind"
)

// A party is the state of a DiffieHellman or a DiffieHellmanGroup.
type party struct {
	keys.Key
	wellKnown bool
}

func (m *module) checkGroup(name string) *big.Int {
	prime := keys.GroupPrime(name)
	if prime == nil {
		panic(m.Error("ERR_CRYPTO_UNKNOWN_DH_GROUP", "Unknown DH group"))
	}
	return prime
}

// findModulus makes a safe prime that suits the generator 2. Any goroutine may call it.
func (m *module) findModulus(bits int) (*big.Int, error) {
	if bits < 512 {
		return nil, ossl.ModulusTooSmall
	}
	if bits > keys.MaxFieldBits {
		return nil, ossl.ModulusTooLarge
	}
	return keys.PrimeSearch{Bits: bits, Safe: true, Step: big.NewInt(24), Remainder: big.NewInt(23)}.Find(m.Host.Lifetime)
}

func (m *module) number(v, encodingName jsbind.Value, name string) *big.Int {
	return new(big.Int).SetBytes(m.input(v, encodingName, name))
}

func (m *module) startParty(this *jsbind.Object, c jsbind.Call) {
	prime, primeEncoding, generator, generatorEncoding := c.Argument(0), c.Argument(1), c.Argument(2), c.Argument(3)
	sized := jsbind.TypeOf(prime) == "number"
	if sized {
		m.int32(prime, "sizeOrKey", minInt32)
	} else if !m.isData(prime) {
		panic(m.InvalidArgType("sizeOrKey", prime, "number", "string", "ArrayBuffer", "Buffer", "TypedArray", "DataView"))
	}
	if _, known := encodingNamed(primeEncoding); !known && jsbind.Truthy(primeEncoding) && primeEncoding.String() != "buffer" {
		primeEncoding, generator, generatorEncoding = nil, primeEncoding, generator
	}
	p := &party{Key: keys.Key{Type: "dh", G: big.NewInt(2)}}
	switch {
	case !jsbind.Truthy(generator):
	case jsbind.TypeOf(generator) == "number":
		p.G.SetInt64(int64(m.int32(generator, "generator", minInt32)))
	case m.isData(generator):
		p.G = m.number(generator, generatorEncoding, "generator")
	default:
		panic(m.InvalidArgType("generator", generator, "number", "string", "ArrayBuffer", "Buffer", "TypedArray", "DataView"))
	}
	if p.G.Cmp(big.NewInt(2)) < 0 {
		m.Check(ossl.BadGenerator)
	}
	if sized {
		var err error
		p.P, err = m.findModulus(int(prime.ToInteger()))
		m.Check(err)
	} else {
		p.P = m.number(prime, primeEncoding, "sizeOrKey")
	}
	jsbind.Attach(this, p)
}

// checkBits is verifyError, in the bits of OpenSSL's DH_check.
func (p *party) checkBits() (bits int) {
	switch {
	case p.wellKnown:
		return 0
	case p.P.BitLen() > keys.MaxFieldBits:
		return 0x100
	case !p.P.ProbablyPrime(1):
		bits = 1
	case !new(big.Int).Rsh(p.P, 1).ProbablyPrime(1):
		bits = 2
	}
	if new(big.Int).Add(p.G, big.NewInt(1)).Cmp(p.P) >= 0 {
		bits |= 8
	}
	if p.P.BitLen() < 512 {
		bits |= 0x80
	}
	return bits
}

func (m *module) partyClass(name string, start func(*jsbind.Object, jsbind.Call)) *jsbind.Class[party] {
	class := jsbind.NewClass[party](m.Realm, jsbind.ClassSpec{Name: name, Init: start})
	present := func(n *big.Int, half string) *big.Int {
		if n == nil {
			panic(m.Error("ERR_CRYPTO_INVALID_STATE", "No %s key - did you forget to generate one?", half))
		}
		return n
	}
	reader := func(method string, read func(p *party) *big.Int) {
		class.Method(method, 1, func(p *party, c jsbind.Call) jsbind.Value { return m.output(read(p).Bytes(), c.Argument(0)) })
	}
	reader("getPrime", func(p *party) *big.Int { return p.P })
	reader("getGenerator", func(p *party) *big.Int { return p.G })
	reader("getPublicKey", func(p *party) *big.Int { return present(p.Y, "public") })
	reader("getPrivateKey", func(p *party) *big.Int { return present(p.X, "private") })
	reader("generateKeys", func(p *party) *big.Int {
		fresh, err := keys.GenerateDH(p.P, p.G)
		m.Check(err)
		if p.X == nil {
			p.X, p.Y = fresh.X, fresh.Y
		} else {
			p.Y = new(big.Int).Exp(p.G, p.X, p.P)
		}
		return p.Y
	})
	class.Getter("verifyError", func(p *party) jsbind.Value { return m.Int(p.checkBits()) })
	class.Method("computeSecret", 3, func(p *party, c jsbind.Call) jsbind.Value {
		peer := &keys.Key{Type: "dh", P: p.P, G: p.G, Y: m.number(c.Argument(0), c.Argument(1), "key")}
		if p.X == nil {
			panic(m.Error("ERR_CRYPTO_INVALID_STATE", "Cannot compute shared secret without a private key"))
		}
		secret, err := p.Agree(peer)
		m.Check(err)
		return m.output(secret, c.Argument(2))
	})
	m.exportClass(name, 1, class.Constructor)
	return class
}

func (m *module) defineDiffieHellman() {
	class := m.partyClass("DiffieHellman", m.startParty)
	class.Method("setPublicKey", 2, func(p *party, c jsbind.Call) jsbind.Value {
		p.Y = m.number(c.Argument(0), c.Argument(1), "key")
		return c.This
	})
	class.Method("setPrivateKey", 2, func(p *party, c jsbind.Call) jsbind.Value {
		p.X = m.number(c.Argument(0), c.Argument(1), "key")
		return c.This
	})
	m.partyClass("DiffieHellmanGroup", func(this *jsbind.Object, c jsbind.Call) {
		prime := m.checkGroup(m.CheckString(c.Argument(0), "name"))
		jsbind.Attach(this, &party{keys.Key{Type: "dh", P: prime, G: big.NewInt(2)}, true})
	})
	jsbind.Define(m.built, "getDiffieHellman", m.built.Get("createDiffieHellmanGroup"))
	m.export("diffieHellman", 2, m.eitherForm(1, m.agree))
}

func (m *module) agree(c jsbind.Call) jsbind.Job {
	options := m.CheckObject(c.Argument(0), "options")
	read := func(name string) *keyObject {
		key := jsbind.StateOf[keyObject](options.Get(name))
		if key == nil {
			panic(m.InvalidArgValue("options."+name, jsbind.Get(options, name), "is invalid"))
		}
		return key
	}
	own, peer := read("privateKey"), read("publicKey")
	m.checkKeyKind(own, "private")
	m.checkKeyKind(peer, "private or public")
	if t := own.Type; t != peer.Type || t != "dh" && t != "ec" && t != "x25519" && t != "x448" {
		panic(m.Error("ERR_CRYPTO_INCOMPATIBLE_KEY", "Incompatible key types for Diffie-Hellman: %s and %s", t, peer.Type))
	}
	return m.bytesJob(func() ([]byte, error) { return own.Agree(peer.Key) })
}
