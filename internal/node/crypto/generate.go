package crypto

import (
	"crypto"
	"math"
	"math/big"

	"github.com/gonode/gonode/internal/lib/digest"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/crypto/keys"
	"github.com/gonode/gonode/internal/node/crypto/ossl"
	"github.com/gonode/gonode/jsbind"
)

// A maker does the slow part of generating a key.
type maker = func() (*keys.Key, error)

func (m *module) defineGenerators() {
	m.exportBothForms("generateKey", 2, m.generateKey)
	m.exportBothForms("generatePrime", 2, m.generatePrime)
	m.exportBothForms("checkPrime", 1, m.checkPrime)
	m.export("generateKeyPairSync", 2, m.SyncForm(m.generateKeyPair))
	pair := m.export("generateKeyPair", 3, func(c jsbind.Call) jsbind.Value {
		last := min(max(len(c.Arguments)-1, 1), 2)
		callback := m.CheckFunc(c.Argument(last), "callback")
		c.Arguments = c.Arguments[:last]
		m.Submit(m.generateKeyPair(c).Holding(callback), func(failure, result jsbind.Value) {
			if failure != nil {
				callback.Call(jsbind.Undefined, failure)
			} else {
				callback.Call(jsbind.Undefined, jsbind.Null, jsbind.Get(result, "publicKey"), jsbind.Get(result, "privateKey"))
			}
		})
		return nil
	})
	jsbind.DefineSymbol(pair, m.SymbolFor("nodejs.util.promisify.customArgs"), m.Strings([]string{"publicKey", "privateKey"}))
}

func (m *module) generateKey(c jsbind.Call) jsbind.Job {
	kind, length := m.CheckString(c.Argument(0), "type"), jsbind.Get(m.CheckObject(c.Argument(1), "options"), "length")
	switch bits := length.ToFloat(); {
	case kind == "hmac":
		m.int32(length, "options.length", 8)
	case kind != "aes":
		panic(m.InvalidArgValue("type", c.Argument(0), "must be a supported key type"))
	case !isInt32(length) || bits != 128 && bits != 192 && bits != 256:
		panic(m.InvalidArgValue("options.length", length, "must be one of: 128, 192, 256"))
	}
	key := &keyObject{secret: make([]byte, length.ToInteger()/8)}
	return jsbind.Job{Work: func() error { fill(key.secret); return nil }, Result: func() jsbind.Value { return m.wrapKey(key) }}
}

func (m *module) generateKeyPair(c jsbind.Call) jsbind.Job {
	kind, options := m.CheckString(c.Argument(0), "type"), c.Argument(1)
	format := func(name string, private bool) keys.Format {
		v := jsbind.Get(options, name)
		if jsbind.IsNullish(v) {
			return keys.Format{}
		}
		if jsbind.TypeOf(v) != "object" {
			panic(m.InvalidArgValue("options."+name, v, "is invalid"))
		}
		return m.outputFormat(v, "options."+name, kind, private)
	}
	publicFormat, privateFormat := format("publicKeyEncoding", false), format("privateKeyEncoding", true)
	m.checkOptions(options)
	generate := m.makerOf(kind, options)
	var key *keys.Key
	return jsbind.Job{
		Work: func() (err error) { key, err = generate(); return err },
		Result: func() jsbind.Value {
			return m.record("publicKey", m.writeKey(key.PublicKey(), publicFormat), "privateKey", m.writeKey(key, privateFormat))
		},
	}
}

