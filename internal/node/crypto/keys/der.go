package keys

import (
	"crypto"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"math/big"
	"strconv"
	"strings"

	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

const (
	oidRSA  = "1.2.840.113549.1.1.1"
	oidMGF1 = "1.2.840.113549.1.1.8"
	oidPSS  = "1.2.840.113549.1.1.10"
	oidDSA  = "1.2.840.10040.4.1"
	oidEC   = "1.2.840.10045.2.1"
	oidDH   = "1.2.840.113549.1.3.1"
)

type (
	algorithm = pkix.AlgorithmIdentifier

	publicKeyInfo struct {
		Algorithm algorithm
		Key       asn1.BitString
	}
	privateKeyInfo struct {
		Version   int
		Algorithm algorithm
		Key       []byte
	}
	ecPrivateKey struct {
		Version int
		Scalar  []byte
		Curve   asn1.ObjectIdentifier `asn1:"optional,explicit,tag:0"`
		Point   asn1.BitString        `asn1:"optional,explicit,tag:1"`
	}
	pssParameters struct {
		Hash       algorithm `asn1:"optional,explicit,tag:0"`
		Mask       algorithm `asn1:"optional,explicit,tag:1"`
		SaltLength int       `asn1:"optional,explicit,tag:2,default:20"`
	}
)

func oid(dotted string) (id asn1.ObjectIdentifier) {
	for part := range strings.SplitSeq(dotted, ".") {
		n, _ := strconv.Atoi(part)
		id = append(id, n)
	}
	return id
}

// encode marshals a value of this package's making, which cannot fail.
func encode[T any](value T) []byte {
	der, _ := asn1.Marshal(value)
	return der
}

func decode[T any](der []byte) (value T, ok bool) {
	_, err := asn1.Unmarshal(der, &value)
	return value, err == nil
}

func identify(dotted string, parameters []byte) algorithm {
	return algorithm{Algorithm: oid(dotted), Parameters: asn1.RawValue{FullBytes: parameters}}
}

func bitString(data []byte) asn1.BitString {
	return asn1.BitString{Bytes: data, BitLength: 8 * len(data)}
}

// HashOIDs maps the hashes that a PSS key may name to their identifiers.
func HashOIDs() map[crypto.Hash]string {
	const nist = "2.16.840.1.101.3.4.2."
	return map[crypto.Hash]string{
		crypto.SHA1: "1.3.14.3.2.26", crypto.SHA256: nist + "1", crypto.SHA384: nist + "2", crypto.SHA512: nist + "3",
		crypto.SHA224: nist + "4", crypto.SHA512_224: nist + "5", crypto.SHA512_256: nist + "6",
	}
}

// hashIn finds an algorithm in a table. An absent one is SHA-1 and an unknown one 0.
func hashIn(table map[crypto.Hash]string, a algorithm) crypto.Hash {
	if a.Algorithm == nil {
		return crypto.SHA1
	}
	for hash, id := range table {
		if id == a.Algorithm.String() {
			return hash
		}
	}
	return 0
}

func (r *Restrictions) encode() []byte {
	if r == nil {
		return nil
	}
	parameters := pssParameters{SaltLength: r.SaltLength}
	if r.Hash != crypto.SHA1 {
		parameters.Hash = identify(HashOIDs()[r.Hash], asn1.NullBytes)
	}
	if r.MaskHash != crypto.SHA1 {
		parameters.Mask = identify(oidMGF1, encode(identify(HashOIDs()[r.MaskHash], asn1.NullBytes)))
	}
	return encode(parameters)
}

// parts returns what SPKI and PKCS#8 hold: the algorithm and one half of the key.
func (k *Key) parts(private bool) (algorithm, []byte) {
	switch k.Type {
	case "rsa":
		return identify(oidRSA, asn1.NullBytes), k.pkcs1(private)
	case "rsa-pss":
		return identify(oidPSS, k.PSS.encode()), k.pkcs1(private)
	case "ec":
		id := identify(oidEC, encode(oid(k.Curve.oid)))
		if private {
			return id, k.sec1(nil)
		}
		return id, k.Point("uncompressed")
	case "dsa", "dh":
		id := identify(oidDH, encode([]*big.Int{k.P, k.G}))
		if k.Type == "dsa" {
			id = identify(oidDSA, encode([]*big.Int{k.P, k.Q, k.G}))
		}
		if private {
			return id, encode(k.X)
		}
		return id, encode(k.Y)
	}
	t, _ := findPlain(k.Type)
	if private && t.quantum() {
		return identify(t.oid, nil), k.quantumPrivate()
	} else if private {
		return identify(t.oid, nil), encode(k.Secret)
	}
	return identify(t.oid, nil), k.Public
}

func (k *Key) pkcs1(private bool) []byte {
	if private {
		return x509.MarshalPKCS1PrivateKey(k.RSA)
	}
	return x509.MarshalPKCS1PublicKey(&k.RSA.PublicKey)
}

func (k *Key) sec1(curve asn1.ObjectIdentifier) []byte {
	return encode(ecPrivateKey{1, k.Scalar(), curve, bitString(k.Point("uncompressed"))})
}

func (k *Key) spki() []byte {
	id, public := k.parts(false)
	return encode(publicKeyInfo{id, bitString(public)})
}

func (k *Key) pkcs8() []byte {
	id, private := k.parts(true)
	return encode(privateKeyInfo{0, id, private})
}

// ParseSPKI reads a SubjectPublicKeyInfo.
func ParseSPKI(der []byte) (*Key, error) {
	info, ok := decode[publicKeyInfo](der)
	if !ok {
		return nil, ossl.Undecodable
	}
	return fromParts(info.Algorithm, info.Key.Bytes, false)
}

func parsePKCS8(der []byte) (*Key, error) {
	info, ok := decode[privateKeyInfo](der)
	if !ok {
		return nil, ossl.Undecodable
	}
	return fromParts(info.Algorithm, info.Key, true)
}

func fromParts(a algorithm, data []byte, private bool) (*Key, error) {
	id, parameters := a.Algorithm.String(), a.Parameters.FullBytes
	switch id {
	case oidRSA, oidPSS:
		k, err := parsePKCS1(data)
		if err != nil || k.Private != private {
			return nil, ossl.Undecodable
		}
		if id == oidPSS {
			return k, k.restrict(parameters)
		}
		return k, nil
	case oidEC:
		name, _ := decode[asn1.ObjectIdentifier](parameters)
		if private {
			return parseSEC1(data, name)
		}
		if curve := FindCurve(name.String()); curve != nil {
			return curve.FromPoint(data)
		}
		return nil, ossl.Gap("The key's elliptic curve")
	case oidDSA, oidDH:
		group, _ := decode[[]*big.Int](parameters)
		if value, ok := decode[*big.Int](data); ok && id == oidDH && len(group) >= 2 {
			return inField(&Key{Type: "dh", Private: private, P: group[0], G: group[1]}, value)
		} else if ok && len(group) == 3 {
			return inField(&Key{Type: "dsa", Private: private, P: group[0], Q: group[1], G: group[2]}, value)
		}
		return nil, ossl.Undecodable
	}
	if t, _ := findPlain(id); private && t.quantum() {
		return t.parseQuantumPrivate(data)
	} else if private {
		data, _ = decode[[]byte](data)
	}
	return fromPlain(id, data, private)
}

func (k *Key) restrict(der []byte) error {
	k.Type = "rsa-pss"
	if len(der) == 0 {
		return nil
	}
	parameters, ok := decode[pssParameters](der)
	mask, _ := decode[algorithm](parameters.Mask.Parameters.FullBytes)
	k.PSS = &Restrictions{hashIn(HashOIDs(), parameters.Hash), hashIn(HashOIDs(), mask), parameters.SaltLength}
	if !ok || k.PSS.Hash == 0 || k.PSS.MaskHash == 0 {
		return ossl.Undecodable
	}
	return nil
}

// inField completes a DSA or DH key with its private or public value.
func inField(k *Key, value *big.Int) (*Key, error) {
	for _, n := range []*big.Int{k.P, k.Q, k.G, value} {
		if n != nil && (n.Sign() <= 0 || n.BitLen() > MaxFieldBits) {
			return nil, ossl.Undecodable
		}
	}
	k.Y = value
	if k.Private {
		k.X, k.Y = value, new(big.Int).Exp(k.G, value, k.P)
	}
	return k, nil
}

// parsePKCS1 reads either half of an RSA key.
func parsePKCS1(der []byte) (*Key, error) {
	if numbers, _ := decode[[]*big.Int](der); len(numbers) == 2 {
		return newRSA(numbers[0], numbers[1], nil)
	}
	private, err := x509.ParsePKCS1PrivateKey(der)
	if err != nil {
		return nil, ossl.Undecodable
	}
	return &Key{Type: "rsa", Private: true, RSA: private}, nil
}

func parseSEC1(der []byte, name asn1.ObjectIdentifier) (*Key, error) {
	private, ok := decode[ecPrivateKey](der)
	if !ok {
		return nil, ossl.Undecodable
	}
	if name == nil {
		name = private.Curve
	}
	if curve := FindCurve(name.String()); curve != nil {
		return curve.FromScalar(private.Scalar)
	}
	return nil, ossl.Gap("The key's elliptic curve")
}

// parseDSA reads OpenSSL's own form of a private key: version, p, q, g, y and x.
func parseDSA(der []byte) (*Key, error) {
	n, _ := decode[[]*big.Int](der)
	if len(n) != 6 {
		return nil, ossl.Undecodable
	}
	return inField(&Key{Type: "dsa", Private: true, P: n[1], Q: n[2], G: n[3]}, n[5])
}
