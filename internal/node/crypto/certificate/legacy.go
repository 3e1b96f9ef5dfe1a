package certificate

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"fmt"
	"strings"
	"time"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// Fingerprint formats a digest as colon-separated hexadecimal.
func Fingerprint(digest []byte) string {
	return strings.ReplaceAll(fmt.Sprintf("% X", digest), " ", ":")
}

// Time formats one end of a validity period.
func Time(moment time.Time) string { return moment.UTC().Format("Jan _2 15:04:05 2006 GMT") }

// Serial formats the serial number.
func Serial(cert *x509.Certificate) string {
	if cert.SerialNumber.Sign() == 0 {
		return "0"
	}
	return fmt.Sprintf("%X", cert.SerialNumber.Bytes())
}

// SelfSigned reports whether a certificate names itself as its issuer.
func SelfSigned(cert *x509.Certificate) bool { return bytes.Equal(cert.RawSubject, cert.RawIssuer) }

// LegacyObject makes the plain object that getPeerCertificate returns.
func LegacyObject(r *jsbind.Realm, cert *x509.Certificate) *jsbind.Object {
	object := r.NewObject()
	set := func(name string, value jsbind.Value) { jsbind.Set(object, name, value) }
	set("subject", group(r, Attributes(cert.Subject), false))
	set("issuer", group(r, Attributes(cert.Issuer), false))
	if names := AltNames(cert); names != "" {
		set("subjectaltname", r.String(names))
	}
	if access := InfoAccess(cert); access != nil {
		set("infoAccess", group(r, access, true))
	}
	set("ca", r.Bool(cert.IsCA))
	describeKey(r, cert, set)
	set("valid_from", r.String(Time(cert.NotBefore)))
	set("valid_to", r.String(Time(cert.NotAfter)))
	short, medium, long := sha1.Sum(cert.Raw), sha256.Sum256(cert.Raw), sha512.Sum512(cert.Raw)
	set("fingerprint", r.String(Fingerprint(short[:])))
	set("fingerprint256", r.String(Fingerprint(medium[:])))
	set("fingerprint512", r.String(Fingerprint(long[:])))
	if usage := ExtendedKeyUsage(cert); usage != nil {
		set("ext_key_usage", r.Strings(usage))
	}
	set("serialNumber", r.String(Serial(cert)))
	set("raw", buffer.New(r, bytes.Clone(cert.Raw)))
	return object
}

// group makes an object of attributes. A repeated one is an array, or all are.
func group(r *jsbind.Realm, attributes []Attribute, alwaysArrays bool) *jsbind.Object {
	object, values := r.CreateObject(nil), map[string][]string{}
	for _, a := range attributes {
		values[a.Name] = append(values[a.Name], a.Value)
	}
	for _, a := range attributes {
		if len(values[a.Name]) == 1 && !alwaysArrays {
			jsbind.Define(object, a.Name, r.String(a.Value))
		} else if object.Get(a.Name) == nil {
			jsbind.Define(object, a.Name, r.Strings(values[a.Name]))
		}
	}
	return object
}

func describeKey(r *jsbind.Realm, cert *x509.Certificate, set func(string, jsbind.Value)) {
	switch key := cert.PublicKey.(type) {
	case *rsa.PublicKey:
		set("modulus", r.String(fmt.Sprintf("%X", key.N)))
		set("bits", r.Int(key.N.BitLen()))
		set("exponent", r.String(fmt.Sprintf("0x%X", key.E)))
		set("pubkey", buffer.New(r, bytes.Clone(cert.RawSubjectPublicKeyInfo)))
	case *ecdsa.PublicKey:
		curve := key.Params()
		point, _ := key.Bytes() // The key was checked when it was parsed.
		id := fmt.Sprintf("secp%dr1", curve.BitSize)
		if curve.BitSize == 256 {
			id = "prime256v1"
		}
		set("bits", r.Int(curve.BitSize))
		set("pubkey", buffer.New(r, point))
		set("asn1Curve", r.String(id))
		set("nistCurve", r.String(curve.Name))
	}
}
