package tls

import (
	"crypto/x509"
	"testing"
	"time"

	"golang.org/x/crypto/x509roots/fallback/bundle"
)

func TestRetiringRootsVouchOnlyForOlderCertificates(t *testing.T) {
	position := 0
	for root := range bundle.Roots() {
		cert := bundledRoots()[position]
		position++
		constraint := bundledConstraint(cert)
		if (constraint == nil) != (root.Constraint == nil) {
			t.Fatalf("%s has the wrong constraint", cert.Subject)
		}
		if constraint == nil {
			continue
		}

		issuedIn := func(year int) []*x509.Certificate {
			return []*x509.Certificate{{NotBefore: time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)}, cert}
		}
		if constraint(issuedIn(2000)) != nil || constraint(issuedIn(2100)) == nil {
			t.Errorf("%s is not limited by a date", cert.Subject)
		}
	}
}
