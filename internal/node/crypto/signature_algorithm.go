package crypto

import (
	"crypto"
	"crypto/x509/pkix"
	"encoding/asn1"
)

// A signedStructure is the outer layer of a certificate or an SPKAC.
type signedStructure struct {
	Contents  asn1.RawValue
	Algorithm pkix.AlgorithmIdentifier
	Signature asn1.BitString
}

// signatureAlgorithm returns OpenSSL's name for an object identifier, and the hash that it implies, if any.
func signatureAlgorithm(oid string) (string, crypto.Hash) {
	known := map[string]struct {
		name string
		hash crypto.Hash
	}{
		"1.2.840.113549.1.1.4":    {"md5WithRSAEncryption", crypto.MD5},
		"1.2.840.113549.1.1.5":    {"sha1WithRSAEncryption", crypto.SHA1},
		"1.2.840.113549.1.1.10":   {"rsassaPss", 0},
		"1.2.840.113549.1.1.11":   {"sha256WithRSAEncryption", crypto.SHA256},
		"1.2.840.113549.1.1.12":   {"sha384WithRSAEncryption", crypto.SHA384},
		"1.2.840.113549.1.1.13":   {"sha512WithRSAEncryption", crypto.SHA512},
		"1.2.840.113549.1.1.14":   {"sha224WithRSAEncryption", crypto.SHA224},
		"1.2.840.10045.4.1":       {"ecdsa-with-SHA1", crypto.SHA1},
		"1.2.840.10045.4.3.1":     {"ecdsa-with-SHA224", crypto.SHA224},
		"1.2.840.10045.4.3.2":     {"ecdsa-with-SHA256", crypto.SHA256},
		"1.2.840.10045.4.3.3":     {"ecdsa-with-SHA384", crypto.SHA384},
		"1.2.840.10045.4.3.4":     {"ecdsa-with-SHA512", crypto.SHA512},
		"1.2.840.10040.4.3":       {"dsaWithSHA1", crypto.SHA1},
		"2.16.840.1.101.3.4.3.2":  {"dsa_with_SHA256", crypto.SHA256},
		"1.3.101.112":             {"ED25519", 0},
		"1.3.101.113":             {"ED448", 0},
		"2.16.840.1.101.3.4.3.17": {"ML-DSA-44", 0},
		"2.16.840.1.101.3.4.3.18": {"ML-DSA-65", 0},
		"2.16.840.1.101.3.4.3.19": {"ML-DSA-87", 0},
	}[oid]
	return known.name, known.hash
}

func (c *cert) signatureOID() string {
	var signed signedStructure
	_, _ = asn1.Unmarshal(c.Raw, &signed) // It has been parsed once already.
	return signed.Algorithm.Algorithm.String()
}
