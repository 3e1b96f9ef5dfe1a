package keys

import (
	"bytes"
	"crypto"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/x509"
	"encoding/asn1"
	"encoding/hex"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/node/crypto/ciphers"
	"github.com/gonode/gonode/internal/node/crypto/ossl"
)

const (
	oidPBES2  = "1.2.840.113549.1.5.13"
	oidPBKDF2 = "1.2.840.113549.1.5.12"
)

// A Format says how a key is stored.
type Format struct {
	PEM  bool
	Type string // "spki", "pkcs8", "pkcs1" or "sec1"; PEM that is read names its own
	// Passphrase is nil if there is none. Cipher matters only for writing.
	Passphrase []byte
	Cipher     ciphers.Spec
}

type (
	encryptedKeyInfo struct {
		Algorithm algorithm
		Data      []byte
	}
	pbes2Parameters  struct{ Derivation, Cipher algorithm }
	pbkdf2Parameters struct {
		Salt       []byte
		Iterations int
		KeyLength  int       `asn1:"optional"`
		Function   algorithm `asn1:"optional"`
	}
)

func cipherOIDs() map[string]string {
	const aes = "2.16.840.1.101.3.4.1."
	return map[string]string{
		"aes-128-cbc": aes + "2", "aes-192-cbc": aes + "22", "aes-256-cbc": aes + "42", "des-ede3-cbc": "1.2.840.113549.3.7",
	}
}

func hmacOIDs() map[crypto.Hash]string {
	const hmac = "1.2.840.113549.2."
	return map[crypto.Hash]string{
		crypto.SHA1: hmac + "7", crypto.SHA224: hmac + "8", crypto.SHA256: hmac + "9", crypto.SHA384: hmac + "10", crypto.SHA512: hmac + "11",
	}
}

// Parse reads a key. Unless a private one is needed, a public key or a certificate will do.
func Parse(data []byte, format Format, needPrivate bool) (*Key, error) {
	if !format.PEM {
		k, err := parseDER(data, format)
		if err == nil && needPrivate && !k.Private {
			return nil, ossl.Undecodable
		}
		return k, err
	}
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	labels := []string{"PUBLIC KEY", "CERTIFICATE", "PRIVATE KEY"}
	if needPrivate {
		labels = labels[2:]
	}
	for _, label := range labels {
		for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
			if strings.HasSuffix(block.Type, label) {
				k, err := parseBlock(block, format.Passphrase)
				if err == nil && needPrivate && !k.Private {
					return nil, ossl.Undecodable
				}
				return k, err
			}
		}
	}
	return nil, ossl.Undecodable
}

func parseBlock(block *pem.Block, passphrase []byte) (*Key, error) {
	format := Format{Passphrase: passphrase, Type: map[string]string{
		"PUBLIC KEY": "spki", "RSA PUBLIC KEY": "pkcs1", "RSA PRIVATE KEY": "pkcs1", "EC PRIVATE KEY": "sec1",
		"DSA PRIVATE KEY": "dsa", "CERTIFICATE": "certificate",
	}[block.Type]}
	header, encrypted := block.Headers["DEK-Info"]
	if passphrase == nil && (encrypted || block.Type == "ENCRYPTED PRIVATE KEY") {
		return nil, ossl.NoPassphrase
	}
	if !encrypted {
		return parseDER(block.Bytes, format)
	}
	name, digits, _ := strings.Cut(header, ",")
	spec, found := ciphers.NewTable()[strings.ToLower(name)]
	iv, err := hex.DecodeString(digits)
	if !found || err != nil || len(iv) < 8 {
		return nil, ossl.Undecodable
	}
	der, err := spec.Run(legacyKey(passphrase, iv, spec.KeySize), iv, block.Bytes, false)
	if err == nil {
		if k, err := parseDER(der, format); err == nil {
			return k, nil
		}
	}
	return nil, ossl.BadDecrypt
}

// legacyKey derives the key of a PEM block that has a DEK-Info header.
func legacyKey(passphrase, iv []byte, size int) []byte {
	first := md5.Sum(slices.Concat(passphrase, iv[:8]))
	second := md5.Sum(slices.Concat(first[:], passphrase, iv[:8]))
	return append(first[:], second[:]...)[:size]
}

