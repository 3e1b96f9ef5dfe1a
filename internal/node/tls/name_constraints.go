package tls

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"slices"
	"strings"

	"github.com/gonode/gonode/jsbind"
)

// crypto/x509 holds only alternative names to an authority's constraints. But a host
// may be matched by common name too, so this file holds the subject to them.

var (
	oidCommonName      = asn1.ObjectIdentifier{2, 5, 4, 3}
	oidNameConstraints = asn1.ObjectIdentifier{2, 5, 29, 30}
)

func checkNameConstraints(chain []*x509.Certificate) *jsbind.CodedError {
	for i := 1; i < len(chain); i++ {
		authority := chain[i]
		value := extension(authority, oidNameConstraints)
		if value == nil {
			continue
		}
		for _, host := range commonHostNames(chain[0]) {
			if fault := checkSubtrees(host, authority.PermittedDNSDomains, authority.ExcludedDNSDomains, inDomain); fault != nil {
				return fault
			}
		}
		permitted, excluded := directoryConstraints(value)
		for _, cert := range chain[:i] {
			if fault := checkSubtrees(parseName(cert.RawSubject), permitted, excluded, inDirectory); fault != nil {
				return fault
			}
		}
	}
	return nil
}

func checkSubtrees[Name any](name Name, permitted, excluded []Name, within func(name, subtree Name) bool) *jsbind.CodedError {
	holds := func(subtree Name) bool { return within(name, subtree) }
	switch {
	case len(permitted) > 0 && !slices.ContainsFunc(permitted, holds):
		return chainFault("UNSPECIFIED", "permitted subtree violation")
	case slices.ContainsFunc(excluded, holds):
		return chainFault("UNSPECIFIED", "excluded subtree violation")
	}
	return nil
}

// commonHostNames returns the common names that could be taken for a domain name.
func commonHostNames(leaf *x509.Certificate) (hosts []string) {
	if len(leaf.DNSNames) > 0 {
		return nil
	}
	for _, attribute := range leaf.Subject.Names {
		name, _ := attribute.Value.(string)
		if attribute.Type.Equal(oidCommonName) && strings.Contains(name, ".") && !strings.Contains(name, " ") {
			hosts = append(hosts, strings.TrimSuffix(name, "."))
		}
	}
	return hosts
}

func inDomain(host, domain string) bool {
	host, domain = strings.ToLower(host), strings.ToLower(domain)
	return domain == "" || host == domain || strings.HasSuffix(host, "."+strings.TrimPrefix(domain, "."))
}

// directoryConstraints picks the distinguished names out of the extension.
func directoryConstraints(value []byte) (permitted, excluded []pkix.RDNSequence) {
	type subtree struct{ Base asn1.RawValue }
	var constraints struct {
		Permitted []subtree `asn1:"optional,tag:0"`
		Excluded  []subtree `asn1:"optional,tag:1"`
	}
	_, _ = asn1.Unmarshal(value, &constraints) // crypto/x509 has checked its form.

	const directoryName = 4
	pick := func(subtrees []subtree) (names []pkix.RDNSequence) {
		for _, each := range subtrees {
			if each.Base.Tag == directoryName {
				names = append(names, parseName(each.Base.Bytes))
			}
		}
		return names
	}
	return pick(constraints.Permitted), pick(constraints.Excluded)
}

func parseName(der []byte) (name pkix.RDNSequence) {
	_, _ = asn1.Unmarshal(der, &name) // An authority has signed it.
	return name
}

func inDirectory(name, subtree pkix.RDNSequence) bool {
	return len(name) >= len(subtree) && strings.EqualFold(name[:len(subtree)].String(), subtree.String())
}
