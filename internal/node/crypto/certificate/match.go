package certificate

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"slices"
	"strings"
)

// Matching holds the options of checkHost and checkEmail.
type Matching struct {
	Subject string // when the subject counts: "always", "never", or by "default" if no alternative name does

	Wildcards, PartialWildcards, MultiLabelWildcards, SingleLabelSubdomains bool
}

func (m Matching) candidates(cert *x509.Certificate, alternatives []string, attribute string) []string {
	names := slices.Clone(alternatives)
	if m.Subject == "always" || m.Subject == "default" && len(names) == 0 {
		for _, a := range Attributes(cert.Subject) {
			if a.Name == attribute {
				names = append(names, a.Value)
			}
		}
	}
	return names
}

// Host returns the name in the certificate that covers a host, or "".
func (m Matching) Host(cert *x509.Certificate, host string) string {
	for _, name := range m.candidates(cert, cert.DNSNames, "CN") {
		if m.covers(strings.ToLower(name), strings.ToLower(host)) {
			return name
		}
	}
	return ""
}

func (m Matching) covers(pattern, host string) bool {
	if len(host) > 1 && host[0] == '.' { // This asks for any name below a domain.
		labels, below := strings.CutSuffix(pattern, host)
		return below && (!m.SingleLabelSubdomains || !strings.Contains(labels, "."))
	}
	before, after, wild := strings.Cut(pattern, "*")
	if !wild || !m.Wildcards || strings.Contains(before, ".") || strings.Count(after, ".") < 2 || strings.Contains(after, "*") {
		return pattern == host
	}
	rest, starts := strings.CutPrefix(host, before)
	middle, ends := strings.CutSuffix(rest, after)
	whole := before == "" && after[0] == '.'
	if !starts || !ends || whole && middle == "" {
		return false
	}
	if !whole && (!m.PartialWildcards || before != "" && after[0] != '.' || strings.HasPrefix(host, "xn--")) {
		return false
	}
	return !strings.Contains(middle, ".") || whole && m.MultiLabelWildcards
}

// Email returns the address if the certificate names it, or "".
func (m Matching) Email(cert *x509.Certificate, address string) string {
	local := address[:strings.LastIndexByte(address, '@')+1] // Letter case matters only here.
	for _, name := range m.candidates(cert, cert.EmailAddresses, "emailAddress") {
		if strings.HasPrefix(name, local) && strings.EqualFold(name, address) {
			return address
		}
	}
	return ""
}

// NameLines writes a name with one attribute on each line, escaped as in RFC 2253.
func NameLines(name pkix.Name) string {
	var text strings.Builder
	for _, a := range Attributes(name) {
		text.WriteString("\n" + a.Name + "=")
		for i, c := range a.Value {
			switch {
			case c < ' ' || c == 0x7f:
				fmt.Fprintf(&text, `\%02X`, c)
			case strings.ContainsRune(`,+"\<>;`, c) || i == 0 && c == '#' || c == ' ' && (i == 0 || i == len(a.Value)-1):
				text.WriteString(`\` + string(c))
			default:
				text.WriteRune(c)
			}
		}
	}
	return strings.TrimPrefix(text.String(), "\n")
}
