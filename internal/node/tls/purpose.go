package tls

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"slices"
)

// This file has the checks on what a certificate is for that OpenSSL makes and
// crypto/x509 does not.

// A purpose is one side of a handshake, in the terms of each extension that can rule it out.
type purpose struct {
	extended    x509.ExtKeyUsage
	id          asn1.ObjectIdentifier
	keyUsage    x509.KeyUsage // any one of these will do
	netscapeBit int
}

var (
	serving = purpose{
		extended: x509.ExtKeyUsageServerAuth, id: asn1.ObjectIdentifier{1, 3, 6, 1, 5, 5, 7, 3, 1}, netscapeBit: 1,
		keyUsage: x509.KeyUsageDigitalSignature | x509.KeyUsageKeyEncipherment | x509.KeyUsageKeyAgreement,
	}
	connecting = purpose{
		extended: x509.ExtKeyUsageClientAuth, id: asn1.ObjectIdentifier{1, 3, 6, 1, 5, 5, 7, 3, 2}, netscapeBit: 0,
		keyUsage: x509.KeyUsageDigitalSignature | x509.KeyUsageKeyAgreement,
	}

	oidKeyUsage         = asn1.ObjectIdentifier{2, 5, 29, 15}
	oidAnyPurpose       = asn1.ObjectIdentifier{2, 5, 29, 37, 0}
	oidNetscapeCertType = asn1.ObjectIdentifier{2, 16, 840, 1, 113730, 1, 1}
)

// extension returns the value of one of a certificate's extensions, or nil.
func extension(cert *x509.Certificate, id asn1.ObjectIdentifier) []byte {
	for _, each := range cert.Extensions {
		if each.Id.Equal(id) {
			return each.Value
		}
	}
	return nil
}

func allowsKeyUsage(cert *x509.Certificate, usage x509.KeyUsage) bool {
	return extension(cert, oidKeyUsage) == nil || cert.KeyUsage&usage != 0
}

// suits reports whether a peer's own certificate may be used for the purpose.
func (p *purpose) suits(leaf *x509.Certificate) bool {
	// To OpenSSL, anyExtendedKeyUsage alone is not enough.
	if len(leaf.ExtKeyUsage) > 0 && !slices.Contains(leaf.ExtKeyUsage, p.extended) {
		return false
	}
	if value := extension(leaf, oidNetscapeCertType); value != nil {
		var kinds asn1.BitString
		if _, err := asn1.Unmarshal(value, &kinds); err != nil || kinds.At(p.netscapeBit) == 0 {
			return false
		}
	}
	return allowsKeyUsage(leaf, p.keyUsage)
}

// trustSettings follow the certificate in a TRUSTED CERTIFICATE block.
type trustSettings struct {
	Trusted  []asn1.ObjectIdentifier `asn1:"optional"`
	Rejected []asn1.ObjectIdentifier `asn1:"optional,tag:0"`
}

// parseTrusted reads a TRUSTED CERTIFICATE block. The settings travel with the
// certificate in ExtraExtensions, which parsing and verifying leave alone.
func parseTrusted(der []byte) (*x509.Certificate, error) {
	var signed asn1.RawValue
	settings, err := asn1.Unmarshal(der, &signed)
	if err != nil {
		return nil, err
	}
	cert, err := x509.ParseCertificate(signed.FullBytes)
	if err != nil || len(settings) == 0 {
		return cert, err
	}
	cert.ExtraExtensions = []pkix.Extension{{Value: settings}}
	_, err = asn1.Unmarshal(settings, new(trustSettings))
	return cert, err
}

func trustSettingsOf(cert *x509.Certificate) (settings trustSettings) {
	if len(cert.ExtraExtensions) > 0 {
		_, _ = asn1.Unmarshal(cert.ExtraExtensions[0].Value, &settings) // parseTrusted has checked it.
	}
	return settings
}

// isRejectedBy reports whether an authority's trust settings leave the purpose out.
func (p *purpose) isRejectedBy(authority *x509.Certificate) bool {
	covers := func(id asn1.ObjectIdentifier) bool { return id.Equal(p.id) || id.Equal(oidAnyPurpose) }
	settings := trustSettingsOf(authority)
	return slices.ContainsFunc(settings.Rejected, covers) || len(settings.Trusted) > 0 && !slices.ContainsFunc(settings.Trusted, covers)
}
