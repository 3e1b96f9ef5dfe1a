package tls

import (
	"bytes"
	"cmp"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/x509roots/fallback/bundle"

	"github.com/gonode/gonode/internal/node/crypto/certificate"
	"github.com/gonode/gonode/jsbind"
)

// A trustStore judges peers' chains. It is immutable, and safe on any goroutine.
type trustStore struct {
	authorities  func() []*x509.Certificate
	revocations  []*x509.RevocationList
	partialChain bool // an authority need not be a root
	asksKeychain bool // macOS may vouch for a chain that the authorities do not

	once                 sync.Once
	roots, intermediates *x509.CertPool
	annotated            []*x509.Certificate // the authorities that have trust settings
}

// bundledRoots are Mozilla's, as Node's are. Parsing them takes some milliseconds.
var bundledRoots = sync.OnceValue(func() (roots []*x509.Certificate) {
	for root := range bundle.Roots() {
		if cert, err := x509.ParseCertificate(root.Certificate); err == nil {
			roots = append(roots, cert)
		}
	}
	return roots
})

// bundledConstraint returns Mozilla's limit on a root that it is retiring, or nil: such a
// root vouches only for what it issued before some date. A script's own copy has none.
func bundledConstraint(cert *x509.Certificate) func(chain []*x509.Certificate) error {
	for root := range bundle.Roots() {
		if root.Constraint != nil && bytes.Equal(root.Certificate, cert.Raw) && slices.Contains(bundledRoots(), cert) {
			return root.Constraint
		}
	}
	return nil
}

func systemRoots(host *jsbind.Host) []*x509.Certificate {
	for _, path := range []string{
		host.Env.Get("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem",
	} {
		if text, err := host.Files().ReadFile(path); err == nil {
			roots, _ := parseCertificates(text)
			return roots
		}
	}
	return nil
}

func pemBlocks(text []byte, kind string) (blocks []*pem.Block) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, kind) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// parseCertificates returns those that are valid, and the errors of the others.
func parseCertificates(text []byte) (certs []*x509.Certificate, failures error) {
	for _, block := range pemBlocks(text, "CERTIFICATE") {
		parse := x509.ParseCertificate
		if block.Type == "TRUSTED CERTIFICATE" {
			parse = parseTrusted
		}
		if cert, err := parse(block.Bytes); err != nil {
			failures = errors.Join(failures, err)
		} else {
			certs = append(certs, cert)
		}
	}
	return certs, failures
}

func chainFault(code, message string) *jsbind.CodedError {
	return &jsbind.CodedError{Code: code, Message: message}
}

// verify returns the peer's chain, as far as it can be followed, and what is wrong with it.
func (t *trustStore) verify(sent []*x509.Certificate, ofClient bool) ([]*x509.Certificate, *jsbind.CodedError) {
	if len(sent) == 0 {
		return nil, chainFault("UNABLE_TO_GET_ISSUER_CERT", "unable to get issuer certificate")
	}
	t.once.Do(t.buildPools)
	wanted := &serving
	if ofClient {
		wanted = &connecting
	}
	options := x509.VerifyOptions{Roots: t.roots, Intermediates: t.intermediates.Clone(), KeyUsages: []x509.ExtKeyUsage{wanted.extended}}
	for _, cert := range sent[1:] {
		options.Intermediates.AddCert(cert)
	}

	chains, err := sent[0].Verify(options)
	if err != nil && t.asksKeychain {
		options.Roots = nil // On macOS that means the system's own verifier.
		if trusted, refusal := sent[0].Verify(options); refusal == nil {
			chains, err = trusted, nil
		}
	}
	if err != nil {
		chain := follow(sent[0], slices.Concat(sent[1:], t.authorities()))
		return chain, t.explain(err, chain)
	}
	for _, chain := range chains {
		if t.checkChain(chain, wanted) == nil {
			return chain, nil
		}
	}
	return chains[0], t.checkChain(chains[0], wanted)
}

// checkChain applies the rules that OpenSSL has beyond those of crypto/x509.
func (t *trustStore) checkChain(chain []*x509.Certificate, wanted *purpose) *jsbind.CodedError {
	switch {
	case hasWeakKey(chain[0]):
		return chainFault("UNSPECIFIED", "EE certificate key too weak")
	case slices.ContainsFunc(chain, hasWeakKey):
		return chainFault("UNSPECIFIED", "CA certificate key too weak")
	case !wanted.suits(chain[0]), slices.ContainsFunc(chain, func(cert *x509.Certificate) bool { return t.rejects(cert, wanted) }):
		return chainFault("INVALID_PURPOSE", "unsuitable certificate purpose")
	}
	return cmp.Or(checkNameConstraints(chain), t.checkRevocation(chain))
}

