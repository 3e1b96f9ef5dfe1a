// Package certificate describes X.509 certificates in the forms that Node shows,
// for both node:tls and node:crypto.
package certificate

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"fmt"
	"net/netip"
	"strings"
)

// An Attribute is one part of a distinguished name, such as CN=example.com.
type Attribute struct{ Name, Value string }

func attributeName(id asn1.ObjectIdentifier) string {
	short := map[string]string{
		"2.5.4.3": "CN", "2.5.4.4": "SN", "2.5.4.5": "serialNumber", "2.5.4.6": "C", "2.5.4.7": "L", "2.5.4.8": "ST",
		"2.5.4.9": "street", "2.5.4.10": "O", "2.5.4.11": "OU", "2.5.4.12": "title", "2.5.4.13": "description",
		"2.5.4.15": "businessCategory", "2.5.4.17": "postalCode", "2.5.4.42": "GN",
		"1.2.840.113549.1.9.1": "emailAddress", "1.2.840.113549.1.9.2": "unstructuredName",
		"0.9.2342.19200300.100.1.1": "UID", "0.9.2342.19200300.100.1.25": "DC",
	}
	if name, known := short[id.String()]; known {
		return name
	}
	return id.String()
}

// Attributes lists the parts of a name in the certificate's order.
func Attributes(name pkix.Name) []Attribute {
	attributes := make([]Attribute, len(name.Names))
	for i, part := range name.Names {
		attributes[i] = Attribute{attributeName(part.Type), fmt.Sprint(part.Value)}
	}
	return attributes
}

// quote protects a name that could be mistaken for several, as a JSON string.
func quote(name string) string {
	special := func(c rune) bool { return c < ' ' || c > '~' || strings.ContainsRune(`,"'\`, c) }
	if !strings.ContainsFunc(name, special) {
		return name
	}
	var quoted strings.Builder
	for _, c := range []byte(name) {
		switch {
		case c == '"' || c == '\\':
			quoted.WriteString(`\` + string(c))
		case c != '\'' && special(rune(c)):
			fmt.Fprintf(&quoted, `\u%04x`, c)
		default:
			quoted.WriteByte(c)
		}
	}
	return `"` + quoted.String() + `"`
}

// generalName formats a GeneralName of RFC 5280.
func generalName(name asn1.RawValue) string {
	switch address, isAddress := netip.AddrFromSlice(name.Bytes); {
	case name.Tag == 1:
		return "email:" + quote(string(name.Bytes))
	case name.Tag == 2:
		return "DNS:" + quote(string(name.Bytes))
	case name.Tag == 6:
		return "URI:" + quote(string(name.Bytes))
	case name.Tag == 7 && isAddress && address.Is4():
		return "IP Address:" + address.String()
	case name.Tag == 7 && isAddress:
		groups := make([]string, 8)
		for i := range groups {
			groups[i] = fmt.Sprintf("%X", int(name.Bytes[2*i])<<8|int(name.Bytes[2*i+1]))
		}
		return "IP Address:" + strings.Join(groups, ":")
	}
	return "othername:<unsupported>"
}

func readExtension[T any](cert *x509.Certificate, id string) (items []T) {
	for _, extension := range cert.Extensions {
		if extension.Id.String() == id {
			_, _ = asn1.Unmarshal(extension.Value, &items) // A malformed one shows nothing.
		}
	}
	return items
}

// AltNames returns the subject's alternative names as one line, or "".
func AltNames(cert *x509.Certificate) string {
	var names []string
	for _, name := range readExtension[asn1.RawValue](cert, "2.5.29.17") {
		names = append(names, generalName(name))
	}
	return strings.Join(names, ", ")
}

// InfoAccess lists where to learn about the issuer, such as "OCSP - URI".
func InfoAccess(cert *x509.Certificate) (entries []Attribute) {
	type description struct {
		Method   asn1.ObjectIdentifier
		Location asn1.RawValue
	}
	for _, d := range readExtension[description](cert, "1.3.6.1.5.5.7.1.1") {
		method := d.Method.String()
		switch method {
		case "1.3.6.1.5.5.7.48.1":
			method = "OCSP"
		case "1.3.6.1.5.5.7.48.2":
			method = "CA Issuers"
		}
		kind, location, _ := strings.Cut(generalName(d.Location), ":")
		entries = append(entries, Attribute{method + " - " + kind, location})
	}
	return entries
}

// ExtendedKeyUsage lists the object identifiers of the key's purposes.
func ExtendedKeyUsage(cert *x509.Certificate) (ids []string) {
	for _, id := range readExtension[asn1.ObjectIdentifier](cert, "2.5.29.37") {
		ids = append(ids, id.String())
	}
	return ids
}