func (m *module) makerOf(kind string, options jsbind.Value) maker {
	switch kind {
	case "rsa", "rsa-pss":
		return m.rsaMaker(kind, m.CheckObject(options, "options"))
	case "dh":
		return m.dhMaker(m.CheckObject(options, "options"))
	case "dsa":
		bits, divisorBits := m.uint32(jsbind.Get(m.CheckObject(options, "options"), "modulusLength"), "options.modulusLength"), -1
		if v := jsbind.Get(options, "divisorLength"); !jsbind.IsNullish(v) {
			divisorBits = m.int32(v, "options.divisorLength", 0)
		}
		return func() (*keys.Key, error) { return keys.GenerateDSA(bits, divisorBits) }
	case "ec":
		name := m.CheckString(jsbind.Get(m.CheckObject(options, "options"), "namedCurve"), "options.namedCurve")
		if form := jsbind.Get(options, "paramEncoding"); form.String() == "explicit" {
			panic(m.Unsupported("A key with explicit curve parameters"))
		} else if !jsbind.IsNullish(form) && form.String() != "named" {
			panic(m.InvalidArgValue("options.paramEncoding", form, "is invalid"))
		}
		return m.checkCurve(name).Generate
	}
	if !keys.IsPlain(kind) {
		panic(m.InvalidArgValue("type", m.String(kind), "must be a supported key type"))
	}
	return func() (*keys.Key, error) { return keys.GeneratePlain(kind) }
}

func (m *module) rsaMaker(kind string, options jsbind.Value) maker {
	bits, exponent := m.uint32(jsbind.Get(options, "modulusLength"), "options.modulusLength"), 65537
	if v := jsbind.Get(options, "publicExponent"); !jsbind.IsNullish(v) {
		exponent = m.uint32(v, "options.publicExponent")
	}
	var limits *keys.Restrictions
	if kind == "rsa-pss" {
		limits = m.readRestrictions(options)
	}
	return func() (*keys.Key, error) {
		key, err := keys.GenerateRSA(m.Host.Lifetime, bits, exponent)
		if err == nil {
			key.Type, key.PSS = kind, limits
		}
		return key, err
	}
}

func (m *module) readRestrictions(options jsbind.Value) *keys.Restrictions {
	salt, restricted := m.int32Option(options, "saltLength", 0, -1), false
	hash := func(name, oldName, label string, fallback crypto.Hash) crypto.Hash {
		v := jsbind.Get(options, name)
		if old := jsbind.Get(options, oldName); !jsbind.IsUndefined(old) {
			m.Warn(`"options.`+oldName+`" is deprecated, use "options.`+name+`" instead.`, "DeprecationWarning", "DEP0154")
			m.CheckString(old, "options."+oldName)
			if jsbind.Truthy(v) && !v.StrictEquals(old) {
				panic(m.InvalidArgValue("options."+oldName, old, "is invalid"))
			}
			v = old
		}
		if jsbind.IsUndefined(v) {
			return fallback
		}
		found := digest.Find(m.CheckString(v, "options."+name))
		restricted = true
		if keys.HashOIDs()[found] == "" {
			panic(m.TypeError("ERR_CRYPTO_INVALID_DIGEST", "Invalid %s: %s", label, v.String()))
		}
		return found
	}
	limits := &keys.Restrictions{Hash: hash("hashAlgorithm", "hash", "digest", crypto.SHA1), SaltLength: salt}
	limits.MaskHash = hash("mgf1HashAlgorithm", "mgf1Hash", "MGF1 digest", limits.Hash)
	if salt < 0 && !restricted {
		return nil
	} else if salt < 0 {
		limits.SaltLength = limits.Hash.Size()
	}
	return limits
}