// rejects goes by the store's copy of a certificate, since a peer's has no trust settings.
func (t *trustStore) rejects(cert *x509.Certificate, wanted *purpose) bool {
	return slices.ContainsFunc(t.annotated, func(own *x509.Certificate) bool { return own.Equal(cert) && wanted.isRejectedBy(own) })
}

// hasWeakKey applies crypto/rsa's usual minimum, which a program may have switched off.
func hasWeakKey(cert *x509.Certificate) bool {
	return rsaKeyBelow(cert, 1024)
}

func rsaKeyBelow(cert *x509.Certificate, bits int) bool {
	key, isRSA := cert.PublicKey.(*rsa.PublicKey)
	return isRSA && key.N.BitLen() < bits
}

func (t *trustStore) buildPools() {
	t.roots, t.intermediates = x509.NewCertPool(), x509.NewCertPool()
	for _, cert := range t.authorities() {
		settings := trustSettingsOf(cert)
		if len(settings.Trusted)+len(settings.Rejected) > 0 {
			t.annotated = append(t.annotated, cert)
		}
		if t.partialChain || len(settings.Trusted) > 0 || certificate.SelfSigned(cert) {
			t.roots.AddCertWithConstraint(cert, bundledConstraint(cert))
		} else {
			t.intermediates.AddCert(cert)
		}
	}
}

// follow links a certificate to its issuers by name alone.
func follow(leaf *x509.Certificate, known []*x509.Certificate) []*x509.Certificate {
	chain := []*x509.Certificate{leaf}
	for last := leaf; !certificate.SelfSigned(last) && len(chain) < 16; chain = append(chain, last) {
		i := slices.IndexFunc(known, func(cert *x509.Certificate) bool { return bytes.Equal(cert.RawSubject, last.RawIssuer) })
		if i < 0 {
			break
		}
		last = known[i]
	}
	return chain
}

func (t *trustStore) explain(err error, chain []*x509.Certificate) *jsbind.CodedError {
	last := chain[len(chain)-1]
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok {
		switch {
		case invalid.Reason == x509.Expired && time.Now().Before(invalid.Cert.NotBefore):
			return chainFault("CERT_NOT_YET_VALID", "certificate is not yet valid")
		case invalid.Reason == x509.Expired:
			return chainFault("CERT_HAS_EXPIRED", "certificate has expired")
		case invalid.Reason == x509.IncompatibleUsage:
			return chainFault("INVALID_PURPOSE", "unsuitable certificate purpose")
		case invalid.Reason == x509.CANotAuthorizedForThisName && strings.Contains(invalid.Detail, "excluded"):
			return chainFault("UNSPECIFIED", "excluded subtree violation")
		case invalid.Reason == x509.CANotAuthorizedForThisName:
			return chainFault("UNSPECIFIED", "permitted subtree violation")
		case invalid.Reason == x509.TooManyIntermediates:
			return chainFault("PATH_LENGTH_EXCEEDED", "path length constraint exceeded")
		case slices.ContainsFunc(t.authorities(), last.Equal):
			return chainFault("INVALID_CA", err.Error())
		}
	}
	root := certificate.SelfSigned(last)
	trusted := slices.ContainsFunc(t.authorities(), last.Equal)
	switch {
	case root && trusted:
		return chainFault("CERT_SIGNATURE_FAILURE", "certificate signature failure")
	case root && len(chain) == 1:
		return chainFault("DEPTH_ZERO_SELF_SIGNED_CERT", "self-signed certificate")
	case root:
		return chainFault("SELF_SIGNED_CERT_IN_CHAIN", "self-signed certificate in certificate chain")
	case len(chain) == 1:
		return chainFault("UNABLE_TO_VERIFY_LEAF_SIGNATURE", "unable to verify the first certificate")
	case trusted:
		return chainFault("UNABLE_TO_GET_ISSUER_CERT", "unable to get issuer certificate")
	}
	return chainFault("UNABLE_TO_GET_ISSUER_CERT_LOCALLY", "unable to get local issuer certificate")
}
