// Package ossl owns the errors that Node takes from OpenSSL, whose codes and
// reasons programs test.
package ossl

import (
	"strings"

	"github.com/gonode/gonode/jsbind"
)

// An Error reads "number:library::reason".
type Error string

// The failures that the crypto packages report.
const (
	BadDecrypt       Error = "1C800064:Provider routines::bad decrypt"
	WrongFinalBlock  Error = "1C80006B:Provider routines::wrong final block length"
	InvalidDigest    Error = "1C80007A:Provider routines::invalid digest"
	DigestNotAllowed Error = "1C8000AE:Provider routines::digest not allowed"
	SaltTooSmall     Error = "1C8000AC:Provider routines::pss saltlen too small"
	IllegalPadding   Error = "1C8000A5:Provider routines::illegal or unsupported padding mode"
	KeySizeTooSmall  Error = "1C8000AB:Provider routines::key size too small"
	DerivationFailed Error = "1C8000A4:Provider routines::failed during derivation"
	DomainsDiffer    Error = "1C8000CB:Provider routines::mismatching domain parameters"
	Undecodable      Error = "1E08010C:DECODER routines::unsupported"
	NoPassphrase     Error = "07880109:common libcrypto routines::interrupted or cancelled"
	WrongKeyType     Error = "03000096:digital envelope routines::operation not supported for this keytype"
	KeyTypesDiffer   Error = "03000065:digital envelope routines::different key types"
	DataTooLarge     Error = "0200006E:rsa routines::data too large for key size"
	DigestTooBig     Error = "02000070:rsa routines::digest too big for rsa key"
	OAEPDecoding     Error = "02000079:rsa routines::oaep decoding error"
	InvalidPadding   Error = "0200008A:rsa routines::invalid padding"
	BadExponent      Error = "020000B2:rsa routines::pub exponent out of range"
	ModulusTooSmall  Error = "0280007E:Diffie-Hellman routines::modulus too small"
	ModulusTooLarge  Error = "02800067:Diffie-Hellman routines::modulus too large"
	BadGenerator     Error = "02800072:Diffie-Hellman routines::bad generator"
	BitsTooSmall     Error = "01800076:bignum routines::bits too small"
	NumberTooLong    Error = "01800072:bignum routines::bignum too long"
	KeyMismatch      Error = "05800074:x509 certificate routines::key values mismatch"
	NoStartLine      Error = "0480006C:PEM routines::no start line"
)

func (e Error) Error() string { return "error:" + string(e) }

// JSValue implements jsbind.Throwable.
func (e Error) JSValue(r *jsbind.Realm) jsbind.Value {
	library, reason, _ := strings.Cut(string(e)[9:], "::")
	prefix := map[string]string{
		"digital envelope routines": "EVP_", "rsa routines": "RSA_", "Diffie-Hellman routines": "DH_",
		"bignum routines": "BN_", "PEM routines": "PEM_", "common libcrypto routines": "CRYPTO_",
		"x509 certificate routines": "X509_",
	}[library]
	thrown := r.NewError("Error", e.Error())
	jsbind.Define(thrown, "library", r.String(library))
	jsbind.Define(thrown, "reason", r.String(reason))
	jsbind.Define(thrown, "code", r.String("ERR_OSSL_"+prefix+strings.ToUpper(strings.ReplaceAll(reason, " ", "_"))))
	return thrown
}

// Coded makes one of Node's own errors. The kind names its constructor.
func Coded(kind, code, message string) error {
	return &jsbind.CodedError{Kind: kind, Code: code, Message: message}
}

// A Gap names something that OpenSSL does and Go's libraries do not.
type Gap string

func (g Gap) Error() string { return string(g) + " is not supported" }

// JSValue implements jsbind.Throwable.
func (g Gap) JSValue(r *jsbind.Realm) jsbind.Value { return r.Unsupported(string(g)) }