func parseDER(der []byte, format Format) (*Key, error) {
	switch format.Type {
	case "spki":
		return ParseSPKI(der)
	case "dsa":
		return parseDSA(der)
	case "certificate":
		cert, err := x509.ParseCertificate(der)
		if err != nil {
			return nil, err
		}
		return ParseSPKI(cert.RawSubjectPublicKeyInfo)
	}
	if _, ok := decode[privateKeyInfo](der); ok { // OpenSSL takes it under any of the private types.
		return parsePKCS8(der)
	}
	if info, ok := decode[encryptedKeyInfo](der); ok {
		return decrypt(info, format.Passphrase)
	}
	if format.Type == "sec1" {
		return parseSEC1(der, nil)
	}
	return parsePKCS1(der)
}

func decrypt(info encryptedKeyInfo, passphrase []byte) (*Key, error) {
	if passphrase == nil {
		return nil, ossl.Coded("TypeError", "ERR_MISSING_PASSPHRASE", "Passphrase required for encrypted key")
	}
	scheme, _ := decode[pbes2Parameters](info.Algorithm.Parameters.FullBytes)
	derivation, ok := decode[pbkdf2Parameters](scheme.Derivation.Parameters.FullBytes)
	iv, _ := decode[[]byte](scheme.Cipher.Parameters.FullBytes)
	hash := hashIn(hmacOIDs(), derivation.Function)
	for name, id := range cipherOIDs() {
		if !ok || hash == 0 || id != scheme.Cipher.Algorithm.String() || scheme.Derivation.Algorithm.String() != oidPBKDF2 {
			continue
		}
		spec := ciphers.NewTable()[name]
		key, err := pbkdf2.Key(hash.New, string(passphrase), derivation.Salt, derivation.Iterations, spec.KeySize)
		if err != nil {
			return nil, err
		}
		der, err := spec.Run(key, iv, info.Data, false)
		if _, ok := decode[privateKeyInfo](der); err != nil || !ok {
			return nil, ossl.BadDecrypt
		}
		return parsePKCS8(der)
	}
	return nil, ossl.Gap("A key that is not encrypted with PBKDF2 and AES-CBC or Triple DES")
}

// Export writes a key in a format that suits its type.
func (k *Key) Export(format Format) (data []byte, err error) {
	block := &pem.Block{Type: "PUBLIC KEY"}
	if k.Private {
		block.Type = "PRIVATE KEY"
	}
	switch format.Type {
	case "spki":
		block.Bytes = k.spki()
	case "pkcs8":
		block.Bytes = k.pkcs8()
	case "pkcs1":
		block.Type, block.Bytes = "RSA "+block.Type, k.pkcs1(k.Private)
	case "sec1":
		block.Type, block.Bytes = "EC "+block.Type, k.sec1(oid(k.Curve.oid))
	}
	if format.Cipher.Name != "" {
		if err := encrypt(block, format); err != nil {
			return nil, err
		}
	}
	if format.PEM {
		return pem.EncodeToMemory(block), nil
	}
	return block.Bytes, nil
}

func encrypt(block *pem.Block, format Format) (err error) {
	spec := format.Cipher
	id, found := cipherOIDs()[spec.Name]
	if !found {
		return ossl.Gap("Encrypting a key with " + spec.Name)
	}
	random := make([]byte, 16+spec.IVSize)
	_, _ = rand.Read(random) // It cannot fail.
	salt, iv := random[:16], random[16:]
	if format.Type != "pkcs8" {
		block.Headers = map[string]string{"Proc-Type": "4,ENCRYPTED", "DEK-Info": fmt.Sprintf("%s,%X", strings.ToUpper(spec.Name), iv)}
		block.Bytes, err = spec.Run(legacyKey(format.Passphrase, iv, spec.KeySize), iv, block.Bytes, true)
		return err
	}
	derivation := pbkdf2Parameters{Salt: salt, Iterations: 2048, Function: identify(hmacOIDs()[crypto.SHA256], asn1.NullBytes)}
	key, err := pbkdf2.Key(crypto.SHA256.New, string(format.Passphrase), salt, derivation.Iterations, spec.KeySize)
	if err != nil {
		return err
	}
	data, err := spec.Run(key, iv, block.Bytes, true)
	scheme := pbes2Parameters{identify(oidPBKDF2, encode(derivation)), identify(id, encode(iv))}
	block.Type, block.Bytes = "ENCRYPTED PRIVATE KEY", encode(encryptedKeyInfo{identify(oidPBES2, encode(scheme)), data})
	return err
}