func (m *module) dhMaker(options jsbind.Value) maker {
	given := func(name string) bool { return !jsbind.IsNullish(jsbind.Get(options, name)) }
	for _, pair := range [][2]string{{"group", "prime"}, {"group", "primeLength"}, {"group", "generator"}, {"prime", "primeLength"}} {
		if given(pair[0]) && given(pair[1]) {
			panic(m.TypeError("ERR_INCOMPATIBLE_OPTION_PAIR", `Option "%s" cannot be used in combination with option "%s"`, pair[0], pair[1]))
		}
	}
	var prime *big.Int
	bits, generator := 0, big.NewInt(2)
	switch {
	case given("group"):
		prime = m.checkGroup(m.CheckString(jsbind.Get(options, "group"), "options.group"))
	case given("prime"):
		prime = new(big.Int).SetBytes(m.CheckBytes(jsbind.Get(options, "prime"), "options.prime"))
	case given("primeLength"):
		bits = m.int32Option(options, "primeLength", 0, 0)
	default:
		panic(m.TypeError("ERR_MISSING_OPTION", "At least one of the group, prime, or primeLength options is required"))
	}
	if given("generator") {
		generator.SetInt64(int64(m.int32Option(options, "generator", 0, 2)))
	}
	return func() (key *keys.Key, err error) {
		if prime == nil {
			prime, err = m.findModulus(bits)
			if err != nil {
				return nil, err
			}
		}
		return keys.GenerateDH(prime, generator)
	}
}

// checkBig accepts a bigint or big-endian bytes.
func (m *module) checkBig(v jsbind.Value, name string) *big.Int {
	if jsbind.TypeOf(v) == "bigint" {
		n := v.Export().(*big.Int)
		if n.Sign() < 0 {
			panic(m.OutOfRange(name, ">= 0", v))
		}
		return n
	}
	data, ok := buffer.Memory(m.Realm, v)
	if !ok {
		panic(m.InvalidArgType(name, v, "ArrayBuffer", "TypedArray", "Buffer", "DataView", "bigint"))
	}
	return new(big.Int).SetBytes(data)
}

// maxPrimeBits is far past what could be tested in a lifetime.
const maxPrimeBits = 1 << 24

func (m *module) generatePrime(c jsbind.Call) jsbind.Job {
	search, options := keys.PrimeSearch{Bits: m.int32(c.Argument(0), "size", 1)}, c.Argument(1)
	m.checkOptions(options)
	asBigInt := m.BoolOption(options, "bigint", false)
	search.Safe, search.Remainder = m.BoolOption(options, "safe", false), big.NewInt(1)
	if search.Safe {
		search.Remainder.SetInt64(3)
	}
	if add := jsbind.Get(options, "add"); !jsbind.IsUndefined(add) {
		search.Step = m.checkBig(add, "options.add")
		if search.Step.BitLen() > search.Bits || search.Step.Sign() == 0 {
			panic(m.RangeError("ERR_OUT_OF_RANGE", "invalid options.add"))
		}
	}
	if rem := jsbind.Get(options, "rem"); !jsbind.IsUndefined(rem) {
		search.Remainder = m.checkBig(rem, "options.rem")
		if search.Step != nil && search.Remainder.Cmp(search.Step) >= 0 {
			panic(m.RangeError("ERR_OUT_OF_RANGE", "invalid options.rem"))
		}
	}
	m.checkPrimeSize(search.Bits)
	var prime *big.Int
	return jsbind.Job{
		Work: func() (err error) { prime, err = search.Find(m.Host.Lifetime); return err },
		Result: func() jsbind.Value {
			if asBigInt {
				return m.VM.ToValue(prime)
			}
			return m.arrayBuffer(prime.Bytes())
		},
	}
}

func (m *module) checkPrimeSize(bits int) {
	if bits > maxPrimeBits {
		m.Check(ossl.NumberTooLong)
	}
}

func (m *module) checkPrime(c jsbind.Call) jsbind.Job {
	candidate, prime := m.checkBig(c.Argument(0), "candidate"), false
	m.checkOptions(c.Argument(1))
	rounds := max(m.IntOption(c.Argument(1), "checks", 0, 0, math.MaxInt32), 20)
	m.checkPrimeSize(candidate.BitLen())
	return jsbind.Job{
		Work:   func() error { prime = keys.IsPrime(m.Host.Lifetime, candidate, min(rounds, 128)); return nil },
		Result: func() jsbind.Value { return m.Bool(prime) },
	}
}
